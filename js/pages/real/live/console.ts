/** What the page offers to the console, as `likeliest.NAME`. Each loads the model if it must. */
import { MAX_DEPTH } from "../../../decoding/table";
import { run } from "./running";

const MOST_PREFIXES = 5000;

export async function tree({ prompt = "", depth = 3, branch = 3, budget = 2000 } = {}) {
  const within = (value: number, least: number, most: number) =>
    Number.isInteger(value) && value >= least && value <= most;
  if (
    typeof prompt !== "string" ||
    !within(depth, 1, MAX_DEPTH) ||
    !within(branch, 1, 1000) ||
    !within(budget, 0, 1e6)
  )
    throw new RangeError(
      `tree takes a prompt, a depth from 1 to ${MAX_DEPTH}, a branch from 1 to 1000, and a budget of 0 or more`,
    );
  if (branch ** (depth - 1) > MOST_PREFIXES || branch ** depth > 20 * MOST_PREFIXES)
    throw new RangeError(
      `A branch of ${branch} to depth ${depth} is too large for a page. Lower either, or use likeliest tree.`,
    );
  return run("tree", [prompt, depth, branch, budget]);
}

/** Any job of js/realmodel/jobs.ts, by name. */
export const job = (name: Parameters<typeof run>[0], ...given: never[]) => run(name, given as never);
