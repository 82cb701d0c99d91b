/** The part of `decode` that a slider repeats. It stands apart so that a worker need not load the readers. */

import { crossEntropy, entropy, kl, totalVariation } from "./measures";
import { likeliest } from "./search";
import type { DecodeOptions } from "./settings";
import type { Table } from "./table";
import { temper, truncate } from "./transforms";
import type { Truncations } from "./truncation";

/** Every exact number that temperature and truncation change. `q` is what is sampled. */
export function exact(table: Table, settings: Truncations & Pick<DecodeOptions, "temperature" | "scope">) {
  const tempered = {
    token: temper(table, settings.temperature, "token"),
    sequence: temper(table, settings.temperature, "sequence"),
  };
  const q = truncate(table, tempered[settings.scope], settings);
  return {
    tempered,
    q,
    mode: likeliest(table, q),
    entropy: entropy(table, q),
    crossEntropy: crossEntropy(table, table.given, q),
    kl: kl(table, table.given, q),
    tokenVsSequence: totalVariation(table, tempered.token, tempered.sequence),
  };
}
export type Exact = ReturnType<typeof exact>;
