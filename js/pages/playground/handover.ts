/**
 * Runs and the reader's text live in memory alone, and switching language loads another page.
 * So they are handed over through the browser's database, which holds them only until that page has opened.
 */
import { batch } from "@preact/signals";
import { typed } from "./own_text";
import { askedText, own, questions } from "./query";
import { Run } from "./run";
import { corpus, ownRuns, reviewRuns } from "./run_group";

const VERSION = 1;
const STORE = "handover";
const KEY = "playground";

const GROUPS = [reviewRuns, ownRuns];
const TEXTS = [typed, own.text, own.opening];

const hasWork = () =>
  typed.value !== "" || corpus.value !== null || GROUPS.some(({ runs }) => runs.value.length);

const snapshot = () => ({
  corpus: corpus.value,
  askedText: askedText.value,
  questions,
  texts: TEXTS.map(({ value }) => value),
  groups: GROUPS.map(({ runs, preferred }) => ({
    runs: runs.value.map((run) => run.pack()),
    preferred: preferred.value.map((run) => runs.value.indexOf(run)),
  })),
});

function unpack(sent: ReturnType<typeof snapshot>): void {
  batch(() => {
    [corpus.value, askedText.value] = [sent.corpus, sent.askedText];
    for (const [key, question] of sent.questions) questions.set(key, question);
    for (const [i, text] of TEXTS.entries()) text.value = sent.texts[i];
    for (const [i, group] of GROUPS.entries()) {
      const runs = sent.groups[i].runs.map(Run.unpack);
      [group.runs.value, group.preferred.value] = [runs, sent.groups[i].preferred.map((at) => runs[at])];
    }
  });
}

function inStore<T>(act: (store: IDBObjectStore) => IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open("likeliest", VERSION);
    opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
    opening.onerror = reject;
    opening.onsuccess = () => {
      const transaction = opening.result.transaction(STORE, "readwrite");
      const request = act(transaction.objectStore(STORE));
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = reject;
      opening.result.close();
    };
  });
}

const leave = (sent: unknown): Promise<boolean> =>
  inStore((store) => store.put(sent, KEY)).then(
    () => true,
    () => false,
  );

// Firefox gives each local file its own database. There the next page, in a hidden frame, stores the snapshot.
// Local files have no origin to name in a message, and no site can frame them.
const NEEDS_RELAY = location.protocol === "file:" && navigator.userAgent.includes("Firefox");
const RELAY_FRAME = "likeliest-relay";
const PATIENCE_MS = 10_000;

export const isRelayFrame = NEEDS_RELAY && window.name === RELAY_FRAME && parent !== window;

const messageFrom = (sender: () => Window | null): Promise<unknown> =>
  new Promise((resolve) =>
    addEventListener("message", ({ source, data }) => source === sender() && resolve(data)),
  );

export async function storeForParent(): Promise<void> {
  parent.postMessage(await leave(await messageFrom(() => parent)), "*");
}

async function storeThroughFrame(address: string): Promise<boolean> {
  const frame = Object.assign(document.createElement("iframe"), {
    name: RELAY_FRAME,
    hidden: true,
    src: address,
  });
  frame.onload = () => frame.contentWindow?.postMessage(snapshot(), "*");
  document.body.append(frame);
  const late = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS, false));
  const stored = await Promise.race([messageFrom(() => frame.contentWindow), late]);
  frame.remove();
  return stored === true;
}

/** Takes up what the last page handed over. From then on, leaving in any other way asks first. */
export function keepWork(): void {
  let handedOver = false;
  addEventListener("beforeunload", (event) => {
    if (hasWork() && !handedOver) event.preventDefault();
    handedOver = false;
  });
  document.addEventListener("click", async (event) => {
    const link = (event.target as Element).closest?.<HTMLAnchorElement>("a[data-language]");
    if (!link || !hasWork() || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    handedOver = await (NEEDS_RELAY ? storeThroughFrame(link.href) : leave(snapshot()));
    location.href = link.href;
  });
  const collect = (store: IDBObjectStore) => {
    const request = store.get(KEY);
    store.delete(KEY);
    return request;
  };
  // A browser that has no database was handed nothing.
  inStore(collect).then(
    (sent) => sent && unpack(sent),
    () => {},
  );
}
