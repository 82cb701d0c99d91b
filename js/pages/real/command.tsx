/** Stands in for the live figures, in a site that was built without a model. */
import { CopyField } from "../../figures/controls";
import { Figure } from "../../figures/figure";
import { data, t } from "./page";

const COMMANDS = [
  [t("addModel"), `python build.py --model ${data.model} --open`],
  [
    t("oneTree"),
    `python build.py tree --model ${data.model} --prompt "My favourite city is" --out city.json`,
  ],
];

export const CommandFigure = () => (
  <Figure
    name="real-command"
    title={t("noModel")}
    source="stored"
    data={() => ({ columns: [t("purpose"), t("command")], rows: COMMANDS })}
  >
    {COMMANDS.map(([label, text]) => (
      <CopyField key={label} label={label} text={text} />
    ))}
  </Figure>
);
