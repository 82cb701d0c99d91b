/** Does one job at a time, and keeps nothing between jobs but the opened graphs. */
import * as jobs from "./jobs";
import { Refusal } from "./refusal";

addEventListener(
  "message",
  async ({ data: [job, ...given] }: MessageEvent<[keyof typeof jobs, ...unknown[]]>) => {
    try {
      postMessage({ value: await Reflect.apply(Reflect.get(jobs, job), null, given) });
    } catch (error) {
      postMessage(
        error instanceof Refusal ? { refusal: [error.reason, error.values] } : { crash: String(error) },
      );
    }
  },
);
