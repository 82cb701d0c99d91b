/** Every adjective that could describe the food, scored by each model in its own way. */
import { Figure } from "../figures/figure";
import { percent } from "../figures/format";
import { paint } from "../figures/legend";
import { Answer, follow } from "./follow";
import { asker } from "./loading";
import { slots, t, template } from "./page";
import { NoModels, showChance, WeightsPicker, weightsSettings } from "./parts";
import { gapIn, NO_WORD, writeQuestion } from "./question";
import { isPositive } from "./review";
import { reviews } from "./subject";

const SLOT = slots.food_adjective;
const CANDIDATES = template[SLOT];

export function candidatesFigure() {
  const followed = follow(() => {
    const [models, { words }] = [reviews.models.value, reviews.question.value];
    // The adjective follows the first "was", wherever the typed text has it.
    const blank = words.indexOf(template[SLOT - 1][0]) + 1;
    const question = { words: words.toSpliced(blank, 1, NO_WORD), blank };
    return async () => {
      const columns = [];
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
      <Answer of={followed} class="candidates">
        {({ text, columns }) =>
          !text ? (
            <p class="notice">{t("noAdjective", { word: template[SLOT - 1][0] })}</p>
          ) : !columns.length ? (
            <NoModels subject={reviews} />
          ) : (
            <>
              <p class="reads">{text}</p>
              {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
              <div class="scroll" tabIndex={0}>
                <table>
                  <thead>
                    <tr>
                      <th scope="col">{t("word")}</th>
                      {columns.map(({ model, method }) => (
                        <th key={model + method} scope="col">
                          <span style={paint(model)}>{t(`model.${model}`)}</span>{" "}
                          <small>{t(`method.${method}`)}</small>
                        </th>
                      ))}
                    </tr>
                  </thead>
                  {[true, false].map((positive) => {
                    const rows = [...CANDIDATES.keys()].filter(
                      (i) => isPositive(CANDIDATES[i], SLOT) === positive,
                    );
                    return (
                      <tbody key={String(positive)}>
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
                                <span
                                  class="share"
                                  style={{
                                    ...paint(model),
                                    width: percent(
                                      p[i] / Math.max(...columns.flatMap((column) => [...column.p])),
                                      1,
                                    ),
                                  }}
                                />
                                <span>{showChance(p[i])}</span>
                              </td>
                            ))}
                          </tr>
                        ))}
                      </tbody>
                    );
                  })}
                </table>
              </div>
            </>
          )
        }
      </Answer>
    </Figure>
  );
}
