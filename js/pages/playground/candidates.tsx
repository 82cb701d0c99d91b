/** Every adjective that could describe the food, scored by each model in its own way. */
import { Figure } from "../../figures/figure";
import { percent } from "../../figures/format";
import { paint } from "../../figures/legend";
import type { Method } from "../../models/asking";
import type { ModelName } from "../../models/manifest";
import { Answer, follow } from "./follow";
import { asker } from "./loading";
import { slots, t, template } from "./page";
import { NoModels, showChance, WeightsPicker, WhoAnswers, weightsSettings } from "./parts";
import { reviews } from "./query";
import { gapIn, NO_WORD, writeQuestion } from "./question";
import { isPositive } from "./review";

const SLOT = slots.food_adjective;
const CANDIDATES = template[SLOT];

interface Column {
  model: ModelName;
  method: Method;
  p: Float64Array;
}

/** The adjectives of one polarity, under their total. */
function Half({ positive, columns }: { positive: boolean; columns: Column[] }) {
  const rows = [...CANDIDATES.keys()].filter((i) => isPositive(CANDIDATES[i], SLOT) === positive);
  const largest = Math.max(...columns.flatMap(({ p }) => [...p]));
  return (
    <tbody>
      <tr class="subtotal">
        <th scope="row">{t(positive ? "positive" : "negative")}</th>
        {columns.map(({ model, method, p }) => (
          <td key={model + method}>{showChance(rows.reduce((sum, i) => sum + p[i], 0))}</td>
        ))}
      </tr>
      {rows.map((i) => (
        <tr key={i}>
          <th scope="row">{CANDIDATES[i]}</th>
          {columns.map(({ model, method, p }) => (
            <td key={model + method}>
              <span class="share" style={{ ...paint(model), width: percent(p[i] / largest) }} />
              <span>{showChance(p[i])}</span>
            </td>
          ))}
        </tr>
      ))}
    </tbody>
  );
}

function Scores({ text, columns }: { text: string; columns: Column[] }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <div class="scroll" tabIndex={0}>
      <p class="reads">{text}</p>
      <table>
        <thead>
          <tr>
            <th scope="col">{t("word")}</th>
            {columns.map(({ model, method }) => (
              <th key={model + method} scope="col">
                <span style={paint(model)}>{t(`model.${model}`)}</span> <small>{t(`method.${method}`)}</small>
              </th>
            ))}
          </tr>
        </thead>
        <Half positive columns={columns} />
        <Half positive={false} columns={columns} />
      </table>
    </div>
  );
}

export function candidatesFigure() {
  const followed = follow(() => {
    const [models, { words }] = [reviews.models.value, reviews.question.value];
    // The adjective follows the first "was", wherever the typed text has it.
    const blank = words.indexOf(template[SLOT - 1][0]) + 1;
    const question = { words: words.toSpliced(blank, 1, NO_WORD), blank };
    return async () => {
      const columns: Column[] = [];
      for (const { model } of blank ? await models : []) {
        const scored = await asker.call("scoreCandidates", model, gapIn(question), CANDIDATES);
        columns.push(...scored.map((column) => ({ model: model.settings.model, ...column })));
      }
      return { text: blank ? writeQuestion(question) : "", columns };
    };
  });

  function data() {
    const columns = followed.answer.value?.columns ?? [];
    return {
      columns: [
        t("word"),
        ...columns.map(({ model, method }) => `${t(`model.${model}`)}: ${t(`method.${method}`)}`),
      ],
      rows: CANDIDATES.map((word, i) => [word, ...columns.map(({ p }) => p[i])]),
    };
  }

  return () => (
    <Figure
      name="candidates"
      title={t("candidatesTitle", { count: CANDIDATES.length })}
      source="live"
      data={data}
      settings={() => ({ text: reviews.text.value, ...weightsSettings(reviews) })}
      controls={<WeightsPicker />}
      caption={t("candidatesCaption")}
    >
      <WhoAnswers query={reviews} />
      <Answer of={followed} class="candidates">
        {({ text, columns }) => {
          if (!text) return <p class="notice">{t("noAdjective", { word: template[SLOT - 1][0] })}</p>;
          return columns.length ? <Scores text={text} columns={columns} /> : <NoModels query={reviews} />;
        }}
      </Answer>
    </Figure>
  );
}
