/** A two-step table's entropy, as what the first step adds and what the second does. */
import { children, type Distribution } from "../../decoding/table";
import { BarChart } from "../../figures/bars";
import { fixed, probability } from "../../figures/format";
import { type OnExperiment, SHAPING, TemperatureSlider } from "../../lab/controls";
import { ExperimentFigure } from "../../lab/frame";
import { t } from "../../lab/page";

const MOST_BITS = 5;

export function EntropyFigure({ experiment }: OnExperiment) {
  const [table, q] = [experiment.table.value, experiment.exact.value?.q as Distribution];
  const bitsAfter = (node: number) =>
    children(table, node).reduce(
      (sum, child) => (q.p[child] ? sum - q.p[child] * Math.log2(q.p[child]) : sum),
      0,
    );
  const letters = children(table, 0);
  const second = letters.reduce((sum, node) => sum + q.p[node] * bitsAfter(node), 0);
  const parts = [
    [t("firstStep"), bitsAfter(0)],
    [t("secondStep"), second],
    [t("bothSteps"), bitsAfter(0) + second],
  ] as const;
  return (
    <ExperimentFigure
      experiment={experiment}
      name="entropy-parts"
      title={t("entropyPartsTitle")}
      uses={SHAPING}
      data={() => ({ columns: [t("step"), t("bits")], rows: parts.map((part) => [...part]) })}
      controls={<TemperatureSlider experiment={experiment} />}
    >
      <p class="panel-title">{t("firstToken")}</p>
      <BarChart
        label={t("firstToken")}
        bars={letters.map((node) => ({
          label: t("leadsTo", { token: table.tokens[node], count: children(table, node).length }),
          value: q.p[node],
          text: probability(q.p[node]),
        }))}
      />
      <p class="panel-title">{t("measure.entropy")}</p>
      <BarChart
        label={t("measure.entropy")}
        max={MOST_BITS}
        bars={parts.map(([label, value], i) => ({ label, value, text: fixed(value), outline: i < 2 }))}
      />
    </ExperimentFigure>
  );
}
