"""Daily additions under `refresh = "new_claims"`, and the snapshots that they leave."""

import shutil

import pytest

from tests.doubles.sandbox import DOCUMENTS

pytestmark = pytest.mark.slow

NUMBERS = "SELECT claim_id, verdict, p, confidence FROM verdicts WHERE dataset = 'main' ORDER BY 1"
DISSENT = "Otters do not eat urchins, a later count of their scat suggests."


@pytest.fixture
def daily(built):
    """It has run under `all`, and is given the setting together with a day's additions."""
    built.before = built.sql(NUMBERS)
    built.main["refresh"] = "new_claims"
    built.documents["dissent"] = DISSENT
    built.claims["tides"] = "Spring tides follow the full moon."
    return built.save()


def pool(project, claim_id, dataset="main"):
    own = f"claim_id = '{claim_id}' AND dataset = '{dataset}'"
    return {one for (one,) in project.sql(f"SELECT doc_id FROM retrieval_results WHERE {own}")}


def test_old_claims_keep_their_pools_and_files_until_a_refresh(daily):
    earlier, asked = daily.snapshot(), len(daily.sql("FROM model_calls"))
    daily.json("run")
    assert daily.sql(NUMBERS)[:-1] == daily.before
    assert daily.sql(f"SELECT DISTINCT claim_id FROM model_calls WHERE call_id > {asked}") == [
        ("tides",)
    ]
    for path in earlier.glob("*/*.json"):
        assert path.samefile(daily.snapshot() / path.relative_to(earlier))

    assert not daily.json("plan")["stale"] and daily.json("plan", "--refresh")["stale"]
    daily.json("run", "--refresh")
    assert "dissent" in pool(daily, "otters") and not daily.json("plan")["stale"]
    assert "document notes/dissent entered the pool" in str(daily.json("diff", "main~1", "main"))


def test_an_edited_claim_or_document_is_searched_again_and_a_trial_is_not(daily):
    daily.settings["datasets"]["trial"] = {"extends": "main", "shards": 2}
    daily.save().build()
    assert pool(daily, "otters", "trial") == pool(daily, "otters") and "dissent" not in pool(
        daily, "otters"
    )
    daily.documents["otters-a"] = "Otters eat urchins at dusk."
    daily.save().build()
    assert "dissent" in pool(daily, "otters")
    daily.documents["burrows"] = "Herons nest underground."
    daily.claims["herons"] = "Grey herons nest underground."
    daily.save().build()
    assert "burrows" in pool(daily, "herons")


def test_a_trial_follows_its_parent_s_refresh_and_not_a_parent_that_searches_elsewhere(daily):
    daily.settings["datasets"] |= {
        "trial": {"extends": "main"},
        "wider": {"extends": "main", "exclude_domains": ["example.com"]},
    }
    daily.save().build()
    assert "dissent" in pool(daily, "otters", "wider") - pool(daily, "otters", "trial")
    daily.json("run", "main", "--refresh")
    daily.documents["later"] = "Otters eat urchins."
    daily.save().build()
    assert pool(daily, "otters", "trial") == pool(daily, "otters") >= {"dissent"}


def test_an_edit_above_an_excerpt_keeps_the_pool(built):
    built.main["refresh"] = "new_claims"
    built.documents["otters-a"] = f"# Preface\n\nThanks.\n\n# Diet\n\n{DOCUMENTS['otters-a']}"
    built.save().build()
    built.documents |= {"otters-a": built.documents["otters-a"].replace("Thanks", "Many thanks")}
    built.documents["dissent"] = DISSENT
    assert built.save().json("run")["model_calls"] == 0 and "dissent" not in pool(built, "otters")


@pytest.mark.parametrize("refresh", ["all", "new_claims"])
def test_a_run_names_the_documents_that_left_and_pools_recover_when_they_return(built, refresh):
    built.main |= {"refresh": refresh, "rubric": "single_source"}
    built.main["dials"]["rank_penalty"] = 0
    built.save().build()
    before, pooled = built.verdicts(), pool(built, "otters")
    away = {name: built.documents.pop(name) for name in ("moss-b", "tides")}
    built.claims["tides"] = "Spring tides follow the full moon."
    outcome = built.save()("run", "--json")
    assert outcome.json["departed"]["main"]["documents"] == ["notes/moss-b", "notes/tides"]
    assert "2 documents left" in outcome.err
    assert "moss rested on notes/moss-b. It was unclear, and is now supported." in outcome.err

    built.documents |= away | {"dissent": DISSENT}
    assert built.save().json("run")["departed"] == {}
    after = built.verdicts()
    assert (after["moss"], after["tides"]) == (before["moss"], "supported")
    assert (pool(built, "otters") == pooled) == (refresh == "new_claims")


def test_a_pool_recovers_when_its_document_returns_under_another_name(built):
    built.main |= {"refresh": "new_claims", "rubric": "single_source"}
    built.main["dials"]["rank_penalty"] = 0
    built.save().build()
    text = built.documents.pop("moss-b")
    built.save().build()
    assert built.verdicts()["moss"] == "supported"
    built.documents["old/moss"] = text
    built.save().build()
    assert built.verdicts()["moss"] == "unclear"


def test_records_that_the_settings_lost_stop_a_run(built):
    for place, status in (("here", 0), ("there", 2)):
        built.settings["storage"] = {"records": place}
        assert (outcome := built.save()("run")).status == status
    assert "Move or copy them" in outcome.err


def test_a_new_citation_moves_nothing_and_a_retraction_does(built):
    built.main["refresh"] = "new_claims"
    before, rows = built.save().sql(NUMBERS), [{"id": k, "text": v} for k, v in DOCUMENTS.items()]
    built.write_rows("notes.jsonl", [*rows, {"id": "new", "text": DISSENT, "cites": ["otters-a"]}])
    built.build()
    assert built.sql(NUMBERS) == before
    built.write_rows("notes.jsonl", [rows[0] | {"status": "retracted"}, *rows[1:]])
    built.build()
    assert built.sql(NUMBERS)[-1][2] < before[-1][2]


def test_kept_pools_history_and_tags_outlast_the_warehouse(daily):
    daily.settings["storage"] = {"records": "records"}
    daily.save().json("tag", "main", "first-day")
    daily.json("run")
    latest = daily.snapshot()
    assert latest.parent == daily.root / "records/snapshots"
    shutil.rmtree(daily.root / "warehouse")
    assert daily("reproduce", "first-day").status == 0
    assert daily.json("run")["model_calls"] == 0 and daily.snapshot() == latest
    assert daily.json("diff", "main~1", "main") == daily.json("diff", "first-day", latest.name[:6])


@pytest.mark.parametrize(
    ("name", "cause"), [("main", "a dataset"), ("../x", "not a tag"), ("v1", "--move")]
)
def test_a_tag_names_one_snapshot(daily, name, cause):
    daily.json("tag", "main", "v1")
    daily.build()
    outcome = daily("tag", "main", name)
    assert outcome.status == 2 and cause in outcome.err
