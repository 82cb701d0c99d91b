"""What the benchmarks of pages share."""

import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import psutil
from playwright.sync_api import Browser, sync_playwright

from likeliest.files import write_folder
from likeliest.publish.model import SiteModel
from likeliest.publish.site import site_files
from tooling import chromium


@contextmanager
def browser_and_site(model: SiteModel | None = None) -> Iterator[tuple[Browser, Path]]:
    """Chromium, and a fresh build in a scratch folder."""
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        write_folder(Path(folder), site_files(model=model))
        yield chromium.launch(playwright), Path(folder)


def _pages(browser: Browser) -> list[int]:
    """The processes that hold pages, and their workers too."""
    processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
    return [each["id"] for each in processes if each["type"] == "renderer"]


def resident(browser: Browser) -> int:
    return max(int(psutil.Process(page).memory_info().rss) for page in _pages(browser))


@contextmanager
def watching_memory(browser: Browser) -> Iterator[list[int]]:
    """Gives a list that fills with what the pages hold, every 20 ms."""
    pages, done = [psutil.Process(page) for page in _pages(browser)], threading.Event()
    readings: list[int] = []

    def watch() -> None:
        while not done.wait(0.02):
            readings.append(max(page.memory_info().rss for page in pages if page.is_running()))

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield readings
    finally:
        done.set()
