/** The reader's tables, kept in the browser. Coming back finds the last one, and the list offers the others. */
import { batch, effect, signal, untracked } from "@preact/signals";
import { seedFrom } from "../../decoding/rng";
import { openedPlain } from "../../shell/link";
import { forget, keep, newKey, recall } from "../../shell/storage";
import { change, lastEdit, past, present, resultsWanted, type Version } from "./reader";

const [PREFIX, OPEN] = ["table.", "open-table"];
/** Tables that were only opened are counted apart, so that following links cannot push out an edited one. */
const MOST = { edited: 20, opened: 5 };

interface Kept {
  version: Version;
  time: number;
  kind: keyof typeof MOST;
}

/** The newest first. */
export const keptTables = signal<[key: string, kept: Kept][]>([]);
/** The key of the table on show. */
export const keyOnShow = signal("");

const textOf = ({ draft, own }: Version) => draft ?? own;

/** One spell of editing has one key. The table that it started from keeps its own. */
function store(version: Version, editing: boolean): void {
  const text = textOf(version);
  const same = keptTables.value.find(
    ([, kept]) => textOf(kept.version) === text && kept.version.partial === version.partial,
  );
  const kind = text === lastEdit ? "edited" : "opened";
  const key =
    text === null
      ? ""
      : kind === "opened"
        ? (same?.[0] ?? `${PREFIX}${text.length}.${seedFrom(text)}.${version.partial}`)
        : editing
          ? keyOnShow.value
          : newKey(PREFIX);
  keyOnShow.value = key;
  void keep([[OPEN, { key, marks: resultsWanted.value }]]);
  if (!key || (kind === "opened" && same)) return;
  const entry: [string, Kept] = [key, { version, time: Date.now(), kind }];
  const others = keptTables.value.filter(([other]) => other !== key);
  const old = others.filter(([, kept]) => kept.kind === kind).slice(MOST[kind] - 1);
  keptTables.value = [entry, ...others.filter((other) => !old.includes(other))];
  void keep([entry]).then(() => forget(old.map(([each]) => each)));
}

/** A preset of an earlier build may be gone. */
export const reopen = ({ preset: _, ...version }: Version): void => change(version);

export function forgetTables(): void {
  const keys = keptTables.value.map(([key]) => key);
  keptTables.value = [];
  change({ own: null, draft: null, partial: false });
  void forget(keys);
}

export async function keepTables(): Promise<void> {
  const [tables, [open]] = await Promise.all([
    recall<Kept>(PREFIX),
    recall<{ key: string; marks: boolean }>(OPEN),
  ]);
  keptTables.value = tables.sort(([, a], [, b]) => b.time - a.time);
  const last = tables.find(([key]) => key === open?.[1].key);
  if (last && openedPlain && !past.value.length) {
    batch(() => {
      reopen(last[1].version);
      resultsWanted.value = open[1].marks;
    });
  }
  let [first, editing] = [true, false];
  effect(() => {
    const version = present.value;
    // Merely opening the lesson by some link says nothing about the reader's table.
    if (!first || textOf(version) !== null) untracked(() => store(version, editing));
    [first, editing] = [false, textOf(version) !== null && textOf(version) === lastEdit];
  });
}
