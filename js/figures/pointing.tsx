/** Pointing at a number, by mouse, focus or tap, shows how it was worked out. */
import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { shell } from "../shell/labels";
import type { Bound } from "./controls";

/** Which number of a figure is pointed at: its kind, and the node that it belongs to. */
export interface Target {
  kind: string;
  node: number;
}
export type Pointer = Bound<Target | null>;

/**
 * A pointer for each panel of a figure, of which one at a time has a target. The target is forgotten when
 * `owner` changes, since its node's number would then mean another node.
 */
export function usePointers(owner: unknown, panels: number) {
  const held = useSignal<(Target & { panel: number; owner: unknown }) | null>(null);
  const current = () => (held.value?.owner === owner ? held.value : null);
  const pointers = Array.from(
    { length: panels },
    (_, panel): Pointer => ({
      get value() {
        return current()?.panel === panel ? current() : null;
      },
      set value(target) {
        held.value = target && { ...target, panel, owner };
      },
    }),
  );
  return { pointers, latest: current() };
}

export const usePointer = (owner: unknown): Pointer => usePointers(owner, 1).pointers[0];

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
    <button
      type="button"
      class={`number${lit ? " lit" : ""}${pointed ? " pointed" : ""}`}
      onPointerEnter={point}
      onFocus={point}
      onClick={point}
    >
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
