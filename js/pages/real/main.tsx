import { start } from "../../shell/start";
import { PathsFigure } from "./paths";
import { CasesFigure, MissesFigure } from "./survey";
import { HeldFigure, TreeFigure } from "./trees";

start({ tree: TreeFigure, held: HeldFigure, paths: PathsFigure, misses: MissesFigure, cases: CasesFigure });
