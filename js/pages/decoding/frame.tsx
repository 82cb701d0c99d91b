/** The figure frame, for a figure that stands on an experiment. */
import { batch } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { Button } from "../../figures/controls";
import { Figure } from "../../figures/figure";
import type { ExportedSettings, Sheet } from "../../figures/sheet";
import { goToPart } from "../../shell/start";
import { slide } from "../../shell/view";
import { settingsOf } from "./controls";
import { CONTROL_NAMES, type ControlName, type Experiment } from "./experiment";
import { t } from "./page";
import { choosePreset, workbench } from "./reader";
import { retry, stalled } from "./tasks";

function openInWorkbench(experiment: Experiment): void {
  batch(() => {
    choosePreset(experiment.preset.value);
    for (const name of CONTROL_NAMES) (workbench[name].value as unknown) = experiment[name].value;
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
  experiment: Experiment;
  name: string;
  title: string;
  /** The settings that its numbers depend on. */
  uses?: ControlName[];
  also?: ExportedSettings;
  data: () => Sheet | undefined;
  controls?: ComponentChildren;
  caption?: ComponentChildren;
  children: ComponentChildren;
}

export function ExperimentFigure({ experiment, uses, also, data, ...figure }: Props) {
  const movable = experiment.preset !== workbench.preset && !slide.value;
  return (
    <Figure
      {...figure}
      source="live"
      data={() => data() ?? { columns: [t("working")], rows: [] }}
      settings={() => ({ ...settingsOf(experiment, uses), ...also })}
      tools={movable && <Button onClick={() => openInWorkbench(experiment)}>{t("toWorkbench")}</Button>}
    />
  );
}
