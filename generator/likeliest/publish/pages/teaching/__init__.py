from typing import Any

from likeliest.publish import lessons
from likeliest.publish.page import Edition, Page
from likeliest.publish.pages import decoding, objectives


def context(edition: Edition) -> dict[str, Any]:
    """The answers come from the lessons themselves, so the two cannot disagree."""
    return {"labs": {page.name: lessons.render(page, edition) for page in (decoding.PAGE, objectives.PAGE)}}


PAGE = Page("teaching", order=50, context=context)
