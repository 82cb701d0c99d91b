type Reason = keyof typeof import("../../site/labels/en/playground.json");

/** Something the reader can put right. It names a label, so that the page words it in its own language. */
export class Refusal extends Error {
  constructor(
    readonly reason: Reason,
    readonly values: Record<string, string | number> = {},
  ) {
    super(reason);
  }
}
