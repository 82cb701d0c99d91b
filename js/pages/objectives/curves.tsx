/** Learning curves. Every seed is drawn, thinly, behind the median. */
import { Choice } from "../../figures/controls";
import { Figure } from "../../figures/figure";
import { brief, fixed, percent, whole } from "../../figures/format";
import { type Colour, DASHES, Legend } from "../../figures/legend";
import { type Axis, LineChart, type Point, type Rule, type Series } from "../../figures/lines";
import type { Sheet } from "../../figures/sheet";
import { oneOf } from "../../shell/codecs";
import { field } from "../../shell/link";
import { Panel, Pick, PickWorld } from "./parts";
import { type Checkpoint, MODELS, median, type Run, runsOf, stored, t, type World, world } from "./results";

const COSTS = ["step", "scored_tokens", "flops"] as const;
const REVIEWS = ["heldOut", "seen"] as const;
type Cost = (typeof COSTS)[number];
const UNITS = { step: 1, scored_tokens: 1e6, flops: 1e12 };

const T5_RUNS = [...runsOf("t5", "course"), ...runsOf("t5", "course", "t5")];
const T5_STEPS = [...new Set(T5_RUNS.map((run) => String(run.settings.steps)))];

const cost = field<Cost>("axis", "step", oneOf(COSTS));
const reviews = field("reviews", "heldOut", oneOf(REVIEWS));
const t5Steps = field("t5steps", T5_STEPS[T5_STEPS.length - 1], oneOf(T5_STEPS));

interface Group {
  label: string;
  colour: Colour;
  dash?: string;
  runs: Run[];
}

const accuracyAxis = (label: string): Axis => ({
  label,
  domain: [0, 1],
  ticks: [0, 0.5, 1],
  format: (share) => percent(share),
});

function costAxis(groups: Group[], along: Cost): Axis {
  const ends = groups.flatMap(({ runs }) => runs.map(({ curve }) => curve[curve.length - 1][along]));
  const format = along === "step" ? whole : brief;
  return { label: t(`axis_${along}`), domain: [0, Math.max(...ends) / UNITS[along]], format };
}

function seedLines({ runs, colour }: Group, along: Cost, measure: keyof Checkpoint): Series[] {
  return runs.map(({ curve }) => ({
    colour,
    points: curve.map((point): Point => [point[along] / UNITS[along], point[measure]]),
  }));
}

function withMedians(groups: Group[], along: Cost, measure: (group: Group) => keyof Checkpoint): Series[] {
  const seeds = groups.map((group) => seedLines(group, along, measure(group)));
  const middle = (lines: Series[], i: number, axis: 0 | 1) =>
    median(lines.map(({ points }) => points[i][axis]));
  return [
    ...seeds.flat().map((line) => ({ ...line, faint: true })),
    ...seeds.map((lines, g) => ({
      colour: groups[g].colour,
      dash: groups[g].dash,
      points: lines[0].points.map((_, i): Point => [middle(lines, i, 0), middle(lines, i, 1)]),
    })),
  ];
}

function baselines(name: World): Rule[] {
  const { always_ok, conjunction } = stored.baselines[name];
  if (conjunction === always_ok) return [{ y: always_ok, label: t("bothBaselines") }];
  return [
    { y: always_ok, label: t("alwaysOk") },
    { y: conjunction, label: t("conjunctionAlone") },
  ];
}

const sheetOf = (groups: Group[]): Sheet => ({
  columns: [t("model"), t("seed"), ...COSTS.map((each) => t(each)), t("ratingHeldOut"), t("ratingSeen")],
  rows: groups.flatMap(({ label, runs }) =>
    runs.flatMap(({ settings, curve }) =>
      curve.map((at) => [
        label,
        settings.seed,
        ...COSTS.map((each) => at[each]),
        at.accuracy,
        at.seen_accuracy,
      ]),
    ),
  ),
});

const groupOf = (model: (typeof MODELS)[number], name: World): Group => ({
  label: t(model),
  colour: model,
  runs: runsOf(model, name),
});

export function Curves() {
  const groups = MODELS.map((model) => groupOf(model, world.value));
  const seen = reviews.value === "seen";
  return (
    <Figure
      name="curves"
      title={t("curvesTitle", { world: t(world.value) })}
      source="stored"
      settings={() => ({ world: world.value, axis: cost.value, reviews: reviews.value })}
      data={() => sheetOf(groups)}
      controls={
        <>
          <Pick label="against" value={cost} among={COSTS} />
          <PickWorld />
          <Pick label="reviews" value={reviews} among={REVIEWS} />
        </>
      }
      caption={t("medianCaption")}
    >
      <div class="panels two">
        {groups.map((group) => (
          <Panel key={group.label} title={group.label}>
            <LineChart
              label={t("curvesLabel", { models: group.label })}
              height={200}
              x={costAxis(groups, cost.value)}
              y={accuracyAxis(t(seen ? "ratingSeen" : "ratingHeldOut"))}
              series={withMedians([group], cost.value, () => (seen ? "seen_accuracy" : "accuracy"))}
              rules={baselines(world.value)}
            />
          </Panel>
        ))}
      </div>
    </Figure>
  );
}

export function Density() {
  const sparse: Group = {
    label: t("sparse"),
    colour: "ink",
    dash: DASHES[1],
    runs: runsOf("gpt", "course", "sparse"),
  };
  const groups = [groupOf("gpt", "course"), sparse, { ...groupOf("bert", "course"), dash: DASHES[3] }];
  return (
    <Figure
      name="density"
      title={t("densityTitle")}
      source="stored"
      settings={() => ({ world: "course", axis: cost.value })}
      data={() => sheetOf(groups)}
      controls={<Pick label="against" value={cost} among={COSTS} />}
      caption={t("medianCaption")}
    >
      <Legend keys={groups} />
      <LineChart
        label={t("curvesLabel", { models: groups.map(({ label }) => label).join(t("comma")) })}
        height={340}
        x={costAxis(groups, cost.value)}
        y={accuracyAxis(t("ratingHeldOut"))}
        series={withMedians(groups, cost.value, () => "accuracy")}
        rules={baselines("course")}
      />
    </Figure>
  );
}

export function LineLoss() {
  const runs = runsOf("gpt", world.value);
  const { floor } = stored.baselines[world.value];
  const heldOut: Group = { label: t("heldOut"), colour: "gpt", runs };
  const groups: Group[] = [heldOut, { label: t("seen"), colour: "ink", dash: DASHES[2], runs }];
  const ceiling = 0.65;
  const series = withMedians(groups, "step", (group) => (group === heldOut ? "line_loss" : "seen_line_loss"));
  return (
    <Figure
      name="line-loss"
      title={t("lossTitle", { world: t(world.value) })}
      source="stored"
      settings={() => ({ world: world.value, floor })}
      data={() => ({
        columns: [t("seed"), t("step"), t("heldOut"), t("seen")],
        rows: runs.flatMap((run) =>
          run.curve.map((at) => [run.settings.seed, at.step, at.line_loss, at.seen_line_loss]),
        ),
      })}
      controls={<PickWorld />}
      caption={t("lossCaption", { first: fixed(median(runs.map(({ curve }) => curve[0].line_loss)), 1) })}
    >
      <Legend keys={groups} />
      <LineChart
        label={t("lossTitle", { world: t(world.value) })}
        x={costAxis(groups, "step")}
        y={{ label: t("natsPerToken"), domain: [0.45, ceiling], format: (loss) => fixed(loss, 2) }}
        series={series.map((line) => ({
          ...line,
          points: line.points.filter(([, loss]) => loss <= ceiling),
        }))}
        rules={[{ y: floor, label: t("floor", { floor: fixed(floor) }) }]}
      />
    </Figure>
  );
}

export function T5Curves() {
  const groups = new Map<string, Group>();
  for (const run of T5_RUNS.filter(({ settings }) => String(settings.steps) === t5Steps.value)) {
    const label = t("variant", { span: run.settings.span_length, scale: run.settings.initial_scale });
    groups.set(label, { label, colour: "t5", runs: [...(groups.get(label)?.runs ?? []), run] });
  }
  return (
    <Figure
      name="t5-curves"
      title={t("t5Title", { steps: whole(Number(t5Steps.value)) })}
      source="stored"
      settings={() => ({ world: "course", steps: t5Steps.value })}
      data={() => sheetOf([...groups.values()])}
      controls={
        <Choice
          label={t("steps")}
          value={t5Steps}
          options={T5_STEPS.map((n) => [n, whole(Number(n))] as const)}
        />
      }
      caption={t("t5Caption")}
    >
      <div class="panels two">
        {[...groups.values()].map((group) => (
          <Panel key={group.label} title={group.label}>
            <LineChart
              label={group.label}
              height={195}
              x={costAxis([group], "step")}
              y={accuracyAxis(t("ratingHeldOut"))}
              series={seedLines(group, "step", "accuracy").map((line, i) => ({ ...line, dash: DASHES[i] }))}
              rules={baselines("course").map(({ y }) => ({ y }))}
            />
          </Panel>
        ))}
      </div>
    </Figure>
  );
}
