/** The command that makes a tree for the reader's own prompt. */
import { CopyField, TextField } from "../../figures/controls";
import { Figure } from "../../figures/figure";
import { text } from "../../shell/codecs";
import { field } from "../../shell/link";
import { data, t } from "./page";

const prompt = field("ask", "My favourite city is", text(200));

export function CommandFigure() {
  // Only what no shell would act on, since a link can bring any text.
  const safe = prompt.value.replace(/[^\p{L}\p{N} ,.:?'，。：？-]/gu, "");
  const command = `python build.py tree --model ${data.model} --prompt="${safe}" --out tree.json`;
  return (
    <Figure
      name="real-command"
      title={t("commandTitle")}
      source="live"
      data={() => ({ columns: [t("command")], rows: [[command]] })}
      controls={<TextField label={t("prompt")} value={prompt} />}
    >
      <CopyField label={t("command")} text={command} />
    </Figure>
  );
}
