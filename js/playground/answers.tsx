/** One blank, put to every model side by side. */
import { BarChart } from "../figures/bars";
import { TextField } from "../figures/controls";
import { Figure } from "../figures/figure";
import { showToken } from "../figures/format";
import { Answer, follow } from "./follow";
import { asker } from "./loading";
import { t } from "./page";
import { ModelTitle, NoModels, showChance, UnknownWords, unknownAmong, weightsSettings } from "./parts";
import { gapIn, NO_WORD, writeQuestion } from "./question";
import { ReviewTools, SeenMark } from "./review";
import { hasModels, LONGEST_TEXT, reviews, type Subject } from "./subject";

const WORDS_SHOWN = 4;
const CONTEXT_SHOWN = 3;

export function answersFigure(name: string, subject: Subject) {
  const followed = follow(() => {
    const [models, question] = [subject.models.value, subject.question.value];
    return async () => {
      const all = await models;
      const fills = all.length
        ? await asker.call(
            "fill",
            all.map(({ model }) => model),
            gapIn(question),
            WORDS_SHOWN,
          )
        : [];
      return { question, cards: fills.map((filled, i) => ({ asked: all[i], ...filled })) };
    };
  });
  type Card = NonNullable<typeof followed.answer.value>["cards"][number];

  function unknownWords(): string[] {
    const { question, cards = [] } = followed.answer.value ?? {};
    return unknownAmong(question?.words ?? [], cards).filter((word) => word !== NO_WORD);
  }

  function Words() {
    const { words, blank } = subject.question.value;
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
              onChange={() => (subject.text.value = writeQuestion({ words, blank: i }))}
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
      title={t(subject === reviews ? "answersTitle" : "ownAnswersTitle")}
      source="live"
      data={data}
      settings={() => ({ text: subject.text.value, ...weightsSettings(subject) })}
      controls={
        hasModels(subject) && (
          <>
            <div class="line-field">
              <TextField
                id={`${name}-text`}
                label={t(subject === reviews ? "review" : "ownText")}
                value={subject.text}
                longest={LONGEST_TEXT}
              />
            </div>
            <Words />
            {subject === reviews && <ReviewTools />}
          </>
        )
      }
      caption={hasModels(subject) && t("answersCaption")}
    >
      <p class="asked-text">{subject.text.value}</p>
      <Answer of={followed} class={subject === reviews ? "answers" : ""}>
        {({ question, cards }) => (
          <>
            {cards.length === 0 && <NoModels subject={subject} />}
            <div class="cards">
              {cards.map((card) => (
                <ModelCard key={card.asked.model.settings.model} {...card} />
              ))}
            </div>
            <p class="marks">
              {subject === reviews && <SeenMark words={question.words} />}{" "}
              <UnknownWords words={unknownWords()} />
            </p>
          </>
        )}
      </Answer>
    </Figure>
  );
}
