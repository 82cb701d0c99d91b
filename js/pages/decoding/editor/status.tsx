/** What went wrong with the last change, and what was adjusted. */
import { signal } from "@preact/signals";
import { Problem } from "../../../decoding/problem";
import { readTable } from "../../../decoding/reading";
import type { Table } from "../../../decoding/table";
import { writeTable } from "../../../decoding/writing";
import { Button } from "../../../figures/controls";
import { say, t } from "../page";
import { draftProblem, dropDraft, typed, workbench, write } from "../reader";

/** A change that was turned down before it made any text. It is shown until the text next changes. */
const refusal = signal<{ message: string; over: string } | null>(null);

export function refuse(message: string | null): void {
  refusal.value = message === null ? null : { message, over: typed.value };
}

/** Runs `action`, and shows the reason if the table's rules forbid it. */
export function attempt(action: () => void): boolean {
  try {
    refuse(null);
    action();
    return true;
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    refuse(say(error));
    return false;
  }
}

export const edit = (change: (table: Table) => Table): boolean =>
  attempt(() => write(writeTable(change(workbench.table.value))[0]));

export function Status() {
  const problem = draftProblem.value;
  const notices = workbench.table.value.notices;
  return (
    <>
      <div role="alert" id="table-problem">
        {refusal.value?.over === typed.value && <p class="problem">{refusal.value.message}</p>}
        {problem && (
          <div class="problem">
            <p>
              {say(problem)} {t("lastGoodStays")}
            </p>
            <div class="row">
              {problem.code === "bad_sum" && (
                <Button onClick={() => edit(() => readTable(typed.value, { normalize: true }))}>
                  {t("normalise")}
                </Button>
              )}
              <Button onClick={dropDraft}>{t("discard")}</Button>
            </div>
          </div>
        )}
      </div>
      <div role="status">{notices.length > 0 && <p class="notice">{notices.map(say).join(" ")}</p>}</div>
    </>
  );
}
