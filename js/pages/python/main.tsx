import { Button } from "../../figures/controls";
import { download } from "../../figures/download";
import { expose } from "../../shell/boot";
import { start } from "../../shell/start";
import { CellView } from "./cell";
import { cells } from "./cells";
import { Compare, decodeInJavaScript, decodeInPython } from "./compare";
import { data, t } from "./page";

function saveNotebook(): void {
  const { file, content } = data.notebook;
  const edits = new Map(cells.map(({ code }) => [code.name, code.text.value]));
  const edited = content.cells.map((cell) => ({ ...cell, source: edits.get(cell.id) ?? cell.source }));
  download(file, JSON.stringify({ ...content, cells: edited }, null, 1), "application/x-ipynb+json");
}

start({
  ...Object.fromEntries(cells.map((cell) => [cell.code.name, () => <CellView cell={cell} />])),
  compare: Compare,
  notebook: () => (
    <Button id="save-notebook" onClick={saveNotebook}>
      {t("saveNotebook")}
    </Button>
  ),
});

for (const { code } of cells) code.resume();
// A link opened in this tab replaces only the cells that it has code for.
addEventListener("hashchange", () => {
  if (cells.some(({ code }) => code.fromLink.value))
    for (const { code } of cells) if (!code.edited) code.resume();
});

expose({ decodeInPython, decodeInJavaScript });
