/** What the asking figures ask, and of which models: once for the reviews, once for the reader's own text. */
import { computed, type ReadonlySignal, type Signal, signal } from "@preact/signals";
import { joinTokens } from "../../models/corpus_tokens";
import * as codecs from "../../shell/codecs";
import { field } from "../../shell/link";
import { storedModel, untrainedModel } from "./loading";
import { given, MODEL_NAMES, slots } from "./page";
import { type Question, readQuestion, writeQuestion } from "./question";
import { type Asked, ownRuns, reviewRuns, world } from "./run_group";

export const LONGEST_TEXT = 300;

export interface Query {
  models: ReadonlySignal<Promise<Asked[]>>;
  /** A text with a blank. */
  text: Signal<string>;
  question: ReadonlySignal<Question>;
  /** The start of a line, to be continued. */
  opening: Signal<string>;
}

const query = (text: Signal<string>, opening: Signal<string>, models: () => Promise<Asked[]>): Query => ({
  text,
  opening,
  question: computed(() => readQuestion(text.value)),
  models: computed(models),
});

export const WEIGHTS = ["trained", "untrained", "mine"] as const;
export const weights = field("weights", "trained", codecs.oneOf(WEIGHTS));

/** Counts the reader's presses of "Try again". */
export const retries = signal(0);

export const reviews = query(
  field(
    "review",
    writeQuestion({ words: given.firstReview, blank: slots.verdict }),
    codecs.text(LONGEST_TEXT),
  ),
  field("opening", joinTokens(given.firstReview.slice(0, slots.food_adjective)), codecs.text(LONGEST_TEXT)),
  async () => {
    retries.value;
    if (weights.value === "mine") return reviewRuns.asked(({ data }) => data === world.value);
    const models = MODEL_NAMES.map((name) =>
      weights.value === "trained" ? storedModel(world.value, name) : untrainedModel(name),
    );
    return (await Promise.all(models)).map((model) => ({ model }));
  },
);

/** These texts are cut from the reader's own, so they stay out of the link. */
export const own = query(signal(""), signal(""), async () => ownRuns.asked());

/** Until there is a model to ask, a figure keeps its controls out of the way. */
export const hasModels = (asked: Query): boolean => asked === reviews || ownRuns.asked().length > 0;
