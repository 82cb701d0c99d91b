/** The page's state is a list of fields, and the address's hash is those that differ from their defaults. */
import { batch, computed, type ReadonlySignal, type Signal, signal } from "@preact/signals";
import type { Codec } from "./codecs";
import { shell } from "./labels";

const VERSION = "2";
const QUIET_MS = 300;

interface Field {
  /** Takes its value from a link's text, or its default from `undefined`. False if the text is damaged. */
  load(text: string | undefined): boolean;
  written: ReadonlySignal<string | null>;
}

const fields = new Map<string, Field>();

/** What the current link held that could not be read, in words. */
export const linkFault = signal("");

/** Declares one piece of state. Call it at the top of a module, before `start`. */
export function field<T>(key: string, initial: T, codec: Codec<T>): Signal<T> {
  if (fields.has(key)) throw new Error(`The link key ${key} is declared twice`);
  const value = signal(initial);
  const initialText = codec.write(initial);
  const written = computed(() => {
    const text = value.value === initial ? initialText : codec.write(value.value);
    return text === initialText ? null : text;
  });
  function load(text: string | undefined): boolean {
    try {
      const plain = text === undefined ? null : decodeURIComponent(text);
      if (plain !== written.peek()) value.value = plain === null ? initial : codec.read(plain);
      return true;
    } catch {
      value.value = initial;
      return false;
    }
  }
  fields.set(key, { load, written });
  load(opened.get(key));
  return value;
}

export function hashOf(state: Record<string, string | number | null>): string {
  const pairs = Object.entries(state).flatMap(([key, value]) =>
    value === null ? [] : `&${key}=${encode(String(value))}`,
  );
  return pairs.length ? `#v=${VERSION}${pairs.join("")}` : "";
}

/** The hash of the present state, with some keys changed, or dropped by `null`. */
export function currentHash(changes: Record<string, string | null> = {}): string {
  const state = Object.fromEntries([...fields].map(([key, { written }]) => [key, written.value]));
  return hashOf({ ...state, ...changes });
}

// A lone surrogate has no encoding in an address.
const encode = (text: string) =>
  encodeURIComponent(text.replace(/\p{Cs}/gu, "\uFFFD")).replaceAll("%2C", ",");

function parse(hash: string): Map<string, string> {
  const parts = hash.slice(1).split("&").filter(Boolean);
  if (parts.length === 1 && document.getElementById(parts[0])) return new Map([["at", parts[0]]]);
  const pairs = new Map(parts.map((part) => [part.split("=")[0], part.split("=").slice(1).join("=")]));
  const version = pairs.get("v") ?? (pairs.size ? "1" : VERSION);
  if (version === "1") upgrade(pairs);
  return version === "1" || version === VERSION ? pairs.set("v", VERSION) : new Map([["v", version]]);
}

/** Rewrites the keys of a version 1 link, still as they are written, to say the same in today's terms. */
export type Upgrade = (pairs: Map<string, string>) => void;
let upgrade: Upgrade = () => {};

const opened = parse(location.hash);

/** The page was opened by the menu or its plain address, so no link has said what it should show. */
export const openedPlain = [...opened.keys()].every((key) => key === "v" || key === "at");

function loadAll(pairs: Map<string, string>): void {
  const brief = (text: string) => (text.length > 40 ? `${text.slice(0, 40)}…` : text);
  batch(() => {
    const damaged = [...fields].filter(([key, { load }]) => !load(pairs.get(key))).map(([key]) => key);
    const unknown = [...pairs.keys()].filter((key) => key !== "v" && !fields.has(key));
    const parts = [...damaged, ...unknown].slice(0, 8).map((key) => brief(`${key}=${pairs.get(key)}`));
    const version = pairs.get("v") ?? VERSION;
    if (version !== VERSION)
      linkFault.value = shell("linkVersion", { version: brief(version), known: VERSION });
    else linkFault.value = parts.length ? shell("linkFault", { parts: parts.join(", ") }) : "";
  });
}

/** Keeps the address and the fields equal. `afterLoad` runs when the address brought a new state. */
export function followAddress(afterLoad: () => void, pagesUpgrade = upgrade): void {
  upgrade = pagesUpgrade;
  let recorded = "";
  let timer = 0;
  let dragging = false;

  function load(): void {
    loadAll(parse(location.hash));
    recorded = currentHash();
    afterLoad();
  }

  // One entry of history for each gesture: Safari also refuses more than about 100 in a short time.
  function record(): void {
    if (dragging || currentHash() === recorded) return;
    recorded = currentHash();
    history.pushState(null, "", recorded || `#v=${VERSION}`);
  }

  load();
  for (const { written } of fields.values()) {
    written.subscribe(() => {
      clearTimeout(timer);
      if (!dragging) timer = window.setTimeout(record, QUIET_MS);
    });
  }
  addEventListener("hashchange", load);
  addEventListener("pointerdown", () => {
    record();
    dragging = true;
  });
  for (const end of ["pointerup", "pointercancel", "keydown", "change"]) {
    addEventListener(end, () => {
      if (dragging) setTimeout(record);
      dragging = false;
    });
  }
}
