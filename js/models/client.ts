/** The page's side of a worker that runs models. One that fails is replaced, and its job is done again. */
import { signal } from "@preact/signals";
import { startWorker } from "../shell/assets";
import { WorkerClient } from "../shell/worker";
import type * as jobs from "./jobs";
import { Refusal } from "./refusal";

type Jobs = typeof jobs;
export type SetUp = Parameters<Jobs["setUp"]>;

const [ATTEMPTS, FIRST_PATIENCE_SECONDS, SET_UP_SECONDS] = [3, 8, 90];

/** How many workers have had to be replaced. */
export const replacements = signal(0);

export class ModelWorker {
  private client?: WorkerClient;
  private patience = FIRST_PATIENCE_SECONDS;
  /** Jobs waiting or under way. */
  load = 0;

  constructor(private setUp: () => Promise<SetUp>) {}

  call<Job extends keyof Jobs>(job: Job, ...given: Parameters<Jobs[Job]>) {
    this.load++;
    return this.persist<Awaited<ReturnType<Jobs[Job]>>>([job, ...given]).finally(() => this.load--);
  }

  private async persist<Result>(message: unknown[], attempt = 1): Promise<Result> {
    const setUp = await this.setUp();
    if (!this.client?.alive) {
      if (this.client) [replacements.value, this.patience] = [replacements.value + 1, 2 * this.patience];
      this.client = new WorkerClient(startWorker("models"));
      this.client.call(["setUp", ...setUp], SET_UP_SECONDS).catch(() => {}); // the job fails with it
    }
    return this.client.call<Result>(message, this.patience).catch((error) => {
      if (Array.isArray(error)) throw new Refusal(error[0], error[1]);
      if (attempt === ATTEMPTS) throw new Refusal("workerFailed", { detail: error.message });
      return this.persist(message, attempt + 1);
    });
  }
}
