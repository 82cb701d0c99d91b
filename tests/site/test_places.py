"""A link keeps the place, and can hold a selection of chapters or one figure."""

import html
import re

import pytest
from playwright.sync_api import expect

from tests.site.steps import reveal, share

PHONE = {"width": 390, "height": 700, "reduced_motion": "reduce"}


def on_a_phone(visit, link):
    """The link as it opens, and then in the other language."""
    page = visit("decoding", link.split("#")[1], **PHONE)
    yield page
    page.get_by_role("link", name="中文").click()
    page.wait_for_url("**/zh/**")
    yield page
    expect(page.locator("#link-faults")).to_be_empty()


def joints(page):
    return page.locator("[data-figure=truncation] .ending > .number")


def test_sharing_from_mid_page(visit):
    page = visit("decoding", "at=lamps")
    page.locator("#truncation h2").evaluate("(title) => title.scrollIntoView({ block: 'center' })")
    page.locator("[data-figure=truncation] select").select_option("topP")
    expect(joints(page).last).to_have_text("0")
    values = joints(page).all_inner_texts()
    for opened in on_a_phone(visit, share(page)):
        expect(opened.locator("#truncation h2")).to_be_in_viewport()
        expect(joints(opened)).to_have_text(values)


def test_the_address_and_a_reload_follow_the_scrolling(visit):
    page = visit("decoding", "at=lamps")
    entries = page.evaluate("history.length")
    page.locator("#scene-trap").evaluate("(scene) => scene.scrollIntoView()")
    page.wait_for_url("**at=scene-trap*")
    assert page.evaluate("history.length") == entries
    page.reload()
    expect(page.locator("[data-figure=trap]")).to_be_in_viewport()


def test_sharing_from_a_slide(visit):
    page = visit("decoding", "slide=truncation.truncation.answer")
    page.locator("[data-figure=truncation] [type=range]").press("ArrowRight")
    expect(page.locator("[data-figure=truncation] .reading")).to_have_text("3")
    values, number = joints(page).all_inner_texts(), page.inner_text("#toolbar output")
    for opened in on_a_phone(visit, share(page)):
        expect(opened.locator("#toolbar output")).to_have_text(number)
        expect(opened.locator("[data-predict=truncation] .explanation")).to_be_visible()
        expect(joints(opened)).to_have_text(values)
        assert opened.evaluate("document.documentElement.scrollWidth") == 390


def test_all_hidden_keeps_the_chapter_and_moves_its_figure_back(visit):
    page = visit("decoding", "slide=truncation.truncation.answer&t=2")
    for opened in on_a_phone(visit, share(page, "All hidden")):
        expect(opened.locator("#truncation h2")).to_be_in_viewport()
        expect(opened.locator("[data-count=B1]")).to_have_text("258")
        assert "0" not in joints(opened).all_inner_texts()
        assert opened.locator(":is(.explanation, .takeaway p):visible").count() == 0


def test_a_place_that_is_hidden_gives_way_to_its_chapter(visit):
    expect(visit("decoding", "at=scene-errors").locator("#audit h2")).to_be_in_viewport()


def test_a_lecturer_chooses_and_orders_chapters(visit):
    page = visit("teaching")
    for title in ("The likeliest step", "Two lamps", "Beam search", "Two lamps"):
        page.locator("#offered").get_by_label(title).click()
    page.get_by_role("button", name="Move “Beam search” earlier").click()
    assert page.input_value("#chapters-link").endswith("/en/decoding.html#v=2&chapters=beam,joint")
    page.get_by_role("link", name="Open the page").click()

    titles = ["Beam search", "The likeliest step and the likeliest sequence"]
    expect(page.locator("main h2:visible")).to_have_text(titles)
    page.click(".contents summary")
    expect(page.locator(".contents a:visible")).to_have_text(titles)
    page.emulate_media(media="print")
    expect(page.locator("main :is(h2, .part):visible")).to_have_text(titles)
    page.emulate_media(media="screen")
    page.click("#present")
    seen = []
    while len(set(page.inner_text("#toolbar output").split(" / "))) > 1:
        seen.append(page.inner_text("main h2:visible"))
        page.keyboard.press("PageDown")
    assert list(dict.fromkeys(seen)) == titles
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Show them all").click()
    expect(page.locator("main h2:visible")).to_have_count(17)
    expect(page.locator("main h2").first).to_have_text(titles[1])


def test_a_misspelt_chapter_is_named(visit):
    expect(visit("decoding", "chapters=beam,jiont").locator("#link-faults")).to_contain_text("jiont")


@pytest.mark.parametrize(
    ("name", "question", "figure"), [("decoding", "cooler", "falling"), ("objectives", "floor", "line-loss")]
)
def test_a_figure_is_embedded_with_its_state(visit, served, name, question, figure):
    page = visit(name, base=served, reduced_motion="reduce")
    reveal(page, question)
    shown = page.locator(f"[data-figure={figure}] figure")
    page.wait_for_url(f"**open={question}*")
    readings = shown.locator(".reading, .count, .caption").all_text_contents()
    page.click("#share")
    page.get_by_text("Embed a figure").click()
    page.select_option("#embed-figure", figure)
    snippet = page.input_value("#embed-code")
    assert f"embed={figure}" in html.unescape(re.fullmatch('<iframe src="([^"]*)".*></iframe>', snippet)[1])

    page.route(
        "**/course.html",
        lambda route: route.fulfill(content_type="text/html", body=f"<p style='height:150vh'></p>{snippet}"),
    )
    page.goto(f"{served}course.html")
    entries, frame = page.evaluate("history.length"), page.frame_locator("iframe")
    expect(frame.locator(".reading, .count, .caption")).to_have_text(readings)
    assert frame.locator(":is(h1, h2, nav, .predict):visible").count() == 0
    assert page.evaluate("scrollY") == 0
    assert page.frames[1].evaluate("document.documentElement.scrollHeight <= innerHeight")
    frame.locator("[type=range]").press("Home")
    page.frames[1].wait_for_function("/until=|\\.t=/.test(location.hash)")
    assert page.evaluate("history.length") == entries
