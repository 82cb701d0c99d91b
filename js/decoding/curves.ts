/** Where temperature changes which sequence is likeliest. */

import { likeliest } from "./search";
import type { DecodeOptions } from "./settings";
import type { Table } from "./table";
import { transform } from "./transforms";
import type { Truncations } from "./truncation";

export interface Flip {
  temperature: number;
  colder: number; // the mode's node just below that temperature
  hotter: number;
}

/**
 * Looks at 129 temperatures from `low` to `high`, evenly spaced in log T, and bisects where two neighbours
 * differ. A mode that comes and goes between two neighbours is missed.
 */
export function modeFlips(
  table: Table,
  settings: Truncations & Pick<DecodeOptions, "scope">,
  low = 0.01,
  high = 100,
) {
  const at = (temperature: number) => ({
    temperature,
    mode: likeliest(table, transform(table, { ...settings, temperature })).node,
  });
  type Point = ReturnType<typeof at>;
  function between(cold: Point, hot: Point, halvings: number): Flip[] {
    if (halvings >= 7 && cold.mode === hot.mode) return [];
    const temperature = Math.sqrt(cold.temperature * hot.temperature);
    if (halvings === 27) return [{ temperature, colder: cold.mode, hotter: hot.mode }];
    const middle = at(temperature);
    return [...between(cold, middle, halvings + 1), ...between(middle, hot, halvings + 1)];
  }
  return between(at(low), at(high), 0);
}
