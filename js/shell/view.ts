/** The state that every page has. */
import { flag, listOf, oneOf, whole } from "./codecs";
import { field } from "./link";

const all = (selector: string) => [...document.querySelectorAll<HTMLElement>(selector)];

export const questions = all("[data-predict]");
export const nameOf = (question: HTMLElement): string => question.dataset.predict ?? "";
export const choicesOf = (question: HTMLElement): HTMLInputElement[] => [
  ...question.querySelectorAll<HTMLInputElement>(":scope > .question input"),
];

const possiblePicks = questions.flatMap((q) => choicesOf(q).map((choice) => `${nameOf(q)}.${choice.value}`));

export const revealAll = field("reveal", false, flag);
export const revealed = field("open", [], listOf(oneOf(questions.map(nameOf))));
/** The reader's predictions, each as `question.choice`. */
export const picks = field("picks", [], listOf(oneOf(possiblePicks)));
export const showControls = field("controls", true, flag);
/** The part of the page that a link opens at. */
export const anchor = field("at", "", oneOf(["", ...all("[id]").map((element) => element.id)]));
/** Counted from 1; 0 when not presenting. */
export const slide = field("slide", 0, whole(0, 999));

/** The link keys that give answers away. A page may add its own. */
export const answerKeys = ["reveal", "open", "picks", "slide"];

export const isRevealed = (name: string): boolean => revealAll.value || revealed.value.includes(name);
