/** The decoding lesson: a few shared figures, each an experiment on a preset table. */
import { Problem } from "../../decoding/problem";
import { decode } from "../../decoding/report";
import type { DecodeOptions } from "../../decoding/settings";
import { find } from "../../decoding/table";
import { Choice } from "../../figures/controls";
import { expose } from "../../shell/boot";
import { oneOf } from "../../shell/codecs";
import { field } from "../../shell/link";
import { start } from "../../shell/start";
import { AuditFigure, ErrorsFigure } from "./audit";
import { BeamFigure } from "./beam";
import { Challenges } from "./challenges";
import { SampleSizes, TemperatureSlider, TruncationControl } from "./controls";
import { TreeFigure } from "./decoders";
import { DrawFigure, SwapFigure } from "./draw";
import { acceptDropsAndPastes, Command } from "./editor/files";
import { type Experiment, experimentFields, makeExperiment } from "./experiment";
import { keepTables } from "./kept_tables";
import { MainSampling } from "./main_sampling";
import { data, say, t, tokenWord } from "./page";
import { queryFigure } from "./query";
import { atRisk } from "./reader";
import { SamplingFigure, TemperaturesFigure } from "./sampling";
import { CurvesFigure, ScopesFigure } from "./scopes";
import { ForcingFigure, LikelihoodFigure, ShiftFigure } from "./scoring";
import { warmUp } from "./tasks";
import { Views } from "./views";
import { windowFigure } from "./window";
import { followUndoKeys, Workbench } from "./workbench";

const on = (name: string, preset: string, initial?: Parameters<typeof experimentFields>[1]) =>
  makeExperiment(experimentFields(`${name}.`, initial), { value: preset });
const nodeOf = (experiment: Experiment, tokens: string) =>
  find(experiment.table.value, tokens.split(" ").map(tokenWord));

const PHOTOS = ["cat", "dog"];
const BRACKETS = ["brackets1", "brackets2", "brackets3", "brackets4"];

const course = on("course", "course");
const three = [0.35, 1, 2].map((temperature, i) => on(`three${i}`, "course", { temperature }));
const scopes = on("scopes", "course", { temperature: 0.35 });
const measures = on("measures", "course", { temperature: 2 });
const trap = on("trap", "trap");
const weather = on("weather", "weather", { topK: 2 });
const swap = on("swap", "course");
const many = on("many", "course", { samples: 100 });
const audit = on("audit", "course", { sampler: "ignores_prefix" });
const lamps = on("lamps", "lamps", { sampler: "ignores_prefix" });
const dimmer = on("dimmer", "dimmer");
const cars = on("cars", "cars");
const logits = on("logits", "logits");
const funnel = on("funnel", "funnel");
const brackets = makeExperiment(
  experimentFields("brackets."),
  field("fillers", "brackets3", oneOf(BRACKETS)),
);
const photo = makeExperiment(experimentFields("photo."), field("photo", "cat", oneOf(PHOTOS)));

const conditionals = (experiment: Experiment) => () => (
  <TreeFigure
    experiment={experiment}
    name={`${experiment.preset.value}-table`}
    title={t("conditionalsTitle")}
    shows="conditionals"
  />
);

const figures = {
  conditionals: conditionals(course),
  joint: () => <TreeFigure experiment={course} name="joint" title={t("jointTitle")} shows="decoders" />,
  three: () => <TemperaturesFigure experiments={three} />,
  sampling: MainSampling,
  scopes: () => <ScopesFigure experiment={scopes} />,
  curves: () => <CurvesFigure experiment={scopes} name="curves" />,
  measures: () => (
    <SamplingFigure
      experiment={measures}
      name="measures"
      title={t("measuresTitle")}
      measured
      controls={<TemperatureSlider experiment={measures} />}
    />
  ),
  beam: () => <BeamFigure experiment={course} name="beam" />,
  trapTable: conditionals(trap),
  trap: () => <BeamFigure experiment={trap} name="beam-trap" />,
  weatherTable: conditionals(weather),
  truncation: () => (
    <TreeFigure
      experiment={weather}
      name="truncation"
      title={t("truncationTitle")}
      shows="joints"
      controls={<TruncationControl experiment={weather} />}
    />
  ),
  workbench: Workbench,
  views: Views,
  challenges: Challenges,
  draw: () => <DrawFigure experiment={course} />,
  swap: () => <SwapFigure experiment={swap} />,
  many: () => (
    <SamplingFigure
      experiment={many}
      name="many"
      title={t("manyTitle")}
      beside="bands"
      controls={<SampleSizes experiment={many} />}
    />
  ),
  audit: () => <AuditFigure experiment={audit} name="audit" />,
  errors: () => <ErrorsFigure experiment={audit} />,
  lamps: () => <AuditFigure experiment={lamps} name="lamps" />,
  conditioning: queryFigure("conditioning", dimmer, {
    asked: nodeOf(dimmer, "off on"),
    given: nodeOf(dimmer, "on"),
  }),
  carsTable: conditionals(cars),
  paths: queryFigure("paths", cars, { asked: nodeOf(cars, "sedan dark new") }),
  window: windowFigure("window", brackets, () => (
    <Choice
      label={t("fillers")}
      value={brackets.preset}
      options={BRACKETS.map((name, i) => [name, String(i + 1)])}
    />
  )),
  state: windowFigure("state", on("balls", "balls")),
  outside: () => (
    <TreeFigure
      experiment={photo}
      name="outside"
      title={t("outsideTitle")}
      shows="joints"
      controls={
        <Choice
          label={t("condition")}
          value={photo.preset}
          options={PHOTOS.map((name) => [name, data.presets[name].name])}
        />
      }
    />
  ),
  logits: () => (
    <SamplingFigure
      experiment={logits}
      name="logits"
      title={t("logitsTitle")}
      controls={<TemperatureSlider experiment={logits} />}
    />
  ),
  funnelTable: conditionals(funnel),
  funnel: () => <CurvesFigure experiment={funnel} name="entropy" entropyOnly />,
  likelihood: LikelihoodFigure,
  forcing: ForcingFigure,
  shift: ShiftFigure,
};

expose({
  decode(tableText: string, options?: Partial<DecodeOptions>) {
    try {
      const report = decode(tableText, options);
      return { ...report, notices: report.notices.map((notice) => say(notice, true)) };
    } catch (error) {
      if (error instanceof Problem) error.message = say(error, true);
      throw error;
    }
  },
});

start(figures, { Sharing: Command });
acceptDropsAndPastes();
followUndoKeys();
void keepTables();
addEventListener("beforeunload", (event) => atRisk() && event.preventDefault());
// So that the first large job does not wait for the worker to start. A failure is met again, and shown, then.
addEventListener("focusin", warmUp, { once: true });
