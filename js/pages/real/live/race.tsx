/** Greedy, a beam and the exact search, on the reader's prompt. */
import { Choice, More } from "../../../figures/controls";
import { whole } from "../../../figures/format";
import * as codecs from "../../../shell/codecs";
import { field } from "../../../shell/link";
import { decoderName, t } from "../page";
import { Paths, pathsSheet } from "../paths";
import { LiveFigure, PromptField, prompt, StartStop } from "./frame";
import { job } from "./running";

const BUDGETS = [200, 2000, 20_000];
const depth = field("race.depth", 3, codecs.whole(1, 8));
const width = field("race.beam", 2, codecs.whole(2, 8));
const budget = field("race.budget", BUDGETS[1], codecs.whole(0, BUDGETS[2]));
const raced = job("race", () => [prompt.value, depth.value, width.value, budget.value]);

const among = (values: number[]) => values.map((value) => [value, whole(value)] as const);

export function RaceFigure() {
  const { result, state } = raced.now.value ?? {};
  const exact = result?.exact;
  const paths = result
    ? [
        { ...result.greedy, name: t("greedy"), colour: "greedy" as const },
        { ...result.beam, name: decoderName(width.value), colour: "beam" as const },
        ...(exact
          ? [{ ...exact, name: t(exact.proven ? "likeliest" : "bestFound"), colour: "map" as const }]
          : []),
      ]
    : [];
  const verdict = exact?.proven
    ? "proved"
    : state === "done"
      ? "outOfBudget"
      : state === "running"
        ? "searching"
        : "stoppedEarly";
  return (
    <LiveFigure
      name="live-race"
      title={t("raceTitle")}
      of={raced}
      data={() => pathsSheet(paths)}
      settings={() => ({
        depth: depth.value,
        beam: width.value,
        budget: budget.value,
        proven: exact?.proven ?? false,
      })}
      controls={
        <>
          <PromptField />
          <Choice label={t("length")} value={depth} options={among([2, 3, 4, 5])} />
          <StartStop of={raced} label={t("race")} />
          <More summary={t("moreSettings")}>
            <div class="row">
              <Choice label={t("beamWidth")} value={width} options={among([2, 4, 8])} />
              <Choice label={t("budget")} value={budget} options={among(BUDGETS)} />
            </div>
          </More>
        </>
      }
    >
      <Paths paths={paths} />
      {state ? (
        <p class="hint" data-verdict={verdict}>
          {state === "running" && (
            <progress value={exact?.opened ?? 0} max={budget.value} aria-label={t("budget")} />
          )}{" "}
          {!raced.now.value?.problem &&
            t(verdict, { opened: whole(exact?.opened ?? 0), budget: whole(budget.value) })}
        </p>
      ) : (
        <p class="hint">{t("pressToStart", { button: t("race") })}</p>
      )}
    </LiveFigure>
  );
}
