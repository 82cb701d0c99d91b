/** The reader's own table: the last good one, what is being typed over it, and the way back. */
import { batch, computed, signal } from "@preact/signals";
import { type Message, Problem } from "../../decoding/problem";
import { readTable } from "../../decoding/reading";
import { seedFrom } from "../../decoding/rng";
import { MAX_BYTES, type Table } from "../../decoding/table";
import { type Codec, flag, oneOf, packedText } from "../../shell/codecs";
import { field } from "../../shell/link";
import { answerKeys, revealAll } from "../../shell/view";
import { experimentFields, makeExperiment } from "./experiment";
import { data } from "./page";
import { twinSliders } from "./twin_sliders";

/** In characters. Browsers stop at about two million in an address, and compressing that much is slow. */
const LONGEST_IN_LINK = 500_000;
const MOST_UNDOS = 100;
const KEPT = "kept.";

const readings = new Map<string, Table | Problem>();

/** Remembers its last few texts, since the link, the editor and the figures all ask about the same one. */
export function reading(text: string): Table | Problem {
  let result = readings.get(text);
  try {
    result ??= readTable(text);
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    result = error;
  }
  readings.delete(text);
  readings.set(text, result);
  if (readings.size > 3) readings.delete([...readings.keys()][0]);
  return result;
}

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

export const ownTable = computed(() => (own.value === null ? null : (reading(own.value) as Table)));
const fields = experimentFields("");
/** The workbench, and the lesson's main figure, which shares its table and settings. */
export const [workbench, lessonExperiment] = twinSliders(fields.temperature).map((temperature) =>
  makeExperiment({ ...fields, temperature }, preset, ownTable),
);
export const resultsShown = computed(() => resultsWanted.value || revealAll.value);
export const lastGoodText = computed(() => own.value ?? data.presets[preset.value].text);
export const typed = computed(() => draft.value ?? lastGoodText.value);
export const outgrowsLink = computed(() =>
  [own.value, draft.value].some((text) => (text?.length ?? 0) > LONGEST_IN_LINK),
);
export const draftProblem = computed((): Message | null => {
  const result = draft.value === null ? null : reading(draft.value);
  return result instanceof Problem ? result : null;
});

/** Leaving the page now would lose the table. */
export function atRisk(): boolean {
  const stored = (text: string | null) =>
    (text?.length ?? 0) <= LONGEST_IN_LINK || inLink.write(text) in sessionStorage;
  return !(stored(own.value) && stored(draft.value));
}

interface Version {
  preset: string;
  own: string | null;
  draft: string | null;
}

export const past = signal<Version[]>([]);
export const future = signal<Version[]>([]);
const present = (): Version => ({ preset: preset.value, own: own.value, draft: draft.value });
let lastTyping = { source: "", time: 0 };

function show(version: Version): void {
  const before = workbench.table.value;
  preset.value = version.preset;
  own.value = version.own;
  draft.value = version.draft;
  if (workbench.table.value.tokens.length !== before.tokens.length) workbench.opened.value = [];
}

/** A burst of keystrokes from one `source` is one step to undo. */
function change(to: Partial<Version>, source = ""): void {
  const continues = source && source === lastTyping.source && Date.now() - lastTyping.time < 1500;
  lastTyping = { source, time: Date.now() };
  batch(() => {
    if (!continues) past.value = [...past.value.slice(1 - MOST_UNDOS), present()];
    future.value = [];
    show({ ...present(), ...to });
    resultsWanted.value = true;
  });
}

/** Takes the text as the table if it is one. If not, the last good table stays, and so does the text. */
export function write(text: string, source = ""): boolean {
  const good = !(reading(text) instanceof Problem);
  change(good ? { own: text, draft: null } : { draft: text }, source);
  return good;
}

export const choosePreset = (name: string): void => change({ preset: name, own: null, draft: null });
export const dropDraft = (): void => change({ draft: null });

function travel(from: typeof past, to: typeof past): void {
  const version = from.value.at(-1);
  if (!version) return;
  lastTyping.source = "";
  batch(() => {
    from.value = from.value.slice(0, -1);
    to.value = [...to.value, present()];
    show(version);
  });
}
export const undo = (): void => travel(past, future);
export const redo = (): void => travel(future, past);
