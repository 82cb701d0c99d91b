import { start } from "../../shell/start";
import { Fills, Flips, Outputs, Writing } from "./abilities";
import { Curves, Density, LineLoss, T5Curves } from "./curves";
import { Example } from "./example";
import { HiddenProbes, Probes } from "./probes";
import { ExactSampling } from "./sampling";
import { BertVariants, claimsAbout, Summary, T5Variants } from "./tables";

start({
  example: Example,
  curves: Curves,
  summary: Summary,
  "line-loss": LineLoss,
  flips: Flips,
  density: Density,
  "t5-curves": T5Curves,
  "t5-table": T5Variants,
  "bert-table": BertVariants,
  fills: Fills,
  writing: Writing,
  "t5-outputs": Outputs,
  probes: Probes,
  "probes-hidden": HiddenProbes,
  "exact-sampling": ExactSampling,
  "claims-learning": claimsAbout("learning"),
  "claims-abilities": claimsAbout("abilities"),
});
