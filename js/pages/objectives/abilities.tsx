/** What the trained models can do: which words they read, how they fill a gap, and what they write. */
import { BarChart } from "../../figures/bars";
import { Figure } from "../../figures/figure";
import { percent } from "../../figures/format";
import { oneOf } from "../../shell/codecs";
import { field } from "../../shell/link";
import { Lines, Panel, Pick, PickSeed, PickWorld, seedBar, spell } from "./parts";
import { chosenRun, MODELS, runsOf, seed, t, type Way, WORDS, WORLDS, world } from "./results";

const WRITERS = ["gpt", "prefix", "bert"] as const;
const RATES = ["polarity", "adjective"] as const;
const KINDS = ["valid", "true"] as const;
const GAPS = ["rating", "adjective"] as const;
const PROMPTS = ["alone", "fullWindow"] as const;

const prompt = field("prompt", "alone", oneOf(PROMPTS));
const word = field("flip", "food_adjective", oneOf(WORDS));
const rate = field("rate", "polarity", oneOf(RATES));
const writer = field("writer", "bert", oneOf(WRITERS));

export function Flips() {
  const title = t("flipsTitle", { word: t(`the_${word.value}`) });
  return (
    <Figure
      name="flips"
      title={title}
      source="stored"
      settings={() => ({ flip: word.value })}
      data={() => ({
        columns: [t("world"), t("model"), t("seed"), ...WORDS.map((each) => t(each))],
        rows: WORLDS.flatMap((name) =>
          MODELS.flatMap((model) =>
            runsOf(model, name).map((run) => [
              t(name),
              t(model),
              run.settings.seed,
              ...WORDS.map((each) => run.flips[each]),
            ]),
          ),
        ),
      })}
      controls={<Pick label="flip" value={word} among={WORDS} />}
      caption={t("barsCaption")}
    >
      <div class="panels">
        {WORLDS.map((name) => (
          <Panel key={name} title={t(name)}>
            <BarChart
              label={`${title}: ${t(name)}`}
              bars={MODELS.map((model) =>
                seedBar(
                  t(model),
                  model,
                  runsOf(model, name).map((run) => run.flips[word.value]),
                ),
              )}
              rules={[{ value: word.value === "conjunction" ? 0 : 1, label: t("byTheRule") }]}
            />
          </Panel>
        ))}
      </div>
    </Figure>
  );
}

export function Fills() {
  const ways = MODELS.flatMap((model) => {
    const runs = runsOf(model, world.value);
    return (Object.keys(runs[0].fills) as Way[]).map((way) => ({ model, way, runs }));
  });
  const title = t(`fillsTitle_${rate.value}`, { world: t(world.value) });
  return (
    <Figure
      name="fills"
      title={title}
      source="stored"
      settings={() => ({ world: world.value, rate: rate.value })}
      data={() => ({
        columns: [t("model"), t("method"), t("seed"), ...RATES.map((each) => t(each))],
        rows: ways.flatMap(({ model, way, runs }) =>
          runs.map((run) => [
            t(model),
            t(`fill_${way}`),
            run.settings.seed,
            ...RATES.map((each) => run.fills[way][each]),
          ]),
        ),
      })}
      controls={
        <>
          <Pick label="countAs" value={rate} among={RATES} />
          <PickWorld />
        </>
      }
      caption={t("barsCaption")}
    >
      <BarChart
        label={title}
        bars={ways.map(({ model, way, runs }) =>
          seedBar(
            `${t(model)} · ${t(`fill_${way}`)}`,
            model,
            runs.map((run) => run.fills[way][rate.value]),
          ),
        )}
        rules={rate.value === "polarity" ? [{ value: 0.5, label: t("coinToss") }] : []}
      />
    </Figure>
  );
}

export function Writing() {
  return (
    <Figure
      name="writing"
      title={t("writingTitle", { samples: chosenRun("gpt").writing.samples, world: t(world.value) })}
      source="stored"
      settings={() => ({ world: world.value, writer: writer.value, seed: seed.value })}
      data={() => ({
        columns: [t("model"), t("seed"), t("valid"), t("true"), t("firstLine")],
        rows: WRITERS.flatMap((model) =>
          runsOf(model, world.value).map(({ settings, writing }) => [
            t(model),
            settings.seed,
            writing.valid,
            writing.true,
            spell(writing.examples[0].tokens),
          ]),
        ),
      })}
      controls={
        <>
          <Pick label="showLinesOf" value={writer} among={WRITERS} />
          <PickSeed />
          <PickWorld />
        </>
      }
      caption={t("barsCaption")}
    >
      <div class="panels">
        {KINDS.map((kind) => (
          <Panel key={kind} title={t(kind)}>
            <BarChart
              label={t(kind)}
              bars={WRITERS.map((model) =>
                seedBar(
                  t(model),
                  model,
                  runsOf(model, world.value).map((run) => run.writing[kind]),
                ),
              )}
            />
          </Panel>
        ))}
      </div>
      <Panel title={t("firstLinesOf", { model: t(writer.value), seed: seed.value })}>
        <Lines lines={chosenRun(writer.value).writing.examples} />
      </Panel>
    </Figure>
  );
}

export function Outputs() {
  const run = chosenRun("t5");
  const { free } = prompt.value === "alone" ? run : run.full_window;
  return (
    <Figure
      name="t5-outputs"
      title={t("outputsTitle", { seed: seed.value, world: t(world.value) })}
      source="stored"
      settings={() => ({ world: world.value, seed: seed.value, prompt: prompt.value })}
      data={() => ({
        columns: [t("gap"), t("output"), t("share")],
        rows: GAPS.flatMap((gap) =>
          free.commonest[gap].map(({ tokens, share }) => [t(`gap_${gap}`), spell(tokens), share]),
        ),
      })}
      controls={
        <>
          <Pick label="prompt" value={prompt} among={PROMPTS} />
          <PickSeed />
          <PickWorld />
        </>
      }
      caption={t("outputsCaption", { exact: percent(free.exact_rating) })}
    >
      <div class="panels">
        {GAPS.map((gap) => (
          <Panel key={gap} title={t(`gap_${gap}`)}>
            <ul class="written">
              {free.commonest[gap].map(({ tokens, share }) => (
                <li key={spell(tokens)}>
                  <span lang="en">{spell(tokens)}</span>
                  <span class="mark">{percent(share, 1)}</span>
                </li>
              ))}
            </ul>
          </Panel>
        ))}
      </div>
    </Figure>
  );
}
