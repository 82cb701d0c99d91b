/** Drawing from a row of tens of thousands: the port of realmodel/writing.py. */
import { Lcg, seedFrom } from "../decoding/rng";
import { type Rule, TRUNCATIONS } from "../decoding/truncation";
import type { Writer } from "./about";
import { after, finishes, highest, type Prefix, type Search, type Step } from "./prefixes";

const FIRST_HEAD = 64;

/** The tokens that a rule keeps. It sees only the likeliest, and more of them until it drops the last. */
function keptBy(rule: Rule, value: number, logP: Float32Array): number[] {
  let entropy = 0;
  if (rule === "typicalP")
    for (let id = 0; id < logP.length; id++) entropy -= Math.exp(logP[id]) * logP[id] || 0;
  for (let size = FIRST_HEAD; ; size *= 6) {
    const head = highest(logP, size);
    const logs = head.map((id) => logP[id]);
    const kept = TRUNCATIONS[rule].keep(logs.map(Math.exp), logs, value, entropy);
    if (!kept[head.length - 1] || size >= logP.length)
      return head.filter((_, i) => kept[i]).sort((a, b) => a - b);
  }
}

/** The first token, in the vocabulary's order, whose running sum passes u. */
function draw({ logNext, likeliest }: Prefix, { kind, value }: Writer, u: number): number {
  const [[top, most]] = likeliest;
  const temperature = kind === "temperature" ? value : 1;
  if (!temperature) return top;
  const ids = kind in TRUNCATIONS ? keptBy(kind as Rule, value, logNext) : undefined;
  const sums = new Float64Array(ids?.length ?? logNext.length);
  for (let i = 0, sum = 0; i < sums.length; i++) {
    sum += Math.exp((logNext[ids ? ids[i] : i] - most) / temperature);
    sums[i] = sum;
  }
  const mark = u * sums[sums.length - 1];
  let at = 0;
  while (sums[at] <= mark) at++;
  return ids ? ids[at] : at;
}

/** Every writer of one seed has the same uniforms, so only its rule sets it apart. */
export function* sample(root: Prefix, length: number, writer: Writer, seed: string): Search<Step> {
  const generator = new Lcg(seedFrom(seed));
  for (let prefix = root; ; ) {
    const step = after(prefix, draw(prefix, writer, generator.random()));
    if (finishes(step, length)) return step;
    [prefix] = yield [step];
  }
}
