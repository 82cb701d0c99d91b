import { isRest, MAX_BYTES } from "../../decoding/table";
import { Button, bound, Choice, Select } from "../../figures/controls";
import { MoreSettings, TemperatureSlider, TruncationControl } from "../../lab/controls";
import { TreeFigure } from "../../lab/decoders";
import { data, t } from "../../lab/page";
import { packedText } from "../../shell/codecs";
import { pageLink, record } from "../../shell/link";
import { showControls } from "../../shell/view";
import { EDITORS, EncodingChoice, editor, OpenButton, SaveButton } from "./editor/files";
import { Grid, sheet } from "./editor/grid";
import { choose, chosenNode, drawn, NodeActions, ProbabilityInput } from "./editor/intree";
import { Status } from "./editor/status";
import { forgetTables, keptTables, keyOnShow, reopen } from "./kept_tables";
import { keptMass, Provenance } from "./provenance";
import {
  choosePreset,
  draftProblem,
  endTyping,
  future,
  outgrowsLink,
  ownTable,
  past,
  preset,
  redo,
  resultsShown,
  resultsWanted,
  sketch,
  typed,
  undo,
  workbench,
  write,
} from "./reader";

const [OWN, FORGET] = ["", "/forget"];
const isOwn = () => ownTable.value !== null || draftProblem.value !== null;
const editsInTree = () => showControls.value && editor.value === "tree" && sketch.value !== null;
const experiment = workbench;

const chosenTable = bound(
  () => (isOwn() ? OWN : preset.value),
  (name) => {
    const kept = keptTables.value.find(([key]) => key === name);
    if (kept) reopen(kept[1].version);
    else if (name === FORGET) forgetTables();
    else if (name !== OWN) choosePreset(name);
  },
);

function steer(): void {
  record();
  location.href = pageLink("steering", { table: packedText(MAX_BYTES).write(typed.value) });
}

function Bar() {
  const presets = Object.entries(data.presets).map(([key, { name }]) => [key, name] as const);
  const when = new Intl.DateTimeFormat(document.documentElement.lang, {
    dateStyle: "short",
    timeStyle: "medium",
  });
  const earlier = keptTables.value
    .filter(([key]) => key !== keyOnShow.value)
    .map(([key, { time }]) => [key, t("keptTable", { time: when.format(time) })] as const);
  return (
    <div class="controls">
      <Select
        id="preset"
        label={t("table")}
        value={chosenTable}
        options={[
          ...(isOwn() ? [[OWN, t("yourTable")] as const] : []),
          ...presets,
          ...earlier,
          ...(keptTables.value.length ? [[FORGET, t("forgetTables")] as const] : []),
        ]}
      />
      <Choice
        id="editor"
        label={t("editIn")}
        value={editor}
        options={EDITORS.map((name) => [name, t(`editor.${name}`)])}
      />
      <div class="row">
        <Button disabled={!past.value.length} onClick={undo}>
          {t("undo")}
        </Button>
        <Button disabled={!future.value.length} onClick={redo}>
          {t("redo")}
        </Button>
        <OpenButton />
        <SaveButton />
        {!workbench.table.value.unfinished && !outgrowsLink.value && (
          <Button onClick={steer}>{t("steer")}</Button>
        )}
      </div>
      <EncodingChoice />
    </div>
  );
}

function TextEditor() {
  if (outgrowsLink.value) return <p class="hint">{t("tooLongToType")}</p>;
  return (
    <label class="field">
      <span>{t(editor.value === "text" ? "textHint" : "onlyAsText")}</span>
      <textarea
        id="table-text"
        rows={9}
        spellcheck={false}
        wrap="off"
        value={typed.value}
        onInput={({ currentTarget }) => write(currentTarget.value, "text")}
        onFocus={() => (editor.value = "text")}
        onBlur={endTyping}
      />
    </label>
  );
}

export const ShowResults = () => (
  <Button primary onClick={() => (resultsWanted.value = true)}>
    {t("showResults")}
  </Button>
);
const input = (node: number) => (isRest(drawn(), node) ? undefined : <ProbabilityInput node={node} />);

function EditableTree() {
  const editable = editsInTree();
  const draft = editable && draftProblem.value ? drawn() : undefined;
  const shaping = (
    <>
      <TemperatureSlider experiment={experiment} />
      <TruncationControl experiment={experiment} />
      <MoreSettings experiment={experiment} />
    </>
  );
  return (
    <TreeFigure
      experiment={experiment}
      draft={draft}
      onPick={editable ? choose : undefined}
      name="tree"
      title={(!draft && experiment.tableName.value) || t("yourTable")}
      shows={resultsShown.value ? "decoders" : "conditionals"}
      controls={resultsShown.value ? !experiment.table.value.unfinished && shaping : <ShowResults />}
      input={editable ? input : undefined}
      keep={editable ? [chosenNode()] : []}
      above={<Provenance table={experiment.table.value} />}
      rowNote={keptMass(draft ?? experiment.table.value)}
    >
      {editable && <Status placed={false} />}
      {editable && <NodeActions />}
    </TreeFigure>
  );
}

export function Workbench() {
  const inTree = editsInTree();
  const cells = editor.value === "grid" && sheet.value;
  return (
    <>
      <Bar />
      {!inTree && <div class="controls editor">{cells ? <Grid {...cells} /> : <TextEditor />}</div>}
      {!inTree && <Status placed />}
      <EditableTree />
    </>
  );
}

/** Ctrl+Z and Ctrl+Y, while the workbench is in view. Text that is not yet part of the table undoes itself. */
export function followUndoKeys(): void {
  addEventListener("keydown", (event) => {
    const [target, key] = [event.target as Element, event.key.toLowerCase()];
    if (!(event.ctrlKey || event.metaKey) || event.altKey || (key !== "z" && key !== "y")) return;
    const { top, bottom } = (
      document.querySelector("[data-figure=workbench]") as Element
    ).getBoundingClientRect();
    const elsewhere =
      target.matches("input[type=text], textarea") && !target.closest(".editor, .tree, .node-actions");
    if (bottom <= 0 || top > innerHeight || elsewhere || target.matches("[data-typing]")) return;
    event.preventDefault();
    (key === "y" || event.shiftKey ? redo : undo)();
  });
}
