/** GPT's first steps with one mistake in its set-up, trained here, beside a stored run with none. */
import { Choice } from "../../figures/controls";
import { Figure } from "../../figures/figure";
import { probability, whole } from "../../figures/format";
import { DASHES } from "../../figures/legend";
import { LineChart, type Point, type Series } from "../../figures/lines";
import { oneOf } from "../../shell/codecs";
import { field } from "../../shell/link";
import { train } from "./console";
import { Answer, follow } from "./follow";
import { given, t } from "./page";
import { recipeOf } from "./recipe";

const STEPS = 100;
const MISTAKES = ["none", "shift"] as const;
const mistake = field("mistake", "none", oneOf(MISTAKES));

export function mistakeFigure() {
  const stored = given.reference.find(
    ({ world, settings }) =>
      world === "course" && settings.model === "gpt" && recipeOf(settings) === "modern",
  );
  const right = (stored?.curve ?? [])
    .filter(([step]) => step <= STEPS)
    .map(([step, loss]): Point => [step, loss]);
  const followed = follow(() => {
    const made = mistake.value !== "none";
    return async (): Promise<Series[]> => {
      const run =
        made && (await train({ model: "gpt", recipe: "modern", steps: STEPS, shift: false, workers: 1 }));
      const points = run ? run.losses.map((loss, step): Point => [step, loss]) : [];
      return [
        { label: t("mistake.none"), colour: "gpt", points: right, dots: true },
        ...(run ? [{ label: t("mistake.shift"), colour: "ink" as const, dash: DASHES[1], points }] : []),
      ];
    };
  });
  return () => (
    <Figure
      name="mistake"
      title={t("mistakeTitle", { steps: STEPS })}
      source={mistake.value === "none" ? "stored" : "live"}
      data={() => ({
        columns: [t("labels"), t("step"), t("lossAxis")],
        rows: (followed.answer.value ?? []).flatMap(({ label = "", points }) =>
          points.map((point) => [label, ...point]),
        ),
      })}
      controls={
        <Choice
          label={t("labels")}
          value={mistake}
          options={MISTAKES.map((each) => [each, t(`mistake.${each}`)])}
        />
      }
      caption={t("mistakeCaption", { steps: STEPS })}
    >
      <Answer of={followed} class="mistake">
        {(series) => (
          <>
            <LineChart
              label={t("lossAxis")}
              x={{ label: t("step"), domain: [0, STEPS], format: whole }}
              y={{ label: t("lossAxis"), domain: [0, Math.ceil(right[0][1])] }}
              series={series}
              height={240}
            />
            <p class="hint" data-value="last-loss">
              {series
                .map(({ label, points }) => `${label}: ${probability(points[points.length - 1][1])}`)
                .join(" · ")}
            </p>
          </>
        )}
      </Answer>
    </Figure>
  );
}
