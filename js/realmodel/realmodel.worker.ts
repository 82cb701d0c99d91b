import { serve } from "../shell/worker";
import { Refusal } from "./about";
import { JOBS, type Jobs } from "./jobs";
import { addWeights, begin, open } from "./network";
import { openTokenizer } from "./text";

const running = new Map<number, AsyncGenerator>();

serve(
  {
    ...{ begin, addWeights, open, openTokenizer },
    /** One pass of a job, which its first call starts. */
    async advance(ticket: number, job?: [keyof Jobs, ...never[]]) {
      if (job) running.set(ticket, Reflect.apply(JOBS[job[0]], null, job.slice(1)));
      return running.get(ticket)?.next();
    },
    drop: (ticket: number) => running.delete(ticket),
  },
  (error) => error instanceof Refusal && { reason: error.reason, values: error.values },
);
