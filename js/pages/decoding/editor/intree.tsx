/** Editing in the tree itself. */
import { signal } from "@preact/signals";
import { readProbability } from "../../../decoding/reading";
import { find, isLeaf, path, sequence } from "../../../decoding/table";
import { Button, useTyping } from "../../../figures/controls";
import { showToken } from "../../../figures/format";
import { nameOf, stepName, stepText } from "../../../figures/naming";
import { inputWidth } from "../../../figures/tree_layout";
import { t } from "../page";
import { workbench } from "../reader";
import { addBranch, addStep, canRemove, remove, removeLastStep, rename, setProbability } from "./edits";
import { attempt, edit, refuse } from "./status";

/** By its tokens, since an edit renumbers the nodes. */
const chosen = signal<string[]>([]);
export function chosenNode(): number {
  const table = workbench.table.value;
  const node = find(table, chosen.value);
  return node > 0 ? node : path(table, workbench.picks.value.greedy.node)[0];
}

function Typing(props: {
  text: string;
  label: string;
  commit: (text: string) => boolean;
  class?: string;
  width?: number;
  onFocus?: () => void;
}) {
  return (
    <input
      {...useTyping(props.text, props.commit, props.label)}
      class={props.class}
      style={{ width: props.width && `${props.width}px` }}
      aria-label={props.label}
      onFocus={({ currentTarget }) => {
        currentTarget.select();
        props.onFocus?.();
      }}
    />
  );
}

export function ProbabilityInput({ node }: { node: number }) {
  const table = workbench.table.value;
  function commit(text: string): boolean {
    let p = NaN;
    if (!attempt(() => (p = readProbability(text)))) return false;
    if (p <= 1) return edit(() => setProbability(table, node, p));
    refuse(t("aboveOne", { text }));
    return false;
  }
  return (
    <Typing
      text={stepText(table.given, node)}
      width={inputWidth(stepText(table.given, node))}
      label={stepName(table, node)}
      class={node === chosenNode() ? "chosen" : undefined}
      commit={commit}
      onFocus={() => (chosen.value = sequence(table, node))}
    />
  );
}

export function NodeActions() {
  const table = workbench.table.value;
  const node = chosenNode();
  function commitName(token: string): boolean {
    if (!token) refuse(t("emptyName"));
    else if (edit(() => rename(table, node, token)))
      chosen.value = [...sequence(table, table.parent[node]), token];
    else return false;
    return token !== "";
  }
  return (
    <div class="controls node-actions">
      <div class="row">
        <div class="field">
          <span>{t("selected", { sequence: nameOf(table, node) })}</span>
          <Typing
            text={table.tokens[node]}
            label={t("renameToken", { token: showToken(table.tokens[node]) })}
            commit={commitName}
          />
        </div>
        <Button onClick={() => edit(() => addBranch(table, node))}>{t("addBranch")}</Button>
        <Button disabled={!isLeaf(table, node)} onClick={() => edit(() => addStep(table, [node]))}>
          {t("extend")}
        </Button>
        <Button disabled={!canRemove(table, node)} onClick={() => edit(() => remove(table, node))}>
          {t("remove")}
        </Button>
      </div>
      <div class="row">
        <Button onClick={() => edit(() => addStep(table, table.leaves))}>{t("addStep")}</Button>
        <Button disabled={table.depth < 2} onClick={() => edit(removeLastStep)}>
          {t("removeStep")}
        </Button>
      </div>
    </div>
  );
}
