/** The steering lab: each method, computed exactly on a table. */
import { start } from "../../shell/start";
import { BestOfFigure, CurvesFigure, JudgeFigure } from "./best_of";
import { ConstraintFigure } from "./constraint";
import { MergesFigure } from "./merges";
import { PowerFigure } from "./power";
import { RepetitionFigure } from "./repetition";
import { AuditedFigure, RoundFigure } from "./speculative";
import { PromptFigure, SpellingsFigure } from "./spellings";
import { VotingFigure } from "./voting";

start({
  constraint: ConstraintFigure,
  repetition: RepetitionFigure,
  best: BestOfFigure,
  curves: CurvesFigure,
  judge: JudgeFigure,
  voting: VotingFigure,
  round: RoundFigure,
  audit: AuditedFigure,
  power: PowerFigure,
  merges: MergesFigure,
  spellings: SpellingsFigure,
  prompt: PromptFigure,
});
