// The peer: GPT's whole training step in jax-js. Given our first weights and batches, it gives our losses.
// jax-js counts references by hand: a call consumes its arguments, and `.ref` keeps one for later.
import { blockUntilReady, defaultDevice, init, jit, nn, numpy as np, tree, valueAndGrad } from "@jax-js/jax";

const [BATCH, LENGTH, WIDTH, HEADS, LAYERS] = [32, 32, 64, 4, 2];
const [RATE, WARM_UP, BETA1, BETA2, DECAY] = [3e-3, 100, 0.9, 0.95, 0.1];

/** Matrices by their names in PyTorch. Those of the blocks are stored (inputs, outputs). */
type Matrices = Record<string, np.Array>;
type State = { weights: Matrices; momentum: Matrices; variance: Matrices };

const norm = (x: np.Array) => x.ref.div(np.sqrt(np.square(x).mean(-1, { keepdims: true }).add(1e-6)));

function block(x: np.Array, matrix: (name: string) => np.Array): np.Array {
  const normed = norm(x.ref);
  const [query, key, value] = ["query", "key", "value"].map((name) =>
    np.dot(normed.ref, matrix(`attention.${name}`)).reshape([BATCH, LENGTH, HEADS, WIDTH / HEADS]),
  );
  normed.dispose();
  const gathered = nn.dotProductAttention(query, key, value, { isCausal: true });
  const y = x.add(np.dot(gathered.reshape([BATCH * LENGTH, WIDTH]), matrix("attention.out")));
  return y.ref.add(np.dot(nn.relu(np.dot(norm(y), matrix("up"))), matrix("down")));
}

function loss(weights: Matrices, tokens: np.Array, labels: np.Array): np.Array {
  const embedding = weights["embedding.weight"];
  const [size] = embedding.shape;
  // A product with one-hot rows, since jax-js 0.1.25 cannot compile the gradient of `take`.
  let x = np.dot(nn.oneHot(tokens, size), embedding.ref).reshape([BATCH, LENGTH, WIDTH]);
  x = x.add(weights["stack.positions.weight"]).reshape([BATCH * LENGTH, WIDTH]);
  for (let i = 0; i < LAYERS; i++) x = block(x, (name) => weights[`stack.blocks.${i}.${name}.weight`]);
  const logP = nn.logSoftmax(np.dot(norm(x), embedding.transpose()), -1);
  return logP
    .mul(nn.oneHot(labels, size))
    .sum()
    .div(-BATCH * LENGTH);
}

function step(state: State, tokens: np.Array, labels: np.Array, clock: np.Array[]): [State, np.Array] {
  const [rate, short1, short2] = clock;
  const [value, gradients] = valueAndGrad(loss)(tree.ref(state.weights), tokens, labels);
  const squares = Object.values(gradients).map((gradient) => np.square(gradient.ref).sum());
  const clip = np.minimum(1, np.reciprocal(np.sqrt(squares.reduce((a, b) => a.add(b))).add(1e-6)));
  const next: State = { weights: {}, momentum: {}, variance: {} };
  for (const [name, unclipped] of Object.entries(gradients)) {
    const gradient = unclipped.mul(clip.ref);
    const momentum = state.momentum[name].mul(BETA1).add(gradient.ref.mul(1 - BETA1));
    const variance = state.variance[name].mul(BETA2).add(np.square(gradient).mul(1 - BETA2));
    const direction = momentum.ref.div(short1.ref).div(np.sqrt(variance.ref.div(short2.ref)).add(1e-8));
    const weights = state.weights[name];
    next.weights[name] = weights.ref.sub(direction.add(weights.mul(DECAY)).mul(rate.ref));
    [next.momentum[name], next.variance[name]] = [momentum, variance];
  }
  tree.dispose([clip, clock]);
  return [next, value];
}

/** Takes a step for each batch, all within the warm-up. */
async function train(first: Record<string, number[][]>, batches: number[][][]) {
  await init("wasm");
  defaultDevice("wasm");
  const each = (make: (rows: number[][]) => np.Array) =>
    Object.fromEntries(Object.entries(first).map(([name, rows]) => [name, make(rows)]));
  const zeros = () => each((rows) => np.zeros([rows.length, rows[0].length]));
  let state: State = { weights: each((rows) => np.array(rows)), momentum: zeros(), variance: zeros() };

  const take = jit(step) as unknown as typeof step;
  const [losses, times]: number[][] = [[], []];
  for (const [done, batch] of batches.entries()) {
    const started = performance.now();
    const [tokens, labels] = batch.map((ids) => np.array(Int32Array.from(ids), { dtype: np.int32 }));
    const clock = [(RATE * (done + 1)) / WARM_UP, 1 - BETA1 ** (done + 1), 1 - BETA2 ** (done + 1)];
    const [next, value] = take(
      state,
      tokens,
      labels,
      clock.map((number) => np.array(number)),
    );
    state = await blockUntilReady(next);
    losses.push((await value.data())[0]);
    times.push(performance.now() - started);
  }
  tree.dispose(state);
  return { losses, msPerStep: times.sort((a, b) => a - b)[times.length >> 1] };
}

Object.assign(globalThis, { peer: { train } });
