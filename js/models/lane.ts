/** A queue of jobs for one worker. A worker that dies or falls silent is replaced, and its job is done again. */
import { signal } from "@preact/signals";
import type * as jobs from "./jobs";
import { Refusal } from "./refusal";

type Jobs = typeof jobs;
type Reply = { value?: unknown; refusal?: ConstructorParameters<typeof Refusal>; crash?: string };

const ATTEMPTS = 3;
const FIRST_PATIENCE_SECONDS = 8;
const SET_UP_SECONDS = 90;

/** How many workers have had to be replaced. */
export const replacements = signal(0);

export class Lane {
  private worker?: Worker;
  private last: Promise<unknown> = Promise.resolve();
  private patience = FIRST_PATIENCE_SECONDS;
  /** Jobs waiting or under way. */
  load = 0;

  /** `prepare` gives a new worker and the arguments of its `setUp`. */
  constructor(private prepare: () => Promise<[Worker, Parameters<Jobs["setUp"]>]>) {}

  call<Job extends keyof Jobs>(job: Job, ...given: Parameters<Jobs[Job]>) {
    this.load++;
    const result = this.last.then(() => this.persist([job, ...given])).finally(() => this.load--);
    this.last = result.then(ignore, ignore);
    return result as Promise<Awaited<ReturnType<Jobs[Job]>>>;
  }

  private async persist(message: unknown[]): Promise<unknown> {
    for (let attempt = 1; ; attempt++) {
      let reply: Reply = {};
      if (!this.worker) {
        const [worker, setUp] = await this.prepare();
        this.worker = worker;
        reply = await exchange(worker, ["setUp", ...setUp], SET_UP_SECONDS);
      }
      if (!reply.crash) reply = await exchange(this.worker, message, this.patience);
      if (reply.refusal) throw new Refusal(...reply.refusal);
      if (!reply.crash) return reply.value;

      this.worker.terminate();
      this.worker = undefined;
      this.patience *= 2; // the device may only be slow
      if (attempt === ATTEMPTS) throw new Refusal("workerFailed", { detail: reply.crash });
      replacements.value++;
    }
  }
}

function ignore(): void {}

function exchange(worker: Worker, message: unknown[], seconds: number): Promise<Reply> {
  let watch = 0;
  return new Promise<Reply>((resolve) => {
    // A killed worker sends no event. Counting ticks, not the clock, forgives a laptop that slept.
    watch = window.setInterval(() => --seconds > 0 || resolve({ crash: "timeout" }), 1000);
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = (event) => {
      event.preventDefault();
      resolve({ crash: event.message || "error" });
    };
    worker.postMessage(message);
  }).finally(() => clearInterval(watch));
}
