import { Button } from "../figures/controls";
import { data, t } from "./page";
import { mainBench as bench, choosePreset, resultsShown } from "./reader";
import { SamplingFigure } from "./sampling";
import { MoreSettings, TemperatureSlider } from "./settings";

import { ShowResults } from "./workbench";

/** The lesson's main slider. It follows the workbench, so it says when that holds another table. */
export function MainSampling() {
  const name = bench.tableName.value;
  const changed = name !== data.presets.course.name;
  if (changed && !resultsShown.value)
    return (
      <p class="notice">
        {t("resultsHidden")} <ShowResults />
      </p>
    );
  return (
    <>
      {changed && (
        <p class="notice">
          {t("otherTable", { name: name ?? t("yourTable") })}{" "}
          <Button onClick={() => choosePreset("course")}>{t("backToCourse")}</Button>
        </p>
      )}
      <SamplingFigure
        bench={bench}
        name="sampling"
        title={t("samplingTitle")}
        beside="repeats"
        measured
        tagged
        controls={
          <>
            <TemperatureSlider bench={bench} id="temperature" />
            <MoreSettings bench={bench} sampled />
          </>
        }
      />
    </>
  );
}
