/** Byte-pair encoding, learned from one text. A token is its bytes, held as a string of codes below 256. */

/** Merges stay within a word, with the space before it, or within a run of digits or of other signs. */
const WORD = / ?[\p{L}\p{M}]+| ?\p{N}+| ?[^\s\p{L}\p{M}\p{N}]+|\s/gu;

export interface Stage {
  words: string[][];
  /** The merge that led here. */
  merged?: { left: string; right: string; count: number };
}

/** Of pairs that are as common, the first in the text. Two that overlap, as in "aaa", count once. */
function commonest(words: string[][]): Stage["merged"] {
  const pairs = new Map<string, NonNullable<Stage["merged"]>>();
  for (const word of words) {
    for (let i = 1, counted = ""; i < word.length; i++) {
      const key = `${word[i - 1]}\u0100${word[i]}`;
      const pair = pairs.get(key) ?? { left: word[i - 1], right: word[i], count: 0 };
      if (key !== counted) pairs.set(key, { ...pair, count: pair.count + 1 });
      counted = key === counted ? "" : key;
    }
  }
  return [...pairs.values()].reduce<Stage["merged"]>(
    (best, pair) => (pair.count > (best?.count ?? 1) ? pair : best),
    undefined,
  );
}

function joinedIn(word: string[], left: string, right: string): string[] {
  const tokens = [];
  for (let i = 0; i < word.length; i++)
    tokens.push(word[i] === left && word[i + 1] === right ? word[i] + word[++i] : word[i]);
  return tokens;
}

/** The text as bytes, and after each merge, until no pair comes twice. */
export function mergeStages(text: string): Stage[] {
  const bytesOf = (word: string) =>
    Array.from(new TextEncoder().encode(word), (byte) => String.fromCharCode(byte));
  const stages: Stage[] = [{ words: (text.match(WORD) ?? []).map(bytesOf) }];
  for (;;) {
    const { words } = stages[stages.length - 1];
    const merged = commonest(words);
    if (!merged) return stages;
    stages.push({ merged, words: words.map((word) => joinedIn(word, merged.left, merged.right)) });
  }
}

const CHARACTER =
  /[\0-\x7f]|[\xc0-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf7][\x80-\xbf]{3}|([\x80-\xff])/g;

/** Its whole characters, and in hexadecimal the bytes of any that it holds only part of. */
export const partsOf = (token: string): { text: string; byte: boolean }[] =>
  Array.from(token.matchAll(CHARACTER), ([bytes, lone]) => ({
    text: lone
      ? lone.charCodeAt(0).toString(16).toUpperCase()
      : new TextDecoder().decode(Uint8Array.from(bytes, (each) => each.charCodeAt(0))),
    byte: Boolean(lone),
  }));
