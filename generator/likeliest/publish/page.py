"""What a page declares about itself, and what it is told about the site being built."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from likeliest.publish.labels import Labels


@dataclass(frozen=True)
class Edition:
    """The site in one language."""

    language: str
    labels: Labels
    base_url: str | None = None
    tables: Path | None = None  # a lecturer's own presets


def _nothing(*_: Edition) -> Mapping[str, Any]:
    return {}


@dataclass(frozen=True)
class Page:
    """`name` also names the page's lesson, label file, script and style sheet."""

    name: str
    order: int  # in the site's menu
    labels: tuple[str, ...] = ()  # further label files that its script reads
    context: Callable[[Edition], Mapping[str, Any]] = _nothing  # variables of its lesson
    data: Callable[[Edition], Mapping[str, Any]] = _nothing  # JSON for its script
    downloads: Callable[[Edition], Mapping[str, bytes]] = _nothing  # files beside the page
    assets: Callable[[], Mapping[str, bytes]] = _nothing  # files that every language shares
