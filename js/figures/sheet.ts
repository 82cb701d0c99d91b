/** A figure's numbers, and the files that hold them. */
import Papa from "papaparse";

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
  // The byte-order mark makes Excel read UTF-8. Papa's own formula pattern misses text of several lines.
  return `\uFEFF${Papa.unparse(table, { escapeFormulae: /^[=+\-@\t\r]/ })}\r\n`;
}

export function sheetAsJson(figure: string, sheet: Sheet, settings: ExportedSettings, link: string): string {
  const keepInfinities = (_: string, value: unknown) =>
    typeof value === "number" && !Number.isFinite(value) ? String(value) : value;
  return JSON.stringify({ version: EXPORT_VERSION, figure, settings, link, ...sheet }, keepInfinities, 1);
}
