/** One review, whose words the reader changes. Python has judged each version. */
import { Figure } from "../../figures/figure";
import { showToken } from "../../figures/format";
import { oneOf } from "../../shell/codecs";
import { field } from "../../shell/link";
import { spell } from "./parts";
import { stored, t } from "./results";

const { tokens: first, choices, truths } = stored.review;
const words = new Map(
  Object.entries(choices).map(([slot, { at, words }]) => [
    at,
    { slot, words, chosen: field(`review.${slot}`, first[at], oneOf(words)) },
  ]),
);

export function Review() {
  const tokens = first.map((token, i) => words.get(i)?.chosen.value ?? token);
  const isTrue = truths.includes(tokens.join(" "));
  return (
    <Figure
      name="review"
      title={t("reviewTitle")}
      source="stored"
      data={() => ({ columns: [t("input"), t("valid"), t("true")], rows: [[spell(tokens), true, isTrue]] })}
      caption={t("reviewCaption")}
    >
      <p class="review" lang="en">
        {tokens.map((token, i) => {
          const word = words.get(i);
          if (!word) return <span key={i}>{showToken(token)}</span>;
          const next = word.words[(word.words.indexOf(token) + 1) % word.words.length];
          return (
            <button key={i} type="button" onClick={() => (word.chosen.value = next)}>
              {token}
            </button>
          );
        })}
      </p>
      <p class={isTrue ? "judged" : "judged wrong"} role="status">
        {t(isTrue ? "validAndTrue" : "isFalse")}
      </p>
    </Figure>
  );
}
