import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import { shell } from "./labels";
import { currentHash } from "./link";
import { figureIn, placeOf, slots } from "./outline";
import { notePlace } from "./place";
import { currentSlide, slideIndex, slides, startPresenting, stopPresenting, turn } from "./present";
import { Share } from "./share";
import { embedded, showControls } from "./view";

function switchTheme(): void {
  const root = document.documentElement;
  root.dataset.theme = getComputedStyle(root).colorScheme === "dark" ? "light" : "dark";
  try {
    localStorage.setItem("likeliest.theme", root.dataset.theme);
  } catch {
    // Without storage the choice lasts for this page only.
  }
}

export function Toolbar({ children }: { children?: ComponentChildren }) {
  const dialog = useRef<HTMLDialogElement>(null);
  const sharing = useSignal(false);
  const presenting = currentSlide.value !== undefined;
  if (embedded.value) {
    const at = placeOf(slots.find((slot) => figureIn(slot) === embedded.value) as HTMLElement);
    const lesson = location.href.split("#")[0] + currentHash({ embed: null, at: at || null });
    return (
      <a href={lesson} target="_blank" rel="noopener">
        {shell("openLesson")}
      </a>
    );
  }
  return (
    <>
      {presenting && (
        <>
          <button type="button" aria-label={shell("previous")} onClick={() => turn(-1)}>
            ←
          </button>
          <output>{shell("slide", { number: slideIndex.value + 1, total: slides.value.length })}</output>
          <button type="button" aria-label={shell("next")} onClick={() => turn(1)}>
            →
          </button>
        </>
      )}
      {!showControls.value && (
        <button type="button" onClick={() => (showControls.value = true)}>
          {shell("showControls")}
        </button>
      )}
      <button
        type="button"
        id="share"
        onClick={() => {
          notePlace();
          sharing.value = true;
          dialog.current?.showModal();
        }}
      >
        {shell("share")}
      </button>
      {slides.value.length > 1 && (
        <button type="button" id="present" onClick={presenting ? stopPresenting : startPresenting}>
          {shell(presenting ? "exit" : "present")}
        </button>
      )}
      <button
        type="button"
        id="theme"
        aria-label={shell("theme")}
        title={shell("theme")}
        onClick={switchTheme}
      >
        <svg viewBox="0 0 16 16" width="16" height="16" aria-hidden="true">
          <circle cx="8" cy="8" r="6.5" fill="none" stroke="currentColor" stroke-width="1.5" />
          <path d="M8 1.5a6.5 6.5 0 0 1 0 13z" fill="currentColor" />
        </svg>
      </button>
      <dialog ref={dialog} aria-labelledby="share-title" onClose={() => (sharing.value = false)}>
        <form method="dialog">
          <h2 id="share-title">{shell("shareTitle")}</h2>
          <button type="submit">{shell("close")}</button>
        </form>
        {sharing.value && <Share>{children}</Share>}
      </dialog>
    </>
  );
}
