/** What the build gives this page (see publish/pages/playground.py), and its words. */
import type { Manifest, ModelName, RunSettings } from "../../models/manifest";
import { Refusal } from "../../models/refusal";
import { boot } from "../../shell/boot";
import { labels } from "../../shell/labels";

export const WORLDS = ["course", "control"] as const;
export type World = (typeof WORLDS)[number];

export interface ReferenceRun {
  world: World;
  settings: RunSettings;
  curve: [step: number, loss: number, accuracy: number][];
}

interface Given {
  manifest: Manifest;
  /** The assets that make up onnxruntime's WebAssembly. */
  runtime: string[];
  vocabulary: string[];
  /** The words that each position of a review allows. Positive adjectives come first. */
  template: string[][];
  slots: Record<"food" | "food_adjective" | "conjunction" | "staff" | "staff_adjective" | "verdict", number>;
  firstReview: string[];
  trainingReviews: number;
  heldOutBatches: number;
  longestLine: number;
  reference: ReferenceRun[];
}

export const given = boot.data as Given;
export const { manifest, slots, template } = given;
export const MODEL_NAMES = Object.keys(manifest.models) as ModelName[];

export const t = labels<typeof import("../../../site/labels/en/playground.json")>("playground");

export const explain = (error: unknown): string =>
  error instanceof Refusal ? t(error.reason, error.values) : t("workerFailed", { detail: String(error) });
