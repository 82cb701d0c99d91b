/** Splitting text into tokens: the port of `objectives/corpus_tokens.py`. */

export const SPLITTER = 2;

const { raw } = String;
const UNSPACED = raw`\u0e00-\u109f\u1780-\u17ff\u1950-\u19ff\u1a20-\u1aaf\u2e80-\ua4cf\uf900-\ufaff\uff00-\uffef\u{20000}-\u{3ffff}`;
const LETTER = raw`(?:(?![${UNSPACED}])[\p{L}\p{Nd}]\p{M}*)`;
const WORD = raw`${LETTER}(?:[\u200c\u200d]?${LETTER}){0,31}`;
const BREAKS = raw`\n\r\x85\u2028\u2029`;
const BLANKS = raw`\x00-\x20\x7f-\xa0\u1680\u2000-\u200f\u2028-\u202f\u205f-\u206f\u3000\ud800-\udfff\ufeff`;
const IGNORED = /\xad|[\ufe00-\ufe0f]/g;

const pattern = (word: string, other: string) =>
  new RegExp(`(${word}(?:['’]${word})?)|([${BREAKS}][${BLANKS}]*)|${other}`, "gu");
const TOKEN = pattern(WORD, raw`[^${BLANKS}]\p{M}*`);
/** Weights of format version 1 have a vocabulary in which only Latin, Greek and Cyrillic letters make words. */
const FIRST_TOKEN = pattern(
  raw`[0-9A-Za-z\xc0-\xd6\xd8-\xf6\xf8-\u024f\u0300-\u036f\u0388-\u03ce\u0400-\u04ff\u1e00-\u1eff]{1,32}`,
  raw`[^${BLANKS}\xad\ufe00-\ufe0f]`,
);

const NO_SPACE_AFTER = new RegExp(raw`^[\n${UNSPACED}\-—(\[“‘]\p{M}*$`, "u");
const NO_SPACE_BEFORE = new RegExp(raw`^[\n${UNSPACED}\-—.,:;!?%)\]”’،؛؟।॥]\p{M}*$`, "u");

const composed = (text: string) =>
  text
    .replace(IGNORED, "")
    .replace(/(\p{M}{30})\p{M}+/gu, "$1")
    .replace(/\p{Cs}/gu, " ") // Firefox would normalise half a surrogate pair to U+FFFD
    .normalize("NFC");

export function* splitTokens(text: string, splitter = SPLITTER): Generator<string> {
  const matches = splitter === 1 ? text.matchAll(FIRST_TOKEN) : composed(text).matchAll(TOKEN);
  for (const [token, word, lineBreak] of matches) {
    yield word ? word.toLowerCase().normalize("NFC").replace("’", "'") : lineBreak ? "\n" : token;
  }
}

/** Tokens as readable text: spaces between words, none around Chinese or before a full stop. */
export function joinTokens(tokens: readonly string[]): string {
  const spaced = (i: number) =>
    i > 0 && !NO_SPACE_AFTER.test(tokens[i - 1]) && !NO_SPACE_BEFORE.test(tokens[i]);
  return tokens.map((token, i) => (spaced(i) ? ` ${token}` : token)).join("");
}
