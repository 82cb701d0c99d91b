/** Which runs a figure shows. Each figure chooses for itself, so a control changes nothing further down the page. */
import type { ComponentChildren } from "preact";
import { Choice, More } from "../../figures/controls";
import type { Recipe } from "../../models/manifest";
import { oneOf } from "../../shell/codecs";
import { field } from "../../shell/link";
import { Pick } from "./parts";
import { type Model, RECIPES, runsOf, SEEDS, t, WORLDS, type World } from "./results";

const figures: string[] = [];

export function conditions(figure: string, firstRecipe: Recipe = "classic") {
  figures.push(figure);
  const recipe = field(`${figure}.recipe`, firstRecipe, oneOf(RECIPES));
  const world = field<World>(`${figure}.world`, "course", oneOf(WORLDS));
  const seed = field(`${figure}.seed`, SEEDS[0], oneOf(SEEDS));
  const runs = (model: Model, name = world.value) => runsOf(model, name, recipe.value);
  return {
    recipe,
    world,
    seed,
    runs,
    run: (model: Model) => runs(model)[SEEDS.indexOf(seed.value)],
    /** For a title, so that a figure always says what it shows. */
    named: () => `${t(recipe.value)} · ${t(world.value)}`,
    settings: () => ({ recipe: recipe.value, world: world.value }),
    PickRecipe: () => <Pick label="recipe" value={recipe} among={RECIPES} />,
    PickWorld: () => <Pick label="world" value={world} among={WORLDS} />,
    PickSeed: () => (
      <Choice label={t("seed")} value={seed} options={SEEDS.map((each) => [each, each] as const)} />
    ),
  };
}

/** A figure has one control in view, and these folded away. */
export const MoreChoices = ({ children }: { children: ComponentChildren }) => (
  <More summary={t("more")}>
    <div class="row">{children}</div>
  </More>
);

/** In version 1 all figures shared one world and one seed. */
export function upgrade(pairs: Map<string, string>): void {
  for (const key of ["world", "seed"]) {
    const value = pairs.get(key);
    if (value !== undefined) for (const figure of figures) pairs.set(`${figure}.${key}`, value);
    pairs.delete(key);
  }
  // The follow-up runs of T5 have been replaced, with their control and their question.
  pairs.delete("t5steps");
  for (const key of ["open", "picks"].filter((each) => pairs.has(each))) {
    const questions = (pairs.get(key) as string)
      .split(/,|%2C/)
      .filter((name) => !name.startsWith("t5-change"));
    pairs.set(key, questions.join());
  }
}
