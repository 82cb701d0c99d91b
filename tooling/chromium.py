"""Finds and starts Chromium, for the tests and the benchmarks."""

import os
import shutil

from playwright.sync_api import Browser, Playwright

SETTING = "LIKELIEST_CHROMIUM"
_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
# The first three start processes for each new window, which doubles the cost of a short test.
# This list replaces Playwright's own, so the rest repeat what matters of that.
_FEATURES_OFF = (
    *("WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "SpareRendererForSitePerProcess"),
    *("AvoidUnnecessaryBeforeUnloadCheckSync", "DestroyProfileOnBrowserClose", "PaintHolding"),
    *("AimEnabled", "HttpsUpgrades", "HttpsFirstBalancedModeAutoEnable", "LensOverlay", "MediaRouter"),
    *("NetworkTimeServiceQuerying", "OptimizationHints", "PreconnectToSearch"),
)


def installed() -> str | None:
    """The browser named by the setting, else one on PATH. None leaves it to Playwright's own."""
    return os.environ.get(SETTING) or next(filter(None, map(shutil.which, _NAMES)), None)


def launch(playwright: Playwright, *flags: str) -> Browser:
    # No name resolves, so neither a page nor the browser itself can reach past this machine.
    offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    always = ["--disable-quic", offline, f"--disable-features={','.join(_FEATURES_OFF)}"]
    return playwright.chromium.launch(executable_path=installed(), args=[*always, *flags])
