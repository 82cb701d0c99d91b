/** The likeliest continuation of a prompt, for the reader to judge. */
import { Select } from "../../figures/controls";
import { Figure } from "../../figures/figure";
import { probability } from "../../figures/format";
import { paint } from "../../figures/legend";
import { chooseTree, data, t } from "./page";

const { tree, select } = chooseTree("best", 2);

export function BestFigure() {
  const { prompt } = tree.value.source;
  const found =
    data.cases.findLast((each) => each.prompt === prompt)?.likeliest ?? tree.value.source.likeliest;
  const text = found.tokens.join("");
  return (
    <Figure
      name="real-best"
      title={t("bestTitle", { length: found.tokens.length })}
      source="stored"
      data={() => ({
        columns: [t("prompt"), t("likeliest"), t("probability")],
        rows: [[prompt, text, found.probability]],
      })}
      settings={() => ({ model: data.model })}
      controls={<Select {...select} />}
      caption={`p = ${probability(found.probability, 4)}`}
    >
      <p class="continued" lang="en">
        {prompt}
        <b style={paint("map")}>{text.replaceAll("\n", "↵")}</b>
      </p>
    </Figure>
  );
}
