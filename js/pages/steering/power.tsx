/** The Metropolis-Hastings chain's distribution, step by step, beside its target. */
import { computed } from "@preact/signals";
import type { Table } from "../../decoding/table";
import { Choice, Slider } from "../../figures/controls";
import { probability } from "../../figures/format";
import { number, whole } from "../../shell/codecs";
import { field } from "../../shell/link";
import { powerChain } from "../../steering/power";
import { tableOr } from "./own_table";
import { t } from "./page";
import { Measures, type Pair, PairTable, pairSheet, TableFigure } from "./parts";

const STOPS = [0, 1, 2, 3, 4, 5, 6, 8, 10, 15, 20, 30, 50];
const steps = field("power.steps", 0, whole(0, 50));
const temperature = field("power.t", 0.35, number(0.01, 100));
const run = computed(() => powerChain(tableOr("course"), temperature.value, 50));

function draw(table: Table) {
  const { target, chain } = run.value;
  const pair: Pair = [
    { label: t("powerTarget"), colour: "exact", ...target },
    {
      label: t(steps.value ? "chainAfter" : "chainStart", { steps: steps.value }),
      colour: "sampled",
      joint: chain[steps.value],
      logJoint: chain[steps.value].map(Math.log),
    },
  ];
  const gap =
    table.leaves.reduce((sum, leaf) => sum + Math.abs(target.joint[leaf] - pair[1].joint[leaf]), 0) / 2;
  return {
    data: () => pairSheet(table, pair),
    body: (
      <>
        <PairTable table={table} pair={pair} />
        <Measures
          values={{
            gap: [t("gap"), gap < 1e-9 ? "≈0" : probability(gap)],
            cost: [t("proposals"), String(steps.value + 1)],
          }}
        />
      </>
    ),
  };
}

export const PowerFigure = () => (
  <TableFigure
    name="power"
    title={t("powerTitle")}
    preset="course"
    settings={{ temperature: temperature.value, steps: steps.value }}
    draw={draw}
    controls={
      <>
        <Slider label={t("steps")} value={steps} stops={STOPS} />
        <Choice
          label={t("temperature")}
          value={temperature}
          options={[...new Set([0.1, 0.35, 0.7, temperature.value])].map((each) => [each, String(each)])}
        />
      </>
    }
  />
);
