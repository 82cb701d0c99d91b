/** Brings in the runtime, the graphs, the reviews and the stored weights, each when it is first needed. */
import { signal } from "@preact/signals";
import { ModelWorker, type SetUp, Trainers } from "../../models/client";
import type { Model, ModelName, Recipe } from "../../models/manifest";
import { Refusal } from "../../models/refusal";
import { readWeights } from "../../models/weights";
import { loadPacked } from "../../shell/assets";
import { unpack } from "../../shell/bytes";
import { given, manifest, template, type World } from "./page";
import { MODERN } from "./recipe";

export const files = signal({ asked: 0, arrived: 0 });

/** Remembers each key's result, but not a failure, so that trying again can succeed. */
function once<Keys extends string[], T>(make: (...keys: Keys) => Promise<T>): (...keys: Keys) => Promise<T> {
  const made = new Map<string, Promise<T>>();
  return (...keys) => {
    const result = made.get(keys.join()) ?? make(...keys);
    made.set(keys.join(), result);
    result.catch(() => made.delete(keys.join()));
    return result;
  };
}

const asset = once(async (name: string) => {
  files.value = { ...files.peek(), asked: files.peek().asked + 1 };
  try {
    return await loadPacked(name);
  } catch {
    throw new Refusal("missingFile", { name });
  } finally {
    files.value = { ...files.peek(), arrived: files.peek().arrived + 1 };
  }
});

const prepare = once(async (): Promise<SetUp> => {
  const networks = Object.values(manifest.models).flatMap((model) => Object.values(model.networks));
  const names = [...new Set(networks.flatMap(({ graphs }) => Object.values(graphs)))];
  const [wasm, graphs] = await Promise.all(
    [given.runtime, names].map((list) => Promise.all(list.map((name) => asset(name)))),
  );
  return [manifest, wasm, Object.fromEntries(names.map((name, i) => [name, graphs[i]]))];
});

/** Questions have a worker to themselves, so they never wait for training. */
export const asker = new ModelWorker(prepare);

const cores = Math.min(Object.keys(manifest.models).length, navigator.hardwareConcurrency || 2);
export const trainers = new Trainers(cores, prepare);

/** A world's reviews, as token ids. */
export const reviewsOf = once(async (world: World) => {
  const tokens = new Uint8Array(await unpack(await asset(`reviews-${world}`)));
  const { length } = template;
  const lines = Array.from({ length: tokens.length / length }, (_, i) => [
    ...tokens.subarray(i * length, (i + 1) * length),
  ]);
  return { train: lines.slice(0, given.trainingReviews), heldOut: lines.slice(given.trainingReviews) };
});

export const storedModel = once(async (recipe: Recipe, world: World, model: ModelName) => {
  const name = `weights-${recipe}-${world}-${model}`;
  return readWeights(manifest, await unpack(await asset(name)), name);
});

export const untrainedModel = once(async (model: ModelName): Promise<Model> => {
  const settings = { ...MODERN, model };
  const { weights } = await asker.call("begin", settings, given.vocabulary.length);
  return { settings, vocabulary: given.vocabulary, data: "course", text: "", step: 0, weights };
});
