/** What the page offers to the console and to tests, as `likeliest.NAME`. */
import { faultIn, type RunSettings } from "../../models/manifest";
import { asker, trainer } from "./loading";
import { manifest, WORLDS, type World } from "./page";
import { STEPS_A_JOB, textOf } from "./run";

/** 64-bit FNV-1a of the bytes. Browsers keep SHA-256 from pages on plain http. */
function hashOf(weights: Float32Array): string {
  const mix = (hash: bigint, byte: number) => BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  const bytes = new Uint8Array(weights.buffer, weights.byteOffset, weights.byteLength);
  return bytes.reduce(mix, 0xcbf29ce484222325n).toString(16).padStart(16, "0");
}

/** Trains one model in a review world. The other options are the settings, in camelCase. */
export async function train({
  world = "course",
  ...options
}: { world?: World } & Record<string, unknown> = {}) {
  const named = Object.entries(options).map(([name, value]) => [
    name.replace(/[A-Z]/g, "_$&").toLowerCase(),
    value,
  ]);
  const asked = {
    ...manifest.defaults,
    ...Object.fromEntries(named.filter(([, value]) => value !== undefined)),
  };
  const settings: RunSettings = { ...asked, seed: String(asked.seed) };
  const fault = WORLDS.includes(world) ? faultIn(settings, manifest) : "world";
  if (fault) throw new RangeError(`${fault} is not an option, or cannot have that value`);

  const [text, worker] = [await textOf(world), trainer()];
  let progress = await worker.call("begin", settings, text.vocabularySize);
  const [losses, times]: number[][] = [[], []];
  while (progress.step < settings.steps) {
    const count = Math.min(STEPS_A_JOB, settings.steps - progress.step);
    const started = performance.now();
    const done = await worker.call("advance", settings, text, progress, count);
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
