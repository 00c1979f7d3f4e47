"""Each row of the ceilings and of the rating table, but for the three that take a chat judge."""

import pytest

from tests.doubles.stories import Story, doc, outlets, told

PAPER, GUIDE, NEWS, BLOG = map(doc, ("peer_reviewed", "guidance", "news", "blog"))
AGAINST = doc(side=-1)
FRESH = {"as_of": "2024-05-03", "event_date": "2024-05-01"}


def on(leaf, *documents):
    return [one | {"leaf": leaf} for one in documents]


CEILINGS = {
    "two_tier_1": Story([PAPER, doc("statute")], ("two_tier_1", 0.95)),
    "tier_1_and_2": Story([PAPER, doc("dataset")], ("tier_1_and_2", 0.9)),
    "one_tier_1": Story([PAPER, NEWS, NEWS], ("one_tier_1", 0.85)),
    "tier_2": Story([GUIDE, GUIDE], ("tier_2", 0.8)),
    "two_tier_3": Story([NEWS, doc("encyclopedia")], ("two_tier_3", 0.65)),
    "one_tier_3": Story([doc("preprint"), BLOG], ("one_tier_3", 0.55)),
    "tier_4": Story([BLOG, doc("unknown"), doc("social")], ("tier_4", 0.5)),
    "no_source": Story([], ("no_source", 0.25)),
    "recent_fact": Story([PAPER] * 2, ("recent_fact", 0.75), FRESH),
    "recent_motive": Story([PAPER] * 2, ("recent_motive", 0.65), FRESH, "{} on purpose"),
    "three_days_old": Story([PAPER] * 2, ("two_tier_1", 0.95), FRESH | {"as_of": "2024-05-04"}),
    "self_reference": Story([PAPER] * 2, ("self_reference", 0.75), words="{} for DeBERTa"),
    "losing_side": Story([PAPER, *[doc("news", -1)] * 4], ("two_tier_3", 0.65)),
    "papers_repeat_a_blog": Story(
        [doc("blog", 0), doc("news", 0, cites=[0]), *[doc(cites=[1])] * 9], ("tier_4", 0.5)
    ),
    "papers_repeat_a_paper": Story([PAPER, doc(root=0), doc(cites=[1])], ("one_tier_1", 0.85)),
    "borrowed_authority": Story([doc(side=0), doc("blog", cites=[0])], ("tier_4", 0.5)),
    "answering_a_blog": Story([BLOG, *[AGAINST | {"cites": [0]}] * 2], ("two_tier_1", 0.95)),
    "citing_many_things": Story(
        [*[doc("blog", 0)] * 2, *[doc(cites=[0, 1])] * 2], ("two_tier_1", 0.95)
    ),
    "listed": Story([doc(publisher="The Tame Institute")], ("one_tier_3", 0.55)),
    "and_holds": Story(
        on("a", PAPER, PAPER) + on("b", NEWS, NEWS), ("two_tier_3", 0.65), {"op": "and"}
    ),
    "and_falls": Story(
        on("a", NEWS) + on("b", AGAINST, AGAINST), ("two_tier_1", 0.95), {"op": "and"}
    ),
    "or_holds": Story(on("a", GUIDE, GUIDE) + on("b", BLOG), ("tier_2", 0.8), {"op": "or"}),
}
OLD, NEW = {"published": "2015-01-01"}, {"published": "2024-01-01"}
SPLIT = on("a", PAPER, PAPER) + on("b", AGAINST, AGAINST)
RATINGS = {
    "true": Story([PAPER, GUIDE], "true"),
    "unverified": Story([NEWS] * 4, "mostly_true"),
    "tier_1_against": Story([*[PAPER] * 3, AGAINST], "mostly_true"),
    "leaning": Story([doc("dataset", period="1990")], "mostly_true", {"period": "2020"}),
    "mostly_false": Story([doc("blog", -1)], "mostly_false"),
    "false": Story([AGAINST] * 2, "false"),
    "strong_both_ways": Story([PAPER, PAPER, AGAINST, AGAINST], "mixed"),
    "opposite_leaves": Story(SPLIT, "mixed", {"op": "and"}),
    "either_leaf": Story(SPLIT, "true", {"op": "or"}),
    "insufficient": Story([], "unverifiable"),
    "opinion": Story([], "unverifiable", {"tree": {"id": "v", "kind": "values"}}),
    "newer_evidence": Story([PAPER | OLD, AGAINST | NEW], "outdated"),
    "superseded": Story([doc("statute", status="superseded"), AGAINST], "outdated"),
    "older_refutation": Story([PAPER | NEW, AGAINST | OLD], "mixed"),
    "disproved_rumour": Story([BLOG | OLD, AGAINST | NEW], "false"),
    "newer_doubt": Story([PAPER | OLD, doc("blog", -1) | NEW], "true"),
}
OTHERS = {
    "psychology": Story([PAPER] * 2, claim={"domain": "Psychology"}),
    "unbound": Story([PAPER, PAPER, AGAINST, doc("guidance", -1)]),
    "synthetic": Story([doc("synthetic")] * 8),
    "reported": Story(outlets(2)),
}
SOURCES = '[[reliability]]\ninstitution = "Tame Institute"\ntier = 3'


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    dials = {"second_pass_items": 0, "scale": 4.0, "mass_min": 0.2, "mass_counts": "addressing"}
    return told(CEILINGS | RATINGS | OTHERS, tmp_path_factory.mktemp("trust"), SOURCES, dials=dials)


@pytest.mark.parametrize("name", CEILINGS)
def test_the_ceiling_that_binds_is_recorded(project, name):
    found = project.explained[name]
    assert (found["ceiling"], found["confidence"]) == CEILINGS[name].expected


@pytest.mark.parametrize("name", RATINGS)
def test_the_rating_follows_its_table(project, name):
    assert project.explained[name]["rating"] == RATINGS[name].expected


def test_confidence_is_ps_own_where_no_ceiling_binds(project):
    found = project.explained["unbound"]
    assert (found["ceiling"], found["confidence"]) == (None, pytest.approx(found["p"]))


def test_field_reliability_is_shown_and_not_multiplied_in(project):
    found = project.explained["psychology"]
    assert (found["field_reliability"], found["confidence"]) == (0.55, 0.95)


def test_a_side_taken_with_little_confidence_is_provisional(project):
    marked = {name: project.explained[name]["provisional"] for name in CEILINGS}
    assert marked["two_tier_3"] and not marked["recent_fact"] and not marked["no_source"]


def test_model_written_evidence_is_labelled(project):
    assert project.explained["synthetic"]["action"] == "synthetic_only"


def test_the_newsroom_profile_trusts_two_reports_and_not_one(tmp_path):
    stories = {"two": Story(outlets(2)), "one": Story(outlets(1))}
    found = told(stories, tmp_path, rubric="newsroom").explained
    assert (found["two"]["verdict"], found["two"]["confidence"]) == ("supported", 0.8)
    assert found["one"]["verdict"] == "insufficient_evidence"


def test_all_of_it_reproduces_and_an_altered_rating_does_not(project):
    assert project("reproduce", "main").status == 0
    path = next(
        p for p in project.snapshot().glob("claims/*") if '"rating": "false"' in p.read_text()
    )
    path.write_text(path.read_text().replace('"rating": "false"', '"rating": "true"'))
    assert "trust.rating is true" in project("reproduce", "main").out
