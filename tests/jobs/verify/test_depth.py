"""Depths, triage, escalation, the model flags, the advisor and `ask`."""

import pytest

from tests.doubles.chat_server import CLEAR, call_of, completion, fields
from tests.doubles.sandbox import Sandbox

pytestmark = pytest.mark.slow

FOUND = {"reason": "It is so.", "items": [1, 99], "found": True}
OF_FULL_DEPTH = {"triage", "wording", "context"}


@pytest.fixture
def otters(chatting):
    chatting.claims = {"otters": "Otters eat urchins."}
    return chatting.save()


def row(project, columns, claim="otters"):
    [found] = project.sql(f"SELECT {columns} FROM verdicts WHERE claim_id = '{claim}'")
    return found


def guided(server, words):
    return {call_of(r) for r in server.requests if words in r.body["messages"][0]["content"]}


def test_each_depth_adds_calls_to_the_one_before(otters, server):
    del otters.main["dials"]
    server.replies["triage"] = lambda asked: CLEAR["triage"] | {"domain": "science"}
    asked = {}
    for depth in ("quick", "standard", "full", "forensic"):
        otters.main["depth"] = depth
        server.requests.clear()
        otters.save().build()
        asked[depth] = {call_of(request) for request in server.requests}
        if depth == "quick":
            assert otters.sql("SELECT count(*), max(retrieval_pass) FROM retrieval_results") == [
                (5, 1)
            ]
    assert not OF_FULL_DEPTH & (asked["quick"] | asked["standard"])
    assert "queries_side" in asked["standard"] and asked["full"] == OF_FULL_DEPTH
    assert guided(server, "failed replications") == asked["forensic"] >= {"queries", "direction"}
    assert row(otters, "domain, flags, unchecked") == ("science", [], [])


def test_triage_supplies_only_what_is_missing_and_brings_guidance(otters, server):
    otters.main["triage"] = True
    stated = {
        "id": "otters",
        "claim": "Otters eat urchins.",
        "as_of": "2024-05-02",
        "domain": "Law",
    }
    otters.save().write_rows("claims.jsonl", [stated])
    told = {"domain": "science", "field": "psychology", "event_date": "2024-05-01"}
    server.replies["triage"] = lambda asked: told | {"complex": True, "about_motive": True}
    otters.build()
    assert row(otters, "domain, event_date, ceiling, field_reliability") == (
        *("Law", "2024-05-01", "recent_motive", 0.55),
    )
    assert "direction" in guided(server, "A bill is not a law") & guided(server, "Early reports")
    assert not server.asked("wording")


def test_a_failed_triage_leaves_the_claim_incomplete(otters, server):
    otters.main["depth"] = "full"
    server.fault = lambda request: call_of(request) == "triage" and completion(request, "Hm.")
    otters.save().build()
    assert row(otters, "verdict, confidence, rating") == ("incomplete", None, None)


@pytest.mark.parametrize(
    ("call", "signal", "flags", "rating"),
    [
        ("wording", "unverifiable_by_design", ["unverifiable_by_design"], "true"),
        ("wording", "selective_skepticism", ["selective_skepticism"], "true"),
        ("context", "framing", ["framing"], "misleading"),
        ("context", "qualification", [], "lacks_context"),
        ("context", "definition", [], "contested_definition"),
    ],
)
def test_what_a_chat_judge_finds_is_flagged_or_rated(chatting, server, call, signal, flags, rating):
    chatting.main["depth"] = "full"
    chatting.claims = {"otters": "Otters eat urchins.", "near": "Urchins otters eat."}
    server.replies[call] = lambda asked: (
        CLEAR[call] | ({signal: FOUND} if "Otters" in asked["claim"] else {})
    )
    chatting.save().build()
    assert row(chatting, "flags, rating") == (flags, rating)
    assert row(chatting, "flags, rating", "near") == ([], "true")
    [(items,)] = chatting.sql("SELECT items FROM examinations WHERE found")
    assert len(items) == (call == "context")


def test_a_model_flag_that_failed_is_not_checked_rather_than_clear(otters, server):
    otters.main["depth"] = "full"
    server.fault = lambda request: call_of(request) == "wording" and completion(request, "Hm.")
    assert otters.save().build().tally.unanswered
    assert row(otters, "verdict, unchecked") == (
        *("supported", ["unverifiable_by_design", "selective_skepticism"]),
    )


@pytest.fixture
def flagged(chatting, server):
    chatting.claims = {
        "otters": "Otters eat urchins for Veracity.",
        "moss": "Moss grows northward.",
    }
    usual = server.replies["queries"]
    server.replies["queries"] = lambda asked: (
        usual(asked) | ({"opposing": ["tides"]} if "tried" in asked else {})
    )
    return chatting.save()


def test_a_flag_reruns_its_claim_once_at_full_depth_from_an_empty_pool(flagged, server):
    plan = flagged.json("plan")
    assert flagged.build().tally.model_calls <= plan["model_calls_max"]
    passes = (
        "SELECT claim_id, retrieval_pass, rank FROM retrieval_results WHERE rank = 1 ORDER BY 1"
    )
    assert flagged.sql(passes) == [("moss", 1, 1), ("otters", 3, 1)]
    for call in OF_FULL_DEPTH:
        assert [asked["claim"] for asked in server.asked(call)] == [flagged.claims["otters"]]
    explained = flagged.json("explain", "main", "otters")
    assert (explained["depth"], explained["escalation"]["flags"]) == ("full", ["self_reference"])
    assert "tides" in [query["query"] for query in explained["leaves"][0]["queries"]]
    assert flagged.sql("SELECT count(*) FROM stages.first_results WHERE claim_id = 'otters'") != [
        (0,)
    ]
    assert flagged("reproduce", "main").status == 0
    assert flagged.json("rescore", "main", "--set", "support_min=0.5")["moved"] == []

    flagged.main["dials"]["escalate"] = False
    flagged.save().build()
    assert flagged.sql(passes) == [("moss", 1, 1), ("otters", 1, 1)]


def advised(project: Sandbox, server):
    project.settings["judges"]["wise"] = server.settings(model="wise")
    project.main["advisor"] = "wise"
    return project.save()


def test_the_advisor_reads_uncertain_and_flagged_claims_and_revises_the_rating_alone(
    flagged, server
):
    flagged.claims |= {"herons": "Herons nest underground."}
    flagged.save().build()
    before = flagged.sql("SELECT claim_id, p, verdict, rating FROM verdicts ORDER BY 1")
    server.requests.clear()
    server.replies["advisor"] = lambda asked: {
        "reason": "The survey is of old walls.",
        "items": [1],
        "rating": "mostly_false" if "Moss" in asked["claim"] else asked["rating"],
    }
    summary = advised(flagged, server).json("run")["datasets"]["main"]
    assert [call_of(request) for request in server.requests] == ["advisor"] * 2
    assert (summary["revision_rate"], summary["ceilings"]["self_reference"]) == (0.5, 1)
    assert (
        flagged.sql("SELECT claim_id, p, verdict, rubric_rating FROM verdicts ORDER BY 1") == before
    )
    assert row(flagged, "rating, rated_by", "moss") == ("mostly_false", "advisor")
    assert row(flagged, "rated_by") == ("rubric",)
    assert "the advisor's" in flagged("explain", "main", "moss").out
    assert flagged("reproduce", "main").status == 0


def test_no_scoring_dial_or_weight_changes_who_is_escalated_or_advised(flagged, server):
    advised(flagged, server).build()
    server.requests.clear()
    flagged.main["dials"] |= {"mass_min": 9.0, "ceiling_two_tier_1": 0.1, "quality_from": "ladder"}
    flagged.save().edit_shipped("rubric/sources.toml", "outlets = 3", "outlets = 1")
    flagged.build()
    assert "confidence_laundering" in row(flagged, "flags", "moss")[0]
    assert not server.requests


def test_failed_advice_is_not_concurrence(flagged, server):
    server.fault = lambda request: call_of(request) == "advisor" and completion(request, "Hm.")
    assert advised(flagged, server).build().tally.unanswered
    assert "advisor" in row(flagged, "unchecked", "moss")[0]


def test_ask_answers_from_the_stored_evidence_once_and_cites_it(otters, server):
    otters.build()
    server.requests.clear()
    for _ in range(2):
        answer = otters.json("ask", "main", "otters", "When do they eat?")
    [request] = server.requests
    assert set(fields(request)) == {"claim", "rating", "item_1", "item_2", "question"}
    assert [item["number"] for item in answer["items"]] == [2]

    server.fault = lambda request: completion(request, "Hm.")
    outcome = otters("ask", "main", "otters", "Why?")
    assert (outcome.status, outcome.out) == (3, "")


def test_the_built_in_judge_answers_by_quoting(built):
    assert "Most do so at dawn" in built("ask", "main", "otters", "At dawn?").out
    assert built.json("ask", "main", "otters", "Which colour?")["items"] == []
