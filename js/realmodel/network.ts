/** The exported graph in onnxruntime-web. One pass reads any set of new nodes of a tree: see realmodel/export.py. */
import { env, InferenceSession, Tensor } from "onnxruntime-web/wasm";
import { gunzipping, joined, unpack } from "../shell/bytes";
import type { About } from "./about";

const HIDDEN = -1e30;

/** A token in its place. Once it has been read, it holds its keys and values for the tokens after it. */
export interface Node {
  parent: Node | null;
  id: number;
  position: number;
  cache?: Float32Array;
}

export let about: About;
let weights = new Uint8Array();
let filled = 0;
let session: InferenceSession;

/** The collector might keep them for minutes. */
function release(...buffers: object[]): void {
  for (const buffer of buffers) (buffer as { transfer?(length: number): unknown }).transfer?.(0);
}

export function begin(given: About): void {
  [about, weights] = [given, new Uint8Array(4 * given.weights)];
}

/** The next file of weights: planes of bytes, the highest first. The bytes that it leaves out are zero. */
export async function addWeights(gzipped: ArrayBuffer, planes: number): Promise<void> {
  const [all, count] = [weights, Math.min(about.piece, about.weights - filled / 4)];
  const reader = gunzipping(gzipped).getReader();
  let [plane, i] = [0, 0];
  for (let { value } = await reader.read(); value; { value } = await reader.read()) {
    for (let from = 0; from < value.length; ) {
      const end = Math.min(value.length, from + count - i);
      let at = filled + 4 * i + 3 - plane;
      for (i += end - from; from < end; from++, at += 4) all[at] = value[from];
      if (i === count) [plane, i] = [plane + 1, 0];
    }
    release(value.buffer);
  }
  if (plane !== planes || i) throw new Error("A file of weights is damaged");
  filled += 4 * count;
  release(gzipped);
}

export async function open(wasm: string[], graph: string): Promise<void> {
  if (filled !== weights.length) throw new Error("Some weights are missing");
  env.wasm.wasmBinary = joined(await Promise.all(wasm.map(unpack)));
  env.wasm.numThreads = 1; // threads need headers that file:// cannot send
  const externalData = [{ path: "weights", data: weights }];
  // Folding would make another copy of the embeddings, which are a fifth of a small model.
  const extra = { optimization: { disable_specified_optimizers: "ConstantFolding" } };
  session = await InferenceSession.create(await unpack(graph), { externalData, extra });
  release(weights.buffer); // the runtime has its own copy
  [weights, env.wasm.wasmBinary] = [new Uint8Array(), undefined];
}

const integers = (values: number[]) => new Tensor("int64", BigInt64Array.from(values, BigInt));

/** Reads `nodes`, parents first, and gives the logits after those that are `wanted`, which must be some. */
export async function read(nodes: Node[], wanted = nodes.map((_, i) => i)): Promise<Float32Array[]> {
  const fresh = new Set(nodes);
  const earlier = new Set<Node>();
  for (let { parent } of nodes)
    for (; parent && !fresh.has(parent) && !earlier.has(parent); parent = parent.parent) earlier.add(parent);
  // Column 0 is never seen. It keeps the past from being empty.
  const columns = new Map([...earlier, ...nodes].map((node, i) => [node, i + 1]));
  const width = columns.size + 1;
  const mask = new Float32Array(nodes.length * width).fill(HIDDEN);
  nodes.forEach((node, row) => {
    for (let seen: Node | null = node; seen; seen = seen.parent)
      mask[row * width + (columns.get(seen) as number)] = 0;
  });
  const past = new Float32Array((earlier.size + 1) * about.cached);
  for (const node of earlier)
    past.set(node.cache as Float32Array, (columns.get(node) as number) * about.cached);

  const { logits, added } = await session.run({
    ids: integers(nodes.map(({ id }) => id)),
    positions: integers(nodes.map(({ position }) => position)),
    mask: new Tensor(mask, [nodes.length, width]),
    past: new Tensor(past, [earlier.size + 1, about.cached]),
    wanted: integers(wanted),
  });
  const row = ({ data, dims }: Tensor, i: number) =>
    dims[0] === 1 ? (data as Float32Array) : (data as Float32Array).slice(i * dims[1], (i + 1) * dims[1]);
  for (const [i, node] of nodes.entries()) node.cache = row(added, i);
  return wanted.map((_, i) => row(logits, i));
}
