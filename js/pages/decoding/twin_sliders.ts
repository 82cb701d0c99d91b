import { batch, computed, signal } from "@preact/signals";
import { type Bound, bound } from "../../figures/controls";

const PAUSE_MS = 250;

/**
 * Two handles on one value, for sliders that are screens apart. While one is moved the other holds still,
 * and it catches up at the first pause, so a drag redraws only what can be seen.
 */
export function twinSliders<T>(source: Bound<T>): Bound<T>[] {
  const held = signal<{ mover: number; value: T } | null>(null);
  let timer = 0;
  return [0, 1].map((handle) => {
    const seen = computed(() =>
      held.value && held.value.mover !== handle ? held.value.value : source.value,
    );
    return bound(
      () => seen.value,
      (value) => {
        batch(() => {
          if (held.value?.mover !== handle) held.value = { mover: handle, value: source.value };
          source.value = value;
        });
        clearTimeout(timer);
        timer = window.setTimeout(() => (held.value = null), PAUSE_MS);
      },
    );
  });
}
