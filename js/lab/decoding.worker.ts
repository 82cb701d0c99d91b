import type { Table } from "../decoding/table";
import { serve } from "../shell/worker";
import { type JobName, runJob } from "./jobs";

let table: Table; // sent only when it changes

serve({
  run(name: JobName, input: unknown, changed?: Table) {
    table = changed ?? table;
    return runJob(name, table, input);
  },
});
