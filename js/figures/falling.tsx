/** Samples that run down a tree, each along the path that it drew, and fill the bars at its ends. */
import { type ReadonlySignal, useComputed, useSignal } from "@preact/signals";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Generator } from "../decoding/rng";
import { trace } from "../decoding/sampling";
import { type Distribution, path, type Table } from "../decoding/table";
import { shell } from "../shell/labels";
import { prefersStill } from "../shell/predict";
import { whole } from "./format";
import { Legend, paint } from "./legend";
import { sequenceKeys } from "./sequences";
import { Tree } from "./tree";
import type { Layout } from "./tree_layout";

export const MOST_FALLING = 2000;
const [PAUSE_MS, POUR_MS, FALL_MS] = [200, 3000, 1000];
const MOST_DOTS = 200;

/** The sequence that each sample ends at. */
export const drawLeaves = (table: Table, q: Distribution, generator: Generator, samples: number): number[] =>
  Array.from({ length: samples }, () => trace(table, q, generator).findLast((draw) => draw.node)?.node ?? 0);

/** The first few set off slowly, so that the eye can follow them. */
const startOf = (sample: number, samples: number) => POUR_MS * Math.sqrt(sample / samples);

/** Where a sample is, `share` of the way from the root to its bar. */
function position(table: Table, layout: Layout, leaf: number, share: number): string {
  const { starts, widths, end, y, lineOf } = layout;
  const nodes = [0, ...path(table, leaf).filter((node) => layout.shown.has(node))];
  const x = share * (end + 6);
  const step = nodes.findIndex((_, i) => x < starts[i]);
  if (step < 0) return `M${x} ${y(lineOf(nodes[nodes.length - 1]))}v.1`;
  // On the curve that the layout draws, where t is the curve's own parameter.
  const from = starts[step - 1] + widths[step - 1];
  const t = Math.max(0, (x - from) / (starts[step] - from));
  const [y0, y1] = [y(lineOf(nodes[step - 1])), y(lineOf(nodes[step]))];
  const along = t ? from + (starts[step] - from) * t * (1.5 - 1.5 * t + t * t) : x;
  return `M${along} ${y0 + (y1 - y0) * t * t * (3 - 2 * t)}v.1`;
}

/** Milliseconds since the samples set off. They pour when first seen, and again whenever `run` changes. */
function useClock(run: unknown) {
  const box = useRef<HTMLDivElement>(null);
  const clock = useSignal(Infinity);
  const seen = useSignal(false);
  useLayoutEffect(() => {
    const watcher = new IntersectionObserver(
      (entries) => (seen.value ||= entries.some((each) => each.isIntersecting)),
      { threshold: 0.5 },
    );
    watcher.observe(box.current as Element);
    return () => watcher.disconnect();
  }, []);
  useLayoutEffect(() => {
    if (!seen.value || prefersStill()) return;
    let [frame, start] = [0, 0];
    function tick(now: number): void {
      start ||= now;
      clock.value = now - start < POUR_MS + FALL_MS ? now - start : Infinity;
      if (clock.value < Infinity) frame = requestAnimationFrame(tick);
    }
    clock.value = 0;
    const pause = setTimeout(() => (frame = requestAnimationFrame(tick)), PAUSE_MS); // a drag draws no frames
    return () => {
      clearTimeout(pause);
      cancelAnimationFrame(frame);
      clock.value = Infinity;
    };
  }, [run, seen.value]);
  return { box, clock };
}

interface Props {
  table: Table;
  q: Distribution;
  /** From `drawLeaves`. A new list pours again. */
  leaves: readonly number[];
  explainStep?: (node: number) => string;
}

function Dots({ table, leaves, layout, clock }: Props & { layout: Layout; clock: ReadonlySignal<number> }) {
  const every = Math.ceil(leaves.length / MOST_DOTS);
  const dots = leaves.map((leaf, i) => {
    const share = (clock.value - startOf(i, leaves.length)) / FALL_MS;
    return i % every === 0 && share > 0 && share < 1 ? position(table, layout, leaf, share) : "";
  });
  return <path class="falling" style={paint("sampled")} d={dots.join("")} />;
}

type Landed = { leaves: readonly number[]; landed: ReadonlySignal<number> };

function Filling({
  leaf,
  leaves,
  landed,
  exact,
  given,
  longest,
}: Landed & { leaf: number; exact: number; given: number; longest: number }) {
  const count = leaves.slice(0, landed.value).filter((each) => each === leaf).length;
  const width = (share: number) => `${(100 * Math.min(1, share / longest)).toFixed(1)}%`;
  return (
    <>
      <span class="meter filling">
        <i class="exact" style={{ ...paint("exact"), width: width(exact) }} />
        <i style={{ ...paint("sampled"), width: width(count / (leaves.length || 1)) }} />
        {given !== exact && <i class="given" style={{ left: width(given) }} />}
      </span>
      <b class="count" style={paint("sampled")}>
        {count}
      </b>
    </>
  );
}

const SoFar = ({ leaves, landed }: Landed) => (
  <span class="so-far">
    {shell("drawnSoFar", { count: whole(landed.value), total: whole(leaves.length) })}
  </span>
);

export function FallingTree(props: Props) {
  const { table, q, leaves } = props;
  const { box, clock } = useClock(leaves);
  const samples = useSignal(0);
  samples.value = leaves.length;
  const landed = useComputed(() =>
    Math.min(
      samples.value,
      Math.ceil(samples.value * (Math.max(0, clock.value - FALL_MS) / POUR_MS) ** 2) || 0,
    ),
  );
  const longest = useMemo(() => {
    const counts = new Int32Array(table.tokens.length);
    for (const leaf of leaves) counts[leaf]++;
    const most = (joint: Float64Array) => table.leaves.reduce((top, leaf) => Math.max(top, joint[leaf]), 0);
    // Room to grow, so that the scale holds still over most of a slider's range.
    return Math.min(
      1,
      Math.max(
        1.3 * most(table.given.joint),
        most(q.joint),
        ...leaves.map((leaf) => counts[leaf] / leaves.length),
      ),
    );
  }, [leaves]);
  const [exact, sampled] = sequenceKeys({});
  return (
    <div ref={box}>
      <Legend
        keys={[
          exact,
          { ...sampled, label: <SoFar leaves={leaves} landed={landed} /> },
          ...(q.p === table.given.p ? [] : [{ label: shell("asGiven"), mark: "tick" as const }]),
        ]}
      />
      <Tree
        table={table}
        q={q}
        alone
        explainStep={props.explainStep}
        bar={(leaf) => (
          <Filling
            {...{ leaf, leaves, landed, longest }}
            exact={q.joint[leaf]}
            given={table.given.joint[leaf]}
          />
        )}
        overlay={(layout) => <Dots {...props} layout={layout} clock={clock} />}
      />
    </div>
  );
}
