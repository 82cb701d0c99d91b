/** Editing row by row. The grid is a view of the table's text, so cells stay as they were typed. */
import { useSignal } from "@preact/signals";
import Papa from "papaparse";
import { useMemo, useRef } from "preact/hooks";
import { COLUMNS, type Row, VERSION } from "../../../decoding/reading";
import { spell, spellToken } from "../../../decoding/table";
import { rowsOf } from "../../../decoding/writing";
import { Button } from "../../../figures/controls";
import { whole } from "../../../figures/format";
import { t } from "../page";
import { draftProblem, typed, workbench, write } from "../reader";

const PAGE = 25;
const HEADER = Object.keys(COLUMNS);
const TITLES = [t("prefix"), t("nextToken"), t("probability")];
type Cells = string[];

const cellsOf = ({ prefix, token, probability }: Row<number | string>): Cells => [
  spell(prefix),
  token && spellToken(token),
  String(probability),
];

/** The reverse of `spell`: a token in quotes may hold anything. */
function tokensIn(cell: string): string[] {
  const pieces = cell.match(/"(?:[^"\\\0- ]| |\\["\\/bfnrt]|\\u[\da-f]{4})*"(?!\S)|\S+/gi) ?? [];
  return pieces.map((piece) => {
    try {
      return piece.startsWith('"') ? JSON.parse(piece) : piece;
    } catch {
      return piece;
    }
  });
}

/** CSV while that can hold the cells, and JSON once a token needs quotes. */
function textOf(rows: Cells[]): string {
  if (!rows.some(([prefix, token]) => prefix.includes('"') || /["\s]/.test(token.trim()))) {
    return `${Papa.unparse([HEADER, ...rows], { newline: "\n" })}\n`;
  }
  const listed = rows
    .filter((cells) => cells.join("").trim())
    .map(([prefix, token, probability]) =>
      JSON.stringify({ prefix: tokensIn(prefix), token: tokensIn(token).join(" "), probability }),
    );
  return `{"version":${VERSION},"rows":[\n${listed.join(",\n")}\n]}\n`;
}

/** The text's own cells where it is in one of those two forms, else the last good table's. */
function gridOf(text: string): { rows: Cells[]; firstLine: number } {
  const [header, ...rows] = Papa.parse<Cells>(text.replace(/\n$/, ""), { delimiter: "," }).data;
  const plain = (cells: Cells) => cells.length === HEADER.length && !cells.join("").includes('"');
  if (header?.join() === HEADER.join() && rows.every(plain)) return { rows, firstLine: 2 };
  try {
    return { rows: JSON.parse(text).rows.map(cellsOf), firstLine: 1 };
  } catch {
    return { rows: rowsOf(workbench.table.value).map(cellsOf), firstLine: 1 };
  }
}

export function Grid() {
  const text = typed.value;
  const box = useRef<HTMLDivElement>(null);
  const wanted = useSignal(0);
  const edited = useSignal<{ text: string; rows: Cells[]; firstLine: number } | null>(null);
  const { rows, firstLine } = useMemo(
    () => (edited.value?.text === text ? edited.value : gridOf(text)),
    [text, edited.value],
  );
  const start = PAGE * Math.min(wanted.value, Math.max(0, Math.ceil(rows.length / PAGE) - 1));
  const faulty = draftProblem.value?.values.line ?? draftProblem.value?.values.row;

  function change(changed: Cells[], source = ""): void {
    const written = textOf(changed);
    edited.value = { text: written, rows: changed, firstLine: written.startsWith("{") ? 1 : 2 };
    write(written, source);
  }
  function addRow(): void {
    change([...rows, ["", "", ""]]);
    wanted.value = Math.floor(rows.length / PAGE);
    requestAnimationFrame(() =>
      box.current?.querySelector<HTMLElement>("tbody tr:last-child input")?.focus(),
    );
  }

  return (
    <div class="grid-editor" ref={box}>
      <div class="scroll sheet">
        <table>
          <thead>
            <tr>
              <td />
              {TITLES.map((title) => (
                <th key={title} scope="col">
                  {title}
                </th>
              ))}
              <td />
            </tr>
          </thead>
          <tbody>
            {rows.slice(start, start + PAGE).map((cells, i) => {
              const [index, line] = [start + i, start + i + firstLine];
              return (
                <tr key={index}>
                  <th scope="row">{line}</th>
                  {cells.map((cell, column) => (
                    <td key={column}>
                      <input
                        type="text"
                        value={cell}
                        autocomplete="off"
                        aria-label={t("cell", { line, column: TITLES[column] })}
                        aria-invalid={line === faulty}
                        onInput={({ currentTarget }) =>
                          change(
                            rows.with(index, cells.with(column, currentTarget.value)),
                            `${index} ${column}`,
                          )
                        }
                      />
                    </td>
                  ))}
                  <td>
                    <Button
                      label={t("removeLine", { line })}
                      onClick={() => change(rows.toSpliced(index, 1))}
                    >
                      ×
                    </Button>
                  </td>
                </tr>
              );
            })}
          </tbody>
        </table>
      </div>
      <div class="row">
        <Button onClick={addRow}>{t("addRow")}</Button>
        {rows.length > PAGE && (
          <>
            <Button
              label={t("earlierRows")}
              disabled={!start}
              onClick={() => (wanted.value = start / PAGE - 1)}
            >
              ←
            </Button>
            <Button
              label={t("laterRows")}
              disabled={start + PAGE >= rows.length}
              onClick={() => (wanted.value = start / PAGE + 1)}
            >
              →
            </Button>
            <span>{t("rowCount", { count: whole(rows.length) })}</span>
          </>
        )}
      </div>
    </div>
  );
}
