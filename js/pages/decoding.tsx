/** The decoding lesson: a few shared figures, each on a bench with a preset table. */
import { Problem } from "../decoding/problem";
import { decode } from "../decoding/report";
import type { Settings } from "../decoding/settings";
import { find } from "../decoding/table";
import { Choice } from "../figures/controls";
import { AuditFigure, ErrorsFigure } from "../lab/audit";
import { BeamFigure } from "../lab/beam";
import { type Bench, benchFields, makeBench } from "../lab/bench";
import { Challenges } from "../lab/challenges";
import { TreeFigure } from "../lab/decoders";
import { DrawFigure, SwapFigure } from "../lab/draw";
import { acceptDropsAndPastes, Command } from "../lab/editor/files";
import { MainSampling } from "../lab/main";
import { data, say, t, tokenWord } from "../lab/page";
import { queryFigure } from "../lab/query";
import { atRisk } from "../lab/reader";
import { SamplingFigure, TemperaturesFigure } from "../lab/sampling";
import { CurvesFigure, ScopesFigure } from "../lab/scopes";
import { ForcingFigure, LikelihoodFigure, ShiftFigure } from "../lab/scoring";
import { SampleSizes, TemperatureSlider, TruncationControl } from "../lab/settings";
import { warmUp } from "../lab/tasks";
import { Views } from "../lab/views";
import { windowFigure } from "../lab/window";
import { Workbench } from "../lab/workbench";
import { expose } from "../shell/boot";
import { oneOf } from "../shell/codecs";
import { field } from "../shell/link";
import { start } from "../shell/start";

const on = (name: string, preset: string, initial?: Parameters<typeof benchFields>[1]) =>
  makeBench(benchFields(`${name}.`, initial), { value: preset });
const nodeOf = (bench: Bench, tokens: string) => find(bench.table.value, tokens.split(" ").map(tokenWord));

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
const brackets = makeBench(benchFields("brackets."), field("fillers", "brackets3", oneOf(BRACKETS)));
const photo = makeBench(benchFields("photo."), field("photo", "cat", oneOf(PHOTOS)));

const conditionals = (bench: Bench) => () => (
  <TreeFigure
    bench={bench}
    name={`${bench.preset.value}-table`}
    title={t("conditionalsTitle")}
    shows="conditionals"
  />
);

const figures = {
  conditionals: conditionals(course),
  joint: () => <TreeFigure bench={course} name="joint" title={t("jointTitle")} shows="decoders" />,
  three: () => <TemperaturesFigure benches={three} />,
  sampling: MainSampling,
  scopes: () => <ScopesFigure bench={scopes} />,
  curves: () => <CurvesFigure bench={scopes} name="curves" />,
  measures: () => (
    <SamplingFigure
      bench={measures}
      name="measures"
      title={t("measuresTitle")}
      measured
      controls={<TemperatureSlider bench={measures} />}
    />
  ),
  beam: () => <BeamFigure bench={course} name="beam" />,
  trapTable: conditionals(trap),
  trap: () => <BeamFigure bench={trap} name="beam-trap" />,
  weatherTable: conditionals(weather),
  truncation: () => (
    <TreeFigure
      bench={weather}
      name="truncation"
      title={t("truncationTitle")}
      shows="joints"
      controls={<TruncationControl bench={weather} />}
    />
  ),
  workbench: Workbench,
  views: Views,
  challenges: Challenges,
  draw: () => <DrawFigure bench={course} />,
  swap: () => <SwapFigure bench={swap} />,
  many: () => (
    <SamplingFigure
      bench={many}
      name="many"
      title={t("manyTitle")}
      beside="bands"
      controls={<SampleSizes bench={many} />}
    />
  ),
  audit: () => <AuditFigure bench={audit} name="audit" />,
  errors: () => <ErrorsFigure bench={audit} />,
  lamps: () => <AuditFigure bench={lamps} name="lamps" />,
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
      bench={photo}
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
      bench={logits}
      name="logits"
      title={t("logitsTitle")}
      controls={<TemperatureSlider bench={logits} />}
    />
  ),
  funnelTable: conditionals(funnel),
  funnel: () => <CurvesFigure bench={funnel} name="entropy" entropyOnly />,
  likelihood: LikelihoodFigure,
  forcing: ForcingFigure,
  shift: ShiftFigure,
};

expose({
  decode(tableText: string, options?: Partial<Settings>) {
    try {
      const report = decode(tableText, options);
      return { ...report, notices: report.notices.map(say) };
    } catch (error) {
      if (error instanceof Problem) error.message = say(error);
      throw error;
    }
  },
});

start(figures, Command);
acceptDropsAndPastes();
addEventListener("beforeunload", (event) => atRisk() && event.preventDefault());
// So that the first large job does not wait for the worker to start. A failure is met again, and shown, then.
addEventListener("focusin", () => warmUp().catch(() => {}), { once: true });
