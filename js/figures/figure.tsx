/** The frame of every figure: its title, its controls, the table behind it, and its exports. */
import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import { runScript } from "../shell/assets";
import { shell } from "../shell/labels";
import { currentHash } from "../shell/link";
import { placeOf } from "../shell/outline";
import { Button } from "./controls";
import { download } from "./download";
import { brief, whole } from "./format";
import type { Pictures } from "./picture.later";
import { type Cell, type ExportedSettings, type Sheet, sheetAsCsv, sheetAsJson } from "./sheet";

const MOST_ROWS_SHOWN = 200;

interface Props {
  /** Names its exported files. */
  name: string;
  title: string;
  source: "live" | "stored" | "published";
  /** Called only when the reader asks for the numbers. */
  data: () => Sheet;
  settings?: () => ExportedSettings;
  controls?: ComponentChildren;
  caption?: ComponentChildren;
  /** Further buttons beside those that export. */
  tools?: ComponentChildren;
  children: ComponentChildren;
}

const showCell = (cell: Cell) =>
  typeof cell === "number" && !Number.isInteger(cell) ? brief(cell, 6) : String(cell ?? "–");

export function DataTable({ sheet, label, prose }: { sheet: Sheet; label: string; prose?: boolean }) {
  const { columns, rows } = sheet;
  const align = (i: number) => (rows.some((row) => typeof row[i] === "number") ? "numeric" : undefined);
  const classes = columns.map((_, i) => align(i));
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <div class={prose ? "scroll" : "scroll sheet"} tabIndex={0}>
      <table aria-label={label}>
        <thead>
          <tr>
            {columns.map((column, i) => (
              <th key={i} scope="col" class={classes[i]}>
                {column}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.slice(0, MOST_ROWS_SHOWN).map((row, r) => (
            <tr key={r}>
              {row.map((cell, i) => (
                <td key={i} class={classes[i]}>
                  {showCell(cell)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {rows.length > MOST_ROWS_SHOWN && (
        <p class="hint">{shell("moreRows", { shown: MOST_ROWS_SHOWN, total: whole(rows.length) })}</p>
      )}
    </div>
  );
}

async function pictures(): Promise<Pictures> {
  if (!("likeliestPicture" in window)) await runScript("picture.later.js");
  return Reflect.get(window, "likeliestPicture");
}

function Tools({
  name,
  title,
  data,
  settings = () => ({}),
  tools,
  frame,
}: Props & { frame: () => HTMLElement }) {
  const failed = useSignal(false);
  const picture = async () => {
    const pairs = Object.entries(settings()).map(([key, value]) => `${key} = ${value}`);
    return (await pictures()).pictureOf(frame(), ["Likeliest", ...pairs].join(" · "));
  };
  const link = () => currentHash({ at: placeOf(frame()) || null, slide: null });
  const formats: Record<string, [string, () => BlobPart | Promise<BlobPart>]> = {
    svg: ["image/svg+xml", async () => (await picture()).svg],
    png: ["image/png", async () => (await pictures()).asPng(await picture())],
    csv: ["text/csv", () => sheetAsCsv(data(), settings())],
    json: ["application/json", () => sheetAsJson(name, data(), settings(), link())],
  };
  async function save(ending: string): Promise<void> {
    const [type, content] = formats[ending];
    try {
      download(`likeliest-${name}.${ending}`, await content(), type);
      failed.value = false;
    } catch {
      failed.value = true;
    }
  }
  return (
    <>
      <div class="row">
        <span>{shell("saveAs")}</span>
        {Object.keys(formats).map((ending) => (
          <Button key={ending} onClick={() => save(ending)}>
            {ending.toUpperCase()}
          </Button>
        ))}
        {tools}
        {failed.value && <span role="alert">{shell("exportFailed")}</span>}
      </div>
      <DataTable sheet={data()} label={title} />
    </>
  );
}

export function Figure(props: Props) {
  const frame = useRef<HTMLElement>(null);
  const open = useSignal(false);
  return (
    <figure ref={frame} data-name={props.name}>
      <figcaption>
        <strong>{props.title}</strong> <span class="source">{shell(props.source)}</span>
      </figcaption>
      {props.controls && <div class="controls">{props.controls}</div>}
      {props.children}
      {props.caption && <p class="caption">{props.caption}</p>}
      <details class="tools" onToggle={(event) => (open.value = event.currentTarget.open)}>
        <summary>{shell("dataAndExport")}</summary>
        {open.value && <Tools {...props} frame={() => frame.current as HTMLElement} />}
      </details>
    </figure>
  );
}
