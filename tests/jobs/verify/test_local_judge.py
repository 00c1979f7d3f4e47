"""How the built-in judge reads a document. Where a model is needed, it compares words."""

import json
from pathlib import Path

import pytest

from tests.doubles.sandbox import veracity
from veracity_assets.jobs.verify.local_judge.figures import hypothesis_for
from veracity_assets.jobs.verify.local_judge.wording import affirmed

CASES = [
    *map(json.loads, (Path(__file__).parent / "cases/everyday.jsonl").read_text().splitlines())
]
ACCOUNTS = """# Quay Ltd

Amounts are in thousands of pounds.

| | Year ended 31 March | |
|---|---|---|
| | 2023 | 2024 |
| Sales | 4,120 | 3,870 |
| Wages | (1,205) | (1,310) |
| Net profit | 310 | (45) |
"""


def judged(project, claim, text):
    project.main |= {"rubric": "single_source", "dials": {}}
    project.documents, project.claims = {"a": text}, {"c": claim}
    project.save().build()
    [row] = project.json("sql", "FROM judgments JOIN verdicts USING (claim_id)")
    return row


@pytest.mark.parametrize(
    ("claim", "stated", "asked", "differs"),
    [
        ("about 4 million", "3,962,000", "3,962,000", False),
        ("more than 400 km", "412 km", "412 km", False),
        ("six months", "26 weeks", "26 weeks", False),
        ("10 days", "14 days", "10 days", True),
        ("15.13%", "15.16%", "15.13%", True),
        ("$623 million", "$622,808,937,086", "$623 million", True),
        ("five years", "3 to 15 years", "five years", False),
        ("30 hours", "up to 40 hours", "30 hours", False),
        ("up to 8 hours", "up to 4 hours", "up to 8 hours", True),
        ("$40", "40 days and 12 km", "$40", False),
    ],
)
def test_figures_are_compared_in_code(claim, stated, asked, differs):
    assert hypothesis_for(f"It is {claim}.", f"It is {stated}.") == (f"It is {asked}.", differs)


def test_a_rules_own_limit_is_not_a_bound_to_be_met():
    claim = "You need approval for more than 80 hours."
    assert hypothesis_for(claim, "You need approval for 160 hours.").words == claim


def test_only_a_single_negation_is_undone():
    assert affirmed("Guests can't bring any dogs.") == "Guests can bring some dogs."
    assert affirmed("Nobody pays.") == "Somebody pays."
    assert affirmed("It costs no more than $5.") is affirmed("Nobody is not paid.") is None


@pytest.mark.parametrize(
    ("claim", "direction"),
    [
        ("Sales were £4.12 million in 2023.", 1),
        ("Sales were £4.12 million in 2024.", -1),
        ("Sales were £4,120 in 2023.", -1),
        ("Sales were over £3 million in 2024.", 1),
        ("Wages came to £1,310,000 in 2024.", 1),
        ("Net profit was £45,000 in 2024.", -1),
        ("Sales were £4.12 million in 2019.", 0),
        ("Orrin's sales were £4.12 million in 2023.", 0),
    ],
)
def test_a_cell_is_found_by_its_labels_and_not_by_its_figure(project, claim, direction):
    assert judged(project, claim, ACCOUNTS)["direction"] == direction


@pytest.mark.parametrize(
    ("claim", "direction"),
    [
        ("Net assets are about $180 million.", 1),
        ("Net assets are about $1.8 billion.", -1),
        ("The ongoing charge is 0.75%.", 1),
        ("The ongoing charge is 1.5%.", -1),
        ("R&D is 12%.", 1),
        ("Tech is 40%.", -1),
    ],
)
def test_a_label_with_a_figure_is_read_as_a_row(project, claim, direction):
    lines = "Net assets", "USD 178.7m", "## Ongoing charge 0.75%", "Technology: 31%"
    text = "\n\n".join([*lines, "Research and development: 12%"])
    assert judged(project, claim, text)["direction"] == direction


def test_a_change_between_two_cells_is_worked_out(project):
    quote = judged(project, "Sales fell in 2024.", ACCOUNTS)["quote"]
    assert "fell from 4,120 thousand to 3,870 thousand" in quote


def test_a_document_that_says_both_things_is_mixed(project):
    text = "Otters eat urchins.\n\nOtters do not eat urchins."
    assert judged(project, "Otters eat urchins.", text)["verdict"] == "unclear"


def test_a_pronoun_is_read_with_the_sentence_before_it(project, models):
    judged(project, "Otters eat urchins.", "Otters live by the reef all year. They eat urchins.")
    assert not any(x.startswith("They") for x, _ in models.requests("entailment"))


def test_a_passage_whose_embedding_fails_leaves_the_claim_incomplete(project, models):
    models.fails = lambda task, texts: texts == ("Seals doze.",)
    project.documents = {"a": "Otters eat urchins. Seals doze."}
    project.claims = {"c": "Otters eat urchins."}
    project.save()("run")
    assert project.verdicts() == {"c": "incomplete"}


@pytest.mark.slow
@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_everyday_claims_on_the_real_models(tmp_path, case):
    rows = ({"id": at, "text": text} for at, text in enumerate(case["documents"]))
    (tmp_path / "corpus.jsonl").write_text("\n".join(map(json.dumps, rows)))
    outcome = veracity("check", case["claim"], "--corpus", "corpus.jsonl", "--json")
    assert outcome.json["verdict"].removeprefix("leans_") == case["must"]


def test_only_a_close_call_is_read_again_by_the_larger_model(project, models, monkeypatch):
    def entailment(model, premise, _):
        return [-1, 0, -1] if "Seals" in premise and model != "large" else [5, 0, 0]

    monkeypatch.setattr("tests.doubles.stand_in.entailment", entailment)
    project.settings["judges"] = {"local": {"close_call_model": "large"}}
    for claim in ("Otters eat urchins.", "Seals doze at noon."):
        assert judged(project, claim, claim)["verdict"] == "supported"
    assert [texts[0] for _, name, texts in models.asked if name == "large"] == [
        "Seals doze at noon."
    ]
