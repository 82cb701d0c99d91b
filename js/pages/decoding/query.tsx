/** Marginals and conditionals, as sums over the paths that fit. */
import { path, type Table } from "../../decoding/table";
import { Select } from "../../figures/controls";
import { brief, probability } from "../../figures/format";
import { jointTerm } from "../../figures/naming";
import { Tree, treeSheet } from "../../figures/tree";
import { bracketed, quotient, sum, type Writer, working } from "../../figures/working";
import type { Experiment } from "../../lab/experiment";
import { ExperimentFigure } from "../../lab/frame";
import { t } from "../../lab/page";
import { oneOf } from "../../shell/codecs";
import { field } from "../../shell/link";

const NOTHING = "0";

/** Events are "this token at this step". Each is named by the first node where it happens. */
function eventsOf(table: Table): string[] {
  const first = (node: number) =>
    table.tokens.findIndex(
      (token, i) => token === table.tokens[node] && table.lengths[i] === table.lengths[node],
    );
  return [...new Set(table.tokens.map((_, node) => String(first(node))))].slice(1);
}

export function queryFigure(
  name: string,
  experiment: Experiment,
  initial: { asked: number; withEntropy?: boolean },
) {
  const table = experiment.table.value;
  const events = eventsOf(table);
  const asked = field(`${name}.event`, String(initial.asked), oneOf(events));
  const given = field(`${name}.given`, NOTHING, oneOf([NOTHING, ...events]));

  const words = (event: string) => t("event", { step: table.lengths[+event], token: table.tokens[+event] });
  const happens = (event: string, leaf: number) =>
    event === NOTHING || table.tokens[path(table, leaf)[table.lengths[+event] - 1]] === table.tokens[+event];
  const mass = (leaves: number[]) => leaves.reduce((sum, leaf) => sum + table.given.joint[leaf], 0);
  const terms = (write: Writer, leaves: number[]) =>
    leaves.length ? sum(leaves.map((leaf) => jointTerm(write, table.given, leaf))) : write(0, "0");

  const bits = (leaves: number[]) =>
    brief(
      leaves.reduce((sum, leaf) => {
        const p = table.given.joint[leaf] / mass(leaves);
        return p ? sum - p * Math.log2(p) : sum;
      }, 0),
    );

  return function QueryFigure() {
    const fitting = [...table.leaves].filter((leaf) => happens(given.value, leaf));
    const counted = fitting.filter((leaf) => happens(asked.value, leaf));
    const [possible, lit] = [fitting, counted].map(
      (leaves) => new Set(leaves.flatMap((leaf) => path(table, leaf))),
    );
    const formula = (write: Writer) =>
      given.value === NOTHING
        ? terms(write, counted)
        : quotient([counted, fitting].map((leaves) => bracketed(terms(write, leaves))));
    const result = mass(fitting) ? probability(mass(counted) / mass(fitting)) : "";
    const worked = result
      ? working(formula, result, probability).slice(0, -result.length)
      : formula((_, text) => ({ text, value: 0 })).text;
    const question = `P(${[asked, given]
      .filter(({ value }) => value !== NOTHING)
      .map(({ value }) => words(value))
      .join(" | ")})`;
    const options = events.map((event) => [event, words(event)] as const);
    return (
      <ExperimentFigure
        experiment={experiment}
        name={name}
        title={t("queryTitle")}
        also={{
          event: words(asked.value),
          given: given.value === NOTHING ? t("nothing") : words(given.value),
        }}
        data={() => treeSheet(table)}
        caption={
          initial.withEntropy &&
          given.value !== NOTHING &&
          result &&
          t("entropyGiven", { before: bits([...table.leaves]), after: bits(fitting) })
        }
        controls={
          <>
            <Select label={t("asked")} value={asked} options={options} />
            <Select label={t("condition")} value={given} options={[[NOTHING, t("nothing")], ...options]} />
          </>
        }
      >
        <p class="result" aria-live="polite">
          {question} = {worked}
          <b>{result || t("undefined")}</b>
        </p>
        <Tree
          table={table}
          state={(node) => (lit.has(node) ? "lit" : possible.has(node) ? undefined : "dropped")}
        />
      </ExperimentFigure>
    );
  };
}
