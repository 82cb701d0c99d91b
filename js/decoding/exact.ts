/** The part of `decode` that a slider repeats. It stands apart so that a worker need not load the readers. */

import { crossEntropy, entropy, kl, totalVariation } from "./measures";
import { likeliest } from "./search";
import type { Shaping } from "./settings";
import { bestOf } from "./steering";
import type { Table } from "./table";
import { beforeTruncation, truncate } from "./transforms";

/** Every exact number that the settings change. `q` is what is sampled. */
export function exact(table: Table, settings: Shaping) {
  const tempered = {
    token: beforeTruncation(table, settings, "token"),
    sequence: beforeTruncation(table, settings, "sequence"),
  };
  const truncated = truncate(table, tempered[settings.scope], settings);
  const q = bestOf(table, truncated, settings.bestOf ?? 1);
  return {
    tempered,
    truncated,
    q,
    mode: likeliest(table, q),
    entropy: entropy(table, q),
    crossEntropy: crossEntropy(table, table.given, q),
    kl: kl(table, table.given, q),
    tokenVsSequence: totalVariation(table, tempered.token, tempered.sequence),
  };
}
export type Exact = ReturnType<typeof exact>;
