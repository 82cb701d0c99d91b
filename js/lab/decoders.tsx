/** The tree with greedy and MAP on it, and what temperature and truncation do to it. */
import type { ComponentChildren } from "preact";
import { cutsATie } from "../decoding/transforms";
import { jointText, nameOf } from "../figures/naming";
import { type Mark, Tree, treeSheet } from "../figures/tree";
import type { Bench } from "./bench";
import { stepFormula } from "./formulas";
import { BenchFigure, Waiting } from "./frame";
import { t } from "./page";
import { type OnBench, SHAPING, shapingNote } from "./settings";

export function marksOf(bench: Bench): Mark[] {
  return (["greedy", "map"] as const).map((name) => ({
    node: bench.picks.value[name].node,
    label: t(name),
    colour: name,
  }));
}

export function pickText(bench: Bench, name: "greedy" | "map"): string {
  const [table, { node, tied }] = [bench.table.value, bench.picks.value[name]];
  return t(tied ? "pickTied" : "pick", {
    decoder: t(name),
    sequence: nameOf(table, node),
    p: jointText(table.given, node),
  });
}

interface Props extends OnBench {
  name: string;
  title: string;
  /** How much it gives away. */
  shows: "conditionals" | "joints" | "decoders";
  controls?: ComponentChildren;
  input?: (node: number) => ComponentChildren;
  keep?: number[];
  rowNote?: (node: number) => string;
  children?: ComponentChildren;
}

export function TreeFigure({ bench, shows, input, keep, rowNote, children, ...frame }: Props) {
  const table = bench.table.value;
  const joints = shows !== "conditionals";
  const exact = joints ? bench.exact.value : undefined;
  const reshaped = exact !== undefined && exact.q.p !== table.given.p;
  const notes = [
    ...(shows === "decoders"
      ? [reshaped ? t("asGiven") : "", pickText(bench, "greedy"), pickText(bench, "map")]
      : []),
    ...(reshaped
      ? [
          t(exact.mode.tied ? "modeTied" : "mode", { sequence: nameOf(table, exact.mode.node) }),
          shapingNote(bench),
        ]
      : []),
    reshaped &&
    bench.shaping.value.topP !== null &&
    cutsATie(table, exact.tempered[bench.scope.value], exact.q)
      ? t("cutTie")
      : "",
  ];
  return (
    <BenchFigure
      {...frame}
      bench={bench}
      uses={joints ? SHAPING : []}
      data={() => (exact || !joints ? treeSheet(table, exact?.q, joints) : undefined)}
      caption={notes.join(" ").trim()}
    >
      {joints && !exact ? (
        <Waiting />
      ) : (
        <Tree
          table={table}
          q={exact?.q}
          joints={joints}
          marks={shows === "decoders" ? marksOf(bench) : []}
          keep={[...(keep ?? []), ...(exact ? [exact.mode.node] : [])]}
          opened={bench.opened}
          input={input}
          rowNote={rowNote}
          explainStep={exact && ((node) => stepFormula(table, exact, bench.shaping.value, node))}
        />
      )}
      {children}
    </BenchFigure>
  );
}
