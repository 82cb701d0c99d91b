import { start } from "../shell/start";
import { Fills, Flips, Outputs, Writing } from "../study/abilities";
import { Bridge } from "../study/bridge";
import { Curves, Density, LineLoss, T5Curves } from "../study/curves";
import { Example } from "../study/example";
import { HiddenProbes, Probes } from "../study/probes";
import { BertVariants, claimsAbout, Summary, T5Variants } from "../study/tables";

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
  bridge: Bridge,
  "claims-learning": claimsAbout("learning"),
  "claims-abilities": claimsAbout("abilities"),
});
