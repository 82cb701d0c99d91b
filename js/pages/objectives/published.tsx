/** BERT's own paper, on what it loses when it is trained from left to right. */
import { BarChart } from "../../figures/bars";
import { Toggle } from "../../figures/controls";
import { Figure } from "../../figures/figure";
import { fixed } from "../../figures/format";
import { flag } from "../../shell/codecs";
import { field } from "../../shell/link";
import { Panel } from "./parts";
import { stored, t } from "./results";

const oneWay = field("published.oneway", false, flag);

export function Published() {
  const ways = (["bothWays", "leftToRight"] as const).slice(0, oneWay.value ? 2 : 1);
  const tasks = Object.entries(stored.published) as [keyof typeof stored.published, number[]][];
  return (
    <Figure
      name="published"
      title={t("publishedTitle")}
      source="published"
      data={() => ({
        columns: [t("task"), ...ways.map((way) => t(way))],
        rows: tasks.map(([task, scores]) => [task, ...scores.slice(0, ways.length)]),
      })}
      controls={<Toggle label={t("showLeftToRight")} value={oneWay} />}
      caption={t("publishedCaption")}
    >
      {tasks.map(([task, scores]) => (
        <Panel key={task} title={t(`task_${task}`)}>
          <BarChart
            label={t(`task_${task}`)}
            max={100}
            bars={ways.map((way, i) => ({
              label: t(way),
              value: scores[i],
              text: fixed(scores[i], 1),
              colour: "bert",
              outline: i > 0,
            }))}
          />
        </Panel>
      ))}
    </Figure>
  );
}
