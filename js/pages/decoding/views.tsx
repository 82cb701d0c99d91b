/** The workbench's table under the lesson's other figures. */
import type { ComponentChildren } from "preact";
import { Choice } from "../../figures/controls";
import { oneOf } from "../../shell/codecs";
import { field } from "../../shell/link";
import { AuditFigure, ErrorsFigure } from "./audit";
import { BeamFigure } from "./beam";
import { MoreSettings, SampleSizes, TemperatureSlider } from "./controls";
import { DrawFigure } from "./draw";
import { Command } from "./editor/files";
import { t } from "./page";
import { resultsShown, workbench } from "./reader";
import { SamplingFigure } from "./sampling";
import { CurvesFigure, ScopesFigure } from "./scopes";

const experiment = workbench;

const VIEWS = {
  beam: () => <BeamFigure experiment={experiment} name="beam" />,
  scopes: () => (
    <>
      <ScopesFigure experiment={experiment} />
      <CurvesFigure experiment={experiment} name="curves" marked />
    </>
  ),
  samples: () => (
    <SamplingFigure
      experiment={experiment}
      name="samples"
      title={t("samplingTitle")}
      beside="bands"
      measured
      controls={
        <>
          <TemperatureSlider experiment={experiment} />
          <SampleSizes experiment={experiment} />
          <MoreSettings experiment={experiment} sampled />
        </>
      }
    />
  ),
  draw: () => <DrawFigure experiment={experiment} />,
  audit: () => (
    <>
      <AuditFigure experiment={experiment} name="audit" />
      <ErrorsFigure experiment={experiment} />
    </>
  ),
  command: () => (
    <div class="command">
      <Command />
    </div>
  ),
} satisfies Record<string, () => ComponentChildren>;
const VIEW_NAMES = Object.keys(VIEWS) as (keyof typeof VIEWS)[];
const view = field("view", "beam", oneOf(VIEW_NAMES));

export function Views() {
  if (!resultsShown.value) return null;
  const offered = VIEW_NAMES.filter(
    (name) => !(experiment.table.value.unfinished && ["scopes", "audit"].includes(name)),
  );
  const View = VIEWS[offered.includes(view.value) ? view.value : "beam"];
  return (
    <div class="views">
      <div class="controls">
        <Choice
          id="view"
          label={t("views")}
          value={view}
          options={offered.map((name) => [name, t(`view.${name}`)])}
        />
      </div>
      <View />
    </div>
  );
}
