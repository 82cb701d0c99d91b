/** Splitting English or Chinese text into tokens: the port of `objectives/corpus_tokens.py`. */

const { raw } = String;
const LETTER = raw`[0-9A-Za-z\xc0-\xd6\xd8-\xf6\xf8-\u024f\u0300-\u036f\u0388-\u03ce\u0400-\u04ff\u1e00-\u1eff]`;
const BREAKS = raw`\n\r\x85\u2028\u2029`;
const BLANKS = raw`\x00-\x20\x7f-\xa0\xad\u2000-\u200f\u2028-\u202f\u205f-\u206f\u3000\ud800-\udfff\ufe00-\ufe0f\ufeff`;
const TOKEN = new RegExp(
  `(${LETTER}{1,32}(?:['’]${LETTER}{1,32})?)|([${BREAKS}][${BLANKS}]*)|[^${BLANKS}]`,
  "gu",
);

const UNSPACED = raw`\n\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef\u{20000}-\u{3ffff}\-—`;
const NO_SPACE_AFTER = new RegExp(raw`^[${UNSPACED}(\[“‘]$`, "u");
const NO_SPACE_BEFORE = new RegExp(raw`^[${UNSPACED}.,:;!?%)\]”’]$`, "u");

export function* splitTokens(text: string): Generator<string> {
  for (const [token, word, lineBreak] of text.matchAll(TOKEN)) {
    yield word ? word.normalize("NFC").toLowerCase().replace("’", "'") : lineBreak ? "\n" : token;
  }
}

/** Tokens as readable text: spaces between words, none around Chinese or before a full stop. */
export function joinTokens(tokens: readonly string[]): string {
  const spaced = (i: number) =>
    i > 0 && !NO_SPACE_AFTER.test(tokens[i - 1]) && !NO_SPACE_BEFORE.test(tokens[i]);
  return tokens.map((token, i) => (spaced(i) ? ` ${token}` : token)).join("");
}
