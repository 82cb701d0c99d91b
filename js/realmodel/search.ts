/** Searching the whole vocabulary: the port of realmodel/search.py, and of `grow` in tree.py. */
import { about } from "./network";
import { after, finishes, highest, type Prefix, type Search, type Step } from "./prefixes";

const SEARCH_BATCH = 48;
const likeliestFirst = (steps: Step[]) => steps.sort((a, b) => b.logJoint - a.logJoint);

const likeliestOf = ({ likeliest, logNext }: Prefix, count: number): number[] =>
  count <= likeliest.length ? likeliest.slice(0, count).map(([id]) => id) : highest(logNext, count);

/** Width 1 is greedy. Finished continuations stay in the pool. What it yields has the leader first. */
export function* beam(root: Prefix, depth: number, width: number): Search<Step> {
  let [level, finished] = [[root], [] as Step[]];
  for (;;) {
    const children = level.flatMap((prefix) => likeliestOf(prefix, width).map((id) => after(prefix, id)));
    const kept = likeliestFirst([...children, ...finished]).slice(0, width);
    if (finishes(kept[0], depth)) return kept[0]; // the others can only lose probability from here
    finished = kept.filter((step) => finishes(step, depth));
    level = yield kept.filter((step) => !finishes(step, depth));
  }
}

export interface Likeliest {
  best: Step;
  /** Prefixes that the model was run on. */
  opened: number;
  /** The likeliest prefix that the budget left unopened. */
  logCeiling: number;
}

/** The `most` likeliest children above `floor` that finish, or that do not. */
function above(level: Prefix[], depth: number, finishing: boolean, floor: number, most: number): Step[] {
  const found: [Prefix, number, number][] = [];
  for (const prefix of level) {
    const { step, logNext } = prefix;
    for (let id = 0; id < logNext.length; id++) {
      const joint = step.logJoint + logNext[id];
      if (joint > floor && (step.ids.length + 1 === depth || about.ends.includes(id)) === finishing)
        found.push([prefix, id, joint]);
    }
  }
  return found
    .sort((a, b) => b[2] - a[2])
    .slice(0, most)
    .map(([prefix, id]) => after(prefix, id));
}

/** Improves on `state.best` until nothing can beat it, or the budget is spent. `state` shows how far it is. */
export function* branchAndBound(
  level: Prefix[],
  depth: number,
  budget: number,
  state: Likeliest,
): Search<Likeliest> {
  const [found] = above(level, depth, true, state.best.logJoint, 1);
  // In a batch of another size, rounding lets the leader beat itself.
  if (found && found.ids.join() !== state.best.ids.join()) state.best = found;
  // One more than the budget allows, to know the likeliest that it leaves out.
  let waiting = above(level, depth, false, state.best.logJoint, budget - state.opened + 1);
  while (waiting.length) {
    if (state.opened === budget) {
      state.logCeiling = Math.max(state.logCeiling, waiting[0].logJoint);
      break;
    }
    const now = waiting.splice(0, Math.min(SEARCH_BATCH, budget - state.opened));
    state.opened += now.length;
    yield* branchAndBound(yield now, depth, budget, state);
    waiting = waiting.filter((step) => step.logJoint > state.best.logJoint);
  }
  return state;
}

/** Of one continuation that is there twice, differing by rounding alone, the first. */
export const leading = (first: Step, second: Step): Step =>
  second.logJoint > first.logJoint && second.ids.join() !== first.ids.join() ? second : first;

export interface Row {
  prefix: number[];
  /** Likeliest first, with the model's own probabilities. */
  tokens: [id: number, p: number][];
}

/** The `count` likeliest after a prefix, and any that tie with the last. */
export function rowOf(prefix: Prefix, count: number): Row {
  const [{ step, logNext }, ids] = [prefix, likeliestOf(prefix, count)];
  const cut = logNext[ids[ids.length - 1]];
  for (let id = logNext.indexOf(cut, ids[ids.length - 1] + 1); id >= 0; id = logNext.indexOf(cut, id + 1))
    ids.push(id);
  return { prefix: step.ids, tokens: ids.map((id) => [id, Math.exp(logNext[id])]) };
}

/** The rows of a tree, a level at a pass. `width` says how many tokens a prefix lists, and 0 leaves it a leaf. */
export function* grow(level: Prefix[], width: (ids: number[]) => number): Search<Row[]> {
  const rows = level.map((prefix) => rowOf(prefix, width(prefix.step.ids)));
  const children = level
    .flatMap((prefix, i) => rows[i].tokens.map(([id]) => after(prefix, id)))
    .filter(({ id, ids }) => !about.ends.includes(id) && width(ids) > 0);
  while (children.length) rows.push(...(yield* grow(yield children.splice(0, SEARCH_BATCH), width)));
  return rows;
}
