"""The decoding lab in Chromium, and every page's first load."""

import gzip
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median, quantiles
from urllib.parse import urlsplit
from urllib.request import url2pathname

import numpy as np
from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.harness import Cost, Row, seconds_of
from likeliest.files import write_folder
from likeliest.publish.page import all_pages
from likeliest.publish.site import site_files
from tooling import chromium

random = np.random.default_rng()

# From an input to the moment that the figure shows its counts again.
UNTIL_COUNTED = """async (value) => {
  const slider = document.getElementById("temperature");
  const start = performance.now();
  slider.value = value;
  slider.dispatchEvent(new Event("input", { bubbles: true }));
  await null; await null;
  while (!document.querySelector("[data-count]")) await new Promise((go) => setTimeout(go));
  await new Promise((go) => requestAnimationFrame(() => setTimeout(go)));
  return (performance.now() - start) / 1000;
}"""


def table_text(widths: list[int]) -> bytes:
    lines, prefixes = ["prefix,token,probability"], [""]
    for width in widths:
        for prefix in prefixes:
            lines += (f"{prefix},t{i},{p}" for i, p in enumerate(random.dirichlet(np.ones(width))))
        prefixes = [f"{prefix} t{i}".strip() for prefix in prefixes for i in range(width)]
    return "\n".join(lines).encode()


def lab(browser: Browser, site: Path, state: str = "reveal=1") -> Page:
    page = browser.new_page(viewport={"width": 1280, "height": 900})
    page.goto(f"{(site / 'en' / 'decoding.html').as_uri()}#{state}")
    page.wait_for_function("!document.querySelector('.waiting')")
    return page


def open_table(page: Page, content: bytes) -> None:
    page.set_input_files("#open-table", {"name": "table.csv", "mimeType": "text/csv", "buffer": content})
    page.wait_for_function("document.querySelector('[data-count^=t]') && !document.querySelector('.waiting')")


def heap(page: Page) -> int:
    return int(page.context.new_cdp_session(page).send("Runtime.getHeapUsage")["totalSize"])


def drag_cost(page: Page, slowdown: int) -> float:
    """The 95th percentile of main-thread time for a real drag's moves: script, layout and paint."""
    page.locator("#temperature").evaluate("(slider) => slider.scrollIntoView()")
    box = page.locator("#temperature").bounding_box()
    assert box
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable")
    session.send("Emulation.setCPUThrottlingRate", {"rate": slowdown})

    def busy() -> float:
        metrics = session.send("Performance.getMetrics")["metrics"]
        return float(next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration"))

    height, costs = box["y"] + box["height"] / 2, []
    page.mouse.move(box["x"] + box["width"] / 2, height)
    page.mouse.down()
    for share in [*np.linspace(0.02, 0.98, 35), *np.linspace(0.95, 0.05, 33)] * 2:  # a new stop at each move
        before = busy()
        page.mouse.move(box["x"] + share * box["width"], height)
        page.wait_for_timeout(40 * slowdown**0.5)
        costs.append(busy() - before)
    page.mouse.up()
    return quantiles(costs, n=20)[-1]


def lab_rows(browser: Browser, site: Path) -> Iterator[Row]:
    feature = "Slider, 95th percentile of main-thread work"
    for name, state in [("answers hidden", ""), ("every figure shown", "reveal=1")]:
        with lab(browser, site, state) as page:
            seconds = drag_cost(page, 4)
        case = f"course table, N = 6,000, CPU slowed 4x, {name}"
        yield Row(feature, "page", case, Cost(seconds), target="under 16 ms", met=seconds < 0.016)

    with lab(browser, site, "n=1000000") as page:
        seconds = median(page.evaluate(UNTIL_COUNTED, stop) for stop in range(12, 33))
    case = "course table, 10^6 samples"
    yield Row(
        "From input to counts on screen", "page", case, Cost(seconds), target="100 ms", met=seconds < 0.1
    )

    for widths in ([10] * 3, [10] * 4, [10_000], [2] * 13, [10] * 5):
        case = f"{int(np.prod(widths)):,} sequences of {len(widths)}"
        content = table_text(widths)
        with lab(browser, site, "") as page:
            seconds = seconds_of(lambda: open_table(page, content))  # noqa: B023
            yield Row("Open a table", "page", case, Cost(seconds, heap(page)))
            seconds = drag_cost(page, 1)
        target = "under 50 ms" if np.prod(widths) == 10_000 else ""
        yield Row(feature, "page", case, Cost(seconds), target=target, met=seconds < 0.05 if target else None)


def first_load(browser: Browser, site: Path, language: str, name: str, state: str = "") -> Row:
    loaded: set[str] = set()
    with browser.new_page() as page:
        page.on("request", lambda request: loaded.add(request.url))
        page.goto(f"{(site / language / name).as_uri()}.html#{state}")
        seconds = (
            page.evaluate("performance.getEntriesByType('navigation')[0].domContentLoadedEventEnd") / 1000
        )
        page.wait_for_timeout(1000)
        memory = heap(page)
    files = [Path(url2pathname(urlsplit(url).path)) for url in loaded if url.startswith("file:")]
    size = sum(len(gzip.compress(file.read_bytes())) for file in files)
    limited = name == "decoding"
    return Row(
        "First load",
        "page",
        f"{language}/{name}.html" + (f"#{state}" if state else ""),
        Cost(seconds, memory),
        note=f"{size / 1000:,.1f} kB gzipped",
        target="100 kB" if limited else "",
        met=size <= 100_000 if limited else None,
    )


def run() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        site, browser = Path(folder), chromium.launch(playwright)
        write_folder(site, site_files())
        for page in all_pages():
            yield first_load(browser, site, "en", page.name)
        yield first_load(browser, site, "zh", "decoding", "reveal=1")  # the heaviest: it starts the worker
        yield from lab_rows(browser, site)
