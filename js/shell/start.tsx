/** Brings a rendered lesson to life. */
import { effect, useComputed } from "@preact/signals";
import { type ComponentType, render } from "preact";
import { useErrorBoundary } from "preact/hooks";
import { boot } from "./boot";
import { shell } from "./labels";
import { currentHash, followAddress, hashOf, linkFault, type Upgrade } from "./link";
import { followQuestions } from "./predict";
import { followSlides } from "./present";
import { Toolbar } from "./toolbar";
import { anchor, isRevealed, showControls } from "./view";

const byId = (id: string) => document.getElementById(id) as HTMLElement;

/** The address of another page, in this language. */
export const pageLink = (page: string, state: Record<string, string | number | null> = {}): string =>
  `${boot.root}${boot.language}/${page}.html${hashOf(state)}`;

/** Scrolls to a part of the page, and notes it in the link. */
export function goToPart(id: string): void {
  anchor.value = id;
  const part = byId(id);
  part.tabIndex = -1;
  part.focus({ preventScroll: true });
  part.scrollIntoView();
}

/** Draws nothing before its question is answered, and no old numbers after an error. */
function Guarded({ Drawn, question }: { Drawn: ComponentType; question?: string }) {
  const [error, retry] = useErrorBoundary((thrown) => console.error(thrown));
  const due = useComputed(() => !question || isRevealed(question));
  if (!error) return due.value ? <Drawn /> : null;
  addEventListener("hashchange", retry, { once: true });
  return <p class="problem">{shell("figureFailed")}</p>;
}

function followLinks(): void {
  function carryState(event: Event): void {
    const link = (event.target as Element).closest?.("a");
    if (link?.dataset.language) link.hash = currentHash();
    const id = link?.getAttribute("href")?.match(/^#([\w-]+)$/)?.[1];
    if (id && event.type === "click") {
      event.preventDefault(); // the hash holds the state, which a plain jump would replace
      goToPart(id);
    }
  }
  for (const type of ["click", "auxclick", "contextmenu"]) document.addEventListener(type, carryState);
}

interface Extras {
  /** Adds to the share dialog. */
  Sharing?: ComponentType;
  upgrade?: Upgrade;
}

/** Draws each figure into the lesson's slot of that name. */
export function start(figures: Record<string, ComponentType>, { Sharing, upgrade }: Extras = {}): void {
  let scrolledTo = "";
  followAddress(() => {
    if (linkFault.value) scrollTo(0, 0);
    else if (anchor.value && anchor.value !== scrolledTo) {
      // Two frames: figures take their heights once they have been measured.
      requestAnimationFrame(() => requestAnimationFrame(() => byId(anchor.value)?.scrollIntoView()));
    }
    scrolledTo = anchor.value;
  }, upgrade);
  followQuestions();
  for (const slot of document.querySelectorAll<HTMLElement>("[data-figure]")) {
    const Drawn = figures[slot.dataset.figure ?? ""];
    if (!Drawn) throw new Error(`The lesson asks for the figure ${slot.dataset.figure}`);
    slot.replaceChildren();
    render(
      <Guarded Drawn={Drawn} question={slot.closest<HTMLElement>("[data-predict]")?.dataset.predict} />,
      slot,
    );
  }
  render(<Toolbar>{Sharing && <Sharing />}</Toolbar>, byId("toolbar"));
  followSlides();
  followLinks();
  effect(() => {
    byId("link-faults").textContent = linkFault.value;
    document.documentElement.classList.toggle("no-controls", !showControls.value);
  });
}
