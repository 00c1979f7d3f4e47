"""Dagster's UI in a real browser."""

import dagster as dg
import pytest

from tests.doubles.browser import browser_page, eventually, listening
from veracity_assets.orchestration.ui import opening_page
from veracity_assets.project.project import Project

STAGES = {
    *("corpus", "sections", "retrieval_results", "judgments", "clusters", "leaf_scores"),
    "verdicts",
}
NODES = "[class*=minimalAssetNodeBox]"
COLOURS = """boxes => Object.fromEntries(boxes.map(
    box => [box.textContent, box.style.getPropertyValue('--minimal-border')]))"""
IS_LEGIBLE = """boxes => boxes.every(box => {
    const {left, right, width} = box.getBoundingClientRect();
    const font = parseFloat(getComputedStyle(box.lastChild).fontSize) * width / box.offsetWidth;
    return left >= 0 && right <= innerWidth && font >= 10;
})"""


@pytest.fixture
def page(built):
    built.settings["datasets"]["other"] = dict(built.main)
    built.save().json("run")
    with listening(built, "ui") as address, browser_page(address, 1440, 900) as page:
        yield page


@pytest.mark.dagster
def test_an_edit_shows_its_cost_and_one_job_builds_what_is_stale_and_another_a_dataset(built, page):
    def coloured(colour):
        colours = page.locator(NODES).evaluate_all(COLOURS)
        return {name for name, border in colours.items() if colour in border}

    def finished_run(runs):
        """Its job, and the partitions of assets that it recomputed."""
        with dg.DagsterInstance.from_config(str(built.root / "warehouse/dagster")) as instance:
            eventually(lambda: [x.is_success for x in instance.get_runs()], [True] * runs, 300)
            [run] = instance.get_runs(limit=1)
            events = instance.all_logs(run.run_id, dg.DagsterEventType.ASSET_MATERIALIZATION)
        made = (event.asset_materialization for event in events)
        recomputed = (x for x in made if x.metadata["recomputed"].value)
        return run.job_name, {(x.asset_key.path[0], x.partition) for x in recomputed}

    def planned():
        return {(row["asset"], row["partition"]) for row in built.json("plan")["stale"]}

    page.goto(opening_page(Project.load(built.root)))
    eventually(lambda: coloured("green"), STAGES)
    assert page.locator(NODES).evaluate_all(IS_LEGIBLE)

    built.edit_shipped("prompts/direction_v2.md", '"{{leaf}}"', '"So: {{leaf}}"')
    stale, calls = planned(), built.json("plan", "main")["model_calls"]
    page.goto("/assets/direction_prompt?view=checks")
    cost = page.get_by_role("row").filter(has_text="cost of main").inner_text()
    assert calls and f"Model calls: {calls}" in cost and "Likely cost: $0" in cost
    launchpad = page.get_by_role("link", name="Build what is stale").get_attribute("href")
    page.goto(opening_page(Project.load(built.root)))
    eventually(lambda: coloured("green"), STAGES)  # being stale is no failure

    page.goto(launchpad)
    page.get_by_role("button", name="Launch Run").click()
    page.wait_for_url("**/runs/**")
    job, recomputed = finished_run(3)  # after two by the command: marking made none
    assert job == "veracity_run" and ("judgments", "other") in recomputed and recomputed <= stale
    assert not planned()

    built.edit_shipped("rubric/locked.toml", "scale = 2.0", "scale = 3.0")
    stale = planned()
    page.goto("/locations/veracity/jobs/verify")
    page.get_by_role("button", name="Materialize all").click()
    dialog = page.get_by_role("dialog")
    dialog.get_by_text("Select a partition").click()
    page.get_by_text("other", exact=True).first.click()
    dialog.get_by_text("Launch runs").first.click()  # closes the list of partitions
    dialog.get_by_role("button", name="Launch 1 run").click()
    dialog.wait_for(state="hidden")
    assert finished_run(4) == ("verify", {x for x in stale if x[1] == "other"})
    assert planned() == {x for x in stale if x[1] == "main"}
