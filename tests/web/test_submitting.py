"""Submitting a claim or a text from a page, and following it."""

import lxml.html
import pytest

from tests.doubles.browser import browser_page
from tests.doubles.generated import FACTS, INVENTED, SOURCE
from tests.doubles.newsroom import DOUBTFUL, MARKUP, bearer, settled
from tests.web.test_pages import read, texts

CLAIMS, TEXTS = "/datasets/main/submissions", "/datasets/texts/submissions"
TIDES = {"claim": "Spring tides follow the full moon.", "as_of": ""}


def send(client, path, typed):
    answer = client.post(path, data=typed)
    assert answer.history, answer.text
    return answer.url.path


def outcome(client, path):
    """The page and the API agree on it."""
    name = client.get(f"/api/v1{path}").json()["outcome"]
    assert texts(read(client, path), "//h1") == [name.replace("_", " ").capitalize()]
    return name


def test_each_outcome_of_a_text_is_told_apart(newsroom, models):
    idle = newsroom.client(work=lambda _: "waiting")
    written = {
        "served": FACTS[0],
        "partly_served": f"{SOURCE} {INVENTED}",
        "unsupported": INVENTED,
        "waiting_for_review": DOUBTFUL,
    }
    source = f"41,270 gulls came.\r\n{SOURCE}"
    paths = {k: send(idle, TEXTS, {"text": x, "source": source}) for k, x in written.items()}
    assert {outcome(idle, path) for path in paths.values()} == {"waiting_for_run"}
    newsroom.build()
    assert [outcome(idle, path) for path in paths.values()] == [*written]
    assert texts(read(idle, paths["served"]), "//*[contains(@class, 'markdown')]") == [FACTS[0]]
    assert len(set(texts(read(idle, TEXTS), "//li/span"))) == len(written)

    doubtful = paths["waiting_for_review"]
    text_id = doubtful.rpartition("/")[2]
    [(unit_id,)] = newsroom.sql(f"SELECT unit_id FROM text_units WHERE text_id = '{text_id}'")
    for action, expected in {"approve": "waiting_for_run", "reject": "rejected"}.items():
        ruling = {"action": action, "unit_id": unit_id, "reason": "Seen."}
        idle.post("/api/v1/datasets/texts/reviews", json=ruling).raise_for_status()
        assert outcome(idle, doubtful) == expected
    answer = idle.get(f"/api/v1{doubtful}").json()
    assert (answer["status"], answer["units"]) == ("done", [])


def test_a_claim_is_followed_from_a_failed_run_to_its_verdict(client, models):
    models.fails = lambda task, texts: task == "entailment"
    path = send(client, CLAIMS, {"claim": "Otters eat urchins daily."})
    assert settled(client, "main") == "failed" and outcome(client, path) == "run_failed"
    models.fails = lambda task, texts: False
    assert send(client, CLAIMS, {"claim": "Otters eat urchins daily."}) == path
    assert settled(client, "main") == "done" and outcome(client, path) == "waiting_for_review"
    verdict = {"action": "verdict", "claim_id": path.rpartition("/")[2], "verdict": "refuted"}
    client.post("/api/v1/datasets/main/reviews", json=verdict | {"reason": "Seen."})
    assert settled(client, "main") == "done" and outcome(client, path) == "served"
    assert texts(read(client, path), "//main//*[contains(@class, 'badge')]") == ["Refuted"]


def test_a_claim_that_the_dataset_has_is_answered_at_once(client, newsroom):
    page = read(client, send(client, CLAIMS, {"claim": "otters eat urchins"}))
    assert "Already in this dataset" in page.text_content()
    assert "/datasets/main/claims/otters" in page.xpath("//a/@href")
    assert not (newsroom.root / "submissions").exists()


@pytest.mark.parametrize(
    ("path", "typed", "french"),
    [
        (CLAIMS, {"claim": "x" * 2001, "as_of": "2024-05-01"}, "2\u202f000 caractères"),
        (CLAIMS, {"claim": MARKUP + "</textarea>", "as_of": "May"}, "inutilisable"),
        (CLAIMS, {"claim": "?!"}, "aucun mot"),
        (TEXTS, {"text": MARKUP, "question": MARKUP, "kind": "thesis"}, "Donnez soit"),
    ],
)
def test_a_mistake_is_explained_and_keeps_what_was_typed(client, newsroom, path, typed, french):
    answer = client.post(path, data=typed, headers={"Accept-Language": "fr"})
    page = lxml.html.fromstring(answer.text)
    assert answer.status_code == 422 and french in page.xpath("string(//*[@role='alert'])")
    kept = {name: value.removeprefix("\n") for name, value in page.forms[-1].form_values()}
    assert typed.items() <= kept.items() and not (newsroom.root / "submissions").exists()


def test_the_form_has_the_limits_of_the_api(newsroom):
    newsroom.serve |= {"submissions_per_minute": 1, "submit_to": ["main"]}
    client = newsroom.save().client(work=lambda _: "waiting")
    assert client.post(TEXTS, data={"text": SOURCE, "source": SOURCE}).status_code == 403
    assert TEXTS not in client.get("/datasets/texts").text
    assert CLAIMS in client.get("/datasets/main").text
    assert client.get("/datasets/pieces/submissions").status_code == 404
    foreign = {"Origin": "https://example.org"}
    assert client.post(CLAIMS, data=TIDES, headers=foreign).status_code == 403
    assert client.post(CLAIMS, data={"claim": "x" * 1_000_001}).status_code == 413
    assert client.post("/api/v1/datasets/main/claims", json={"claim": "Ice melts."}).is_success
    refused = client.post(CLAIMS, data=TIDES)
    assert refused.status_code == 429 and refused.headers["Retry-After"]
    assert TIDES["claim"] in refused.text
    assert len((newsroom.root / "submissions/main.jsonl").read_text().splitlines()) == 1


@pytest.mark.slow
def test_a_form_that_is_over_the_limit_is_not_sent_and_keeps_its_words(newsroom):
    newsroom.serve["max_request_bytes"] = 1000
    client, sent = newsroom.save().client(work=lambda _: "waiting"), []

    def answer(route):
        if route.request.method == "POST":
            sent.append(route.request.post_data)
            route.fulfill(body="Sent", content_type="text/html")
            return
        response = client.get(route.request.url)
        route.fulfill(body=response.content, content_type=response.headers["content-type"])

    with browser_page(str(client.base_url)) as page:
        page.route("**/*", answer)
        page.goto(TEXTS)
        page.fill("[name=text]", "Gulls")
        source, words = page.locator("[name=source]"), "é\n" * 79 + "x" * 10
        source.fill(f"{words}x")
        page.get_by_role("button", name="Submit").click()
        assert "1,000 bytes" in source.evaluate("field => field.validationMessage")
        assert source.input_value() == f"{words}x" and not sent
        source.fill(words)
        with page.expect_navigation():
            page.get_by_role("button", name="Submit").click()
    assert [*map(len, sent)] == [1000]


def test_without_scripts_a_form_that_is_over_the_limit_gets_a_page(client):
    answer = client.post(f"{CLAIMS}?lang=fr", data={"claim": "x" * 1_000_001})
    assert answer.status_code == 413 and "1\u202f000\u202f000 octets" in answer.text


def test_a_submissions_pages_are_for_its_sender_and_reviewers(with_tokens, monkeypatch):
    monkeypatch.setenv("OTHER_TOKEN", other := "other-0123456789abcdef")
    with_tokens.serve["readers"] = {"app": "READER_TOKEN", "other": "OTHER_TOKEN"}
    client = with_tokens.save().client()
    expired = client.post(TEXTS, data={"text": INVENTED, "source": SOURCE})
    assert expired.status_code == 401 and INVENTED in expired.text
    client.headers |= bearer("READER_TOKEN")
    path = send(client, TEXTS, {"text": f"{INVENTED} {SOURCE}", "source": SOURCE})
    assert settled(client, "texts") == "done"
    own = client.get(path).text + client.get(TEXTS).text
    assert path in own and FACTS[0] in own and INVENTED not in own
    assert path in client.get(TEXTS, headers=bearer("EDITOR_TOKEN")).text
    client.headers["Authorization"] = f"Bearer {other}"
    assert client.get(path).status_code == 404 and path not in client.get(TEXTS).text
