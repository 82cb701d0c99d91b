/** The student's answers: kept in this browser, never in the link, and saved as the file that they hand in. */
import { effect, signal } from "@preact/signals";
import { download } from "../../figures/download";
import { storageFailed } from "../../shell/storage";
import { packed, type Sheet, sheet, unpacked } from "./sheet";

const [FORMAT, VERSION] = ["likeliest-hand-in", 1];
type Answers = Record<string, string>;

/** By `question.blank`. */
export const answers = signal<Answers>({});
/** What the last file held, to tell the student when it is out of date. */
export const lastSaved = signal<{ file: string; answers: Answers } | null>(null);

// In local storage, which is written at once: a database can lose the last keys before a tab closes.
// Each blank is kept by itself, so that two tabs do not undo each other.
const prefixOf = ({ code }: Sheet) => `likeliest.homework.${VERSION}.${code}.`;

export function answer(changes: Answers): void {
  answers.value = { ...answers.value, ...changes };
  try {
    for (const [key, text] of Object.entries(changes))
      localStorage.setItem(prefixOf(sheet.value as Sheet) + key, text);
  } catch {
    storageFailed.value = true;
  }
}

function kept(prefix: string): Answers {
  try {
    const mine = Object.entries(localStorage).filter(([key]) => key.startsWith(prefix));
    return Object.fromEntries(mine.map(([key, text]) => [key.slice(prefix.length), text]));
  } catch {
    return {};
  }
}

export function followSheet(): void {
  effect(() => {
    [answers.value, lastSaved.value] = [sheet.value ? kept(prefixOf(sheet.value)) : {}, null];
  });
  addEventListener("storage", () => {
    if (sheet.value) answers.value = kept(prefixOf(sheet.value));
  });
}

export function save({ id, code }: Sheet): void {
  const file = `likeliest-${id.replace(/[^\p{L}\p{N}-]+/gu, "_").slice(0, 40)}.json`;
  const handIn = {
    format: FORMAT,
    version: VERSION,
    id,
    code,
    saved: new Date().toISOString(),
    answers: answers.value,
    sheet: packed.value,
  };
  download(file, JSON.stringify(handIn, null, 1), "application/json");
  lastSaved.value = { file, answers: answers.value };
}

/** Takes a link, a worksheet's HTML or a saved file. Saved answers fill only the blanks that are still empty. */
export function take(text: string): boolean {
  const found = [...text.matchAll(/(?:[#&;]sheet=|"sheet": ?")([\w-]+)/g)].map((match) => match[1]);
  try {
    if (new Set(found).size !== 1) return false;
    unpacked(found[0]);
    const given = Object.entries<string>(text.trimStart().startsWith("{") ? JSON.parse(text).answers : {});
    packed.value = found[0];
    answer(
      Object.fromEntries(given.filter(([key, each]) => typeof each === "string" && !answers.value[key])),
    );
    return true;
  } catch {
    return false;
  }
}
