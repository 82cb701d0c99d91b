/** A typed text with one blank: a word in [brackets], an underscore, or else what would come next. */
import type { Gap } from "../../models/asking";
import { joinTokens, splitTokens } from "../../models/corpus_tokens";

export const NO_WORD = "_";

export interface Question {
  words: string[];
  /** An index into `words`, or their length. */
  blank: number;
}

export function readQuestion(text: string, splitter?: number): Question {
  const words = (part: string) => [...splitTokens(part.replace(/\[M\]|[_＿]+/g, NO_WORD), splitter)];
  const marked = /[[【](?!M\])([^[\]【】]*)[\]】]/.exec(text);
  if (!marked) {
    const all = words(text);
    return { words: all, blank: all.includes(NO_WORD) ? all.indexOf(NO_WORD) : all.length };
  }
  const [before, after] = [text.slice(0, marked.index), text.slice(marked.index + marked[0].length)].map(
    words,
  );
  const [hidden = NO_WORD, ...more] = words(marked[1]);
  return { words: [...before, hidden, ...more, ...after], blank: before.length };
}

export const writeQuestion = ({ words, blank }: Question): string =>
  joinTokens(words.map((word, i) => (i === blank ? `[${word}]` : word)));

/** A finished sentence is given its line break, as in training. */
export function gapIn({ words, blank }: Question): Gap {
  const finished = /^[.!?。！？]$/.test(words.at(-1) ?? "") && blank < words.length;
  return { before: words.slice(0, blank), after: [...words.slice(blank + 1), ...(finished ? ["\n"] : [])] };
}
