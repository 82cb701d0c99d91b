"""One package a page, holding its `PAGE` and all that only it needs."""

import importlib
import pkgutil

from likeliest.publish.page import Page


def all_pages() -> list[Page]:
    modules = (importlib.import_module(f"{__name__}.{each.name}") for each in pkgutil.iter_modules(__path__))
    return sorted((module.PAGE for module in modules), key=lambda page: page.order)
