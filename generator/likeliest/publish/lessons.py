"""A lesson is Markdown with jinja2 in it: jinja2 fills in results and figures, then Markdown is rendered."""

import re
from dataclasses import dataclass, field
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


@dataclass
class Lesson:
    """The blocks of lesson.html call the `note_` methods as they are rendered."""

    html: Markup = field(default_factory=Markup)
    chapters: dict[str, Markup] = field(default_factory=dict)  # titles by id
    answers: dict[str, list[tuple[Markup, Markup]]] = field(
        default_factory=dict
    )  # by chapter, with questions
    outline: list[str] = field(default_factory=list)  # what links refer to: the same in every language

    def note_chapter(self, name: str, title: str) -> str:
        self.chapters[name], self.answers[name] = _inline(title), []
        return self.note("chapter", name)

    def note_question(
        self, name: str, question: str, choices: list[str], answer: int | None, body: str
    ) -> str:
        """An open question has no right choice, so its model answer stands in."""
        right = Markup(_MARKDOWN.render(body)) if answer is None else _inline(choices[int(answer)])
        self.answers.setdefault(next(reversed(self.chapters), ""), []).append((_inline(question), right))
        return self.note("question", f"{name} {answer}")

    def note(self, kind: str, name: str) -> str:
        self.outline.append(f"{kind} {name}")
        return ""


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
    name, language, lesson = page.name, edition.language, Lesson()
    context = {**shared_names(edition, root), **page.context(edition)}
    try:
        template = environment().get_template(f"{language}/{name}.md")
    except TemplateNotFound:
        raise InputError(f"site/lessons/{language}/{name}.md is missing.") from None
    macros = environment().get_template("lesson.html").make_module(context | {"lesson": lesson})
    blocks = {block: getattr(macros, block) for block in ("chapter", "figure", "predict", "reminder", "note")}
    html = _MARKDOWN.render(template.render({**blocks, **context}))
    # A wide table or formula scrolls inside its own box, which the keyboard must be able to reach.
    html = html.replace("<table>", '<div class="scroll" tabindex="0"><table>').replace(
        "</table>", "</table></div>"
    )
    lesson.html = Markup(html.replace('<div class="math block">', '<div class="math scroll" tabindex="0">'))
    return lesson
