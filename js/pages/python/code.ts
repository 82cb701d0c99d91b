/** A cell's code: the starter, the reader's own edit, or something that came in a link. */
import { computed, type ReadonlySignal, type Signal, signal } from "@preact/signals";
import { packedText } from "../../shell/codecs";
import { field } from "../../shell/link";
import { storageFailed } from "../../shell/storage";

export const MOST_BYTES = 1_000_000;
const STORAGE = "likeliest.python.v1";
const RELOADED =
  (performance.getEntriesByType("navigation")[0] as PerformanceNavigationTiming)?.type === "reload";

function recall(key: string): string | null {
  try {
    return localStorage.getItem(`${STORAGE}.${key}`);
  } catch {
    return null; // the browser keeps nothing for this site; `remember` says so
  }
}

function remember(key: string, text: string | null): void {
  try {
    if (text === null) localStorage.removeItem(`${STORAGE}.${key}`);
    else localStorage.setItem(`${STORAGE}.${key}`, text);
  } catch {
    storageFailed.value = true;
  }
}

/** Edits that other code has replaced, the likeliest to be wanted first. A release kept just one, as text. */
function shelf(name: string): string[] {
  const single = recall(`${name}.shelved`);
  try {
    return JSON.parse(recall(`${name}.earlier`) ?? "null") ?? (single === null ? [] : [single]);
  } catch {
    return [];
  }
}

export class Code {
  readonly text: Signal<string>;
  /** The reader's edits that are not on show. `restore` goes through them in turn. */
  readonly earlier: ReadonlySignal<string[]>;
  readonly fromLink: ReadonlySignal<boolean>;
  private readonly saved: Signal<string | null>;
  private readonly shelved: Signal<string[]>;
  /** What the reader has typed or chosen to run, so that going back in history is no surprise. */
  private readonly known: Signal<{ texts: Set<string | null> }>;
  /** The edit on show began as someone else's code. */
  private borrowed = false;

  constructor(
    readonly name: string,
    readonly starter: string,
  ) {
    this.text = field(`cell-${name}`, starter, packedText(MOST_BYTES));
    this.saved = signal(recall(name));
    this.shelved = signal(shelf(name));
    this.known = signal({ texts: new Set([starter, this.saved.value, ...this.shelved.value]) });
    this.fromLink = computed(() => !this.known.value.texts.has(this.text.value));
    this.earlier = computed(() =>
      [...new Set([this.saved.value, ...this.shelved.value])].filter(
        (own): own is string => own !== null && own !== this.text.value,
      ),
    );
  }

  get edited(): boolean {
    return this.text.value !== this.starter;
  }

  accept(): void {
    this.known.value = { texts: this.known.value.texts.add(this.text.value) };
  }

  /** Typing changes what is shown. If that was not the saved edit, the saved edit is kept aside. */
  type(text: string): void {
    if (recall(this.name) !== this.text.value) {
      this.shelve(this.borrowed);
      this.borrowed = this.edited;
    }
    this.save(text);
  }

  reset(): void {
    this.shelve(this.borrowed);
    this.save(this.starter);
  }

  restore(): void {
    const [earlier] = this.earlier.value;
    if (earlier === undefined) return;
    this.shelve(true);
    this.borrowed = false;
    this.save(earlier);
  }

  /** Shows the edit that an earlier visit left, unless the link has code for this cell. */
  resume(): void {
    // The address lags typing by a moment, and a reload within that moment must not undo the typing.
    const behind = RELOADED && history.state?.typedIn?.includes(this.name);
    if (behind || !this.edited) this.text.value = this.saved.value ?? this.starter;
  }

  private shelve(last: boolean): void {
    const own = recall(this.name); // another tab may have saved since
    if (own === null) return;
    const others = shelf(this.name).filter((text) => text !== own);
    this.shelved.value = last ? [...others, own] : [own, ...others];
    remember(`${this.name}.earlier`, JSON.stringify(this.shelved.value));
  }

  private save(text: string): void {
    this.known.value.texts.add(text);
    this.text.value = text;
    this.saved.value = this.edited ? text : null;
    remember(this.name, this.saved.value);
    const typedIn: string[] = history.state?.typedIn ?? [];
    if (!typedIn.includes(this.name)) history.replaceState({ typedIn: [...typedIn, this.name] }, "");
  }
}
