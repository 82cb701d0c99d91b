/**
 * Feeds the training graphs the same uniforms as `objectives/training.py` does.
 * A run's whole state goes in and comes out, so any worker can take its next steps.
 */
import { Tensor } from "onnxruntime-web/wasm";
import { Lcg, seedFrom } from "../decoding/rng";
import { allFinite, type Model, type RunSettings } from "./manifest";
import { Refusal } from "./refusal";
import { floats, manifest, run, scalars, type Tensors, vector } from "./runtime";

export interface Progress {
  step: number;
  weights: Float32Array;
  momentum: Float32Array;
  variance: Float32Array;
  /** A loss above this counts as divergence: see `objectives/divergence.py`. */
  ceiling: number;
}

export interface Text {
  stream: Int32Array;
  vocabularySize: number;
}

export async function begin(settings: RunSettings, vocabularySize: number): Promise<Progress> {
  const count = manifest.models[settings.model].fixedWeights + vocabularySize * manifest.width;
  const uniforms = vector(new Lcg(seedFrom(`train:${settings.seed}:weights`)).uniforms(count));
  const { weights } = await run(settings.model, "initial", { uniforms, ...scalars(settings) });
  const zeros = new Float32Array(count);
  return { step: 0, weights: floats(weights), momentum: zeros, variance: zeros, ceiling: Infinity };
}

/** `count` batches, starting after the first `skipped` of those that `seed` gives. */
async function batches(settings: RunSettings, text: Text, seed: string, skipped: number, count: number) {
  const { batch, draws, context } = manifest;
  const [places, masks] = [seed, `${seed}:masks`].map((name) => new Lcg(seedFrom(name)));
  places.skip(skipped * batch);
  masks.skip(skipped * batch * draws * context);
  const cut = { stream: vector(text.stream), uniforms: vector(places.uniforms(count * batch)) };
  const windows = (await run(settings.model, "windows", cut)).windows.data as Int32Array;
  const given = scalars({ ...settings, vocabulary_size: text.vocabularySize });
  const size = windows.length / count;
  const made: Tensors[] = [];
  for (let at = 0; at < windows.length; at += size) {
    const window = new Tensor(windows.subarray(at, at + size), [batch, context + 1]);
    const uniforms = new Tensor(masks.uniforms(batch * draws * context), [batch, draws, context]);
    made.push(await run(settings.model, "batch", { ...given, window, uniforms }));
  }
  return made;
}

/** The same as plain arrays, which can leave the worker. */
export async function batchContents(...which: Parameters<typeof batches>) {
  const contents = (batch: Tensors) => Object.entries(batch).map(([name, { data }]) => [name, data]);
  return (await batches(...which)).map((batch) => Object.fromEntries(contents(batch)));
}

/**
 * Takes `count` steps, and gives each batch's loss before its update.
 * It stops short of a step that diverges, and refuses if that is the first.
 */
export async function advance(settings: RunSettings, text: Text, from: Progress, count: number) {
  let progress = from;
  const losses: number[] = [];
  for (const batch of await batches(settings, text, `train:${settings.seed}`, from.step, count)) {
    const step = progress.step + 1;
    const after = await run(settings.model, "step", {
      weights: vector(progress.weights),
      momentum: vector(progress.momentum),
      variance: vector(progress.variance),
      ...batch,
      ...scalars({ ...settings, step }),
    });
    const [[loss], weights] = [floats(after.loss), floats(after.next_weights)];
    const ceiling = step === 1 ? 2 * Math.max(loss, Math.log(text.vocabularySize)) : progress.ceiling;
    if (!(loss <= ceiling && allFinite(weights))) break;
    progress = {
      step,
      weights,
      momentum: floats(after.next_momentum),
      variance: floats(after.next_variance),
      ceiling,
    };
    losses.push(loss);
  }
  if (progress === from) throw new Refusal("diverged", { step: from.step + 1 });
  return { progress, losses };
}

/** Nats per scored position, on the model's own kind of batch. */
export async function heldOutLoss(
  { settings, vocabulary, weights }: Model,
  stream: Int32Array,
  count: number,
) {
  let [total, positions] = [0, 0];
  const text = { stream, vocabularySize: vocabulary.length };
  for (const batch of await batches(settings, text, "held-out", 0, count)) {
    const { loss } = await run(settings.model, "loss", { weights: vector(weights), ...batch });
    const scored = floats(batch.scored).reduce((sum, each) => sum + each);
    total += floats(loss)[0] * scored;
    positions += scored;
  }
  return total / positions;
}
