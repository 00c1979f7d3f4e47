"""Each row of the source ladder, and each signal of source confidence."""

import pytest

from tests.doubles.stories import Story, doc, told

ROWS = {
    # type: its weight when new, at 6 months, and at 4 years
    **dict.fromkeys(["statute", "case_law", "peer_reviewed"], (1, 1, 1)),
    "guidance": (0.85, 0.85 * 0.9, 0.85 * 0.7),
    "dataset": (0.7, 0.7 * 0.85, 0.7 * 0.4),
    **dict.fromkeys(["news", "encyclopedia", "preprint", "unknown"], (0.55, 0.33, 0.33)),
    **dict.fromkeys(["press_release", "blog", "forum", "social"], (0.3, 0.3 * 0.7, 0.3 * 0.4)),
    "synthetic": (0.1, 0.1, 0.1),
}
DAYS = ("2024-07-02", "2024-01-01", "2020-07-02")
TODAY = {"as_of": DAYS[0]}
OLD_NEWS = [doc("news", published="2020-01-01")]
SIGNALS = {
    "no_date_no_decay": Story(OLD_NEWS, 0.55),
    "undated_document": Story([doc("news")], 0.55, TODAY),
    "age_runs_to_the_event": Story(OLD_NEWS, 0.55, TODAY | {"event_date": "2019-12-30"}),
    "confirmed": Story([doc("guidance", published="2010", last_confirmed=DAYS[0])], 0.85, TODAY),
    "amended": Story([doc(status="amended")], 0.7),
    "superseded": Story([doc(status="Superseded")], 0.4),
    "retracted": Story([doc(status="retracted")], 0),
    "retraction_notice": Story([doc(doi="https://doi.org/10.5555/BAD")], 0),
    "correction_notice": Story([doc(doi="10.5555/fixed")], 0.7),
    "reinstated": Story([doc(doi="10.5555/back")], 1),
    "other_place": Story([doc(jurisdiction="FR")], 0.5, {"jurisdiction": "US"}),
    "wider_place": Story([doc(jurisdiction=["fr", "us"])], 1, {"jurisdiction": "US-CA"}),
    "place_of_one_only": Story([doc(jurisdiction="FR")], 1),
    "overlapping_period": Story([doc(period="2018 to 2021")], 1, {"period": 2020}),
    "other_period_and_subject": Story(
        [doc(period="2018", subject="Law")], 0.25, {"period": "2020", "domain": "medicine"}
    ),
    "typed_by_domain": Story([doc(None, url="https://en.wikipedia.org/a")], 0.55),
    "typed_by_nearest_domain": Story([doc(None, url="https://www.legislation.gov.uk/a")], 1),
    "typed_by_own_domain": Story([doc(None, url="https://a.gazette.example/a")], 0.85),
    "stated_type_wins": Story([doc("blog", url="https://nature.com/a")], 0.3),
}
CITING = doc(side=0, cites=[0])
CITED = {
    "uncited": Story([doc(), doc("news", 0, cites=[0])], 0.8),
    "cited_once": Story([doc(), CITING], 0.8 + 0.2 / 3),
    "cited_often": Story([doc(), *[CITING] * 4], 1),
    "cited_by_doi": Story([doc(doi="10.5555/x"), *[CITING | {"cites": ["doi:10.5555/X"]}] * 3], 1),
    "cited_off_subject": Story([doc(subject="law"), CITING | {"subject": "art"}], 0.8),
    "cited_later": Story([doc(), CITING | {"published": "2030"}], 0.8, TODAY),
    "cited_by_retracted": Story([doc(), CITING | {"status": "retracted"}], 0.8),
}
NOTICES = """Record ID,OriginalPaperDOI,RetractionNature
1,10.5555/bad,Retraction
2,10.5555/fixed,Correction
3,10.5555/back,Reinstatement
4,10.5555/back,Retraction
5,unavailable,Retraction
"""
SOURCES = 'retractions = "notices.csv"\n[domains]\n"gazette.example" = "Guidance"'


@pytest.fixture(scope="module")
def quality(tmp_path_factory):
    aged = {kind: Story([doc(kind, published=day) for day in DAYS], claim=TODAY) for kind in ROWS}
    root = tmp_path_factory.mktemp("ladder")
    (root / "notices.csv").write_text(NOTICES)
    projects = told(aged | SIGNALS, root, SOURCES), told(CITED, tmp_path_factory.mktemp("cited"))
    query = (
        "SELECT item_id[7:], quality FROM judgments WHERE starts_with(item_id[7:], claim_id || '-')"
    )
    return {doc_id: value for project in projects for doc_id, value in project.sql(query)}


@pytest.mark.parametrize("kind", ROWS)
def test_a_type_has_its_rank_and_fades_to_its_floor(quality, kind):
    assert [quality[f"{kind}-{n}"] for n in range(3)] == pytest.approx(ROWS[kind], abs=0.001)


@pytest.mark.parametrize("name", SIGNALS | CITED)
def test_a_signal_moves_the_weight(quality, name):
    assert quality[f"{name}-0"] == pytest.approx((SIGNALS | CITED)[name].expected, abs=1e-6)


def test_the_datasets_as_of_hides_later_documents_unless_the_claim_has_its_own(tmp_path):
    later = [doc(published="2024-06-01")]
    project = told(
        {"a": Story(later), "b": Story(later, claim=TODAY)}, tmp_path, as_of="2024-01-01"
    )
    query = "SELECT claim_id FROM judgments WHERE direction = 1"
    assert project.sql(query) == [("b",)]


def test_a_retracted_document_counts_for_nothing_under_a_chat_judge(chatting):
    chatting.write_rows("notes.jsonl", [{"text": "Otters eat urchins.", "status": "retracted"}])
    chatting.build()
    assert chatting.sql("SELECT DISTINCT mass FROM leaf_scores") == [(0,)]
