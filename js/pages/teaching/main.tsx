/** Choosing and ordering a lesson's chapters, for a link that holds just those. */
import { Button, bound, CopyField, Select, Toggle } from "../../figures/controls";
import { boot } from "../../shell/boot";
import { listOf, oneOf } from "../../shell/codecs";
import { labels } from "../../shell/labels";
import { field, pageLink, publicLink } from "../../shell/link";
import { start } from "../../shell/start";

const t = labels<typeof import("../../../site/labels/en/teaching.json")>("teaching");
const data = boot.data as {
  lessons: { name: string; title: string; chapters: [id: string, title: string][] }[];
};

const lessons = data.lessons.map(({ name, title, chapters }) => {
  const titles = new Map(chapters);
  const chosen = field(`${encodeURIComponent(name)}.chapters`, [], listOf(oneOf([...titles.keys()])));
  return { name, title, titles, chosen };
});
const lessonName = field("lesson", lessons[0].name, oneOf(lessons.map(({ name }) => name)));

function Picker() {
  const { name, titles, chosen } = lessons.find((lesson) => lesson.name === lessonName.value) ?? lessons[0];
  const ids = [...new Set(chosen.value)];
  const state = { chapters: ids.join() };
  const ticked = (id: string) =>
    bound(
      () => ids.includes(id),
      (on) => (chosen.value = on ? [...ids, id] : ids.filter((other) => other !== id)),
    );
  const move = (i: number, by: number) => (chosen.value = ids.toSpliced(i, 1).toSpliced(i + by, 0, ids[i]));
  return (
    <div class="picker">
      <Select
        id="lesson"
        label={t("lesson")}
        value={lessonName}
        options={lessons.map((each) => [each.name, each.title])}
      />
      <div class="panels">
        <fieldset id="offered">
          <legend class="panel-title">{t("tick")}</legend>
          {[...titles].map(([id, title]) => (
            <Toggle key={`${name} ${id}`} label={title} value={ticked(id)} />
          ))}
        </fieldset>
        <div>
          <p class="panel-title">{t("order")}</p>
          {!ids.length && <p class="hint">{t("noneTicked")}</p>}
          <ol id="ordered">
            {ids.map((id, i) => (
              <li key={id}>
                <span>{titles.get(id)}</span>
                <Button
                  label={t("earlier", { title: titles.get(id) ?? "" })}
                  disabled={i === 0}
                  onClick={() => move(i, -1)}
                >
                  ↑
                </Button>
                <Button
                  label={t("later", { title: titles.get(id) ?? "" })}
                  disabled={i === ids.length - 1}
                  onClick={() => move(i, 1)}
                >
                  ↓
                </Button>
              </li>
            ))}
          </ol>
          {ids.length > 0 && (
            <>
              <CopyField id="chapters-link" label={t("yourLink")} text={publicLink(name, state)} />
              <div class="row">
                <a class="button primary" href={pageLink(name, state)}>
                  {t("openPage")}
                </a>
                <a class="button" href={pageLink(name, { ...state, slide: ids[0] })}>
                  {t("openSlides")}
                </a>
                <a class="button" href={pageLink(name, { ...state, reveal: 1 })}>
                  {t("openKey")}
                </a>
              </div>
              <p class="hint">{t("printHint")}</p>
            </>
          )}
        </div>
      </div>
    </div>
  );
}

start({ picker: Picker });
