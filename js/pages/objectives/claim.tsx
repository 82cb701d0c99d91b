/** One of the course's claims, put to each seed. */
import { Select } from "../../figures/controls";
import { Figure } from "../../figures/figure";
import { oneOf } from "../../shell/codecs";
import { field } from "../../shell/link";
import { SEEDS, stored, t } from "./results";

const names = Object.keys(stored.tested);
const chosen = field("claim", "early", oneOf(names));

export function OneClaim() {
  const { claim, test, verdict, seeds } = stored.tested[chosen.value];
  return (
    <Figure
      name="claim"
      title={t("claimTitle")}
      source="stored"
      settings={() => ({ claim })}
      data={() => ({
        columns: [t("seed"), test, t("verdict")],
        rows: seeds.map((seed, i) => [SEEDS[i], ...seed]),
      })}
      controls={
        <Select
          label={t("claim")}
          value={chosen}
          options={names.map((name) => [name, stored.tested[name].claim])}
        />
      }
    >
      <p class="panel-title">{claim}</p>
      <p>{test}</p>
      <ul class="seeds">
        {seeds.map(([value, upheld], i) => (
          <li key={i} class={upheld ? undefined : "wrong"}>
            <small>
              {t("seed")} {SEEDS[i]}
            </small>
            <b>{value}</b> {upheld ? "✓" : "✗"}
          </li>
        ))}
      </ul>
      <p class="judged">{verdict}</p>
    </Figure>
  );
}
