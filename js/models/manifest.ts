/** What Python says about the exported graphs (`graphs/manifest.json`), and the things that they work on. */

export type ModelName =
  keyof typeof import("../../reference_outputs/objectives/graphs/manifest.json")["models"];

/** Named as in Python, since the graphs and the weights files use these names too. */
export interface RunSettings {
  model: ModelName;
  seed: string;
  steps: number;
  learning_rate: number;
  initial_scale: number;
  mask_rate: number;
  span_length: number;
  scored_share: number;
  shift: boolean;
  causal: boolean;
}

export type NumericSetting = Exclude<keyof RunSettings, "model" | "seed" | "shift" | "causal">;
export type Graph = "initial" | "windows" | "batch" | "step" | "loss" | "infer";

export interface Manifest {
  batch: number;
  context: number;
  width: number;
  layers: number;
  heads: number;
  draws: number;
  specials: string[];
  defaults: RunSettings;
  limits: Record<NumericSetting, [low: number, high: number]>;
  corpus: Record<"megabytes" | "least" | "commonest", number>;
  models: Record<
    ModelName,
    {
      graphs: Record<Graph, string>;
      fixedWeights: number;
      /** The matrices in the flat vector of weights. -1 stands for the size of the vocabulary. */
      layout: [name: string, shape: number[]][];
      /** The settings that make a difference to this model. */
      settings: string[];
      protocol: { lead: boolean; blank: number | null; bothWays: boolean; decoder: number[] | null };
    }
  >;
}

export const UNKNOWN = 1;

export interface Model {
  settings: RunSettings;
  vocabulary: string[];
  /** What it was trained on: "course", "control" or "corpus". */
  data: string;
  /** How many steps it has taken. */
  step: number;
  weights: Float32Array;
}

/** The name of the first setting that is out of bounds or of the wrong kind. */
export function faultIn(settings: RunSettings, { defaults, limits, models }: Manifest): string | undefined {
  return Object.entries(settings).find(([name, value]) => {
    if (!Object.hasOwn(defaults, name) || typeof value !== typeof defaults[name as keyof RunSettings])
      return true;
    if (name === "model") return !Object.hasOwn(models, value);
    const [low, high] = limits[name as NumericSetting] ?? [];
    return low !== undefined && !(value >= low && value <= high && (name !== "steps" || value % 1 === 0));
  })?.[0];
}

/** A plain loop, which is quicker than `every`: this runs at each step. */
export function allFinite(values: Float32Array): boolean {
  for (let i = 0; i < values.length; i++) if (!Number.isFinite(values[i])) return false;
  return true;
}
