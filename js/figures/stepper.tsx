import { shell } from "../shell/labels";
import { steppers } from "../shell/present";
import { type Bound, Button } from "./controls";

interface Props {
  /** Counted from 1. */
  at: Bound<number>;
  steps: number;
  /** The first and last step that a clicker takes, if that is not all of them. */
  stretch?: () => [number, number];
}

/** Back and Next, for a figure that goes a step at a time. On a slide the clicker presses them. */
export function Stepper({ at, steps, stretch = () => [1, steps] }: Props) {
  function move(by: number, [first, last] = stretch()): boolean {
    const from = Math.min(at.value, last);
    at.value = Math.max(first, Math.min(last, from + by));
    return at.value !== from;
  }
  return (
    <div class="row stepper" ref={(row) => void (row && steppers.set(row, move))}>
      <Button disabled={at.value <= 1} onClick={() => move(-1, [1, steps])}>
        {shell("previous")}
      </Button>
      <Button primary disabled={at.value >= steps} onClick={() => move(1, [1, steps])}>
        {shell("nextStep")}
      </Button>
    </div>
  );
}
