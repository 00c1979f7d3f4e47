"""The catalogue, which any reader may see, and plans, which are for their people and reviewers."""

import polars as pl

from veracity_assets.engine.reports.ordering import natural_order
from veracity_assets.errors import NotFound
from veracity_assets.jobs.actions.explanation import explain
from veracity_assets.jobs.actions.snapshots import ActionsSnapshot
from veracity_assets.jobs.actions.tables import PLANS
from veracity_assets.store.snapshots import Json
from veracity_assets.web.people import Person
from veracity_assets.web.results import Results


def snapshot(results: Results) -> ActionsSnapshot:
    return ActionsSnapshot(results.require("actions").folder)


def pathways(results: Results) -> list[Json]:
    """Each with its actions, and each of those with its claim's verdict."""
    manifest = results.kept(snapshot).manifest
    listed = [pathway.model_dump(mode="json") for pathway in manifest.catalogue.pathways]
    for action in (action for pathway in listed for action in pathway["actions"]):
        action["evidence"] = manifest.verdicts[action["id"]]
    return listed


def plans_for(results: Results, person: Person) -> pl.DataFrame:
    """Their own row of `plans`, or for a reviewer everyone's."""
    every = results.kept(_plans)
    return every if person.is_reviewer else every.filter(person_id=person.name)


def _plans(results: Results) -> pl.DataFrame:
    plans = results.require("actions").published.table(PLANS.name, results.name)
    return plans.sort(natural_order("person_id"))


def plan_for(results: Results, person: Person, person_id: str) -> Json:
    """Someone else's plan looks as if it did not exist."""
    if (person_id := person_id.strip()) not in plans_for(results, person)["person_id"]:
        raise NotFound(f"'{results.name}' has no plan with that id.")
    report = explain(results.published, results.kept(snapshot), results.name, person_id)
    if len({listed["frame_id"] for listed in report["lists"]}) == 1:  # it is from their profile
        report["lists"] = [listed | {"frame_id": None} for listed in report["lists"]]
    return report
