/** A student's questions, which come in their link: see homework/pages.py. No answer is in it, or in this page. */
import { computed } from "@preact/signals";
import { tableFromRows } from "../../decoding/reading";
import { boot } from "../../shell/boot";
import { packedText } from "../../shell/codecs";
import { labels } from "../../shell/labels";
import { field } from "../../shell/link";

export const t = labels<typeof import("../../../site/labels/en/homework.json")>("homework");

export interface Blank {
  name: string;
  label: string;
  kind: "number" | "sequence" | "yesNo" | "list" | "line" | "reason";
}
export const { form, sequences } = boot.data as {
  form: [question: string, blanks: Blank[]][];
  sequences: string[];
};

const VERSION = 1;
const packing = packedText(10_000);

/** Throws if it is no sheet. */
export function unpacked(packed: string) {
  const { version, id, name, code, letters, zeros, questions, values } = JSON.parse(packing.read(packed));
  if (version !== VERSION || [id, name, code].some((each) => typeof each !== "string"))
    throw new RangeError("not a sheet");
  const table = tableFromRows(
    [..."ABC"].flatMap((letter, i) => [
      { prefix: [], token: letter, probability: letters[i] / 100 },
      ...[zeros[i], 100 - zeros[i]].map((p, digit) => ({
        prefix: [letter],
        token: String(digit),
        probability: p / 100,
      })),
    ]),
  );
  const texts = Object.fromEntries(Object.entries(values).map(([key, value]) => [key, String(value)]));
  return {
    id: id as string,
    name: name as string,
    code: code as string,
    table,
    values: texts,
    questions: form.slice(0, questions),
  };
}
export type Sheet = ReturnType<typeof unpacked>;

export const packed = field("sheet", "", { read: (text) => unpacked(text) && text, write: String });
export const sheet = computed(() => (packed.value ? unpacked(packed.value) : null));
