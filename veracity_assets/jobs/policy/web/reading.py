"""Questions and effects from a dataset's snapshot, as the pages and the API both read them."""

from veracity_assets.engine.reports.ordering import natural_order
from veracity_assets.errors import NotFound
from veracity_assets.jobs.policy import tables as t
from veracity_assets.jobs.policy.question import Question
from veracity_assets.jobs.policy.reports.explanation import explain
from veracity_assets.jobs.policy.snapshots import PolicySnapshot
from veracity_assets.store.snapshots import Json
from veracity_assets.web.results import Results

UNRANKED = (t.INCOMPLETE, t.INSUFFICIENT)


def snapshot(results: Results) -> PolicySnapshot:
    return PolicySnapshot(results.require("policy").folder)


def answers(results: Results) -> list[Json]:
    """Rows of `recommendations`, each with its option's name."""
    published = results.require("policy").published
    definitions = published.table(f"stages.{t.QUESTIONS.name}", results.name)["definition"]
    names = {x.id: x.option_names for x in map(Question.model_validate_json, definitions)}
    rows = published.table(t.RECOMMENDATIONS.name, results.name)
    rows = rows.sort(natural_order("question_id"))
    return [x | {"option": names[x["question_id"]].get(x["option_id"])} for x in rows.to_dicts()]


def effect_id(*key: str) -> str:
    """From the ids of its question, option and outcome. Its claims' ids begin with it."""
    return ".".join(key)


def effect_keys(results: Results) -> dict[str, tuple[str, ...]]:
    rows = results.require("policy").published.table(t.EFFECTS.name, results.name)
    return {effect_id(*key): key for key in rows.select(t.EFFECT).iter_rows()}


def explained(results: Results, question_id: str) -> Json:
    """Where the evidence gives no answer, it has no ranks that could be taken for one."""
    if not (opened := results.kept(snapshot)).has(question_id):
        raise NotFound(f"'{results.name}' has no question with that id.")
    report = explain(opened, question_id)
    report["option"] = report["option_names"].get(report["option_id"])
    is_ranked = report["status"] not in UNRANKED
    return report if is_ranked else report | {"option_scores": [], "tipping_points": []}


def in_rank_order(scores: list[Json]) -> list[Json]:
    """Those that are ruled out come last."""
    return sorted(scores, key=lambda row: (row["rank"] is None, -row["score"]))
