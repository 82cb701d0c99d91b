import { PathsFigure } from "../real/paths";
import { CasesFigure, MissesFigure } from "../real/survey";
import { HeldFigure, TreeFigure } from "../real/trees";
import { start } from "../shell/start";

start({ tree: TreeFigure, held: HeldFigure, paths: PathsFigure, misses: MissesFigure, cases: CasesFigure });
