/** The decoding page's labels and data: see publish/pages/decoding.py. */
import { type Message, word } from "../../decoding/problem";
import { boot } from "../../shell/boot";
import { labels } from "../../shell/labels";

export const t = labels<typeof import("../../../site/labels/en/decoding.json")>("decoding");

const problem = labels<typeof import("../../../generator/likeliest/decoding/messages.json")>("problem");
export const say = (message: Message, options = false): string => word(message, problem, options);

export interface CountedModel {
  examples: { input: string; label: string; p: number }[][];
  loss: number;
  written: string[];
}

export const data = boot.data as {
  presets: Record<string, { name: string; text: string }>;
  stops: number[];
  /** Python's counts on the course table: each repeat's, keyed by `scope T rng seed samples`. */
  counts: Record<string, number[][] | undefined>;
  shifted: CountedModel;
  unshifted: CountedModel;
};

/** A word of a preset, in the page's language. */
export const tokenWord = (token: string): string => boot.labels.tables[`token.${token}`] ?? token;
