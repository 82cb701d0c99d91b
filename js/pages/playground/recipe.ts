/** The settings of the next runs, as link keys. A recipe is a shorthand for five of them. */
import { batch } from "@preact/signals";
import { bound } from "../../figures/controls";
import type { NumericSetting, Recipe, RunSettings } from "../../models/manifest";
import * as codecs from "../../shell/codecs";
import { field } from "../../shell/link";
import { manifest } from "./page";

export const LONGEST_SEED = 40;
export const RECIPES: Recipe[] = ["modern", "classic"];
export const MODERN: RunSettings = { ...manifest.defaults, ...manifest.recipes.modern };

/** The sizes of the first weights. Version 1 drew them all as small as the blocks'. */
export const SCALES = {
  ...manifest.changes.scale,
  tiny: { embedding_scale: manifest.defaults.initial_scale, fan_in: false },
};
export type Scale = keyof typeof SCALES;

const has = (settings: Partial<RunSettings>, part: Partial<RunSettings>) =>
  Object.entries(part).every(([name, value]) => settings[name as keyof RunSettings] === value);

export const scaleOf = (settings: RunSettings): Scale | undefined =>
  (Object.keys(SCALES) as Scale[]).find((scale) => has(settings, SCALES[scale]));

/** The recipe that has all three of a run's positions, first weights and optimiser. */
export const recipeOf = (settings: RunSettings): Recipe | undefined =>
  RECIPES.find((recipe) => Object.values(manifest.changes).every((change) => has(settings, change[recipe])));

/** A recipe's settings. `budget` overrides its steps, on a text that needs fewer. */
export const settingsFor = (recipe: Recipe, budget: Partial<RunSettings>): RunSettings => ({
  ...manifest.defaults,
  ...manifest.recipes[recipe],
  ...budget,
});

export function settingFields(prefix: string, budget: Partial<RunSettings>) {
  const defaults = settingsFor("modern", budget);
  const number = (key: string, name: NumericSetting, codec = codecs.number) =>
    field(prefix + key, defaults[name], codec(...manifest.limits[name]));
  const choice = <Name extends "positions" | "optimizer">(name: Name) =>
    field(prefix + name, defaults[name], codecs.oneOf(manifest.choices[name] as RunSettings[Name][]));
  const scale = field<Scale>(`${prefix}scale`, "modern", codecs.oneOf(Object.keys(SCALES) as Scale[]));
  const shared = {
    seed: field(`${prefix}seed`, defaults.seed, codecs.text(LONGEST_SEED)),
    steps: number("steps", "steps", codecs.whole),
    learning_rate: number("rate", "learning_rate"),
    positions: choice("positions"),
    optimizer: choice("optimizer"),
  };
  const ofBatches = {
    mask_rate: number("mask", "mask_rate"),
    span_length: number("span", "span_length"),
    shift: field(`${prefix}shift`, defaults.shift, codecs.flag),
    causal: field(`${prefix}causal`, defaults.causal, codecs.flag),
  };

  /** A setting that makes no difference to a model keeps its default, so changing it repeats no run. */
  function settingsOf(model: RunSettings["model"]): RunSettings {
    const used = Object.entries(ofBatches).filter(([name]) => manifest.models[model].settings.includes(name));
    const values = [...Object.entries(shared), ...used].map(([name, { value }]) => [name, value]);
    return { ...defaults, ...SCALES[scale.value], model, ...Object.fromEntries(values) };
  }

  const recipe = bound(
    () => recipeOf(settingsOf(defaults.model)),
    (name = "modern") =>
      batch(() => {
        const wanted = settingsFor(name, budget);
        scale.value = name;
        for (const key of ["steps", "learning_rate", "positions", "optimizer"] as const)
          shared[key].value = wanted[key];
      }),
  );
  return { fields: { ...shared, scale, ...ofBatches }, recipe, settingsOf };
}

/** Version 1 had one recipe: today's classic, with smaller embeddings. */
export function upgrade(pairs: Map<string, string>): void {
  const { steps, learning_rate: rate, positions, optimizer } = manifest.defaults;
  const meant = { rate, positions, optimizer, scale: "tiny" };
  const own = Object.entries(meant).map(([key, value]) => [`own-${key}`, value] as const);
  for (const [key, value] of [...Object.entries({ ...meant, steps }), ...own])
    if (!pairs.has(key)) pairs.set(key, String(value));
  if ((pairs.get("weights") ?? "trained") === "trained") pairs.set("weights", "classic");
}
