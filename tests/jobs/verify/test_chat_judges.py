"""The whole graph with chat judges."""

import json
import random

import pytest

from tests.doubles.chat_server import ChatServer, call_of, completion, fields
from tests.doubles.server import DROP, Response

pytestmark = pytest.mark.slow

VERDICTS = {
    "otters": "supported",
    "herons": "refuted",
    "moss": "unclear",
    "comets": "insufficient_evidence",
}


def test_a_chat_judge_gives_verdicts_that_reproduce(chatting, server, models):
    chatting.build()
    assert chatting.verdicts() == VERDICTS
    assert not models.requests("entailment")
    assert chatting.sql("SELECT DISTINCT baseline_p FROM verdicts") == [(0.6,)]
    assert chatting.sql("SELECT DISTINCT basis FROM judgments WHERE status = 'ok'") == [
        ("finding",)
    ]
    assert {"statement": "Otters eat urchins.", "side": "against"}.items() <= next(
        one for one in server.asked("queries_side") if "Otters" in one["statement"]
    ).items()
    assert chatting("reproduce", "main").status == 0
    assert "With no evidence" in chatting("explain", "main", "otters").out


def test_the_writer_makes_the_tree_unless_the_claim_brings_one(chatting, server):
    given = {"op": "or", "children": [{"id": "x", "text": "Moss grows"}, {"id": "y", "text": "No"}]}
    claims = [
        {"id": "both", "claim": "Otters eat urchins and herons nest underground and it is lovely"},
        {"id": "given", "claim": "Moss grows, or not.", "tree": given},
    ]
    chatting.write_rows("claims.jsonl", claims)
    chatting.build()
    assert len(server.asked("decompose")) == 1
    assert chatting.sql("SELECT claim_id, leaf FROM leaves ORDER BY claim_id, leaf_id") == [
        *(("both", "Otters eat urchins"), ("both", "herons nest underground")),
        *(("given", "Moss grows"), ("given", "No")),
    ]
    assert chatting.verdicts()["both"] == "refuted"


def test_a_tree_with_a_loop_leaves_its_claim_incomplete(chatting, server):
    loop = [{"id": a, "kind": "and", "children": [b]} for a, b in ("ab", "ba")]
    server.replies["decompose"] = lambda asked: {"nodes": loop}
    assert "loop" in " ".join(chatting.build().tally.unanswered)
    assert set(chatting.verdicts().values()) == {"incomplete"}


def test_a_foreign_claim_is_checked_in_english_and_says_so(chatting, server):
    chatting.claims = {"loutres": "Les loutres mangent des oursins tous les jours dans la baie."}
    leaf = {"id": "a", "kind": "fact", "text": "Otters eat urchins."}
    server.replies["decompose"] = lambda asked: {"nodes": [leaf]}
    chatting.save().build()
    [(verdict, reason)] = chatting.sql("SELECT verdict, reason FROM verdicts")
    assert verdict == "supported" and "English translation" in reason


def test_roots_that_the_writer_calls_aliases_are_one_cluster(chatting, server):
    chatting.claims = {"otters": chatting.claims["otters"]}
    chatting.documents["otters-a"] += " Source: Kelp Lab"
    chatting.documents["otters-b"] += " Source: The Laboratory for Kelp"
    server.replies["roots_canon"] = lambda asked: {"groups": [[1, 2, 99]]}
    chatting.save().build()
    query = "SELECT count(*), count(DISTINCT cluster_id) FROM clusters WHERE item_id LIKE '%otter%'"
    assert chatting.sql(query) == [(2, 1)]


def test_no_quality_request_holds_the_leaf_or_its_side(chatting, server):
    usual = server.replies["queries"]
    server.replies["queries"] = lambda asked: usual(asked) | {"topic": asked["statement"]}
    chatting.claims = {"otters": "Otters eat urchins."}
    chatting.documents["otters-c"] = "OTTERS  eat urchins, plainly."
    chatting.save().build()
    sent = [json.dumps(r.body).lower() for r in server.requests if call_of(r) == "quality"]
    assert len(sent) > 2 and not any("eat urchins" in body for body in sent)
    assert {tuple(asked) for asked in server.asked("quality")} == {
        ("topic", "source_type", "opening")
    }


def test_a_mixed_panel_shares_its_pools_and_takes_the_median(chatting, server):
    with ChatServer() as other:
        other.replies["quality"] = lambda asked: {"quality": 0.1}
        chatting.settings["judges"]["theirs"] = other.settings(provider="anthropic")
        chatting.main["judges"] = ["mine", "theirs", "local"]
        chatting.save().build()
    assert not other.asked("decompose") and not other.asked("roots")
    assert chatting.sql("SELECT DISTINCT count(*) FROM judgments GROUP BY claim_id, item_id") == [
        (3,)
    ]
    scores = dict(chatting.sql("SELECT judge, log_odds FROM leaf_scores WHERE claim_id = 'otters'"))
    assert scores.pop("consensus") == sorted(scores.values())[1]
    assert len(set(scores.values())) == 3


def test_the_polarity_check_reports_a_judge_that_ignores_negation(chatting, server):
    chatting.main["dials"]["polarity_sample"] = 1.0
    polarity = chatting.save().json("run")["datasets"]["main"]["polarity"]["mine"]
    assert polarity == {"checked": 6, "not_flipped": 0, "rate": 0}

    usual, before = server.replies["direction"], chatting.sql("SELECT p FROM verdicts ORDER BY 1")
    server.replies["direction"] = lambda asked: usual(
        asked | {"statement": asked["statement"].removeprefix("It is false that: ")}
    )
    chatting.mine["model"] = "deaf"
    chatting.save().build()
    assert chatting.sql("SELECT DISTINCT flipped FROM polarity_checks") == [(False,)]
    assert chatting.sql("SELECT p FROM verdicts ORDER BY 1") == before


def test_random_failures_end_in_the_fault_free_snapshot(chatting, server, tmp_path):
    chatting.mine["retries"] = 20
    clean = chatting.save().copy_inputs(tmp_path / "clean")
    calls = clean.build().tally.model_calls

    draw = random.Random(0)
    faults = [
        *(Response("", status) for status in (500, 529)),
        *(Response("", 429, {"retry-after-ms": "1"}), Response({"error": "busy"}), DROP),
    ]
    server.fault = lambda request: draw.random() < 0.3 and draw.choice(faults)
    server.requests.clear()
    assert calls < chatting.build().tally.model_calls == len(server.requests)
    assert chatting.snapshot().name == clean.snapshot().name


@pytest.mark.parametrize(
    "call", ["decompose", "queries", "queries_side", "quality", "directness", "direction", "roots"]
)
def test_a_call_that_keeps_failing_is_incomplete_and_only_it_is_asked_again(chatting, server, call):
    def is_hit(request):
        return call_of(request) == call and "heron" in str(fields(request)).lower()

    chatting.main["dials"]["results_per_query"] = 1
    server.fault = lambda request: is_hit(request) and completion(request, "{", "length")
    chatting.save().build()
    assert chatting.sql("SELECT verdict, p FROM verdicts WHERE claim_id = 'herons'") == [
        ("incomplete", None)
    ]
    answered = [request.body for request in server.requests if not is_hit(request)]

    server.fail_first()
    server.requests.clear()
    chatting.build()
    assert answered and server.requests
    assert not any(request.body in answered for request in server.requests)
    assert "incomplete" not in chatting.verdicts().values()


def test_a_missing_baseline_is_work_missing_and_moves_no_verdict(chatting, server):
    server.fault = lambda request: call_of(request) == "baseline" and completion(request, "Hm.")
    assert chatting("run").status == 3
    assert chatting.verdicts() == VERDICTS
    assert chatting.sql("SELECT DISTINCT baseline_p FROM verdicts") == [(None,)]


def test_editing_the_direction_prompt_asks_for_direction_alone(chatting, server):
    chatting.build()
    server.requests.clear()
    chatting.edit_shipped("prompts/direction_v2.md", "Silence is not denial.", "Be careful.")
    chatting.build()
    assert {call_of(request) for request in server.requests} == {"direction"}


ARTICLE = "Have you seen the otters? They eat urchins every day. Herons nest underground in May."


@pytest.mark.parametrize(
    ("judge", "first"),
    [("mine", "Otters eat urchins every day."), ("local", "They eat urchins every day.")],
)
def test_check_takes_an_articles_claims_in_order_with_their_spans(chatting, judge, first):
    chatting.write("article.txt", ARTICLE)
    asked = ("check", "--file", chatting.root / "article.txt", "--judge", judge)
    claims = chatting.json(*asked)["claims"]
    assert [one["claim"] for one in claims] == [first, "Herons nest underground in May."]
    span = slice(claims[0]["extracted_start"], claims[0]["extracted_end"])
    assert ARTICLE[span] == "They eat urchins every day."
    assert claims[1]["verdict"] == "refuted"
    assert "2 claims" in chatting(*asked).out


def test_an_article_without_claims_says_so(chatting):
    chatting.write("article.txt", "Have you seen the otters?")
    outcome = chatting("check", "--file", chatting.root / "article.txt", "--judge", "mine")
    assert outcome.status == 0 and "no claim" in outcome.out.lower()


def test_a_passage_that_could_not_be_read_is_incomplete_not_empty(chatting, server):
    chatting.write("articles/one.txt", ARTICLE)
    chatting.main |= {"input": "articles", "extract": True}
    server.fail_first(Response("", 400))
    chatting.save().build()
    assert list(chatting.verdicts().values()) == ["incomplete"]
    chatting.build()
    query = "SELECT extracted_from, extracted_start FROM verdicts ORDER BY 2"
    assert chatting.sql(query) == [("one.txt", ARTICLE.index(word)) for word in ("They", "Herons")]
