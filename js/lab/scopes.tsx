/** Temperature per token beside temperature per sequence: at one T, and as curves over all T. */
import { useMemo } from "preact/hooks";
import type { Scope } from "../decoding/settings";
import { shownLeaves } from "../figures/folding";
import { brief } from "../figures/format";
import { DASHES, Legend } from "../figures/legend";
import { type Axis, LineChart, type Scales, type Series } from "../figures/lines";
import { nameOf } from "../figures/naming";
import { Formula, Pointable, usePointers } from "../figures/pointing";
import { axisEnd, SequenceBars } from "../figures/sequences";
import { type OnExperiment, onlyHeated, TemperatureSlider } from "./controls";
import {
  divisorsOf,
  measureText,
  normaliserFormula,
  normaliserName,
  normaliserText,
  temperedFormula,
} from "./formulas";
import { ExperimentFigure, Waiting } from "./frame";
import { CURVE_RANGE } from "./jobs";
import { t } from "./page";

const SCOPES = ["token", "sequence"] as const;
const MOST_NORMALISERS = 6;
const scopeName = (scope: Scope) => t(scope === "token" ? "token" : "sequenceScope");

export function ScopesFigure({ experiment }: OnExperiment) {
  const [table, exact, temperature] = [
    experiment.table.value,
    experiment.heatedOnly.value,
    experiment.temperature.value,
  ];
  const { pointers, latest } = usePointers(table, SCOPES.length);
  const keep = [experiment.picks.value.greedy.node];
  const bars = SCOPES.flatMap((scope) =>
    shownLeaves(table, keep).map((leaf) => exact?.tempered[scope].joint[leaf] ?? 0),
  );
  const max = axisEnd(Math.max(...bars));
  const formula = latest?.kind === "joint" ? temperedFormula : normaliserFormula;

  function normalisers(scope: Scope, panel: number) {
    const pointed =
      latest?.panel === panel && latest.kind === "joint" ? divisorsOf(table, scope, latest.node) : [];
    const usual = [...new Set(shownLeaves(table, keep).flatMap((leaf) => divisorsOf(table, scope, leaf)))];
    return [...new Set([...usual.slice(0, MOST_NORMALISERS), ...pointed])].map((node) => (
      <Pointable
        key={node}
        pointer={pointers[panel]}
        kind="normaliser"
        node={node}
        lit={pointed.includes(node)}
      >
        {normaliserName(table, scope, node)} ={" "}
        {normaliserText(exact?.tempered[scope].logNormaliser[node] ?? NaN)}
      </Pointable>
    ));
  }

  return (
    <ExperimentFigure
      experiment={experiment}
      name="scopes"
      title={t("scopesTitle")}
      uses={["temperature"]}
      controls={<TemperatureSlider experiment={experiment} />}
      caption={
        exact &&
        `${t("scopesCaption", { variation: measureText(exact, "tokenVsSequence") })} ${onlyHeated(experiment) ? "" : t("noTruncation")}`
      }
      data={() =>
        exact && {
          columns: [t("sequence"), t("given"), ...SCOPES.map(scopeName)],
          rows: Array.from(table.leaves, (leaf) => [
            nameOf(table, leaf),
            table.given.joint[leaf],
            ...SCOPES.map((scope) => exact.tempered[scope].joint[leaf]),
          ]),
        }
      }
    >
      {!exact ? (
        <Waiting />
      ) : (
        <>
          <div class="panels">
            {SCOPES.map((scope, panel) => (
              <div key={scope} data-scope={scope}>
                <p class="panel-title">{scopeName(scope)}</p>
                <SequenceBars
                  table={table}
                  q={exact.tempered[scope]}
                  pointer={pointers[panel]}
                  keep={keep}
                  max={max}
                />
                <p class="normalisers">{temperature > 0 ? normalisers(scope, panel) : t("noNormaliser")}</p>
              </div>
            ))}
          </div>
          <Formula text={latest && formula(table, exact, temperature, SCOPES[latest.panel], latest.node)} />
        </>
      )}
    </ExperimentFigure>
  );
}

const TEMPERATURE: Axis = { label: t("temperature"), domain: CURVE_RANGE, log: true };
const PROBABILITY: Axis = { label: t("probability"), domain: [0, 1] };

function Marker({ experiment, scales }: OnExperiment & { scales: Scales }) {
  const temperature = experiment.temperature.value;
  const inRange = temperature >= CURVE_RANGE[0] && temperature <= CURVE_RANGE[1];
  return inRange ? <path class="axis" d={`M${scales.x(temperature)} ${scales.y(0)}V30`} /> : null;
}

export function CurvesFigure({
  experiment,
  name,
  entropyOnly = false,
  marked = false,
}: OnExperiment & { name: string; entropyOnly?: boolean; marked?: boolean }) {
  const [table, curves, leaves, picks] = [
    experiment.table.value,
    experiment.curves.value,
    experiment.curved.value,
    experiment.picks.value,
  ];
  const panels = useMemo(() => {
    if (!curves) return [];
    const ofSequences = SCOPES.map((scope) => ({
      title: scopeName(scope),
      y: PROBABILITY,
      rules: curves[scope].flips
        .slice(0, 3)
        .map((flip) => ({ x: flip.temperature, label: `T = ${brief(flip.temperature)}` })),
      series: leaves.map(
        (leaf, i): Series => ({
          points: curves[scope].points.map((point) => [point.temperature, point.joints[i]]),
          label: nameOf(table, leaf),
          colour: leaf === picks.map.node ? "map" : leaf === picks.greedy.node ? "greedy" : "exact",
          dash: leaf === picks.map.node ? "" : leaf === picks.greedy.node ? DASHES[1] : DASHES[2 + (i % 4)],
        }),
      ),
    }));
    const series = SCOPES.map(
      (scope, i): Series => ({
        points: curves[scope].points.map((point) => [point.temperature, point.entropy]),
        dash: DASHES[2 * i],
      }),
    );
    const most = Math.max(
      1,
      Math.ceil(Math.max(...series.flatMap(({ points }) => points.map((point) => point[1])))),
    );
    const ofEntropy = {
      title: t("entropyTitle"),
      y: { label: t("bits"), domain: [0, most] } as Axis,
      rules: [],
      series,
    };
    return entropyOnly ? [ofEntropy] : [...ofSequences, ofEntropy];
  }, [curves]);

  const flips = curves?.token.flips.slice(0, 3).map(({ temperature, colder, hotter }) =>
    t("flip", {
      temperature: brief(temperature),
      colder: nameOf(table, colder),
      hotter: nameOf(table, hotter),
    }),
  );
  return (
    <ExperimentFigure
      experiment={experiment}
      name={name}
      title={t(entropyOnly ? "entropyTitle" : "curvesTitle")}
      caption={
        !entropyOnly &&
        flips &&
        (flips.join(" ") || t("noFlip", { low: CURVE_RANGE[0], high: CURVE_RANGE[1] }))
      }
      data={() =>
        curves && {
          columns: [t("scope"), "T", t("measure.entropy"), ...leaves.map((leaf) => nameOf(table, leaf))],
          rows: SCOPES.flatMap((scope) =>
            curves[scope].points.map((point) => [
              scopeName(scope),
              point.temperature,
              point.entropy,
              ...point.joints,
            ]),
          ),
        }
      }
    >
      {!curves && <Waiting />}
      <div class="panels">
        {panels.map(({ title, ...chart }) => (
          <div key={title}>
            {!entropyOnly && <p class="panel-title">{title}</p>}
            <LineChart
              {...chart}
              label={title}
              x={TEMPERATURE}
              height={250}
              overlay={marked ? (scales) => <Marker experiment={experiment} scales={scales} /> : undefined}
            />
            {chart.y !== PROBABILITY && (
              <Legend keys={SCOPES.map((scope, i) => ({ label: scopeName(scope), dash: DASHES[2 * i] }))} />
            )}
          </div>
        ))}
      </div>
    </ExperimentFigure>
  );
}
