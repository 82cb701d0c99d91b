/** The reader's own table under every decoder. */
import type { ComponentChildren } from "preact";
import { sequence, type Table } from "../decoding/table";
import { Button, Choice, Select } from "../figures/controls";
import { percent, showToken } from "../figures/format";
import { nameOf } from "../figures/naming";
import { oneOf } from "../shell/codecs";
import { field } from "../shell/link";
import { showControls } from "../shell/view";
import { AuditFigure, ErrorsFigure } from "./audit";
import { BeamFigure } from "./beam";
import { TreeFigure } from "./decoders";
import { DrawFigure } from "./draw";
import { Command, EDITORS, EncodingChoice, editor, OpenButton, SaveButton } from "./editor/files";
import { Grid } from "./editor/grid";
import { chosenNode, NodeActions, ProbabilityInput } from "./editor/intree";
import { Status } from "./editor/status";
import { data, t } from "./page";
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
import { SamplingFigure } from "./sampling";
import { CurvesFigure, ScopesFigure } from "./scopes";
import { MoreSettings, SampleSizes, TemperatureSlider, TruncationControl } from "./settings";

const OWN = "";
const bench = workbench;

const chosenTable = {
  get value() {
    return ownTable.value ? OWN : preset.value;
  },
  set value(name) {
    if (name !== OWN) choosePreset(name);
  },
};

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

/** A real model's tree says where it came from, and how much of each row it kept. A file can hold anything there. */
function Provenance({ table }: { table: Table }) {
  const { model, prompt, kept } = Object(table.source);
  if (typeof prompt !== "string") return null;
  const row = table.parent[chosenNode()];
  const prefix = JSON.stringify(sequence(table, row));
  const mass = Array.isArray(kept)
    ? kept.find((each) => JSON.stringify(each?.prefix) === prefix)?.mass
    : undefined;
  return (
    <p class="notice">
      {typeof model === "string" && t("source", { model })}{" "}
      <span class="token wraps">
        {prompt
          .split(" ")
          .map((word) => word && showToken(word))
          .join(" ")}
      </span>{" "}
      {typeof mass === "number" &&
        t("keptMass", { prefix: nameOf(table, row) || t("start"), mass: percent(mass, 1) })}
    </p>
  );
}

const ShowResults = () => (
  <Button primary id="show-results" onClick={() => (resultsWanted.value = true)}>
    {t("showResults")}
  </Button>
);
const input = (node: number) => <ProbabilityInput node={node} />;

function EditableTree() {
  const editable = showControls.value && editor.value === "tree";
  const shaping = (
    <>
      <TemperatureSlider bench={bench} />
      <TruncationControl bench={bench} />
      <MoreSettings bench={bench} />
    </>
  );
  return (
    <TreeFigure
      bench={bench}
      name="tree"
      title={bench.tableName.value ?? t("yourTable")}
      shows={resultsShown.value ? "decoders" : "conditionals"}
      controls={resultsShown.value ? shaping : <ShowResults />}
      input={editable ? input : undefined}
      keep={[chosenNode()]}
    >
      {editable && <NodeActions />}
      <Provenance table={bench.table.value} />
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

const VIEWS = {
  beam: () => <BeamFigure bench={bench} name="beam" />,
  scopes: () => (
    <>
      <ScopesFigure bench={bench} />
      <CurvesFigure bench={bench} name="curves" marked />
    </>
  ),
  samples: () => (
    <SamplingFigure
      bench={bench}
      name="samples"
      title={t("samplingTitle")}
      beside="bands"
      measured
      controls={
        <>
          <TemperatureSlider bench={bench} />
          <SampleSizes bench={bench} />
          <MoreSettings bench={bench} sampled />
        </>
      }
    />
  ),
  draw: () => <DrawFigure bench={bench} />,
  audit: () => (
    <>
      <AuditFigure bench={bench} name="audit" />
      <ErrorsFigure bench={bench} />
    </>
  ),
  command: () => (
    <div class="command">
      <Command />
    </div>
  ),
} satisfies Record<string, () => ComponentChildren>;
const VIEW_NAMES = Object.keys(VIEWS) as (keyof typeof VIEWS)[];
const view = field("view", "beam", oneOf(VIEW_NAMES));

export function Views() {
  if (!resultsShown.value) return null;
  const View = VIEWS[view.value];
  return (
    <div class="views">
      <div class="controls">
        <Choice
          id="view"
          label={t("views")}
          value={view}
          options={VIEW_NAMES.map((name) => [name, t(`view.${name}`)])}
        />
      </div>
      <View />
    </div>
  );
}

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
