from typing import Any

from likeliest.publish import lessons
from likeliest.publish.outline import Lesson
from likeliest.publish.page import Edition, Page
from likeliest.publish.pages import all_pages


def _lessons(edition: Edition) -> list[tuple[Page, Lesson]]:
    """Every lesson of this language that has chapters to choose from."""
    pages = [page for page in (*edition.own, *all_pages()) if page is not PAGE]
    rendered = [
        (page, lessons.render(page, edition))
        for page in pages
        if page.language_for(edition) == edition.language
    ]
    return [(page, lesson) for page, lesson in rendered if len(lesson.chapters) > 1]


def context(edition: Edition) -> dict[str, Any]:
    """The answers come from the lessons themselves, so the two cannot disagree."""
    return {"labs": {page.name: lesson for page, lesson in _lessons(edition)}}


def data(edition: Edition) -> dict[str, Any]:
    return {
        "lessons": [
            {
                "name": page.name,
                "title": page.title(edition),
                "chapters": [[name, chapter.title.striptags()] for name, chapter in lesson.chapters.items()],
            }
            for page, lesson in _lessons(edition)
        ]
    }


PAGE = Page("teaching", order=50, context=context, data=data)
