"""Going through a lab by keyboard alone, as a reader and as a presenter."""

import pytest
from playwright.sync_api import expect

LABS = ["decoding", "objectives"]
FOCUS = """() => {
  const kinds = {
    choice: ".question input", reveal: ".predict > details > summary", end: "footer *", slider: "[type=range]"
  };
  return Object.keys(kinds).find((kind) => document.activeElement.matches(kinds[kind])) ?? "other";
}"""
STAGE = """async () => {
  for (let frame = 0; frame < 4; frame++) await new Promise(requestAnimationFrame);
  const shown = (kind) => [...document.querySelectorAll(kind)].filter((e) => e.checkVisibility()).length;
  const main = document.querySelector("main");
  const { scrollWidth, scrollHeight } = document.documentElement;
  return {
    at: document.querySelector("#toolbar output").textContent,
    slots: shown(".slot"), questions: shown(".question"), answers: shown(".predict > details[open]"),
    scale: main.getBoundingClientRect().width / main.offsetWidth,
    titles: shown("main h2"), sideways: scrollWidth > innerWidth, below: scrollHeight - innerHeight,
  };
}"""


@pytest.mark.parametrize("name", LABS)
def test_a_reader_completes_the_lab_by_keyboard(visit, name):
    page = visit(name)
    sliders = 0
    for _ in range(1500):
        page.keyboard.press("Tab")
        focus = page.evaluate(FOCUS)
        if focus == "end":
            break
        if focus == "slider":
            before = page.evaluate("document.activeElement.value")
            page.keyboard.press("ArrowRight" if before == "0" else "ArrowLeft")
            assert page.evaluate("document.activeElement.value") != before
            sliders += 1
        elif focus != "other":
            page.keyboard.press("Space")
        if focus == "reveal":
            page.evaluate("new Promise(go => setTimeout(go))")
    assert focus == "end"
    assert sliders
    assert page.locator(".predict > details[open]").count() == page.locator(".predict").count() > 3
    assert page.locator(".question input:checked").count() == page.locator(".question:has(input)").count()


@pytest.mark.parametrize("name", LABS)
def test_a_presenter_gets_through_with_a_clicker(visit, name):
    page = visit(name, width=1024, height=768)
    page.add_style_tag(content="* { zoom: 1 !important }")  # as in Firefox before 126
    page.locator("#present").press("Enter")
    stages = [page.evaluate(STAGE)]
    while len(set(stages[-1]["at"].split(" / "))) > 1:
        page.keyboard.press("PageDown" if len(stages) % 2 else "ArrowRight")
        stages.append(page.evaluate(STAGE))
        assert len(stages) < 200
    for stage in stages:
        assert stage["slots"] <= 1 == stage["titles"], stage
        assert not stage["sideways"], stage
    assert (
        sum(stage["questions"] and not stage["answers"] for stage in stages)
        == page.locator(".predict").count()
    )
    assert [stage for stage in stages if stage["below"] > 0] == []
    assert max(stage["scale"] for stage in stages) > 1.2
    page.keyboard.press("Escape")
    expect(page.locator("h1")).to_be_visible()
