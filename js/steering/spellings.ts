/** A table's sequences as text. One text may have several paths. */
import { isEndMarker } from "../decoding/building";
import { path, type Table } from "../decoding/table";

export const textOf = (table: Table, node: number): string =>
  path(table, node)
    .map((step) => table.tokens[step])
    .filter((token) => !isEndMarker(token))
    .join("");

export const pathsThatSpell = (table: Table, text: string): number[] =>
  [...table.leaves].filter((leaf) => textOf(table, leaf) === text);

/**
 * The paths that go on from a prompt, and the chance of each next character among them: "" where the text ends.
 * Given `asTokens`, only the paths that have a token ending where the prompt does.
 */
export function afterPrompt(table: Table, prompt: string, asTokens: boolean) {
  const leaves = [...table.leaves].filter(
    (leaf) =>
      table.given.joint[leaf] > 0 &&
      textOf(table, leaf).startsWith(prompt) &&
      (!asTokens || [0, ...path(table, leaf)].some((node) => textOf(table, node) === prompt)),
  );
  const total = leaves.reduce((sum, leaf) => sum + table.given.joint[leaf], 0);
  const next = new Map<string, number>();
  for (const leaf of leaves) {
    const [character = ""] = textOf(table, leaf).slice(prompt.length);
    next.set(character, (next.get(character) ?? 0) + table.given.joint[leaf] / total);
  }
  return { leaves, next };
}
