/** One Python at a time, in a worker: starts it on first use, queues calls, and ends it on demand. */
import { signal } from "@preact/signals";
import { loadPacked } from "../shell/assets";
import { unpack } from "../shell/bytes";
import { ASSETS, type Reply, type Request } from "./messages";

// Pyodide wants a module worker, and on file:// Chromium starts one only from a data: address.
// That also leaves the worker without an origin, and so without this site's stored data.
const LOADER = "data:text/javascript,onmessage=(event)=>Function(event.data)()";

export class Stopped extends Error {}
export class CouldNotStart extends Error {}

export const phase = signal<"off" | "starting" | "on">("off");

export class Python {
  private worker?: Worker;
  private listener?: (reply: Reply) => void;
  private readonly ending = new AbortController();
  private readonly ended = new Promise<never>((_, reject) => {
    this.ending.signal.onabort = () => reject(this.ending.signal.reason);
  });
  private readonly started = this.start();

  get alive(): boolean {
    return !this.ending.signal.aborted;
  }

  /** Waits for the start, and fails if this Python has ended. */
  ready(): Promise<void> {
    return Promise.race([this.ended, this.started]);
  }

  private async start(): Promise<void> {
    phase.value = "starting";
    try {
      const [source, ...packs] = await Promise.all(["python.worker", ...ASSETS].map(loadPacked));
      const script = new TextDecoder().decode(await unpack(source));
      this.ending.signal.throwIfAborted();
      this.worker = new Worker(LOADER, { type: "module" });
      this.worker.onmessage = ({ data }) => this.listener?.(data);
      this.worker.onerror = (event) => {
        event.preventDefault();
        this.listener?.({ kind: "crashed", reason: event.message ?? "" });
      };
      this.worker.postMessage(script);
      await this.ask({
        kind: "start",
        assets: Object.fromEntries(ASSETS.map((name, i) => [name, packs[i]])),
      });
      phase.value = "on";
    } catch (error) {
      this.end(new CouldNotStart((error as Error).message));
    }
  }

  /** One request at a time: the caller waits for each answer. */
  ask<Result, Output = never>(request: Request, onOutput?: (output: Output) => void): Promise<Result> {
    const answer = new Promise<Result>((resolve) => {
      this.listener = (reply) => {
        if (reply.kind === "output") onOutput?.(JSON.parse(reply.json));
        else if (reply.kind === "done") resolve(JSON.parse(reply.json));
        else this.end(new (request.kind === "start" ? CouldNotStart : Error)(reply.reason));
      };
    });
    this.worker?.postMessage(request);
    return Promise.race([this.ended, answer]);
  }

  /** Without shared memory, which file:// forbids, ending the worker is the only way into an endless loop. */
  end(reason: Error = new Stopped()): void {
    if (!this.alive) return;
    this.worker?.terminate();
    this.listener = undefined;
    this.ending.abort(reason);
    phase.value = "off";
  }
}

let current: Python | undefined;
let queue: Promise<unknown> = Promise.resolve();

function startPython(): Python {
  if (!current?.alive) current = new Python();
  current.ready().catch(() => {}); // a job reports the failure, when its turn comes
  return current;
}

/** Runs `job` once the earlier ones are over. If Python ends meanwhile, the job fails without running. */
export function withPython<Result>(job: (python: Python) => Promise<Result>): Promise<Result> {
  const python = startPython();
  const result = queue.then(() => python.ready()).then(() => job(python));
  queue = result.catch(() => {});
  return result;
}

/** Typing calls this, so that the first run need not wait. */
export function warmUp(): void {
  if (!current) startPython();
}

export const stopPython = (): void => current?.end();
