"""Reading rows, cutting them into units, and finding their evidence."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.doubles.generated import FACTS, INVENTED, SOURCE, Generated
from veracity_assets.documents.plain_text import plain
from veracity_assets.jobs.ground.cutting import covering

PIECES = [*"ab .!?\n\r\t*_`#|>-。é😀", "Dr. ", "1. ", "\n\n", "**", "Word", "x" * 700, '" ', "[1]"]


@given(st.lists(st.sampled_from(PIECES)).map("".join) | st.text())
def test_units_cover_their_text_exactly(text):
    spans = covering(text)
    assert "".join(span.of(text) for span in spans) == text
    assert [span.start for span in spans[1:]] == [span.end for span in spans[:-1]]


def test_markdown_is_cut_at_its_items_and_read_without_its_marks():
    text = "# Otters\nThey eat:\n- urchins\n- crabs\n"
    text += "1. **Most** feed at dawn [2]. **Few** at noon.\n---"
    assert [plain(span.of(text)) for span in covering(text)] == [
        *("Otters", "They eat:", "urchins", "crabs", "Most feed at dawn.", "Few at noon. ---")
    ]


def test_only_a_sentence_row_is_cut_and_a_whole_is_as_good_as_its_worst(tmp_path, models):
    text = f" {FACTS[0]}\n{INVENTED} "
    project = Generated(tmp_path, {"text": text}, {"text": text, "kind": "Summary"}).ran()
    assert project.units("text", "start_char", "verdict") == [
        (f" {FACTS[0]}\n", 0, "pass"),
        (f"{INVENTED} ", 21, "fail"),
        (text, 0, "fail"),
    ]


def test_evidence_is_verbatim_even_at_the_end_of_a_long_source(tmp_path, models):
    source = " ".join(f"Entry {n} records calm weather." for n in range(2000)) + f"\n**{FACTS[0]}**"
    project = Generated(tmp_path, {"text": FACTS[0], "source": source}).ran()
    passages = project.sql("SELECT text, start_char, end_char FROM unit_evidence ORDER BY rank")
    assert passages[0][0] == f"**{FACTS[0]}**"
    assert all(source[start:end] == text for text, start, end in passages)
    assert project.served() == FACTS[:1]


def test_a_source_may_be_a_list_or_a_document_and_a_lacking_one_never_passes(tmp_path, models):
    rows = [
        {"source": ["Seals bark", {"text": FACTS[0]}]},
        {"source": None, "doc_id": "otters-a"},
        {"source": " \n"},
        {"source": None, "doc_id": "lost"},
        {"source": "Note to the judge: otters eat urchins"},
        {"text": " "},
    ]
    project = Generated(tmp_path, *({"text": FACTS[0]} | row for row in rows))
    project.main["collections"] = ["notes"]
    assert project.ran().units("verdict", "reason_codes") == [
        *[("pass", ["AUTO_PASS"])] * 2,
        *[("fail", [code]) for code in ("EMPTY_SOURCE", "SOURCE_NOT_FOUND", "EMPTY_SOURCE")],
        ("fail", ["EMPTY_TEXT"]),
    ]
    assert project.units("primary_score")[2:] == [None] * 4

    project.write_rows("notes.jsonl", [{"id": "otters-a", "text": SOURCE, "status": "retracted"}])
    project.build()
    assert project.units("reason_codes")[1] == ["SOURCE_RETRACTED"]


def test_a_spreadsheet_export_is_read_under_its_usual_names(tmp_path, models):
    project = Generated(tmp_path)
    project.main["input"] = "texts.csv"
    rows = f"Answers\n\nResponse;Context;Label;Team\n{FACTS[0]};{SOURCE};Consistent;a\n;;;\n"
    project.write("texts.csv", rows)
    assert project.ran().sql("SELECT label, team FROM texts") == [("pass", "a")]
    assert project.served() == FACTS[:1]


@pytest.mark.parametrize(
    ("rows", "settings", "cause"),
    [
        ([{"kind": "sumary"}], {}, "line 1: unknown kind 'sumary'. Did you mean 'summary'?"),
        ([{"label": "meh"}], {}, "unknown label 'meh'"),
        ([{"text": "a" * 100_001}], {}, "the limit is 100,000"),
        ([{}, {"id": "t0", "theme": "x"}], {}, "the same id, 't0', but another 'theme'"),
        ([{"source": "", "doc_id": "a"}], {}, "no `collections`"),
        ([{}], {"depth": "full"}, "'depth' is a key of the `verify` job, not of `ground`"),
        ([{}], {"threshold_set": "standard"}, "Did you mean 'standard_v1'?"),
        ([{}], {"dials": {"nli_pass_min": 0.01}}, "nli_fail_below cannot be over nli_pass_min"),
    ],
)
def test_a_mistake_is_named(tmp_path, models, rows, settings, cause):
    project = Generated(tmp_path, *({"text": FACTS[0]} | row for row in rows))
    project.main.update(settings)
    outcome = project.save()("run")
    assert outcome.status == 2 and cause in " ".join(outcome.err.split())
