/** Labelled inputs, each bound to a signal. */
import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useMemo, useRef } from "preact/hooks";
import * as codecs from "../shell/codecs";
import { shell } from "../shell/labels";

/** A signal, or anything else with a settable `value`. */
export interface Bound<T> {
  value: T;
}

export const bound = <T,>(get: () => T, set: (value: T) => void): Bound<T> =>
  Object.defineProperty({} as Bound<T>, "value", { get, set });

interface Control<T> {
  label: string;
  value: Bound<T>;
  id?: string;
  disabled?: boolean;
}

type Options<T> = readonly (readonly [T, string])[];

let ids = 0;
// Preact's own `useId` starts again in each figure, since each is rendered by itself.
const useId = () => useMemo(() => `control-${++ids}`, []);

/** Slides over a list of stops, which may be spaced in any way. A value between stops is kept until moved. */
export function Slider(
  props: Control<number> & { stops: readonly number[]; show?: (value: number) => string },
) {
  const { label, value, stops, show = String } = props;
  const generated = useId();
  const id = props.id ?? generated;
  const gap = (stop: number) => Math.abs(stop - value.value);
  const nearest = stops.reduce((best, stop, i) => (gap(stop) < gap(stops[best]) ? i : best), 0);
  return (
    <div class="slider">
      <div>
        <label for={id}>{label}</label>
        <input
          id={id}
          type="range"
          min={0}
          max={stops.length - 1}
          value={nearest}
          disabled={props.disabled}
          aria-valuetext={show(value.value)}
          onInput={(event) => (value.value = stops[event.currentTarget.valueAsNumber])}
        />
        <span class="reading">{show(value.value)}</span>
      </div>
    </div>
  );
}

/** A few options, all in view. */
export function Choice<T>({ label, value, options, id, disabled }: Control<T> & { options: Options<T> }) {
  const name = useId();
  return (
    <fieldset class="choice" id={id} disabled={disabled}>
      <legend>{label}</legend>
      {options.map(([option, text]) => (
        <label key={text}>
          <input
            type="radio"
            name={name}
            value={String(option)}
            checked={option === value.value}
            onChange={() => (value.value = option)}
          />
          <span>{text}</span>
        </label>
      ))}
    </fieldset>
  );
}

export function Select<T>({ label, value, options, id, disabled }: Control<T> & { options: Options<T> }) {
  return (
    <label class="field">
      <span>{label}</span>
      <select
        id={id}
        disabled={disabled}
        onChange={(event) => (value.value = options[event.currentTarget.selectedIndex][0])}
      >
        {options.map(([option, text]) => (
          <option key={String(option)} value={String(option)} selected={option === value.value}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}

export function Toggle({ label, value, id, disabled }: Control<boolean>) {
  return (
    <label class="toggle">
      <input
        id={id}
        type="checkbox"
        checked={value.value}
        disabled={disabled}
        onChange={(event) => (value.value = event.currentTarget.checked)}
      />
      <span>{label}</span>
    </label>
  );
}

export function TextField({
  label,
  value,
  id,
  disabled,
  longest = 200,
}: Control<string> & { longest?: number }) {
  return (
    <label class="field">
      <span>{label}</span>
      <input
        id={id}
        type="text"
        value={value.value}
        maxLength={longest}
        disabled={disabled}
        autocomplete="off"
        spellcheck={false}
        onInput={(event) => (value.value = event.currentTarget.value)}
      />
    </label>
  );
}

let pressing: (() => void)[] | null = null;
// A list that drops down keeps the end of its press to itself.
addEventListener(
  "mousedown",
  ({ target }) => (pressing = target instanceof HTMLSelectElement ? null : []),
  true,
);
for (const end of ["mouseup", "dragend", "keydown"]) {
  addEventListener(
    end,
    () => {
      for (const act of pressing ?? []) act();
      pressing = null;
    },
    true,
  );
}

/** A press elsewhere ends the typing. What follows may move the page, so it waits until the press has landed. */
const afterPress = (act: () => void) => (pressing ? pressing.push(act) : act());

/**
 * The properties of a text box that takes effect on Enter or on leaving. What `commit` turns down stays as
 * typed, until the text under it, or its `owner`, changes.
 */
export function useTyping(text: string, commit: (typed: string) => boolean, owner = "") {
  const draft = useSignal<{ text: string; over: string; refused: boolean } | null>(null);
  const over = owner + text;
  const typed = draft.value?.over === over ? draft.value : null;
  type Typed = { currentTarget: HTMLInputElement };
  return {
    type: "text" as const,
    autocomplete: "off",
    value: typed?.text ?? text,
    "aria-invalid": typed?.refused,
    "data-typing": typed ? "" : undefined,
    onInput({ currentTarget: { value } }: Typed) {
      draft.value = { text: value, over, refused: false };
    },
    onChange({ currentTarget: { value } }: Typed) {
      afterPress(() => (draft.value = commit(value) ? null : { text: value, over, refused: true }));
    },
  };
}

export function NumberField(props: Control<number> & { min: number; max: number; whole?: boolean }) {
  const { label, value, id, min, max, whole } = props;
  const typing = useTyping(String(value.value), (text) => {
    const plain = text.normalize("NFKC").trim();
    try {
      value.value = whole
        ? codecs.whole(min, max).read(plain.replace(/[, ](?=\d{3}\b)/g, ""))
        : codecs.number(min, max).read(plain.replace(",", "."));
      return true;
    } catch {
      return false;
    }
  });
  const keypad = min < 0 ? "text" : whole ? "numeric" : "decimal"; // a phone's keypads have no minus
  return (
    <label class="field number">
      <span>{label}</span>
      <input {...typing} id={id} inputMode={keypad} disabled={props.disabled} />
      {typing["aria-invalid"] && (
        <small role="alert">{shell(whole ? "wholeBetween" : "numberBetween", { min, max })}</small>
      )}
    </label>
  );
}

export function CopyField({ label, text, id }: { label: string; text: string; id?: string }) {
  const box = useRef<HTMLTextAreaElement>(null);
  const outcome = useSignal<{ text: string; label: "copied" | "copyByHand" } | null>(null);
  async function copy(): Promise<void> {
    box.current?.select();
    try {
      await navigator.clipboard.writeText(text);
      outcome.value = { text, label: "copied" };
    } catch {
      outcome.value = { text, label: "copyByHand" }; // pages on plain http have no clipboard
    }
  }
  return (
    <div class="copy">
      <label class="field">
        <span>{label}</span>
        <textarea id={id} ref={box} readOnly rows={2} value={text} />
      </label>
      <button type="button" onClick={copy} aria-live="polite">
        {shell(outcome.value?.text === text ? outcome.value.label : "copy")}
      </button>
    </div>
  );
}

export function Button(props: {
  onClick: () => void;
  children: ComponentChildren;
  primary?: boolean;
  disabled?: boolean;
  id?: string;
  label?: string;
}) {
  // aria-disabled keeps the focus on a button that its own press has just disabled.
  return (
    <button
      type="button"
      id={props.id}
      class={props.primary ? "primary" : undefined}
      aria-label={props.label}
      aria-disabled={props.disabled || undefined}
      onClick={() => props.disabled || props.onClick()}
    >
      {props.children}
    </button>
  );
}

/** A button that opens files. */
export function FileButton(props: {
  label: string;
  accept: string;
  id?: string;
  onFile: (file: File) => void;
}) {
  return (
    <label class="button file">
      {props.label}
      <input
        id={props.id}
        type="file"
        accept={props.accept}
        onChange={({ currentTarget }) => {
          const file = currentTarget.files?.[0];
          currentTarget.value = ""; // so that the same file can be opened again
          if (file) props.onFile(file);
        }}
      />
    </label>
  );
}

/** Controls that stay folded away until they are wanted. */
export function More({ summary, children }: { summary: string; children: ComponentChildren }) {
  return (
    <details class="more">
      <summary>{summary}</summary>
      {children}
    </details>
  );
}
