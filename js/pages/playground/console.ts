/** What the page offers to the console and to tests, as `likeliest.NAME`. */
import { optionOf } from "../../decoding/settings";
import { faultIn, type Recipe, type RunSettings } from "../../models/manifest";
import { asker, trainers } from "./loading";
import { manifest, WORLDS, type World } from "./page";
import { STEPS_A_JOB, textOf } from "./run";

/** 64-bit FNV-1a of the bytes. Browsers keep SHA-256 from pages on plain http. */
function hashOf(weights: Float32Array): string {
  const mix = (hash: bigint, byte: number) => BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  const bytes = new Uint8Array(weights.buffer, weights.byteOffset, weights.byteLength);
  return bytes.reduce(mix, 0xcbf29ce484222325n).toString(16).padStart(16, "0");
}

interface Options extends Record<string, unknown> {
  world?: World;
  recipe?: Recipe;
  workers?: number;
}

/** Trains one model in a review world. The other options are the settings, in camelCase. */
export async function train({ world = "course", recipe = "classic", workers = 2, ...options }: Options = {}) {
  const named = Object.entries(options).map(([name, value]) => [optionOf(name).replaceAll("-", "_"), value]);
  const changes = Object.fromEntries(named.filter(([, value]) => value !== undefined));
  const fixedScale = "initial_scale" in changes && { fan_in: false };
  const asked = { ...manifest.defaults, ...manifest.recipes[recipe], ...fixedScale, ...changes };
  const settings = { ...asked, seed: String(asked.seed) } as RunSettings;
  const known = {
    world: WORLDS.includes(world),
    recipe: Object.hasOwn(manifest.recipes, recipe),
    workers: workers >= 1,
  };
  const fault = Object.entries(known).find(([, holds]) => !holds)?.[0] ?? faultIn(settings, manifest);
  if (fault) throw new RangeError(`${fault} is not an option, or cannot have that value`);

  const text = await textOf(world);
  let progress = await trainers.idlest.call("begin", settings, text.vocabularySize);
  const [losses, times]: number[][] = [[], []];
  while (progress.step < settings.steps) {
    const count = Math.min(STEPS_A_JOB, settings.steps - progress.step);
    const started = performance.now();
    const done = await trainers.advance(workers > 1 ? 1 : Infinity, settings, text, progress, count);
    times.push((performance.now() - started) / count);
    losses.push(...done.losses);
    progress = done.progress;
  }
  // The median leaves out the first job, which also opens the graphs.
  const msPerStep = times.sort((a, b) => a - b)[(times.length - 1) >> 1];
  return { losses, msPerStep, weightsHash: hashOf(progress.weights) };
}

/** Any function of js/models/jobs.ts, by name. */
export const job = asker.call.bind(asker);
