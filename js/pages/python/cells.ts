/** The page's cells: what each holds and last showed, and how one is run. */
import { computed, signal } from "@preact/signals";
import { Code } from "./code";
import type { Output } from "./outputs";
import { data, t } from "./page";
import { type Python, withPython } from "./runtime";

/** The first cell's code, as each Python last ran it to its end. */
const setUpWith = new WeakMap<Python, string>();

/** Text comes a write at a time, and joins the text before it. */
function withOutput(outputs: Output[], next: Output): Output[] {
  const last = outputs.at(-1);
  if (next.kind !== "text" || last?.kind !== "text") return [...outputs, next];
  return [...outputs.slice(0, -1), { kind: "text", text: last.text + next.text }];
}

export class Cell {
  readonly code: Code;
  readonly title: string;
  readonly outputs;
  readonly source = signal<"stored" | "live">("stored");
  readonly state = signal<"idle" | "waiting" | "running">("idle");
  /** Why the last run did not finish, unless Python itself said so. */
  readonly failure = signal<Error | string | null>(null);
  private readonly ranWith = signal<string[]>([]);
  /** The result on show came from other code: this cell's, or the first cell's. */
  readonly outdated = computed(() => this.texts().some((text, i) => text !== this.ranWith.value[i]));

  constructor(private readonly index: number) {
    const { name, starter, outputs } = data.cells[index];
    this.code = new Code(name, starter);
    this.title = t("cell", { number: index + 1 });
    this.outputs = signal((outputs as Output[]).reduce(withOutput, []));
    this.ranWith.value = [data.cells[0].starter, starter];
  }

  private texts = () => [cells[0].code.text.value, this.code.text.value];

  /** Runs the code as it is now, after the first cell if Python has not seen that as it is now. */
  async run(): Promise<void> {
    if (this.state.value !== "idle") return;
    const [first] = cells;
    this.code.accept();
    this.failure.value = first.code.fromLink.value ? t("firstFromLink") : null;
    if (this.failure.value) return;

    const [setUp, own] = this.texts();
    this.state.value = "waiting";
    try {
      await withPython(async (python) => {
        const ready =
          this === first || setUpWith.get(python) === setUp || (await first.execute(python, setUp, setUp));
        if (ready) await this.execute(python, setUp, own);
        else this.failure.value = t("firstFailed");
      });
    } catch (error) {
      this.failure.value = error as Error;
    } finally {
      this.state.value = "idle";
    }
  }

  private async execute(python: Python, setUp: string, code: string): Promise<boolean> {
    const before = this.state.value;
    this.state.value = "running";
    this.failure.value = null;
    // The last result stays until the first new one arrives, so that the page does not jump.
    let outputs: Output[] = [];
    const show = () => {
      this.outputs.value = outputs;
      this.ranWith.value = [setUp, code];
      this.source.value = "live";
    };
    const add = (output: Output) => {
      outputs = withOutput(outputs, output);
      show();
    };
    if (this.index === 0) setUpWith.delete(python);
    try {
      const finished = await python.ask<boolean, Output>("run", [this.title, code], add);
      if (finished && this.index === 0) setUpWith.set(python, code);
      return finished;
    } finally {
      show();
      this.state.value = before;
    }
  }
}

export const cells: Cell[] = data.cells.map((_, index) => new Cell(index));
