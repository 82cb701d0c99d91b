import { start } from "../../shell/start";
import { Fills, Flips, Outputs, Writing } from "./abilities";
import { Architectures } from "./architectures";
import { upgrade } from "./conditions";
import { Ablation, Curves, Density, LineLoss, Recipes } from "./curves";
import { Example } from "./example";
import { HiddenProbes, Probes } from "./probes";
import { ExactSampling } from "./sampling";
import { AblationTable, claimsAbout, Summary } from "./tables";

start(
  {
    architectures: Architectures,
    example: Example,
    curves: Curves,
    summary: Summary,
    "line-loss": LineLoss,
    flips: Flips,
    density: Density,
    recipes: Recipes,
    ablation: Ablation,
    "ablation-table": AblationTable,
    fills: Fills,
    writing: Writing,
    "t5-outputs": Outputs,
    probes: Probes,
    "probes-hidden": HiddenProbes,
    "exact-sampling": ExactSampling,
    "claims-learning": claimsAbout("learning"),
    "claims-abilities": claimsAbout("abilities"),
  },
  { upgrade },
);
