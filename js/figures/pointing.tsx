/** Pointing at a number, by mouse, focus or tap, shows how it was worked out. */
import { type Signal, useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { shell } from "../shell/labels";

/** Which number of a figure is pointed at: its kind, and the node that it belongs to. */
export interface Target {
  kind: string;
  node: number;
}
export type Pointer = Signal<Target | null>;

/** Forgets its target when `subject` changes, since a node's number would then mean another node. */
export function usePointer(subject: unknown): Pointer {
  const pointer = useSignal<Target | null>(null);
  const seen = useSignal(subject);
  if (seen.peek() !== subject) {
    seen.value = subject;
    pointer.value = null;
  }
  return pointer;
}

interface Props extends Target {
  pointer: Pointer;
  /** It is a factor of the number that is pointed at. */
  lit?: boolean;
  children: ComponentChildren;
}

export function Pointable({ pointer, kind, node, lit, children }: Props) {
  const point = () => (pointer.value = { kind, node });
  const pointed = pointer.value?.kind === kind && pointer.value.node === node;
  return (
    <button type="button" class={`number${lit ? " lit" : ""}${pointed ? " pointed" : ""}`} onPointerEnter={point} onFocus={point} onClick={point}>
      {children}
    </button>
  );
}

export function Formula({ text }: { text: string | null | undefined }) {
  return (
    <p class={text ? "formula" : "formula screen-only empty"} aria-live="polite">
      {text || shell("pointHint")}
    </p>
  );
}
