/** The page's side of a worker that runs models. One that fails is replaced, and its job is done again. */
import { signal } from "@preact/signals";
import { startWorker } from "../shell/assets";
import { WorkerClient } from "../shell/worker";
import type * as jobs from "./jobs";
import type { RunSettings } from "./manifest";
import { Refusal } from "./refusal";
import type { Progress, Text } from "./training";

type Jobs = typeof jobs;
type Result<Job extends keyof Jobs> = Promise<Awaited<ReturnType<Jobs[Job]>>>;
export type SetUp = Parameters<Jobs["setUp"]>;

const [ATTEMPTS, FIRST_PATIENCE_SECONDS, SET_UP_SECONDS] = [3, 8, 90];

/** How many workers have had to be replaced. */
export const replacements = signal(0);

export class ModelWorker {
  private client?: WorkerClient;
  private settingUp?: Promise<unknown>;
  private patience = FIRST_PATIENCE_SECONDS;
  /** Jobs waiting or under way. */
  load = 0;

  constructor(private setUp: () => Promise<SetUp>) {}

  call<Job extends keyof Jobs>(job: Job, ...given: Parameters<Jobs[Job]>): Result<Job> {
    const attempt = (left: number): Result<Job> =>
      this.once(job, ...given).catch((error) => {
        if (error instanceof Refusal) throw error;
        if (!left) throw new Refusal("workerFailed", { detail: error.message });
        return attempt(left - 1);
      });
    return attempt(ATTEMPTS - 1);
  }

  async once<Job extends keyof Jobs>(job: Job, ...given: Parameters<Jobs[Job]>): Result<Job> {
    this.load++;
    try {
      return await (await this.started()).call<never>([job, ...given], this.patience);
    } catch (error) {
      throw Array.isArray(error) ? new Refusal(error[0], error[1]) : error;
    } finally {
      this.load--;
    }
  }

  async started(): Promise<WorkerClient> {
    const setUp = await this.setUp();
    if (!this.client?.alive) {
      if (this.client) [replacements.value, this.patience] = [replacements.value + 1, 2 * this.patience];
      this.client = new WorkerClient(startWorker("models"));
      this.settingUp = this.client.call(["setUp", ...setUp], SET_UP_SECONDS);
    }
    const { client } = this;
    await this.settingUp;
    return client;
  }
}

/** The workers that train. One starts only when all those before it are busy. */
export class Trainers {
  private readonly workers: ModelWorker[];

  constructor(count: number, setUp: () => Promise<SetUp>) {
    this.workers = Array.from({ length: count }, () => new ModelWorker(setUp));
  }

  private byLoad = () => this.workers.toSorted((a, b) => a.load - b.load);

  get idlest(): ModelWorker {
    return this.byLoad()[0];
  }

  /** Shares the steps between two workers if there are two for each of the `runs` under way. The result is the same. */
  async advance(runs: number, ...given: [RunSettings, Text, Progress, count: number]): Result<"advance"> {
    if (2 * runs > this.workers.length) return this.idlest.call("advance", ...given);
    const [first, second] = this.byLoad();
    const { port1, port2 } = new MessageChannel();
    const together = async () => {
      await Promise.all([first.started(), second.started()]); // or one would wait out the other's start
      return Promise.all([
        first.once("advance", ...given, port1, 0),
        second.once("assist", ...given, port2, 1),
      ]);
    };
    first.load++;
    second.load++;
    try {
      return (await together())[0];
    } catch (error) {
      if (error instanceof Refusal) throw error;
      return this.idlest.call("advance", ...given);
    } finally {
      first.load--;
      second.load--;
    }
  }
}
