"""Finds and starts Chromium, for the tests and the benchmarks."""

import os
import shutil

from playwright.sync_api import Browser, Playwright

SETTING = "LIKELIEST_CHROMIUM"
_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")


def installed() -> str | None:
    """The browser named by the setting, else one on PATH. None leaves it to Playwright's own."""
    return os.environ.get(SETTING) or next(filter(None, map(shutil.which, _NAMES)), None)


def launch(playwright: Playwright, *flags: str) -> Browser:
    # No name resolves, so neither a page nor the browser itself can reach past this machine.
    offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    return playwright.chromium.launch(executable_path=installed(), args=["--disable-quic", offline, *flags])
