/** The figure frame, for a figure that stands on an experiment. */
import type { ComponentChildren } from "preact";
import { MAX_BYTES } from "../decoding/table";
import { Button } from "../figures/controls";
import { Figure } from "../figures/figure";
import type { ExportedSettings, Sheet } from "../figures/sheet";
import { packedText } from "../shell/codecs";
import { pageLink } from "../shell/link";
import { settingsOf } from "./controls";
import { CONTROL_NAMES, CONTROLS, type ControlName, type Experiment } from "./experiment";
import { data, say, t } from "./page";
import { retry, stalled } from "./tasks";

function linkToWorkbench(experiment: Experiment): void {
  const changed = CONTROL_NAMES.filter(
    (name) => String(experiment[name].value) !== String(CONTROLS[name].initial),
  );
  const table = packedText(MAX_BYTES).write(data.presets[experiment.preset.value].text);
  const settings = Object.fromEntries(
    changed.map((name) => [CONTROLS[name].key, String(experiment[name].value)]),
  );
  location.href = pageLink("decoding", { table, ...settings, marks: 1, at: "workbench" });
}

/** The page that has the workbench replaces both. */
export const workbenchDoor = { open: linkToWorkbench, holds: (_: Experiment) => false };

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

/** What a page says about one of its figures. */
export interface Framed {
  experiment: Experiment;
  name: string;
  title: string;
  controls?: ComponentChildren;
}

interface Props extends Framed {
  /** The settings that its numbers depend on. */
  uses?: ControlName[];
  also?: ExportedSettings;
  source?: "stored";
  data: () => Sheet | undefined;
  caption?: ComponentChildren;
  children: ComponentChildren;
}

export function ExperimentFigure({ experiment, uses, also, data: sheet, children, ...figure }: Props) {
  const problem = uses?.includes("require") && experiment.unsteerable.value;
  const movable = !workbenchDoor.holds(experiment);
  return (
    <Figure
      {...figure}
      source={figure.source ?? "live"}
      data={() => sheet() ?? { columns: [t("working")], rows: [] }}
      settings={() => ({ ...settingsOf(experiment, uses), ...also })}
      tools={movable && <Button onClick={() => workbenchDoor.open(experiment)}>{t("toWorkbench")}</Button>}
    >
      {problem && (
        <p class="problem" role="alert">
          {t("notApplied")} {say(problem)}
        </p>
      )}
      {children}
    </Figure>
  );
}
