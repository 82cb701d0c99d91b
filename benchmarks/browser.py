"""What the benchmarks of pages share."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import psutil
from playwright.sync_api import Browser, sync_playwright

from likeliest.files import write_folder
from likeliest.publish.site import site_files
from tooling import chromium


@contextmanager
def browser_and_site() -> Iterator[tuple[Browser, Path]]:
    """Chromium, and a fresh build in a scratch folder."""
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        write_folder(Path(folder), site_files())
        yield chromium.launch(playwright), Path(folder)


def resident(browser: Browser) -> int:
    """The memory of the largest page process, which holds the workers too."""
    processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
    return max(
        psutil.Process(each["id"]).memory_info().rss for each in processes if each["type"] == "renderer"
    )
