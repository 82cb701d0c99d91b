/** The results that Python computed for this page's figures: see publish/pages/decoding. */
import { boot } from "../../shell/boot";

interface CountedModel {
  examples: { input: string; label: string; p: number }[][];
  loss: number;
  written: string[];
}

export const stored = boot.data as Record<"shifted" | "unshifted", CountedModel> & {
  errors: Record<string, number[]>;
};
