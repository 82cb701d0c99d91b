import { start } from "../../shell/start";
import { BestFigure } from "./best";
import { CommandFigure } from "./command";
import { PathsFigure } from "./paths";
import { CasesFigure, MissesFigure } from "./survey";
import { HeldFigure, TreeFigure } from "./trees";

start(
  {
    tree: TreeFigure,
    held: HeldFigure,
    paths: PathsFigure,
    misses: MissesFigure,
    cases: CasesFigure,
    best: BestFigure,
    command: CommandFigure,
  },
  { slideNumbers: [{ table: 1, greedy: 4, survey: 6, truth: 9, own: 11 }] },
);
