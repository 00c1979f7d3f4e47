"""Dagster's UI in a real browser."""

import fnmatch

import pytest

from tests.doubles.browser import browser_page, eventually, listening
from veracity_assets.project.jobs import find_job

COLOURS = """boxes => Object.fromEntries(boxes.map(
    box => [box.textContent, box.style.getPropertyValue('--minimal-border')]))"""


@pytest.fixture
def page(built):
    # Tall, because the lineage draws only the assets in view.
    with listening(built, "ui") as address, browser_page(address, 2400, 9600) as page:
        yield page


def test_editing_a_prompt_marks_the_assets_after_it_and_no_others(built, page):
    def by_colour():
        page.get_by_label("refresh").click()  # the statuses, not the page or the definitions
        colours = page.locator("[class*=minimalAssetNodeBox]").evaluate_all(COLOURS)
        return [
            {whole(name) for name, own in colours.items() if c in own} for c in ("red", "green")
        ]

    def whole(name):
        [match] = fnmatch.filter(every, name.replace("…", "*"))
        return match

    every = {step.name for step in find_job("verify").steps}
    groups = ",".join({f"global@global:{step.group}" for step in find_job("verify").steps})
    page.goto(f"/asset-groups?expanded={groups}")
    eventually(by_colour, [set(), every])

    built.edit_shipped("prompts/direction_v2.md", '"{{leaf}}"', '"So: {{leaf}}"')
    stale = {row["asset"] for row in built.json("plan")["stale"]}
    assert {"direction_prompt", "first_direction", "judgments", "verdicts"} <= stale
    assert not {"corpus", "first_results", "first_directness", "scoring_dials"} & stale
    eventually(by_colour, [stale, every - stale])
