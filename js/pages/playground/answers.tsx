/** One blank, put to every model side by side. */
import { BarChart } from "../../figures/bars";
import { TextField } from "../../figures/controls";
import { Figure } from "../../figures/figure";
import { showToken } from "../../figures/format";
import { Answer, follow } from "./follow";
import { asker } from "./loading";
import { manifest, t, template } from "./page";
import {
  ModelTitle,
  NoModels,
  showChance,
  UnknownWords,
  unknownAmong,
  WhoAnswers,
  weightsSettings,
} from "./parts";
import { hasModels, LONGEST_TEXT, type Query, reviews } from "./query";
import { gapIn, NO_WORD, type Question, writeQuestion } from "./question";
import { ReviewTools, SeenMark } from "./review";
import type { Asked } from "./run_group";

const WORDS_SHOWN = 4;
const CONTEXT_SHOWN = 3;

/** T5 has answered a review of the usual form with a word that cannot stand in the blank. */
function strays(
  { asked, decoder, best }: { asked: Asked; decoder?: string[]; best: { word: string }[] },
  { words, blank }: Question,
): boolean {
  const usual = words.every((word, i) => i === blank || template[i]?.includes(word));
  return (
    Boolean(decoder) && asked.model.step > 0 && usual && template[blank]?.includes(best[0].word) === false
  );
}

export function answersFigure(name: string, query: Query) {
  const followed = follow(() => {
    const [models, question] = [query.models.value, query.question.value];
    return async () => {
      const all = await models;
      const sent = all.map(({ model }) => model);
      const fills = all.length ? await asker.call("fill", sent, gapIn(question), WORDS_SHOWN) : [];
      return { question, cards: fills.map((filled, i) => ({ asked: all[i], ...filled })) };
    };
  });
  type Card = NonNullable<typeof followed.answer.value>["cards"][number];

  function unknownWords(): string[] {
    const { question, cards = [] } = followed.answer.value ?? {};
    return unknownAmong(question?.words ?? [], cards).filter((word) => word !== NO_WORD);
  }

  function Words() {
    const { words, blank } = query.question.value;
    const unknown = unknownWords();
    return (
      <fieldset class="choice words">
        <legend>{t("pickBlank")}</legend>
        {words.map((word, i) => (
          <label key={i} class={unknown.includes(word) ? "unknown" : undefined}>
            <input
              type="radio"
              name={`${name}-blank`}
              checked={i === blank}
              onChange={() => (query.text.value = writeQuestion({ words, blank: i }))}
            />
            <span>{showToken(word)}</span>
          </label>
        ))}
      </fieldset>
    );
  }

  const data = () => ({
    columns: [t("model"), t("reads"), t("word"), t("probability")],
    rows: (followed.answer.value?.cards ?? []).flatMap(({ asked, reads, best }) =>
      best.map(({ word, p }) => [
        t(`model.${asked.model.settings.model}`),
        reads.map(showToken).join(" "),
        showToken(word),
        p,
      ]),
    ),
  });

  function ModelCard({ asked, reads, blankAt, decoder, best }: Card) {
    const { model } = asked.model.settings;
    const at = blankAt < 0 ? reads.length : blankAt;
    const [from, to] = [Math.max(0, at - CONTEXT_SHOWN), at + CONTEXT_SHOWN];
    const near = [...(from > 0 ? ["…"] : []), ...reads.slice(from, to), ...(to < reads.length ? ["…"] : [])];
    return (
      <div data-model={model}>
        <ModelTitle asked={asked} />
        <p class="how">{t(`how.${model}`, { decoder: decoder?.join(" ") ?? "" })}</p>
        <p class="reads">{near.map(showToken).join(" ")}</p>
        <BarChart
          label={`${t(`model.${model}`)}: ${best.map(({ word, p }) => `${showToken(word)} ${showChance(p)}`).join(", ")}`}
          bars={best.map(({ word, p }) => ({
            label: showToken(word),
            value: p,
            text: showChance(p),
            colour: model,
          }))}
        />
      </div>
    );
  }

  return () => (
    <Figure
      name={name}
      title={t(query === reviews ? "answersTitle" : "ownAnswersTitle")}
      source="live"
      data={data}
      settings={() => ({ text: query.text.value, ...weightsSettings(query) })}
      controls={
        hasModels(query) && (
          <>
            <div class="line-field">
              <TextField
                id={`${name}-text`}
                label={t(query === reviews ? "review" : "ownText")}
                value={query.text}
                longest={LONGEST_TEXT}
              />
            </div>
            <Words />
            {query === reviews && <ReviewTools />}
          </>
        )
      }
      caption={hasModels(query) && t("answersCaption")}
    >
      <p class="asked-text">{query.text.value}</p>
      <WhoAnswers query={query} />
      <Answer of={followed} class={query === reviews ? "answers" : ""}>
        {({ question, cards }) => (
          <>
            {cards.length === 0 && <NoModels query={query} />}
            <div class="cards">
              {cards.map((card) => (
                <ModelCard key={card.asked.model.settings.model} {...card} />
              ))}
            </div>
            {query === reviews && cards.some((card) => strays(card, question)) && (
              <p class="notice">{t("t5Strays", { context: manifest.context })}</p>
            )}
            <p class="marks">
              {query === reviews && <SeenMark words={question.words} />}{" "}
              <UnknownWords words={unknownWords()} />
            </p>
          </>
        )}
      </Answer>
    </Figure>
  );
}
