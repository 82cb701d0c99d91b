/** Keeps nothing between jobs but the opened graphs. */
import { serve } from "../shell/worker";
import * as jobs from "./jobs";
import { Refusal } from "./refusal";

serve(jobs, (error) => error instanceof Refusal && [error.reason, error.values]);
