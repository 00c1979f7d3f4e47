"""The shared queue and log: confirming, undoing, searching, and keeping what was typed."""

import json

import lxml.html
import polars as pl
import pytest

from tests.doubles.newsroom import MARKUP, TOKENS, bearer, settled
from veracity_assets.jobs.verify.reports.priority import CONCERNS, SAME_CLAIM, prioritised
from veracity_assets.jobs.verify.web import queue as of_claims
from veracity_assets.jobs.worksheet.web import queue as of_rows
from veracity_assets.web import search
from veracity_assets.web.pages.language import catalogue

QUEUE, LOG, API = "/datasets/main/review", "/datasets/main/log", "/api/v1/datasets/main"
RULING = {"subject": "moss", "choice": "refuted", "words": MARKUP, "seen_until": "0"}
STANDING = "SELECT reviewer, action FROM corrections ORDER BY number"


@pytest.fixture
def client(newsroom):
    """It makes no runs."""
    return newsroom.client(work=lambda dataset: "done")


def parsed(answer):
    page = lxml.html.fromstring(answer.text)
    assert not page.xpath("//*[@id='planted']")
    return page


def texts(answer, path):
    return [" ".join(one.text_content().split()) for one in parsed(answer).xpath(path)]


def send(client, answer, path="//main//form[@method='post']", **typed):
    form = parsed(answer).xpath(path)[0]
    return client.post(form.action, data=dict(form.form_values()) | typed)


def correct(newsroom, reviewer, *options):
    return newsroom("review", "main", "moss", *options, "--reason", "Seen.", "--reviewer", reviewer)


def logged(newsroom, dataset="main"):
    lines = (newsroom.root / f"reviews/{dataset}.jsonl").read_text().splitlines()
    return list(map(json.loads, lines))


@pytest.mark.parametrize("back", ["", "claims"])
def test_a_decision_is_confirmed_by_name_where_it_was_made_and_can_be_undone(client, back):
    answer = client.post(QUEUE, data=RULING | {"back": back, "search": "q=moss"})
    (confirmation,) = texts(answer, "//*[@class='confirmation']")
    assert confirmation.startswith(
        "Verdict set to \u201crefuted\u201d. Moss grows northward. editor"
    )
    assert not texts(answer, "//article[@class='card']")
    undone = send(client, answer, "//*[@class='confirmation']/form")
    assert undone.url.path == answer.url.path and "Correction undone." in undone.text
    assert back or texts(undone, "//article/h2") == ["Moss grows northward."]
    assert send(client, answer, "//*[@class='confirmation']/form").status_code == 409


def test_a_worksheets_review_is_confirmed_and_reversed_from_the_log(client, newsroom):
    before = client.get("/datasets/pieces/review")
    assert set(texts(before, "//*[@class='concern']")) <= set(of_rows.CONCERNS.values())
    answer = send(client, before, choice="annotate", words="Asked the author.")
    assert texts(answer, "//*[@class='confirmation']//strong")[0].startswith("Comment on ")
    log = send(client, client.get("/datasets/pieces/log"), words="Wrong row.")
    assert len(texts(log, "//ol/li")) == 2 and not texts(log, "//ol//form")
    first, undo = logged(newsroom, "pieces")
    assert undo["undoes"] == [first["review_id"]]
    assert texts(client.get("/datasets/pieces/review"), "//h1") == texts(before, "//h1")


def test_a_reader_sees_neither_the_log_nor_a_confirmation(with_tokens):
    client = with_tokens.client(work=lambda dataset: "done")
    answer = client.post(QUEUE, data=RULING | {"back": "claims"}, headers=bearer("EDITOR_TOKEN"))
    assert "night desk" in texts(answer, "//*[@class='confirmation']")[0]
    assert answer.headers["Cache-Control"] == "no-store"
    client.headers |= bearer("READER_TOKEN")
    assert "night desk" not in client.get(answer.url).text
    assert client.get(LOG).status_code == 403
    assert client.post(LOG, data={"line_id": "x", "words": "No."}).status_code == 403


def test_a_refused_form_keeps_what_was_typed(client, newsroom):
    piece = parsed(client.get("/datasets/pieces/review")).xpath("//*[@name='subject']/@value")[0]
    typed = {"quote": f"\nNot in it {MARKUP}", "words": "It was missed."}
    form = {"subject": piece, "choice": "add", "claim_kind": "none such"} | typed
    refused = client.post("/datasets/pieces/review", data=form)
    kept = dict(parsed(refused).xpath("//main//form")[0].form_values())
    assert refused.status_code == 422 and kept.keys() == form.keys()
    assert all(kept[name].strip() == value.strip() for name, value in form.items())
    assert not (newsroom.root / "reviews").exists()


def test_what_was_typed_outlasts_an_ended_sign_in_and_a_wrong_token(with_tokens):
    client = with_tokens.client(work=lambda dataset: "done")
    asked = client.post(QUEUE, data=RULING)
    again = send(client, asked, token="wrong")
    signed_in = send(client, again, token=TOKENS["EDITOR_TOKEN"])
    assert [x.status_code for x in (asked, again, signed_in)] == [401, 401, 200]
    assert not (with_tokens.root / "reviews").exists()
    send(client, signed_in).raise_for_status()
    assert [line["reason"].strip() for line in logged(with_tokens)] == [MARKUP]


def test_a_conflict_shows_the_other_decision_and_replaces_no_later_one(client, newsroom):
    client.post(QUEUE, data=RULING)
    (ours,) = logged(newsroom)
    theirs = ours | {"reviewer": "jo", "reason": "Mine.", "at": "2020-01-01T00:00:00Z"}
    newsroom.write_rows("reviews/main.jsonl", [theirs])
    refused = client.post(QUEUE, data=RULING | {"choice": "supported"})
    assert refused.status_code == 409 and "Mine." in texts(refused, "//*[@class='decision']")[0]
    later = theirs | {"reason": "Later.", "at": "2020-01-02T00:00:00Z"}
    newsroom.write_rows("reviews/main.jsonl", [theirs, later])
    again = send(client, refused)
    assert again.status_code == 409 and "Later." in again.text
    assert send(client, again).status_code == 200 and logged(newsroom)[-1]["overrules"]


def test_undo_leaves_other_reviewers_corrections(newsroom):
    correct(newsroom, "jo", "--exclude", "moss-a")
    correct(newsroom, "jo", "--verdict", "refuted")
    correct(newsroom, "ed", "--verdict", "supported", "--overrule")
    assert correct(newsroom, "ed", "--undo").status == 0
    assert newsroom.sql(STANDING) == [("jo", "exclude"), ("jo", "verdict")]
    shown = newsroom("review", "main", "moss").out
    (exclusion,) = (x.split()[0] for x in shown.splitlines() if "jo excluded notes/moss-a:" in x)
    assert "add --overrule" in correct(newsroom, "ed", "--undo", "--review-id", exclusion).err
    assert "no correction 'x'" in correct(newsroom, "jo", "--undo", "--review-id", "x").err
    assert correct(newsroom, "jo", "--undo", "--review-id", exclusion).status == 0
    assert newsroom.sql(STANDING) == [("jo", "verdict")]


def test_the_api_undoes_one_correction_and_an_old_undo_still_ends_them_all(client, newsroom):
    def post(**stated):
        return client.post(f"{API}/reviews", json={"claim_id": "moss", "reason": "Seen."} | stated)

    first, *_ = (post(action="exclude", item_id=x).json() for x in ("moss-a", "moss-b"))
    post(action="verdict", verdict="refuted")
    assert post(action="undo", review_id=first["review_id"]).json()["undoes"] == [
        first["review_id"]
    ]
    assert post(action="undo", review_id=first["review_id"]).status_code == 404
    assert len(texts(client.get(LOG), "//ol//form")) == 2
    assert len(texts(client.get(f"{LOG}?q=moss-b&reviewer=editor"), "//ol/li")) == 1
    old = {name: first[name] for name in ("at", "reviewer", "claim_id", "reason")}
    old |= {"format": 1, "action": "undo", "binding": ""}
    newsroom.write_rows("reviews/main.jsonl", [*logged(newsroom), old])
    assert not texts(client.get(LOG), "//ol//form")


def test_a_lapsed_correction_is_undone_alone_from_its_card(client, newsroom):
    for item in ("moss-a", "moss-b"):
        correct(newsroom, "editor", "--exclude", item)
    newsroom.documents["moss-a"] += " It was wet."
    newsroom.save().build()
    queue = client.get(QUEUE)
    (choice,) = parsed(queue).xpath("//article[1]//@value[starts-with(., 'undo')]")
    send(client, queue, choice=choice, words="It changed.").raise_for_status()
    newsroom.build()
    assert newsroom.sql("SELECT item_id FROM corrections") == [("notes/moss-b",)]


def test_the_queue_is_searched_filtered_and_counted(client):
    every = client.get(f"{API}/queue").json()["items"]
    assert not any("panel" in row["why"] for row in every)
    found = client.get(QUEUE, params={"q": '"H\u00c9RONS" nest?'})
    assert texts(found, "//article/h2") == ["Herons nest underground."]
    assert f"Showing 1 of the {len(every)} in the queue." in found.text
    assert client.get(f"{API}/queue?q=herons").json()["total"] == 1
    unclear = client.get(f"{QUEUE}?concern=no_clear_side")
    assert texts(unclear, "//article/h2") == ["Moss grows northward."]
    assert texts(unclear, "//option[@selected]") == ["No clear side (1)"]
    for query in ("q=moss&verdict=refuted", "flags=self", "q=zebras"):
        assert texts(client.get(f"{QUEUE}?{query}"), "//h1") == ["Nothing in the queue matches"]


def test_a_search_after_a_decision_does_not_prepare_the_claims_words_again(newsroom, monkeypatch):
    client = newsroom.client(work=lambda _: "waiting")
    assert "searched_words" not in client.get(f"{API}/queue?q=moss").json()["items"][0]
    prepared, searchable = [], search.searchable
    monkeypatch.setattr(search, "searchable", lambda x: prepared.extend(x) or searchable(x))
    client.post(QUEUE, data=RULING).raise_for_status()
    assert client.get(f"{API}/queue?q=herons").json()["total"] == 1
    assert prepared == ["herons"]


def test_the_queue_is_not_worked_out_again_until_the_log_changes(client, monkeypatch):
    made, waiting = [], of_claims.ClaimQueue.waiting
    monkeypatch.setattr(of_claims.ClaimQueue, "waiting", lambda *x: made.append(1) or waiting(*x))
    for query in ("", "q=moss", "verdict=refuted", "page=2"):
        client.get(f"{QUEUE}?{query}").raise_for_status()
    client.post(QUEUE, data=RULING).raise_for_status()
    assert len(made) == 2


def test_doubt_and_what_rests_on_a_verdict_both_raise_its_priority():
    usual = {"verdict": "supported", "verdict_without": "supported", "confidence": 0.9}
    usual |= {"flags": [], "lapsed": None, "action_reason": "", **dict.fromkeys(SAME_CLAIM, "")}
    cases = {
        "answer_missing": {"verdict": "incomplete", "confidence": None},
        "flag_raised": {"flags": ["framing"], "confidence": 0.8},
        "judges_disagree": {"confidence": 0.85},
        "one_decisive_source": {"verdict_without": "insufficient_evidence"},
        "low_confidence": {"confidence": 0.7, "action_reason": "Confidence is under 0.80."},
        "no_clear_side": {"verdict": "unclear", "confidence": 0.5},
        "twice": {"claim": "Twice"},
        "again": {"claim": "twice"},
        "no_problem_found": {},
    }
    verdicts = pl.DataFrame([usual | {"claim_id": k, "claim": k} | v for k, v in cases.items()])
    votes = pl.DataFrame({"claim_id": ["judges_disagree"] * 2, "vote": ["for", "against"]})
    rows = prioritised(verdicts, votes).sort("priority", "claim_id", descending=True)
    assert rows["claim_id"].to_list() == list(cases)
    assert all(x == concern for x, concern in rows["claim_id", "concern"].rows() if x in CONCERNS)


def test_a_compound_claims_evidence_is_under_the_part_that_it_concerns(client, newsroom):
    parts = {"a": "Otters eat urchins.", "b": "Herons nest underground."}
    tree = {"op": "and", "children": [{"id": k, "text": v} for k, v in parts.items()]}
    newsroom.write_rows("claims.jsonl", [{"id": "both", "claim": "Both hold.", "tree": tree}])
    newsroom.build()
    shown = texts(client.get(QUEUE), "//article/*[self::h3 or self::blockquote]")
    second = shown.index(f"On this part {parts['b']}")
    assert shown[0] == f"On this part {parts['a']}" and 1 < second < len(shown) - 1
    assert all(("herons" in x.lower()) == (at >= second) for at, x in enumerate(shown))


@pytest.mark.parametrize("changes_results", [True, False])
def test_the_banner_about_other_edits_goes_once_they_have_run(newsroom, changes_results):
    client = newsroom.client()
    newsroom.claims["tides"] = "Spring tides follow the full moon."
    newsroom.save()
    answer = client.post(QUEUE, data=RULING)
    if not changes_results:
        send(client, answer, "//*[@class='confirmation']/form")
    assert settled(client, "main") == "waiting" and "other edits waiting" in client.get(QUEUE).text
    if not changes_results:
        del newsroom.claims["tides"]
    newsroom.save().build()
    assert "other edits waiting" not in client.get(QUEUE).text
    assert settled(client, "main") == "done"


def test_french_has_each_concern_and_decision():
    french = {(message.context, message.id) for message in catalogue("fr")}
    concerns = CONCERNS | of_rows.CONCERNS
    phrases = [*concerns.values(), *of_claims.DECISIONS.values(), *of_rows.DECISIONS.values()]
    assert not {*((None, x) for x in phrases), *(("word", x) for x in concerns)} - french
