/** Linear probes, alone and beside the comparisons that say what they mean. */
import type { ComponentChildren } from "preact";
import { type Bar, BarChart } from "../../figures/bars";
import { Choice, Toggle } from "../../figures/controls";
import { Figure } from "../../figures/figure";
import { fixed, percent } from "../../figures/format";
import type { Colour } from "../../figures/legend";
import type { ExportedSettings, Sheet } from "../../figures/sheet";
import type { Recipe } from "../../models/manifest";
import { flag, oneOf } from "../../shell/codecs";
import { field } from "../../shell/link";
import { conditions, MoreChoices } from "./conditions";
import { Panel, seedBar } from "./parts";
import { MODELS, mean, type ReadOut, type Repeats, runsOf, SEEDS, t, WORLDS, type World } from "./results";

type Kind = "probes" | "probes_untrained" | "probes_hidden";
interface Probe {
  label: string;
  colour: Colour;
  seeds: Repeats[];
}
interface Shown {
  title: string;
  probes: Probe[];
}

const COUNTS = Object.keys(runsOf("gpt", "course")[0].probe_bag_of_words);
const count = field("k", COUNTS[0], oneOf(COUNTS));

const everyReadOut = field("readouts", false, flag);

const probesOf = (kind: Kind, name: World, recipe: Recipe): Probe[] =>
  MODELS.flatMap((model) => {
    const runs = runsOf(model, name, recipe);
    const readOuts = everyReadOut.value ? (Object.keys(runs[0][kind]) as ReadOut[]) : (["mean"] as const);
    return readOuts.map((readOut) => ({
      label: everyReadOut.value ? `${t(model)} · ${t(`read_${readOut}`)}` : t(model),
      colour: model,
      seeds: runs.map((run) => run[kind][readOut]),
    }));
  });

function barOf({ label, colour, seeds }: Probe): Bar {
  const all = seeds.flatMap((repeats) => repeats[count.value]);
  const centre = mean(all);
  const deviation = Math.sqrt(mean(all.map((accuracy) => (accuracy - centre) ** 2)));
  const bar = seedBar(
    label,
    colour,
    seeds.map((repeats) => mean(repeats[count.value])),
  );
  return { ...bar, text: `${percent(centre)} ± ${fixed(100 * deviation, 0)}` };
}

const sheetOf = (panels: Shown[]): Sheet => ({
  columns: [t("features"), t("readOut"), t("seed"), t("mean"), t("lowest"), t("highest")],
  rows: panels.flatMap(({ title, probes }) =>
    probes.flatMap(({ label, seeds }) =>
      seeds.map(({ [count.value]: repeats }, i) => [
        title,
        label,
        seeds.length > 1 ? SEEDS[i] : null,
        mean(repeats),
        Math.min(...repeats),
        Math.max(...repeats),
      ]),
    ),
  ),
});

function Probed(props: {
  name: string;
  title: string;
  panels: Shown[];
  /** Stands in view, in place of the number of labels. */
  control?: ComponentChildren;
  controls: ComponentChildren;
  settings: ExportedSettings;
}) {
  const labels = <Choice label={t("labels")} value={count} options={COUNTS.map((k) => [k, k] as const)} />;
  return (
    <Figure
      name={props.name}
      title={props.title}
      source="stored"
      settings={() => ({ labels: count.value, ...props.settings })}
      data={() => sheetOf(props.panels)}
      controls={
        <>
          {props.control ?? labels}
          <MoreChoices>
            {props.control && labels}
            {props.controls}
            <Toggle label={t("everyReadOut")} value={everyReadOut} />
          </MoreChoices>
        </>
      }
      caption={t("probesCaption")}
    >
      <div class="panels">
        {props.panels.map(({ title, probes }) => (
          <Panel key={title} title={title}>
            <BarChart label={title} bars={probes.map(barOf)} rules={[{ value: 0.5, label: t("coinToss") }]} />
          </Panel>
        ))}
      </div>
    </Figure>
  );
}

const [probed, hidden] = [conditions("probes"), conditions("hidden")];

export function Probes() {
  const { world, recipe } = probed.settings();
  const words: Probe = {
    label: t("bagOfWords"),
    colour: "muted",
    seeds: [runsOf("gpt", world)[0].probe_bag_of_words],
  };
  const panels = [
    { title: t("probes"), probes: probesOf("probes", world, recipe) },
    { title: t("probes_untrained"), probes: [...probesOf("probes_untrained", world, recipe), words] },
  ];
  const title = t("probesTitle", { runs: probed.named() });
  return (
    <Probed
      name="probes"
      title={title}
      panels={panels}
      settings={{ world, recipe }}
      controls={
        <>
          <probed.PickRecipe />
          <probed.PickWorld />
        </>
      }
    />
  );
}

const covered = field("hidden.covered", false, flag);

export function HiddenProbes() {
  const recipe = hidden.recipe.value;
  const panels = WORLDS.map((name) => ({
    title: t(name),
    probes: probesOf(covered.value ? "probes_hidden" : "probes", name, recipe),
  }));
  const title = t(covered.value ? "hiddenTitle" : "inViewTitle", { runs: t(recipe), labels: count.value });
  return (
    <Probed
      name="probes-hidden"
      title={title}
      panels={panels}
      settings={{ recipe, hidden: covered.value }}
      control={<Toggle label={t("hideAdjective")} value={covered} />}
      controls={<hidden.PickRecipe />}
    />
  );
}
