/** A figure's numbers, and the files that hold them. */
import { csvFormatRow } from "d3-dsv";

const EXPORT_VERSION = 1;

export type Cell = string | number | boolean | null;
export type ExportedSettings = Record<string, Cell>;

export interface Sheet {
  columns: string[];
  rows: Cell[][];
}

/** The settings repeat on every row, so that the file stays one plain table. */
export function sheetAsCsv({ columns, rows }: Sheet, settings: ExportedSettings): string {
  const constants = { ...settings, version: EXPORT_VERSION };
  const table = [
    [...columns, ...Object.keys(constants)],
    ...rows.map((row) => [...row, ...Object.values(constants)]),
  ];
  const inert = (cell: Cell) =>
    typeof cell === "string" ? cell.replace(/^[=+\-@\t\r]/, "'$&") : String(cell ?? "");
  // The byte-order mark makes Excel read UTF-8.
  return `\uFEFF${table.map((row) => `${csvFormatRow(row.map(inert))}\r\n`).join("")}`;
}

export function sheetAsJson(figure: string, sheet: Sheet, settings: ExportedSettings, link: string): string {
  const keepInfinities = (_: string, value: unknown) =>
    typeof value === "number" && !Number.isFinite(value) ? String(value) : value;
  return JSON.stringify({ version: EXPORT_VERSION, figure, settings, link, ...sheet }, keepInfinities, 1);
}
