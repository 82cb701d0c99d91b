/** The figure frame, for a figure that stands on a bench. */
import { batch } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { Button } from "../figures/controls";
import { Figure } from "../figures/figure";
import type { Settings, Sheet } from "../figures/sheet";
import { goToPart } from "../shell/start";
import { slide } from "../shell/view";
import { type Bench, CONTROL_NAMES, type ControlName } from "./bench";
import { t } from "./page";
import { choosePreset, workbench } from "./reader";
import { settingsOf } from "./settings";
import { retry, stalled } from "./tasks";

function openInWorkbench(bench: Bench): void {
  batch(() => {
    choosePreset(bench.preset.value);
    for (const name of CONTROL_NAMES) (workbench[name].value as unknown) = bench[name].value;
  });
  goToPart("workbench");
}

/** Stands where numbers will be, so that old ones never pass for new. */
export function Waiting() {
  if (!stalled.value)
    return (
      <p class="waiting" role="status">
        {t("working")}
      </p>
    );
  return (
    <p class="problem" role="alert">
      {t("stalled")} <Button onClick={retry}>{t("retry")}</Button>
    </p>
  );
}

interface Props {
  bench: Bench;
  name: string;
  title: string;
  /** The settings that its numbers depend on. */
  uses?: ControlName[];
  also?: Settings;
  data: () => Sheet | undefined;
  controls?: ComponentChildren;
  caption?: ComponentChildren;
  children: ComponentChildren;
}

export function BenchFigure({ bench, uses, also, data, ...figure }: Props) {
  const movable = bench.preset !== workbench.preset && !slide.value;
  return (
    <Figure
      {...figure}
      source="live"
      data={() => data() ?? { columns: [t("working")], rows: [] }}
      settings={() => ({ ...settingsOf(bench, uses), ...also })}
      tools={movable && <Button onClick={() => openInWorkbench(bench)}>{t("toWorkbench")}</Button>}
    />
  );
}
