/** The three architectures side by side, with one review flowing through each. */
import type { ComponentChildren } from "preact";
import { Button } from "../../figures/controls";
import { Figure } from "../../figures/figure";
import { showToken } from "../../figures/format";
import { paint } from "../../figures/legend";
import { whole } from "../../shell/codecs";
import { field } from "../../shell/link";
import { spell } from "./parts";
import { type Draw, stored, t } from "./results";

const SHOWN = ["gpt", "bert", "t5"] as const;
const DRAWS = 1 + stored.draws.gpt.length;
const MASK_SIZE = 51;

const draw = field("flow", 0, whole(0, DRAWS - 1));
const drawOf = (model: (typeof SHOWN)[number]): Draw =>
  [stored.telling[model], ...stored.draws[model]][draw.value];

/** T5's telling draw is also its first plain one, so the button passes over that. */
const drawAgain = () => (draw.value = draw.value ? (draw.value + 1) % DRAWS : 2);

const isSpecial = (token: string) => /^[[<]/.test(token);
const labelsOf = ({ labels }: Draw) => labels.filter((label) => label !== null);

/** What became of one of the tokens that BERT must restore. */
function fateOf({ tokens, labels }: Draw, i: number) {
  if (labels[i] === null) return undefined;
  return isSpecial(tokens[i]) ? "hidden" : tokens[i] === labels[i] ? "kept" : "swapped";
}

function Tokens(props: {
  title: string;
  tokens: (string | null)[];
  look?: (i: number) => string | undefined;
}) {
  return (
    <div class="tokens">
      <span class="stage">{props.title}</span>
      <p lang="en">
        {props.tokens.map((token, i) => (
          <span
            key={i}
            class={token === null ? "blank" : (props.look?.(i) ?? (isSpecial(token) ? "hidden" : undefined))}
          >
            {token === null ? "·" : showToken(token)}
          </span>
        ))}
      </p>
    </div>
  );
}

/** A stack of blocks, with its attention mask: a row for each position, filled where it may look. */
function Stack({ name, sees, children }: { name: string; sees: number[]; children: ComponentChildren }) {
  const cell = MASK_SIZE / sees.length;
  return (
    <div class="stack">
      <svg width={MASK_SIZE} height={MASK_SIZE} viewBox={`0 0 ${MASK_SIZE} ${MASK_SIZE}`} aria-hidden="true">
        <rect class="track" width={MASK_SIZE} height={MASK_SIZE} />
        {sees.map((count, i) => (
          <rect key={i} class="bar" y={i * cell} width={count * cell} height={cell - 0.6} />
        ))}
      </svg>
      <p>
        <strong>{name}</strong> <span class="off-slides">{children}</span>
      </p>
    </div>
  );
}

const Arrow = ({ children }: { children?: ComponentChildren }) => (
  <p class="arrow off-slides">↓ {children}</p>
);

function Flow({ model }: { model: (typeof SHOWN)[number] }) {
  const shown = drawOf(model);
  const { source, tokens, labels, sees } = shown;
  const fate = model === "bert" ? (i: number) => fateOf(shown, i) : undefined;
  return (
    <div class="flow" style={{ ...paint(model), "--own": paint(model).color }} data-model={model}>
      <p class="panel-title">
        {t(`architecture_${model}`)} <small>{t(`objective_${model}`)}</small>
      </p>
      <Tokens title={t("input")} tokens={source.length ? source : tokens} look={fate} />
      <div class="network">
        <Arrow />
        {model !== "gpt" && (
          <Stack name={t("encoderStack")} sees={source.length ? source.map(() => source.length) : sees}>
            {t("seesAll")}
          </Stack>
        )}
        {model === "t5" && <Arrow>{t("crossAttention")}</Arrow>}
        {model !== "bert" && (
          <Stack name={t("decoderStack")} sees={sees}>
            {model === "t5" ? t("seesTarget", { tokens: spell(tokens) }) : t("seesPast")}
          </Stack>
        )}
        <Arrow />
      </div>
      <Tokens
        title={t("labelCount", { count: labelsOf(shown).length })}
        tokens={labels}
        look={(i) => (isSpecial(labels[i] ?? "") ? "hidden" : "label")}
      />
      <p class="rule-of-flow off-slides">
        {model === "bert"
          ? (["hidden", "swapped", "kept"] as const).map((each) => (
              <span key={each} class={each}>
                {t(`fate_${each}`)}
              </span>
            ))
          : t(`flow_${model}`)}
      </p>
    </div>
  );
}

export const Architectures = () => (
  <Figure
    name="architectures"
    title={t("architecturesTitle")}
    source="stored"
    settings={() => ({ draw: draw.value })}
    data={() => ({
      columns: [t("model"), t("input"), t("label")],
      rows: SHOWN.map((model) => {
        const shown = drawOf(model);
        return [
          t(model),
          [shown.source, shown.tokens].map(spell).filter(Boolean).join(" → "),
          spell(labelsOf(shown)),
        ];
      }),
    })}
    controls={<Button onClick={drawAgain}>{t("hideOthers")}</Button>}
    caption={t("architecturesCaption")}
  >
    <div class="flows">
      {SHOWN.map((model) => (
        <Flow key={model} model={model} />
      ))}
    </div>
  </Figure>
);
