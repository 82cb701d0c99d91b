"""A lesson is Markdown with jinja2 in it: jinja2 fills in results and figures, then Markdown is rendered."""

import re
from dataclasses import dataclass
from functools import cache
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined, TemplateNotFound
from markdown_it import MarkdownIt
from markupsafe import Markup, escape
from math_core import LatexToMathML
from mdit_py_plugins.dollarmath import dollarmath_plugin

from likeliest.errors import InputError
from likeliest.paths import SITE
from likeliest.publish import links, numbers
from likeliest.publish.page import Edition, Page


@dataclass(frozen=True)
class Lesson:
    html: Markup

    @property
    def chapters(self) -> list[tuple[str, Markup]]:
        found = re.findall(r'<section class="chapter" id="([^"]+)"[^>]*>\s*<h2[^>]*>(.*?)</h2>', self.html)
        return [(name, Markup(title)) for name, title in found]

    def answers(self, chapter: str) -> list[tuple[Markup, Markup]]:
        """A chapter's questions, each with its right choice or, if it is an open one, its model answer."""
        section = self.html.split(f'<section class="chapter" id="{chapter}"')[1].split("</section>")[0]
        pattern = (
            r"(?s)<legend><span.*?</span>(.*?)</legend>.*?</summary>\s*"
            r'(?:<p class="verdict">.*?<strong>(.*?)</strong></p>|(.*?)</details>)'
        )
        found = re.findall(pattern, str(section))
        return [(Markup(question), Markup(choice or prose)) for question, choice, prose in found]

    @property
    def outline(self) -> list[str]:
        """What links and slides refer to, which therefore must be the same in every language."""
        return re.findall(r'(?:class="chapter" id|data-figure|data-predict|data-answer)="[^"]*"', self.html)


def _mathml(latex: str, options: dict[str, Any]) -> str:
    return LatexToMathML().convert_with_local_state(latex, displaystyle=options["display_mode"])


_MARKDOWN = (
    MarkdownIt("commonmark").enable("table").use(dollarmath_plugin, renderer=_mathml, allow_labels=False)
)


def _inline(source: str) -> Markup:
    return Markup(_MARKDOWN.renderInline(source))


def _text(value: str) -> Markup:
    """Text from data, such as a model's tokens, that Markdown must not interpret."""
    return Markup(re.sub(r"[*_`$|~\\\[\]\n]", lambda mark: f"&#{ord(mark[0])};", str(escape(value))))


def plain_table(columns: list[str], rows: list[list[str]]) -> Markup:
    """A Markdown table of data."""
    lines = [columns, ["---"] * len(columns), *rows]
    return Markup("\n").join(Markup("| {} |").format(Markup(" | ").join(map(_text, line))) for line in lines)


@cache
def environment() -> Environment:
    jinja = Environment(
        loader=FileSystemLoader([SITE / "templates", SITE / "lessons"]),
        autoescape=True,
        undefined=StrictUndefined,
    )
    jinja.filters |= {**numbers.FILTERS, "inline": _inline, "text": _text}
    jinja.policies["json.dumps_kwargs"] = {
        "ensure_ascii": False,
        "allow_nan": False,
        "separators": (",", ":"),
    }
    return jinja


def shared_names(edition: Edition, root: str) -> dict[str, Any]:
    """What every template may use. `root` leads from the page to the site's top folder."""

    def link(name: str, /, **state: object) -> str:
        return f"{root}{edition.language}/{name}.html{links.fragment(**state)}"

    return {"t": edition.labels, "link": link, "language": edition.language}


def render(page: Page, edition: Edition, root: str = "../") -> Lesson:
    name, language = page.name, edition.language
    context = {**shared_names(edition, root), **page.context(edition)}
    try:
        template = environment().get_template(f"{language}/{name}.md")
    except TemplateNotFound:
        raise InputError(f"site/lessons/{language}/{name}.md is missing.") from None
    macros = environment().get_template("lesson.html").make_module(context)
    blocks = {block: getattr(macros, block) for block in ("chapter", "figure", "predict", "reminder", "note")}
    html = _MARKDOWN.render(template.render({**blocks, **context}))
    # A wide table or formula scrolls inside its own box, which the keyboard must be able to reach.
    html = html.replace("<table>", '<div class="scroll" tabindex="0"><table>').replace(
        "</table>", "</table></div>"
    )
    return Lesson(Markup(html.replace('<div class="math block">', '<div class="math scroll" tabindex="0">')))
