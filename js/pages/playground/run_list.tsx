/** A row for each run: what sets it apart, how far it has come, what it writes, and what can be done with it. */
import { useSignal } from "@preact/signals";
import { Button, FileButton } from "../../figures/controls";
import { download } from "../../figures/download";
import { fixed, percent, whole } from "../../figures/format";
import { DASHES, Legend } from "../../figures/legend";
import type { Model } from "../../models/manifest";
import { Refusal } from "../../models/refusal";
import { MAX_WEIGHTS_BYTES, readWeights, writeWeights } from "../../models/weights";
import { goToPart } from "../../shell/start";
import { explain, given, manifest, t, WORLDS } from "./page";
import { showLine } from "./parts";
import { weights } from "./query";
import { type Run, smoothLoss } from "./run";
import { ownRuns, type RunGroup, reviewRuns, world } from "./run_group";

/** Runs of one model share its colour, so each has its own dashes. */
export function dashOf(group: RunGroup, run: Run): string {
  const earlier = group.runs.value
    .filter((other) => other.settings.model === run.settings.model)
    .indexOf(run);
  return DASHES[earlier % DASHES.length];
}

/** How a run differs from the default one, in words. */
export function changesOf(group: RunGroup, { settings, data, file }: Run): string {
  if (data === null) return file;
  const changed = (Object.keys(group.fields) as (keyof RunGroup["fields"])[])
    .filter((name) => settings[name] !== group.defaults[name])
    .map((name) => t(`setting.${name}`) + (settings[name] === false ? "" : ` ${settings[name]}`));
  const source = typeof data !== "string" ? [data.name] : data === WORLDS[0] ? [] : [t(`world.${data}`)];
  return [...source, ...changed].join(" · ") || t("unchanged");
}

function ask(group: RunGroup, run: Run): void {
  run.model.value = run.latest();
  group.prefer(run);
  const trainedIn = WORLDS.find((name) => name === run.model.value?.data);
  if (group === reviewRuns && trainedIn) [weights.value, world.value] = ["mine", trainedIn];
  goToPart(group === reviewRuns ? "ask" : "ask-own");
}

function save(run: Run): void {
  const model = run.latest() as Model;
  download(
    `likeliest-${model.data}-${model.settings.model}-${model.step}.safetensors`,
    writeWeights(manifest, model),
    "application/octet-stream",
  );
}

/** Weights go to the figures that speak their vocabulary, whichever button opened them. */
async function open(file: File): Promise<void> {
  const content = await file
    .slice(0, MAX_WEIGHTS_BYTES + 1)
    .arrayBuffer()
    .catch(() => {
      throw new Refusal("unreadable", { name: file.name });
    });
  const model = readWeights(manifest, content, file.name);
  const ofReviews =
    WORLDS.some((name) => name === model.data) && model.vocabulary.join() === given.vocabulary.join();
  const group = ofReviews ? reviewRuns : ownRuns;
  const run = group.add(model.settings, null, file.name);
  run.model.value = model;
  ask(group, run);
}

function Row({ group, run }: { group: RunGroup; run: Run }) {
  const { losses, scores, line } = run.record.value;
  const { model, steps } = run.settings;
  const [scoredAt, score] = scores.at(-1) ?? [];
  const name = `${run.number} ${t(`model.${model}`)}`;
  const state =
    run.data === null
      ? "opened"
      : run.problem.value
        ? "stopped"
        : run.finished
          ? "finished"
          : run.running
            ? "running"
            : "paused";
  const action = (label: string, act: () => void, disabled = false) => (
    <Button label={`${label}: ${name}`} onClick={act} disabled={disabled}>
      {label}
    </Button>
  );
  return (
    <li data-run={run.number} data-model={model} data-state={state}>
      <div class="run-name">
        <Legend keys={[{ label: <strong>{name}</strong>, colour: model, dash: dashOf(group, run) }]} />
        <span class="changes">{changesOf(group, run)}</span>
      </div>
      <dl>
        <div>
          <dt>{t(`state.${state}`)}</dt>
          <dd>
            <span data-value="step">{whole(run.step)}</span> / {whole(steps)}
          </dd>
        </div>
        {run.data !== null && (
          <>
            <div>
              <dt>{t("loss")}</dt>
              <dd data-value="loss">{losses.length ? fixed(smoothLoss(losses, losses.length)) : "–"}</dd>
            </div>
            <div>
              <dt>{t(group === reviewRuns ? "accuracyAt" : "heldOutAt", { step: whole(scoredAt ?? 0) })}</dt>
              <dd data-value="score">
                {score === undefined ? "–" : group === reviewRuns ? percent(score, 1) : fixed(score)}
              </dd>
            </div>
          </>
        )}
      </dl>
      <div class="row controls">
        {(state === "paused" || state === "stopped") &&
          !group.current.value.includes(run) &&
          action(t("resume"), () => run.trainTo(steps))}
        {action(t("ask"), () => ask(group, run), !run.model.value)}
        {action(t("save"), () => save(run), !run.model.value)}
        {action(t("remove"), () => group.remove([run]))}
      </div>
      {run.data !== null && (
        <p class="writes">
          {t("writes")} <span data-value="line">{showLine(line)}</span>
        </p>
      )}
      {run.problem.value && (
        <p class="problem" role="alert">
          {run.problem.value}
        </p>
      )}
    </li>
  );
}

export function RunList({ group }: { group: RunGroup }) {
  const problem = useSignal("");
  const onFile = (file: File) =>
    open(file).then(
      () => (problem.value = ""),
      (error) => (problem.value = explain(error)),
    );
  return (
    <>
      {group.runs.value.length > 0 && (
        <ol class="runs">
          {group.runs.value.map((run) => (
            <Row key={run.number} group={group} run={run} />
          ))}
        </ol>
      )}
      <div class="controls">
        <FileButton
          id={`${group.prefix}open-weights`}
          label={t("openWeights")}
          accept=".safetensors"
          onFile={onFile}
        />
      </div>
      {problem.value && (
        <p class="problem" role="alert">
          {problem.value}
        </p>
      )}
    </>
  );
}
