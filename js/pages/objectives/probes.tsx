/** Linear probes, alone and beside the comparisons that say what they mean. */
import { type Bar, BarChart } from "../../figures/bars";
import { Choice } from "../../figures/controls";
import { Figure } from "../../figures/figure";
import { fixed, percent } from "../../figures/format";
import type { Colour } from "../../figures/legend";
import type { Sheet } from "../../figures/sheet";
import { oneOf } from "../../shell/codecs";
import { field } from "../../shell/link";
import { Panel, PickWorld, seedBar } from "./parts";
import {
  MODELS,
  mean,
  type ReadOut,
  type Repeats,
  runsOf,
  SEEDS,
  t,
  WORLDS,
  type World,
  world,
} from "./results";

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
const count = field("k", COUNTS[COUNTS.length - 1], oneOf(COUNTS));

const probesOf = (kind: Kind, name: World): Probe[] =>
  MODELS.flatMap((model) => {
    const runs = runsOf(model, name);
    return (Object.keys(runs[0][kind]) as ReadOut[]).map((readOut) => ({
      label: `${t(model)} · ${t(`read_${readOut}`)}`,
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

function Probed(props: { name: string; title: string; panels: Shown[]; inOneWorld?: boolean }) {
  return (
    <Figure
      name={props.name}
      title={props.title}
      source="stored"
      settings={() => ({ labels: count.value, ...(props.inOneWorld && { world: world.value }) })}
      data={() => sheetOf(props.panels)}
      controls={
        <>
          <Choice label={t("labels")} value={count} options={COUNTS.map((k) => [k, k] as const)} />
          {props.inOneWorld && <PickWorld />}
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

export function Probes() {
  const words: Probe = {
    label: t("bagOfWords"),
    colour: "muted",
    seeds: [runsOf("gpt", world.value)[0].probe_bag_of_words],
  };
  const panels = [
    { title: t("probes"), probes: probesOf("probes", world.value) },
    { title: t("probes_untrained"), probes: [...probesOf("probes_untrained", world.value), words] },
  ];
  return (
    <Probed name="probes" title={t("probesTitle", { world: t(world.value) })} panels={panels} inOneWorld />
  );
}

export function HiddenProbes() {
  const panels = WORLDS.map((name) => ({ title: t(name), probes: probesOf("probes_hidden", name) }));
  return <Probed name="probes-hidden" title={t("hiddenTitle")} panels={panels} />;
}
