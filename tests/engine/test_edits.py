"""An edit recomputes only what it touches, and `plan` says so first."""

import random
import shutil

import pytest

from tests.doubles.sandbox import Sandbox
from veracity_assets.project.jobs import find_job

pytestmark = pytest.mark.slow

FROM_LEAF_SCORES = {"leaf_scores", "verdicts", "snapshots", "calibration"}
FROM_JUDGMENTS = {"judgments", *FROM_LEAF_SCORES}
DOCUMENT_ASSETS = {"corpus", "sections", "search_index"}
DIRECTION_PROMPT = ("prompts/direction_v2.md", '"{{leaf}}"', '"It is so that {{leaf}}"')


@pytest.fixture
def run(built, models):
    """Plans, runs, and holds the run to the plan. Gives the stale partitions and the report."""

    def planned_run():
        models.asked.clear()
        plan = built.json("plan")
        assert not models.asked
        report = built.json("run")
        stale = {(row["asset"], row["partition"]) for row in plan["stale"]}
        assert all(row["reason"] for row in plan["stale"])
        assert plan["model_calls"] <= report["model_calls"] <= plan["model_calls_max"]
        assert set(report["built"]) <= {asset for asset, _ in stale}
        if not models.asked:
            assert set(report["built"]) == {asset for asset, _ in stale}
        assert len(models.asked) == len(set(models.asked))
        assert built.json("plan")["stale"] == []
        return stale, set(report["built"])

    return planned_run


def test_moving_touching_and_reordering_claims_cost_nothing(built, models, run):
    built.claims = dict(reversed(built.claims.items()))
    built.save()
    built.edit_shipped("rubric/locked.toml", "# With no evidence", "# Given no evidence")
    assert run() == (set(), set())
    assert not models.asked


def test_reordered_documents_cost_the_one_step_that_finds_no_change(built, models, run):
    built.documents = dict(reversed(built.documents.items()))
    built.save()
    assert run()[1] == {"corpus"}
    assert not models.asked


@pytest.mark.parametrize("place", ["settings", "rubric file"])
def test_a_scoring_dial_recomputes_leaf_scores_onwards(built, models, run, place):
    if place == "settings":
        built.main["dials"]["scale"] = 3.0
        built.save()
    else:
        built.edit_shipped("rubric/locked.toml", "scale = 2.0", "scale = 3.0")
    assert {"asset": "leaf_scores", "partition": "main", "reason": "scale: 2.0 \u2192 3.0"} in (
        built.json("plan")["stale"]
    )
    assert run()[1] == {"scoring_dials", "rubric", *FROM_LEAF_SCORES}
    assert not models.asked


def test_cluster_roots_recomputes_clusters_and_stops_where_they_come_out_the_same(
    built, models, run
):
    built.main["dials"]["cluster_roots"] = "all"
    built.save()
    assert run()[1] == {"scoring_dials", "rubric", "clusters", "snapshots"}
    assert not models.asked


def test_a_trust_dial_recomputes_verdicts_and_moves_no_p(built, models):
    before = built.sql("SELECT p FROM verdicts ORDER BY claim_id")
    assert (
        built.json("rescore", "main", "--set", "ceiling_two_tier_1=0.6")["changed"]["confidence"]
        == 2
    )
    built.main["dials"]["ceiling_two_tier_1"] = 0.6
    rebuilt = {task.step.name for task in built.save().build().built}
    assert rebuilt == {"trust_dials", "rubric", *FROM_LEAF_SCORES} - {"leaf_scores"}
    assert built.sql("SELECT p FROM verdicts ORDER BY claim_id") == before


def test_a_ladder_weight_recomputes_judgments_onwards(built, models, run):
    built.edit_shipped("rubric/sources.toml", "peer_reviewed = 1.0", "peer_reviewed = 0.2")
    assert run()[1] == {"scoring_dials", *FROM_JUDGMENTS}
    assert not models.asked


def test_the_direction_prompt_asks_only_for_direction_and_undoing_it_is_free(built, models, run):
    original = built.snapshot()
    built.edit_shipped(*DIRECTION_PROMPT)
    certain = built.json("plan")["model_calls"]
    _, edited = run()
    assert edited == {"direction_prompt", "gathering", "second_look", *FROM_JUDGMENTS}
    assert len(models.asked) == len(models.requests("entailment")) >= certain >= 6

    shutil.rmtree(built.root / "prompts")
    assert run()[1] == edited
    assert not models.asked
    assert built.snapshot() == original


def test_within_an_asset_only_the_steps_that_an_edit_touches_are_recomputed(built):
    built.edit_shipped(*DIRECTION_PROMPT)
    assert {task.step.name for task in built.build().built} == {
        *("direction_prompt", "first_direction", "gate_scores", "second_direction"),
        *("polarity_checks", *FROM_JUDGMENTS),
    }


@pytest.mark.dagster
def test_a_new_claim_recomputes_its_shard_and_asks_only_about_itself(built, models, run):
    built.main["shards"] = 3
    built.save().build()
    assert not models.asked

    built.claims["tides"] = "Spring tides follow the moon."
    built.save()
    stale, _ = run()
    assert (
        len({partition for asset, partition in stale if asset not in ("snapshots", "calibration")})
        == 1
    )
    assert models.requests("entailment")
    assert all(built.claims["tides"] in texts for _, _, texts in models.asked)


def test_a_changed_document_asks_only_for_pairs_never_seen(built, models, run):
    built.documents["herons-b"] = "Herons nest underground in hard winters."
    built.save()
    _, rebuilt = run()
    assert rebuilt >= {*DOCUMENT_ASSETS, "retrieval_results"}
    assert not rebuilt & {"claims", "claim_trees"}
    assert models.requests("entailment") == [(built.documents["herons-b"], built.claims["herons"])]
    assert models.requests("embed") == [(built.documents["herons-b"],)]
    assert built.verdicts()["herons"] == "unclear"


def test_an_added_judge_is_the_only_one_asked(built, models, run):
    built.settings["judges"] = {"second": {"provider": "local", "model": "other/nli"}}
    built.main["judges"] = ["local", "second"]
    built.save()
    rebuilt = {task.step.name for task in built.build().built}
    assert {model for _, model, _ in models.asked} == {"other/nli"}
    assert rebuilt >= FROM_JUDGMENTS
    assert not rebuilt & {*DOCUMENT_ASSETS, "first_results", "retrieval_results", "clusters"}


def test_an_edit_to_one_dataset_leaves_another_alone(built, models, run):
    other = built.settings["datasets"]["other"] = built.main | {"input": "other.txt"}
    built.write("other.txt", "Otters eat urchins.")
    built.save().build()
    assert not models.asked

    other["rubric"] = "single_source"
    built.save().write("other.txt", "Spring tides follow the moon.")
    assert {partition for _, partition in run()[0]} == {"other"}


def test_a_failed_call_is_incomplete_and_the_next_run_asks_for_it_alone(project, built, models):
    models.fails = lambda task, texts: (
        task == "entailment" and "Divers" in texts[0] and texts[1] == "Otters eat urchins."
    )
    outcome = project("run")
    assert outcome.status == 3
    assert "1 call went unanswered" in outcome.err
    assert project.sql("SELECT verdict, p FROM verdicts WHERE claim_id = 'otters'") == [
        ("incomplete", None)
    ]
    assert project.sql("SELECT count(*) FROM model_calls WHERE status = 'failed'") == [(1,)]

    models.fails = lambda task, texts: False
    models.asked.clear()
    project.build()
    assert len(models.requests("entailment")) == 1
    assert project.snapshot().name == built.snapshot().name


@pytest.mark.parametrize("task", ["embed", "relevance"])
def test_a_failed_search_is_not_an_empty_one(project, models, task):
    models.fails = lambda asked, texts: asked == task and texts[0] == project.claims["comets"]
    project.build()
    assert project.verdicts()["comets"] == "incomplete"
    assert project.verdicts()["otters"] == "supported"


def random_edit(sandbox, draw):
    def sentence():
        subject = draw.choice(["Otters eat urchins", "Herons nest underground", "Moss grows"])
        return f"{subject}{draw.choice(['', ', or not'])} in valley {draw.randrange(3)}."

    def set_or_drop(rows):
        name = draw.choice([*rows, "new", "newer"])
        rows.pop(name) if name in rows and draw.random() < 0.3 else rows.update({name: sentence()})

    dials = {
        "scale": [1.0, 2.0],
        "cluster_roots": ["all", "primary"],
        "support_min": [0.5, 0.95],
        "second_pass_items": [0, 2],
        "results_per_query": [2, 3],
    }
    dial = draw.choice(list(dials))
    sandbox.settings["judges"] = {"second": {"model": "other/nli"}}
    edits = [
        lambda: set_or_drop(sandbox.claims),
        lambda: set_or_drop(sandbox.documents),
        lambda: sandbox.main["dials"].update({dial: draw.choice(dials[dial])}),
        lambda: sandbox.main.update(shards=draw.randint(1, 3)),
        lambda: sandbox.main.update(judges=draw.sample(["local", "second"], draw.randint(1, 2))),
        lambda: sandbox.edit_shipped(*DIRECTION_PROMPT[: draw.choice([1, 3])]),
        lambda: sandbox.edit_shipped("rubric/sources.toml", "= 1.0", f"= 0.{draw.randint(5, 9)}"),
    ]
    draw.choice(edits)()
    sandbox.save()


@pytest.mark.parametrize("seed", range(4))
def test_any_sequence_of_edits_ends_where_a_clean_build_does(built, tmp_path, seed):
    draw = random.Random(seed)
    for _ in range(6):
        for _ in range(draw.randint(1, 3)):
            random_edit(built, draw)
        built.build()
        if draw.random() < 0.3:
            built.json("gc", "--grace-minutes", "0")
    clean: Sandbox = built.copy_inputs(tmp_path / "clean")
    clean.build()

    assert built.snapshot().name == clean.snapshot().name
    for table in (
        t
        for step in find_job("verify").steps
        for t in step.tables
        if t.public and t.name != "snapshots"
    ):
        query = f"FROM {table.name} ORDER BY ALL"
        assert built.sql(query) == clean.sql(query), table.name
