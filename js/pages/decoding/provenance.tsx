/** What a real model's tree says of its origin. A user's file can hold anything there, so all is checked. */
import { sequence, type Table } from "../../decoding/table";
import { percent } from "../../figures/format";
import { t } from "./page";

export function Provenance({ table }: { table: Table }) {
  const { model, prompt } = Object(table.source);
  if (typeof model !== "string" || typeof prompt !== "string") return null;
  return (
    <p class="notice">
      {t("source", { model })} <span class="token wraps">{prompt}</span>
      <br />
      {t("keptNote")}
    </p>
  );
}

const massesOf = new WeakMap<Table, Map<string, unknown>>();

/** How much of the model's probability each row held, before it was renormalised. */
export function keptMass(table: Table): ((node: number) => string) | undefined {
  const { kept } = Object(table.source);
  if (!Array.isArray(kept)) return undefined;
  const masses = massesOf.get(table) ?? new Map(kept.map((row) => [JSON.stringify(row?.prefix), row?.mass]));
  massesOf.set(table, masses);
  return (node) => {
    const mass = masses.get(JSON.stringify(sequence(table, node)));
    return typeof mass === "number" ? t("keptMass", { mass: percent(mass) }) : "";
  };
}
