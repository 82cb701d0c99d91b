/** Both ends of a worker: `serve` runs in it, and a `WorkerClient` calls it from the page. */

type Reply = { value?: unknown; output?: unknown; refusal?: unknown; crash?: string; working?: true };

/** Sends part of the present job's result ahead. */
export const emit = (output: unknown): void => postMessage({ output });

let lastSign = 0;

/** Tells the page that a long job is slow, and not dead. */
export function stillWorking(): void {
  if (performance.now() - lastSign < 500) return;
  lastSign = performance.now();
  postMessage({ working: true });
}

/** `refusalIn` picks out the errors that are the caller's fault, as plain data. Any other is a crash. */
export function serve(jobs: object, refusalIn: (error: unknown) => unknown = () => null): void {
  self.onmessage = async ({ data: [job, ...given] }) => {
    try {
      postMessage({ value: await Reflect.apply(Reflect.get(jobs, job), null, given) });
    } catch (error) {
      const refusal = refusalIn(error);
      postMessage(refusal ? { refusal } : { crash: String(error) });
    }
  };
}

/** One worker, from its start until it is ended, crashes or falls silent. Calls take turns. */
export class WorkerClient {
  alive = true;
  private listener?: (reply: Reply) => void;
  private last: Promise<unknown>;
  private reason?: unknown;
  private failFirst?: (reason: unknown) => void;

  constructor(private readonly worker: Promise<Worker>) {
    const listening = worker.then((started) => {
      started.onmessage = ({ data }) => this.listener?.(data);
      started.onerror = (event) => {
        event.preventDefault();
        this.end(new Error(event.message || "error"));
      };
    });
    this.last = new Promise((resolve) => {
      this.failFirst = resolve;
      listening.then(resolve, (error) => this.end(error));
    });
  }

  /** Waits for the calls so far, and fails if the worker has ended. */
  async ready(): Promise<void> {
    await this.last;
    if (!this.alive) throw this.reason;
  }

  /** `message` is a job's name and its arguments. The worker is ended after `seconds` without a result or a sign. */
  call<Result>(message: unknown[], seconds = Infinity, onOutput?: (output: never) => void): Promise<Result> {
    let [watch, left] = [0, seconds];
    const exchange = (resolve: (value: Result) => void, reject: (reason: unknown) => void) => {
      if (!this.alive) return reject(this.reason);
      this.failFirst = reject;
      // A killed worker sends no event. Counting ticks, not the clock, forgives a laptop that slept.
      watch = window.setInterval(() => --left > 0 || this.end(new Error("timeout")), 1000);
      this.listener = (reply) => {
        if (reply.working) left = seconds;
        else if ("output" in reply) onOutput?.(reply.output as never);
        else if (reply.crash) this.end(new Error(reply.crash));
        else if (reply.refusal) reject(reply.refusal);
        else resolve(reply.value as Result);
      };
      const moved = message.filter((part) => part instanceof MessagePort || part instanceof ArrayBuffer);
      this.worker.then((worker) => worker.postMessage(message, moved)).catch(reject);
    };
    const result = this.last.then(() => new Promise(exchange)).finally(() => clearInterval(watch));
    this.last = result.catch(() => {});
    return result;
  }

  /** Every call under way or still to come fails with `reason`. */
  end(reason: unknown = new Error("ended")): void {
    if (!this.alive) return;
    [this.alive, this.reason, this.listener] = [false, reason, undefined];
    this.worker.then((worker) => worker.terminate()).catch(() => {});
    this.failFirst?.(reason);
  }
}
