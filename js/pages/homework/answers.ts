/** The student's answers: kept in this browser, never in the link, and saved as the file that they hand in. */
import { effect, signal } from "@preact/signals";
import { download } from "../../figures/download";
import { keep, recall } from "../../shell/storage";
import { packed, type Sheet, sheet, unpacked } from "./sheet";

const [FORMAT, VERSION] = ["likeliest-hand-in", 1];
type Answers = Record<string, string>;

/** By `question.blank`. */
export const answers = signal<Answers>({});
/** What the last file held, to tell the student when it is out of date. */
export const lastSaved = signal<{ file: string; answers: Answers } | null>(null);

// Each blank is kept by itself, so that two tabs do not undo each other.
const prefixOf = ({ code }: Sheet) => `homework.${code}.`;

export function answer(changes: Answers): void {
  answers.value = { ...answers.value, ...changes };
  void keep(Object.entries(changes).map(([key, text]) => [prefixOf(sheet.value as Sheet) + key, text]));
}

export function followSheet(): void {
  effect(() => {
    const now = sheet.value;
    [answers.value, lastSaved.value] = [{}, null];
    if (!now) return;
    void recall<string>(prefixOf(now)).then((kept) => {
      const earlier = Object.fromEntries(kept.map(([key, text]) => [key.slice(prefixOf(now).length), text]));
      if (sheet.peek() === now) answers.value = { ...earlier, ...answers.peek() };
    });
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
export async function take(text: string): Promise<boolean> {
  const found = [...text.matchAll(/(?:[#&;]sheet=|"sheet": ?")([\w-]+)/g)].map((match) => match[1]);
  try {
    if (new Set(found).size !== 1) return false;
    const kept = await recall<string>(prefixOf(unpacked(found[0])));
    const typed = new Set(kept.filter(([, each]) => each).map(([key]) => key));
    const given: Answers = text.trimStart().startsWith("{") ? JSON.parse(text).answers : {};
    packed.value = found[0];
    const fresh = ([key, each]: [string, unknown]) =>
      typeof each === "string" && !typed.has(prefixOf(sheet.value as Sheet) + key);
    answer(Object.fromEntries(Object.entries(given).filter(fresh)));
    return true;
  } catch {
    return false;
  }
}
