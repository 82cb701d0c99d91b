/** The page on which a student answers their sheet. */
import { signal } from "@preact/signals";
import { readReward } from "../../decoding/probabilities";
import { children, MAX_BYTES } from "../../decoding/table";
import { writeTable } from "../../decoding/writing";
import { Button, bound, FileButton, Select, TextField } from "../../figures/controls";
import { stepName } from "../../figures/naming";
import { Tree } from "../../figures/tree";
import { packedText } from "../../shell/codecs";
import { pageLink } from "../../shell/link";
import { start } from "../../shell/start";
import { storageFailed } from "../../shell/storage";
import { answer, answers, followSheet, lastSaved, save, take } from "./answers";
import { type Blank, type Sheet, sequences, sheet, t } from "./sheet";

type Key = Parameters<typeof t>[0];
const LONGEST = 1000;
const CHOICES = {
  sequence: sequences.map((each) => [each, each] as const),
  yesNo: (["yes", "no"] as const).map((each) => [each, t(each)] as const),
};

const typedIn = (key: string) => answers.value[key] ?? "";
const isUnreadable = (key: string, { kind }: Blank) =>
  kind === "number" && typeof readReward(typedIn(key)) === "string";

function Field({ question, blank }: { question: string; blank: Blank }) {
  const { name, label, kind } = blank;
  const id = `${question}.${name}`;
  const value = bound(
    () => typedIn(id),
    (text) => answer({ [id]: text }),
  );
  return (
    <div class={`blank ${kind}-blank`}>
      {kind === "sequence" || kind === "yesNo" ? (
        <Select id={id} label={label} value={value} options={[["", "–"], ...CHOICES[kind]]} />
      ) : (
        <TextField id={id} label={label} value={value} longest={LONGEST} />
      )}
      {isUnreadable(id, blank) && <small class="unreadable">{t("notANumber")}</small>}
    </div>
  );
}

const countsLink = ({ table, values }: Sheet) =>
  pageLink("decoding", {
    table: packedText(MAX_BYTES).write(writeTable(table)[0]),
    seed: values.seed,
    n: values.samples?.replaceAll(",", ""),
    marks: 1,
    view: "samples",
    at: "scene-views",
  });

const refused = signal(false);
function open(text: string): void {
  refused.value = !take(text);
}

function Opening({ pasting }: { pasting?: boolean }) {
  const pasted = bound(() => "", open);
  return (
    <>
      <div class="controls">
        <FileButton
          id="open-sheet"
          label={t("openFile")}
          accept=".html,.json,.txt"
          onFile={(file) => void file.slice(0, 1e6).text().then(open)}
        />
        {pasting && <TextField id="link" label={t("pasteLink")} value={pasted} longest={10_000} />}
      </div>
      <div role="alert">{refused.value && <p class="problem">{t("notASheet")}</p>}</div>
    </>
  );
}

function HandIn({ mine }: { mine: Sheet }) {
  const unfinished = mine.questions.flatMap(([question, blanks], i) =>
    blanks.some(
      (blank) =>
        !typedIn(`${question}.${blank.name}`).trim() || isUnreadable(`${question}.${blank.name}`, blank),
    )
      ? i + 1
      : [],
  );
  const saved = lastSaved.value;
  return (
    <div class="hand-in">
      <h2>{t("handIn")}</h2>
      <p>{unfinished.length ? t("unfinished", { numbers: unfinished.join(t("comma")) }) : t("finished")}</p>
      <Button id="save-answers" primary onClick={() => save(mine)}>
        {t("save")}
      </Button>
      <p role="status">
        {saved
          ? t(saved.answers === answers.value ? "saved" : "changed", { file: saved.file })
          : t("saveHint")}
      </p>
      <Opening />
    </div>
  );
}

/** On a phone the tree is screens above most questions, so its numbers come along. */
const Reminder = ({ table }: Pick<Sheet, "table">) => (
  <p class="reminder" aria-hidden="true">
    {children(table, 0).map((letter) => (
      <span key={letter}>
        {[letter, ...children(table, letter)].map((node) => (
          <span key={node}>
            {stepName(table, node)} {table.given.p[node]}
          </span>
        ))}
      </span>
    ))}
  </p>
);

function Homework() {
  const mine = sheet.value;
  if (!mine)
    return (
      <>
        <p>{t("noSheet")}</p>
        <Opening pasting />
      </>
    );
  return (
    <div class="answering">
      <div class="given">
        <p class="student">
          <b>
            <bdi>{mine.name}</bdi>
          </b>{" "}
          <bdi>{t("id", { id: mine.id })}</bdi>
        </p>
        <p>{t("intro")}</p>
        <Tree table={mine.table} joints={false} />
        <p class={storageFailed.value ? "problem" : "hint"}>{t(storageFailed.value ? "notKept" : "kept")}</p>
      </div>
      <div>
        <Reminder table={mine.table} />
        <ol class="questions">
          {mine.questions.map(([question, blanks], i) => (
            <li key={question}>
              <fieldset>
                <legend>
                  <b>
                    {i + 1}. {t(question as Key)}
                  </b>{" "}
                  {t(`${question}.ask` as Key, mine.values)
                    .split("\n")
                    .map((line, at) => (at % 2 ? <code key={at}>{line}</code> : line))}
                </legend>
                {question === "lab" && (
                  <a id="counts" class="button" target="_blank" rel="noopener" href={countsLink(mine)}>
                    {t("openCounts")}
                  </a>
                )}
                <div class="blanks">
                  {blanks.map((blank) => (
                    <Field key={blank.name} question={question} blank={blank} />
                  ))}
                </div>
              </fieldset>
            </li>
          ))}
        </ol>
        <HandIn mine={mine} />
      </div>
    </div>
  );
}

followSheet();
start({ homework: Homework });
