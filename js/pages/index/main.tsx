import { useMemo } from "preact/hooks";
import { readTable } from "../../decoding/reading";
import { Lcg, seedFrom } from "../../decoding/rng";
import { DEFAULTS } from "../../decoding/settings";
import { temper } from "../../decoding/transforms";
import { Button, Slider } from "../../figures/controls";
import { drawLeaves, FallingTree } from "../../figures/falling";
import { Figure } from "../../figures/figure";
import { nameOf } from "../../figures/naming";
import { treeSheet } from "../../figures/tree";
import { boot } from "../../shell/boot";
import { number, whole } from "../../shell/codecs";
import { labels, shell } from "../../shell/labels";
import { field } from "../../shell/link";
import { start } from "../../shell/start";

const [SAMPLES, WRITTEN] = [200, 12];

const t = labels<typeof import("../../../site/labels/en/index.json")>("index");
const data = boot.data as { table: string; stops: number[] };
const table = readTable(data.table);
const temperature = field("t", 1, number(0, 1e6));
const round = field("round", 0, whole(0, 1e9));

function Front() {
  const q = temper(table, temperature.value, "token");
  const leaves = useMemo(() => {
    const generator = new Lcg(seedFrom(DEFAULTS.seed));
    generator.skip(round.value * SAMPLES * table.depth);
    return drawLeaves(table, q, generator, SAMPLES);
  }, [temperature.value, round.value]);
  return (
    <Figure
      name="pets"
      title={t("figure")}
      source="live"
      caption={t("caption")}
      data={() => treeSheet(table, q)}
      settings={() => ({ temperature: temperature.value, seed: DEFAULTS.seed })}
      controls={
        <>
          <Slider id="temperature" label={t("temperature")} value={temperature} stops={data.stops} />
          <Button onClick={() => round.value++}>{shell("again")}</Button>
        </>
      }
    >
      <ul class="written" aria-label={t("samples")}>
        {leaves.slice(0, WRITTEN).map((leaf, i) => (
          <li key={i}>{nameOf(table, leaf)}</li>
        ))}
      </ul>
      <FallingTree table={table} q={q} leaves={leaves} />
    </Figure>
  );
}

start({ front: Front });
