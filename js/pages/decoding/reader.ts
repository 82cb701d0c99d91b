/** The reader's own table: the last good one, what is being typed over it, and the way back. */
import { batch, computed, signal } from "@preact/signals";
import type { Sums } from "../../decoding/building";
import { type Message, Problem } from "../../decoding/problem";
import { readTable } from "../../decoding/reading";
import { seedFrom } from "../../decoding/rng";
import { MAX_BYTES, type Table } from "../../decoding/table";
import { experimentFields, makeExperiment } from "../../lab/experiment";
import { data } from "../../lab/page";
import { type Codec, flag, oneOf, packedText } from "../../shell/codecs";
import { field } from "../../shell/link";
import { answerKeys, revealAll } from "../../shell/view";
import { twinSliders } from "./twin_sliders";

/** In characters. Browsers stop at about two million in an address, and compressing that much is slow. */
const LONGEST_IN_LINK = 500_000;
const MOST_UNDOS = 100;
const KEPT = "kept.";

/** Whether the table lists only some branches. */
export const partial = field("partial", false, flag);

const readings: { text: string; kind: string; result: Table | Problem }[] = [];

/** Remembers its last few texts, since the link, the editor and the figures all ask about the same one. */
export function reading(text: string, sums: Sums = { partial: partial.value }): Table | Problem {
  const kind = JSON.stringify(sums);
  let result = readings.find((known) => known.kind === kind && known.text === text)?.result;
  if (result) return result;
  try {
    result = readTable(text, sums);
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    result = error;
  }
  if (readings.unshift({ text, kind, result }) > 5) readings.pop();
  return result;
}

const tableOr = (result: Table | Problem) => (result instanceof Problem ? null : result);

const kept = new Map<string, string>();

/** A text that is too long for a link stays in this tab, and the link names it by its hash. */
const inLink: Codec<string | null> = {
  read(value) {
    const text = value.startsWith(KEPT)
      ? (kept.get(value) ?? sessionStorage.getItem(value))
      : packedText(MAX_BYTES).read(value);
    if (text === null) throw new RangeError("kept in another tab");
    return text;
  },
  write(text) {
    if (text === null) return "";
    if (text.length <= LONGEST_IN_LINK) return packedText(MAX_BYTES).write(text);
    const name = `${KEPT}${text.length}.${seedFrom(text)}`;
    kept.set(name, text);
    if (kept.size > 4) kept.delete([...kept.keys()][0]);
    try {
      for (const old of Object.keys(sessionStorage))
        if (old.startsWith(KEPT) && !kept.has(old)) sessionStorage.removeItem(old);
      sessionStorage.setItem(name, text);
    } catch {
      // Past the storage's quota: it lasts as long as this page, and `atRisk` guards against leaving.
    }
    return name;
  },
};

export const preset = field("preset", "course", oneOf(Object.keys(data.presets)));
const own = field("table", null, {
  ...inLink,
  read(value) {
    const text = inLink.read(value) as string;
    if (reading(text) instanceof Problem) throw reading(text);
    return text;
  },
});
/** Typing that is not a table yet. */
const draft = field("draft", null, inLink);
export const resultsWanted = field("marks", false, flag);
answerKeys.push("marks");

export const ownTable = computed(() => (own.value === null ? null : tableOr(reading(own.value))));
const fields = experimentFields("");
/** The workbench, and the lesson's main figure, which shares its table and settings. */
export const [workbench, lessonExperiment] = twinSliders(fields.temperature).map((temperature) =>
  makeExperiment({ ...fields, temperature }, preset, ownTable),
);
/** A table that came by a link may be an exercise, so it shows only its conditionals until it is asked. */
export const resultsShown = computed(
  () => resultsWanted.value || revealAll.value || (own.value === null && preset.value === "course"),
);
const lastGoodText = computed(() => own.value ?? data.presets[preset.value].text);
export const typed = computed(() => draft.value ?? lastGoodText.value);
export const outgrowsLink = computed(() =>
  [own.value, draft.value].some((text) => (text?.length ?? 0) > LONGEST_IN_LINK),
);
export const draftProblem = computed((): Message | null => {
  const result = (draft.value ?? own.value) === null ? null : reading(typed.value);
  return result instanceof Problem ? result : null;
});

/** The rows as they were typed, whatever they sum to. Null if they make no tree. */
export const sketch = computed(() =>
  draftProblem.value || workbench.table.value.notices.length
    ? tableOr(reading(typed.value, { asTyped: true }))
    : workbench.table.value,
);

/** Leaving the page now would lose the table. */
export function atRisk(): boolean {
  const stored = (text: string | null) =>
    (text?.length ?? 0) <= LONGEST_IN_LINK || inLink.write(text) in sessionStorage;
  return !(stored(own.value) && stored(draft.value));
}

export interface Version {
  preset: string;
  own: string | null;
  draft: string | null;
  partial: boolean;
}

export const past = signal<Version[]>([]);
export const future = signal<Version[]>([]);
export const present = computed(
  (): Version => ({ preset: preset.value, own: own.value, draft: draft.value, partial: partial.value }),
);

/** The text that the last edit made. Any other came by a link, a file, a preset or Undo. */
export let lastEdit: string | null = null;

/** The box being typed in, and the table as it was before the first keystroke there. */
let typing = { source: "", time: 0, before: null as string | null };

export function endTyping(): void {
  typing.source = "";
}

function show(version: Version): void {
  const before = workbench.table.value;
  [preset.value, partial.value, own.value, draft.value] = [
    version.preset,
    version.partial,
    version.own,
    version.draft,
  ];
  if (workbench.table.value.tokens.length !== before.tokens.length) workbench.opened.value = [];
}

/** One step to undo, unless it `continues` the last. */
export function change(to: Partial<Version>, continues = false): void {
  batch(() => {
    if (!continues) past.value = [...past.value.slice(1 - MOST_UNDOS), present.value];
    future.value = [];
    show({ ...present.value, ...to });
    resultsWanted.value = true;
  });
}

/**
 * An edit, from a keystroke in `source` if there is one. A text that is no table stays as the draft, and the
 * figures go back to the table from before the typing, not to whichever keystroke last happened to parse.
 */
export function write(text: string, source = ""): void {
  const same = source !== "" && source === typing.source;
  const continues = same && Date.now() - typing.time < 1500;
  typing = { source, time: Date.now(), before: same ? typing.before : own.value };
  lastEdit = text;
  change(
    reading(text) instanceof Problem ? { own: typing.before, draft: text } : { own: text, draft: null },
    continues,
  );
}

/** Another table altogether, or the same text read in the other way. False if it is no table. */
export function replace(text: string, asPartial = false): boolean {
  const good = !(reading(text, { partial: asPartial }) instanceof Problem);
  const before = partial.value === asPartial ? own.value : null;
  [lastEdit, typing.source] = [null, ""];
  change({ partial: asPartial, ...(good ? { own: text, draft: null } : { own: before, draft: text }) });
  return good;
}

export function choosePreset(name: string): void {
  endTyping();
  change({ preset: name, own: null, draft: null, partial: false });
}

export function dropDraft(): void {
  endTyping();
  change({ draft: null, own: ownTable.value && own.value });
}

function travel(from: typeof past, to: typeof past): void {
  const version = from.value.at(-1);
  if (!version) return;
  endTyping();
  batch(() => {
    from.value = from.value.slice(0, -1);
    to.value = [...to.value, present.value];
    show(version);
  });
}
export const undo = (): void => travel(past, future);
export const redo = (): void => travel(future, past);
