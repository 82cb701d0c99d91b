/** Exact probabilities against sampled counts, with the measures of the distribution. */
import { useComputed } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { binomialBand } from "../decoding/audit";
import type { Exact } from "../decoding/exact";
import type { Table } from "../decoding/table";
import { brief, probability, whole } from "../figures/format";
import { Legend } from "../figures/legend";
import { nameOf, productFormula } from "../figures/naming";
import { Formula, Pointable, type Pointer, type Target, usePointer, usePointers } from "../figures/pointing";
import { type Drawn, SequenceBars, sequenceKeys, sequenceSheet } from "../figures/sequences";
import { type Bench, presetTable } from "./bench";
import { MEASURES, type Measure, measureFormula, measureText } from "./formulas";
import { BenchFigure, Waiting } from "./frame";
import { data, say, t } from "./page";
import { activeRules, type OnBench, SAMPLING, SHAPING, shapingNote } from "./settings";
import { stalled } from "./tasks";

export function explain(
  table: Table,
  exact: Exact,
  drawn: Drawn | undefined,
  target: Target | null,
): string | null {
  if (!target) return null;
  if (target.kind === "joint") return productFormula(table, exact.q, target.node);
  if (target.kind !== "count") return measureFormula(table, exact, target.kind as Measure);
  const count = drawn?.counts?.[table.leaves.indexOf(target.node)];
  if (!drawn?.samples || count === undefined) return null;
  const p = exact.q.joint[target.node];
  const [low, high] = binomialBand(drawn.samples, p).map(whole);
  return t("countFormula", {
    sequence: nameOf(table, target.node),
    count,
    samples: drawn.samples,
    share: probability(count / drawn.samples),
    expected: brief(p * drawn.samples, 6),
    low,
    high,
  });
}

function drawnOn(bench: Bench, withRepeats: boolean): Drawn {
  const counts = bench.counts.value;
  const further = withRepeats ? bench.furtherRepeats.value : undefined;
  return {
    samples: bench.samples.value,
    counts,
    repeats: counts && further && [counts, ...further],
    bands: !withRepeats,
  };
}

/** Whether the counts just drawn are the ones that Python stored, where it stored any. */
function parityOf(bench: Bench, { counts, repeats }: Drawn): "same" | "different" | "unknown" {
  const { scope, temperature, rng, seed, samples } = bench.sampling.value;
  const comparable = bench.table.value === presetTable("course") && !activeRules(bench).length;
  const stored = comparable ? data.counts[`${scope} ${temperature} ${rng} ${seed} ${samples}`] : undefined;
  if (!stored || !counts) return "unknown";
  return (repeats ?? [counts]).every((run, i) => Array.from(run).join() === stored[i].join())
    ? "same"
    : "different";
}

function Measures({ exact, pointer }: { exact: Exact; pointer: Pointer }) {
  return (
    <dl class="measures">
      {MEASURES.map((measure) => (
        <div key={measure}>
          <dt>{t(`measure.${measure}`)}</dt>
          <dd data-measure={measure}>
            <Pointable pointer={pointer} kind={measure} node={0}>
              {measureText(exact, measure)}
            </Pointable>
          </dd>
        </div>
      ))}
    </dl>
  );
}

interface Props extends OnBench {
  name: string;
  title: string;
  controls: ComponentChildren;
  /** What stands beside the exact bars. */
  beside?: "repeats" | "bands";
  measured?: boolean;
  tagged?: boolean;
}

const drawnFor = ({ bench, beside }: Props) =>
  beside && !bench.tooManyDraws.value ? drawnOn(bench, beside === "repeats") : undefined;

function Counts(props: Props) {
  const { bench, measured, tagged } = props;
  const [table, exact, drawn] = [bench.table.value, bench.exact.value, drawnFor(props)];
  const pointer = usePointer(table);
  if (!exact) return <Waiting />;
  const summed = MEASURES.slice(0, 3).includes(pointer.value?.kind as Measure);
  return (
    <>
      {stalled.value && <Waiting />}
      <SequenceBars
        table={table}
        q={exact.q}
        pointer={pointer}
        drawn={drawn}
        keep={[exact.mode.node]}
        tagged={tagged}
        lit={summed}
      />
      {measured && <Measures exact={exact} pointer={pointer} />}
      <Formula text={explain(table, exact, drawn, pointer.value)} />
    </>
  );
}

/** The frame does not read the temperature, so a drag redraws only `Counts`. */
export function SamplingFigure(props: Props) {
  const { bench, beside, name, title, controls } = props;
  const refusal = beside && bench.tooManyDraws.value;
  const parity = useComputed(() => {
    const drawn = drawnFor(props);
    return drawn?.counts && parityOf(bench, drawn);
  }).value;
  const source = {
    samples: whole(bench.samples.value),
    seed: bench.seed.value,
    generator: t(bench.rng.value),
  };
  return (
    <BenchFigure
      {...{ bench, name, title, controls }}
      uses={beside ? SAMPLING : SHAPING}
      data={() => bench.exact.value && sequenceSheet(bench.table.value, bench.exact.value.q, drawnFor(props))}
      caption={
        <>
          {beside && t("drawnWith", source)} {shapingNote(bench)}{" "}
          {parity && <span data-parity={parity}>{t(`parity.${parity}`)}</span>}
        </>
      }
    >
      {refusal && (
        <p class="problem" role="alert">
          {say(refusal)}
        </p>
      )}
      {beside && <Legend keys={sequenceKeys({ [beside]: true })} />}
      <Counts {...props} />
    </BenchFigure>
  );
}

/** Several temperatures on one axis. */
export function TemperaturesFigure({ benches }: { benches: Bench[] }) {
  const table = benches[0].table.value;
  const panels = benches.map((bench) => ({
    bench,
    exact: bench.exact.value as Exact,
    drawn: drawnOn(bench, true),
  }));
  return (
    <BenchFigure
      bench={benches[0]}
      name="temperatures"
      title={t("threeTitle")}
      uses={["samples", "seed", "rng"]}
      caption={t(
        `parity.${panels.map(({ bench, drawn }) => parityOf(bench, drawn)).find((parity) => parity !== "same") ?? "same"}`,
      )}
      data={() => {
        const sheets = panels.map(({ exact, drawn }) => sequenceSheet(table, exact.q, drawn));
        const rows = sheets.flatMap((sheet, i) =>
          sheet.rows.map((row) => [benches[i].temperature.value, ...row]),
        );
        return { columns: ["T", ...sheets[0].columns], rows };
      }}
    >
      <Legend keys={sequenceKeys({ repeats: true })} />
      <Panels table={table} panels={panels} />
    </BenchFigure>
  );
}

function Panels({ table, panels }: { table: Table; panels: { bench: Bench; exact: Exact; drawn: Drawn }[] }) {
  const { pointers, latest } = usePointers(table, panels.length);
  return (
    <>
      <div class="panels">
        {panels.map(({ bench, exact, drawn }, i) => (
          <div key={i}>
            <p class="panel-title">T = {bench.temperature.value}</p>
            <SequenceBars table={table} q={exact.q} pointer={pointers[i]} drawn={drawn} max={0.5} still />
          </div>
        ))}
      </div>
      <Formula
        text={latest && explain(table, panels[latest.panel].exact, panels[latest.panel].drawn, latest)}
      />
    </>
  );
}
