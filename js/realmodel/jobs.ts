/** What a page can ask. Each job yields what it has so far after every pass, and is simply dropped to stop it. */
import type { ShownToken, Writer } from "./about";
import { about, read } from "./network";
import {
  after,
  chain,
  checkedIds,
  type Prefix,
  Prompt,
  prefixOf,
  type Search,
  type Step,
  stepsOf,
} from "./prefixes";
import { sample } from "./sampling";
import { beam, branchAndBound, grow, type Likeliest, leading, type Row } from "./search";
import { endsMidCharacter, namer, pieces } from "./text";

const FIRST_GUESS_WIDTH = 4;
const SCORED_AT_ONCE = 16;

/** Runs searches to their end, saying nothing on the way. */
async function* quietly<Result>(running: AsyncGenerator<unknown, Result>): AsyncGenerator<undefined, Result> {
  for (;;) {
    const { done, value } = await running.next();
    if (done) return value;
    yield;
  }
}

const pathsOf = (rows: Row[]) => rows.flatMap(({ prefix, tokens }) => tokens.map(([id]) => [...prefix, id]));

function found(step: Step, spell = namer([step.ids])) {
  return {
    tokens: spell(step.ids),
    probability: Math.exp(step.logJoint),
    steps: stepsOf(step).map(({ logP }) => Math.exp(logP)),
  };
}

function searched({ best, opened, logCeiling }: Likeliest, spell?: ReturnType<typeof namer>) {
  const ceiling = Math.exp(Math.max(logCeiling, best.logJoint));
  return { ...found(best, spell), proven: logCeiling <= best.logJoint, opened, ceiling };
}

/** The prompt's tokens, and the rows of the tree that the reader has grown. `widths` is by prefix. */
async function* explore(text: string, widths: Record<string, number>) {
  const deepest = Math.max(...Object.keys(widths).map((key) => key.split(".").length));
  const prompt = yield* Prompt.read(text, deepest + 1);
  const [rows] = yield* quietly(prompt.together(grow([prompt.root], (ids) => widths[ids.join(".")] ?? 0)));
  const spell = namer(pathsOf(rows));
  return {
    tokens: pieces(prompt.ids).map((piece, i) => ({ id: prompt.ids[i], text: piece })),
    rows: rows.map(({ prefix, tokens }) => ({
      prefix,
      tokens: tokens.map(([id, p]) => ({
        id,
        p,
        name: spell([...prefix, id])[prefix.length],
        ends: about.ends.includes(id),
      })),
    })),
  };
}

/** What `likeliest tree` writes. */
async function* tree(text: string, depth: number, branch: number, budget: number) {
  const prompt = yield* Prompt.read(text, depth);
  const { root } = prompt;
  const [rows, greedy, wide] = yield* quietly(
    prompt.together(
      grow([root], (ids) => (ids.length < depth ? branch : 0)),
      beam(root, depth, 1),
      beam(root, depth, FIRST_GUESS_WIDTH),
    ),
  );
  const start = { best: leading(greedy, wide), opened: 0, logCeiling: -Infinity };
  const [likeliest] = yield* quietly(prompt.together(branchAndBound([root], depth, budget, start)));
  const paths = [...pathsOf(rows), greedy.ids, likeliest.best.ids];
  const spell = namer(paths);
  const massOf = ({ tokens }: Row) => tokens.reduce((sum, [, p]) => sum + p, 0);
  return {
    version: 1,
    source: {
      ...{ model: about.name, revision: about.revision, prompt: text, depth, branch, budget },
      greedy: found(greedy, spell),
      likeliest: searched(likeliest, spell),
      ids: Object.fromEntries(paths.flatMap((path) => spell(path).map((name, i) => [name, path[i]]))),
      kept: rows.map((row) => ({ prefix: spell(row.prefix), mass: Math.min(1, massOf(row)) })),
    },
    rows: rows.flatMap((row) =>
      row.tokens.map(([id, p]) => {
        const names = spell([...row.prefix, id]);
        return { prefix: names.slice(0, -1), token: names[names.length - 1], probability: p / massOf(row) };
      }),
    ),
  };
}

const leaderOf = (state: IteratorResult<Step[], Step>) => (state.done ? state.value : state.value[0]);

/** Greedy and a beam, and then the exact search, which starts from the better of them. */
async function* race(text: string, depth: number, width: number, budget: number) {
  const prompt = yield* Prompt.read(text, depth);
  const early = prompt.together(beam(prompt.root, depth, 1), beam(prompt.root, depth, width));
  const standings = (steps: Step[], exact?: ReturnType<typeof searched>) => ({
    greedy: found(steps[0]),
    beam: found(steps[1]),
    exact,
  });
  let turn = await early.next();
  for (; !turn.done; turn = await early.next()) yield standings(turn.value.map(leaderOf));
  const steps = turn.value;
  const state = { best: leading(...steps), opened: 0, logCeiling: -Infinity };
  for await (const _ of prompt.together(branchAndBound([prompt.root], depth, budget, state)))
    yield standings(steps, { ...searched(state), proven: false });
  return standings(steps, searched(state));
}

const shownOnce = new WeakMap<Step, ShownToken>();

function shown(step: Step, before: number[]): ShownToken {
  const textOf = (id: number) => pieces([...before, id])[before.length];
  const token = shownOnce.get(step) ?? {
    id: step.id,
    text: textOf(step.id),
    p: Math.exp(step.logP),
    alternatives: step.alternatives.map(([id, logP]): [string, number] => [
      textOf(id) || `⟨${id}⟩`,
      Math.exp(logP),
    ]),
  };
  shownOnce.set(step, token);
  return token;
}

/** Reading a long text again for each alternative is slow, and only matters after part of a character. */
const unfinished = (ids: number[]) => (ids.length && endsMidCharacter(ids[ids.length - 1]) ? ids : []);

function writerOf(root: Prefix, length: number, writer: Writer, seed: string): Search<Step> {
  if (writer.kind === "greedy" || writer.kind === "beam")
    return beam(root, length, writer.kind === "beam" ? writer.value : 1);
  return sample(root, length, writer, seed);
}

/** Several continuations at once, with one pass for each token of them all. */
async function* write(text: string, writers: Writer[], length: number, seed: string) {
  const prompt = yield* Prompt.read(text, length);
  const texts = (last: Step[]) =>
    last.map((end) =>
      stepsOf(end).map((step) => shownOnce.get(step) ?? shown(step, unfinished(step.ids.slice(0, -1)))),
    );
  const writing = prompt.together(...writers.map((writer) => writerOf(prompt.root, length, writer, seed)));
  let turn = await writing.next();
  for (; !turn.done; turn = await writing.next()) yield texts(turn.value.map(leaderOf));
  return texts(turn.value);
}

/** Each token of a text but the first, with the probability that the model gave it. */
async function* score(text: string) {
  const ids = checkedIds(text, 1);
  const steps = chain(ids);
  const tokens: ShownToken[] = [];
  const scored = () => ({ first: pieces(ids.slice(0, 1))[0], tokens });
  for (let start = 0; start < steps.length - 1; start += SCORED_AT_ONCE) {
    const part = steps.slice(start, Math.min(start + SCORED_AT_ONCE, steps.length - 1));
    for (const [i, logits] of (await read(part)).entries()) {
      const at = start + i + 1;
      tokens.push(shown(after(prefixOf(part[i], logits), ids[at]), unfinished(ids.slice(0, at))));
    }
    yield scored();
  }
  return scored();
}

/** The whole distribution of the next token. */
async function* next(text: string) {
  const { ids, root } = yield* Prompt.read(text, 1);
  return { ids, logP: root.logNext };
}

export const JOBS = { explore, tree, race, write, score, next };
export type Jobs = typeof JOBS;
