"""Firefox and WebKit, opened from file://, against Chromium."""

import json

import pytest
from selenium.webdriver.support.wait import WebDriverWait

from tests.engines import engine  # noqa: F401
from tests.playground.driving import MODELS, SPLIT_AND_JOIN, every_script, split_and_joined

TRAIN = f"""(async () => {{
  const runs = [];
  for (const model of {list(MODELS)}) runs.push(await likeliest.train({{ model, steps: 50, seed: 0 }}));
  return runs;
}})()"""


@pytest.fixture(scope="module")
def in_chromium(shared_page):
    return shared_page.evaluate(TRAIN)


@pytest.fixture(scope="module")
def driver(engine, site):  # noqa: F811
    engine.get(f"{site.as_uri()}/en/playground.html#v=1&models=gpt&steps=20")
    return engine


def test_after_50_steps_the_weights_are_chromiums_bit_for_bit(driver, in_chromium):
    found = json.loads(driver.execute_script(f"return {TRAIN}.then(JSON.stringify)"))  # a driver may round
    assert [(run["weightsHash"], run["losses"]) for run in found] == [
        (run["weightsHash"], run["losses"]) for run in in_chromium
    ]
    assert len({run["weightsHash"] for run in found}) == len(MODELS)


def test_every_script_is_split_as_in_python(driver):
    found = driver.execute_script(f"return ({SPLIT_AND_JOIN})(arguments[0])", json.dumps(every_script()))
    assert json.loads(found) == split_and_joined(every_script())


def test_a_run_goes_on_in_the_other_language(driver):
    def until(condition):
        WebDriverWait(driver, 60, 0.1).until(lambda _: driver.execute_script(f"return {condition}"))

    driver.execute_script("document.querySelector('#train').click()")
    until("document.querySelector('[data-value=step]').textContent >= 5")
    driver.execute_script("document.querySelector('a[data-language=zh]').click()")
    until("location.pathname.includes('/zh/') && !!document.querySelector('[data-state=finished]')")
    until("document.querySelectorAll('.answers [data-model]').length == 4")
    assert driver.execute_script("return document.querySelector('[data-value=step]').textContent") == "20"
