import { Button, bound, Choice, Select } from "../../figures/controls";
import { showControls } from "../../shell/view";
import { MoreSettings, TemperatureSlider, TruncationControl } from "./controls";
import { TreeFigure } from "./decoders";
import { EDITORS, EncodingChoice, editor, OpenButton, SaveButton } from "./editor/files";
import { Grid } from "./editor/grid";
import { chosenNode, NodeActions, ProbabilityInput } from "./editor/intree";
import { Status } from "./editor/status";
import { data, t } from "./page";
import { keptMass, Provenance } from "./provenance";
import {
  choosePreset,
  future,
  outgrowsLink,
  ownTable,
  past,
  preset,
  redo,
  resultsShown,
  resultsWanted,
  typed,
  undo,
  workbench,
  write,
} from "./reader";

const OWN = "";
const experiment = workbench;

const chosenTable = bound(
  () => (ownTable.value ? OWN : preset.value),
  (name) => {
    if (name !== OWN) choosePreset(name);
  },
);

function Bar() {
  const presets = Object.entries(data.presets).map(([key, { name }]) => [key, name] as const);
  return (
    <div class="controls">
      <Select
        id="preset"
        label={t("table")}
        value={chosenTable}
        options={ownTable.value ? [[OWN, t("yourTable")], ...presets] : presets}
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
      </div>
      <EncodingChoice />
    </div>
  );
}

function TextEditor() {
  if (outgrowsLink.value) return <p class="hint">{t("tooLongToType")}</p>;
  return (
    <label class="field">
      <span>{t("textHint")}</span>
      <textarea
        id="table-text"
        rows={9}
        spellcheck={false}
        wrap="off"
        value={typed.value}
        onInput={({ currentTarget }) => write(currentTarget.value, "text")}
      />
    </label>
  );
}

export const ShowResults = () => (
  <Button primary onClick={() => (resultsWanted.value = true)}>
    {t("showResults")}
  </Button>
);
const input = (node: number) => <ProbabilityInput node={node} />;

function EditableTree() {
  const editable = showControls.value && editor.value === "tree";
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
      name="tree"
      title={experiment.tableName.value ?? t("yourTable")}
      shows={resultsShown.value ? "decoders" : "conditionals"}
      controls={resultsShown.value ? shaping : <ShowResults />}
      input={editable ? input : undefined}
      keep={[chosenNode()]}
      above={<Provenance table={experiment.table.value} />}
      rowNote={keptMass(experiment.table.value)}
    >
      {editable && <NodeActions />}
    </TreeFigure>
  );
}

export function Workbench() {
  return (
    <>
      <Bar />
      {editor.value !== "tree" && (
        <div class="controls editor">{editor.value === "grid" ? <Grid /> : <TextEditor />}</div>
      )}
      <Status />
      <EditableTree />
    </>
  );
}
