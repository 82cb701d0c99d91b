/** The truncation rules as link keys and as controls, for any page that samples. */
import { MAX_ROWS } from "../decoding/table";
import { byRule, RULES, type Rule, TRUNCATIONS } from "../decoding/truncation";
import { number, whole } from "../shell/codecs";
import { shell } from "../shell/labels";
import { type Bound, NumberField } from "./controls";

type Fields = Record<Rule, Bound<number>>;

const most = (rule: Rule) => (TRUNCATIONS[rule].whole ? MAX_ROWS : 1);

export const RULE_CONTROLS = byRule((rule) => {
  const { key, off } = TRUNCATIONS[rule];
  return { key, initial: off, codec: (TRUNCATIONS[rule].whole ? whole : number)(0, most(rule)) };
});

export const truncationsOf = (fields: Fields) =>
  byRule((rule) => (fields[rule].value === TRUNCATIONS[rule].off ? null : fields[rule].value));

export const RuleFields = ({ fields }: { fields: Fields }) =>
  RULES.map((rule) => {
    const label = shell("offAt", { rule: shell(`rule.${rule}`), value: TRUNCATIONS[rule].off });
    const range = { min: 0, max: most(rule), whole: TRUNCATIONS[rule].whole };
    return <NumberField key={rule} label={label} value={fields[rule]} {...range} />;
  });
