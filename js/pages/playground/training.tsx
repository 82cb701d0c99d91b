/** Training, live: the controls, the two curves, and the list of runs. */
import { Button, bound, More, NumberField, TextField, Toggle } from "../../figures/controls";
import { Figure } from "../../figures/figure";
import { percent, whole } from "../../figures/format";
import { Legend } from "../../figures/legend";
import { LineChart, type Point, type Series } from "../../figures/lines";
import { replacements } from "../../models/client";
import { given, MODEL_NAMES, manifest, t } from "./page";
import { WorldChoice } from "./parts";
import { LOSS_WINDOW, type Run, smoothLoss } from "./run";
import { LONGEST_SEED, type RunGroup, reviewRuns, world } from "./run_group";
import { changesOf, dashOf, RunList } from "./run_list";

const MOST_POINTS = 250;
/** The axis grows in a few jumps, since most of the learning comes early. */
const AXIS_ENDS = [250, 500, 1000, 2500, 5000, 10_000, 25_000, 50_000, 100_000];

function lossCurve({ record }: Run): Point[] {
  const { losses } = record.value;
  const stride = LOSS_WINDOW * Math.ceil(losses.length / LOSS_WINDOW / MOST_POINTS);
  const steps = Array.from({ length: Math.ceil(losses.length / stride) || 0 }, (_, i) => i * stride);
  return (losses.length ? [...steps, losses.length] : []).map((step) => [step, smoothLoss(losses, step)]);
}

function referenceOf(group: RunGroup) {
  const shown = given.reference.filter(
    (run) => run.world === world.value && group.models.value.includes(run.model),
  );
  return group === reviewRuns ? shown : [];
}

/** The part of a curve up to `end`, where it is cut on its way to the next point. */
function upTo(points: Point[], end: number): Point[] {
  const beyond = points.findIndex(([step]) => step > end);
  if (beyond < 1) return points;
  const [[x0, y0], [x1, y1]] = points.slice(beyond - 1);
  return [...points.slice(0, beyond), [end, y0 + ((y1 - y0) * (end - x0)) / (x1 - x0)]];
}

function Curves({ group }: { group: RunGroup }) {
  const runs = group.runs.value.filter(({ data }) => data !== null);
  const reference = referenceOf(group);
  const reached = runs.length ? Math.max(...runs.map(({ step }) => step)) : group.defaults.steps;
  const planned = Math.max(reached, 10, ...runs.map(({ settings }) => settings.steps));
  const end = Math.min(planned, AXIS_ENDS.find((step) => step >= reached) ?? planned);
  const x = { label: t("step"), domain: [0, end] as const, format: whole };

  const series = (column: 1 | 2, curveOf: (run: Run) => Point[]): Series[] => [
    ...reference.map(({ model, curve }) => ({
      points: upTo(
        curve.map((point) => [point[0], point[column]]),
        end,
      ),
      colour: model,
      faint: true,
    })),
    ...runs.map((run) => {
      const [points, colour] = [curveOf(run), run.settings.model];
      return {
        points,
        colour,
        dash: dashOf(group, run),
        dots: points.length === 1,
        label: `${run.number} ${t(`model.${colour}`)}`,
      };
    }),
  ];
  const [losses, scores] = [series(1, lossCurve), series(2, (run) => run.record.value.scores)];
  const inNats = group === reviewRuns ? losses : [...losses, ...scores];
  const highest = inNats.reduce((most, { points }) => Math.max(most, ...points.map(([, loss]) => loss)), 1);
  const nats = [0, Math.ceil(highest)] as const;
  const score =
    group === reviewRuns
      ? { label: t("accuracyAxis"), domain: [0, 1] as const, format: percent }
      : { label: t("heldOutAxis"), domain: nats };
  return (
    <div class="panels">
      <LineChart
        label={t("lossAxis")}
        x={x}
        y={{ label: t("lossAxis"), domain: nats }}
        series={losses}
        height={250}
      />
      <LineChart label={score.label} x={x} y={score} series={scores} height={250} />
    </div>
  );
}

function Buttons({ group }: { group: RunGroup }) {
  const [current, drafts] = [group.current.value, group.drafts.value];
  const running = group.runs.value.some((run) => run.running);
  const fresh = current.length < drafts.length;
  const possible = group.data.value !== null && (fresh || current.some((run) => !run.finished));
  const verb = running ? "pause" : fresh || !possible ? "train" : "resume";
  return (
    <div class="row">
      <Button
        id={`${group.prefix}train`}
        primary
        disabled={!running && !possible}
        onClick={() => (running ? group.pause() : group.train())}
      >
        {t(verb)}
      </Button>
      <Button id={`${group.prefix}one-step`} disabled={!possible} onClick={() => group.train(1)}>
        {t("oneStep")}
      </Button>
      <Button id={`${group.prefix}reset`} disabled={!current.length} onClick={() => group.remove(current)}>
        {t("reset")}
      </Button>
      {running && fresh && possible && (
        <Button id={`${group.prefix}train-anew`} onClick={() => group.train()}>
          {t("trainAnew")}
        </Button>
      )}
    </div>
  );
}

function Controls({ group }: { group: RunGroup }) {
  const { fields, models, prefix } = group;
  const included = (name: (typeof MODEL_NAMES)[number]) =>
    bound(
      () => models.value.includes(name),
      (on) => {
        models.value = MODEL_NAMES.filter((each) => (each === name ? on : models.value.includes(each)));
      },
    );
  const mistake = (name: "shift" | "causal") =>
    bound(
      () => !fields[name].value,
      (on) => {
        fields[name].value = !on;
      },
    );
  return (
    <>
      <Buttons group={group} />
      <fieldset class="row model-toggles" aria-label={t("modelsToTrain")}>
        {MODEL_NAMES.map((name) => (
          <Toggle
            key={name}
            id={`${prefix}train-${name}`}
            label={t(`model.${name}`)}
            value={included(name)}
          />
        ))}
      </fieldset>
      <More summary={t("settings")}>
        <div class="row">
          <TextField
            id={`${prefix}seed`}
            label={t("setting.seed")}
            value={fields.seed}
            longest={LONGEST_SEED}
          />
          {(["steps", "learning_rate", "mask_rate", "span_length"] as const).map((name) => {
            const [min, max] = manifest.limits[name];
            return (
              <NumberField
                key={name}
                id={prefix + name}
                label={t(`setting.${name}`)}
                value={fields[name]}
                min={min}
                max={max}
                whole={name === "steps"}
              />
            );
          })}
          {group === reviewRuns && <WorldChoice />}
        </div>
        <div class="row">
          {(["shift", "causal"] as const).map((name) => (
            <Toggle
              key={name}
              id={`${prefix}no-${name}`}
              label={t("mistake", { what: t(`setting.${name}`) })}
              value={mistake(name)}
            />
          ))}
        </div>
        <p class="hint">{t("settingsHint")}</p>
      </More>
    </>
  );
}

export function trainingFigure(name: string, group: RunGroup) {
  const data = () => ({
    columns: [
      t("run"),
      t("model"),
      t("changed"),
      t("step"),
      t("lossAxis"),
      t(group === reviewRuns ? "accuracyAxis" : "heldOutAxis"),
    ],
    rows: [
      ...group.runs.value.flatMap((run) => {
        const { losses, scores } = run.record.value;
        const about = [String(run.number), t(`model.${run.settings.model}`), changesOf(group, run)];
        return scores.map(([step, score]) => [
          ...about,
          step,
          losses.length ? smoothLoss(losses, step) : null,
          score,
        ]);
      }),
      ...referenceOf(group).flatMap(({ model, seed, curve }) =>
        curve.map((point) => [t("stored"), t(`model.${model}`), `${t("setting.seed")} ${seed}`, ...point]),
      ),
    ],
  });
  const settings = () => ({
    ...Object.fromEntries(Object.entries(group.fields).map(([key, { value }]) => [key, value])),
    ...(group === reviewRuns && { world: world.value }),
  });
  return () => (
    <Figure
      name={name}
      title={t(group === reviewRuns ? "trainingTitle" : "ownTrainingTitle")}
      source="live"
      data={data}
      settings={settings}
      controls={group.data.value !== null && <Controls group={group} />}
      caption={
        group === reviewRuns
          ? t("trainingCaption", { world: t(`world.${world.value}`) })
          : group.data.value !== null && t("ownTrainingCaption")
      }
    >
      {group.data.value === null ? <p class="notice">{t("noCorpus")}</p> : <Curves group={group} />}
      {group === reviewRuns && (
        <Legend
          keys={group.models.value.map((model) => ({
            label: t("storedRuns", { model: t(`model.${model}`) }),
            colour: model,
          }))}
        />
      )}
      <RunList group={group} />
      {replacements.value > 0 && group.runs.value.length > 0 && (
        <p class="notice" role="status">
          {t("workerReplaced")}
        </p>
      )}
    </Figure>
  );
}
