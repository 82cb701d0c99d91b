import type { Table } from "../decoding/table";
import { type JobName, runJob } from "./jobs";

let table: Table; // sent only when it changes

addEventListener("message", ({ data }: MessageEvent<{ name: JobName; table?: Table; input: unknown }>) => {
  table = data.table ?? table;
  postMessage(runJob(data.name, table, data.input));
});
