/** Presenting: the lesson's own questions and figures, one at a time, as large as the screen allows. */
import { effect, untracked } from "@preact/signals";
import { setRevealed } from "./predict";
import { nameOf, questions, slide } from "./view";

const LARGEST_ZOOM = 2;
const NARROWEST_LAYOUT = 680;
const TOOLBAR_HEIGHT = 56;

interface Slide {
  shown: Element[];
  question?: HTMLElement;
  answered?: boolean;
}

function slidesOf(part: Element): Slide[] {
  const slides: Slide[] = [];
  for (const block of part.querySelectorAll<HTMLElement>(":scope > :is(.slot, .predict, .chapter)")) {
    if (block.matches(".chapter")) slides.push(...slidesOf(block));
    else if (block.matches(".slot")) slides.push({ shown: [block] });
    else {
      // A figure just before a question sets it up, so they share a slide. Without one, the prose does.
      const before = block.previousElementSibling;
      const prose = (element: Element | null): Element[] =>
        element?.matches("p, .math, pre") ? [...prose(element.previousElementSibling), element] : [];
      const setUp = before?.matches(".slot") ? (slides.pop()?.shown ?? []) : prose(before).slice(-3);
      const inside = (selector: string) => [...block.querySelectorAll(`:scope > ${selector}`)];
      const figures = inside("details > .slot");
      const answers = figures.length
        ? figures.map((figure) => [...inside("details > .verdict"), figure])
        : [inside(":is(.question, details), :scope > details > *")];
      slides.push({ shown: [...setUp, ...inside(".question")], question: block, answered: false });
      slides.push(...answers.map((shown) => ({ shown, question: block, answered: true })));
    }
  }
  // In a lab, a chapter of prose alone still has to be shown, since later questions rest on it.
  const proseOnly = !slides.length && part.matches(".chapter") && questions.length > 0;
  return proseOnly ? [{ shown: [...part.children] }] : slides;
}

const main = document.querySelector("main") as HTMLElement;
export const slides = slidesOf(main);

/** For an `Upgrade`: an old slide number opens at its chapter. `starts` has the number that each began at. */
export function upgradeSlide(pairs: Map<string, string>, starts: Record<string, number>): void {
  const [chapter] = Object.entries(starts).findLast(([, start]) => start <= Number(pairs.get("slide"))) ?? [];
  const first = slides.findIndex(({ shown }) => shown[0].closest(".chapter")?.id === chapter);
  if (chapter) pairs.set("slide", String(first + 1));
}

export function goTo(number: number): void {
  slide.value = Math.min(Math.max(number, 1), slides.length);
}

/** Starts with what the reader has on screen. */
export function startPresenting(): void {
  const inView = ({ shown, question }: Slide) => (question ?? shown[0]).getBoundingClientRect().bottom > 0;
  goTo(slides.findIndex(inView) + 1);
  main.focus();
}

let zoom = 1;
const fits = () => main.offsetHeight * zoom <= innerHeight - TOOLBAR_HEIGHT;

/** Lays the slide out narrower than the screen, and scales it up. */
function fitToScreen(): void {
  const { clientWidth } = document.documentElement;
  for (
    zoom = slide.value ? Math.min(LARGEST_ZOOM, clientWidth / NARROWEST_LAYOUT) : 1;
    zoom > 1;
    zoom -= 0.05
  ) {
    Object.assign(main.style, { width: `${Math.floor(clientWidth / zoom)}px`, transform: `scale(${zoom})` });
    if (fits()) return;
  }
  zoom = 1;
  Object.assign(main.style, { width: "", transform: "" });
}

function onKey(event: KeyboardEvent): void {
  if (
    !slide.value ||
    event.altKey ||
    event.ctrlKey ||
    event.metaKey ||
    document.querySelector("dialog[open]")
  )
    return;
  // A focused control keeps its arrows. A clicker sends Page Up and Page Down, which always turn the slide.
  const inControl = (event.target as Element).closest("input, select, textarea, [contenteditable]");
  const steps: Record<string, number> = {
    PageDown: 1,
    PageUp: -1,
    ...(inControl ? {} : { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }),
  };
  const stepper = main.querySelector<HTMLElement>(".slot.on-stage [data-advance]:not([aria-disabled])");
  if (event.key === "Escape") slide.value = 0;
  else if (steps[event.key] > 0 && stepper) stepper.click();
  else if (event.key in steps) goTo(slide.value + steps[event.key]);
  else return;
  event.preventDefault();
}

export function followSlides(): void {
  let last: Slide | undefined;
  effect(() => {
    if (slide.value > slides.length) goTo(slides.length);
    const current = slides[slide.value - 1] as Slide | undefined;
    document.documentElement.classList.toggle("presenting", current !== undefined);
    for (const element of main.querySelectorAll(".on-stage")) element.classList.remove("on-stage");
    for (const shown of current?.shown ?? []) {
      for (let up: Element | null = shown; up && up !== main; up = up.parentElement)
        up.classList.add("on-stage");
    }
    untracked(() => {
      if (current?.question) setRevealed(nameOf(current.question), current.answered === true);
    });
    const left = last;
    last = current;
    if (!current && !left) return;
    requestAnimationFrame(() => {
      fitToScreen();
      if (current) scrollTo(0, 0);
      else (left?.question ?? left?.shown[0])?.scrollIntoView({ block: "center" });
    });
  });
  addEventListener("keydown", onKey);
  addEventListener("resize", fitToScreen);
  // A figure can grow once it is on stage, when a step is added or a result arrives.
  new ResizeObserver(() => {
    if (slide.peek() && !fits()) requestAnimationFrame(fitToScreen);
  }).observe(main);
}
