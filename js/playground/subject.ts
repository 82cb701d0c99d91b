/** What the asking figures ask, and of which models: once for the reviews, once for the reader's own text. */
import { computed, type ReadonlySignal, type Signal, signal } from "@preact/signals";
import { joinTokens } from "../models/corpus_tokens";
import { MODEL_NAMES } from "../models/manifest";
import * as codecs from "../shell/codecs";
import { field } from "../shell/link";
import { type Asked, ownBench, reviewBench, world } from "./bench";
import { storedModel, untrainedModel } from "./loading";
import { given, slots } from "./page";
import { type Question, readQuestion, writeQuestion } from "./question";

export const LONGEST_TEXT = 300;

export interface Subject {
  models: ReadonlySignal<Promise<Asked[]>>;
  /** A text with a blank. */
  text: Signal<string>;
  question: ReadonlySignal<Question>;
  /** The start of a line, to be continued. */
  opening: Signal<string>;
}

const subject = (text: Signal<string>, opening: Signal<string>, models: () => Promise<Asked[]>): Subject => ({
  text,
  opening,
  question: computed(() => readQuestion(text.value)),
  models: computed(models),
});

export const WEIGHTS = ["trained", "untrained", "mine"] as const;
export const weights = field("weights", "trained", codecs.oneOf(WEIGHTS));

/** Counts the reader's presses of "Try again". */
export const retries = signal(0);

export const reviews = subject(
  field(
    "review",
    writeQuestion({ words: given.firstReview, blank: slots.verdict }),
    codecs.text(LONGEST_TEXT),
  ),
  field("opening", joinTokens(given.firstReview.slice(0, slots.food_adjective)), codecs.text(LONGEST_TEXT)),
  async () => {
    retries.value;
    if (weights.value === "mine") return reviewBench.asked(({ data }) => data === world.value);
    const models = MODEL_NAMES.map((name) =>
      weights.value === "trained" ? storedModel(world.value, name) : untrainedModel(name),
    );
    return (await Promise.all(models)).map((model) => ({ model }));
  },
);

/** These texts are cut from the reader's own, so they stay out of the link. */
export const own = subject(signal(""), signal(""), async () => ownBench.asked());

/** Until there is a model to ask, a figure keeps its controls out of the way. */
export const hasModels = (asked: Subject): boolean => asked === reviews || ownBench.asked().length > 0;
