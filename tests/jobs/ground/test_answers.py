"""Chatbots' answers from end to end: questions, talk, refusals, citations and whole answers."""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import polars as pl
import pytest

from tests.doubles.generated import FACTS, INVENTED, SOURCE, Generated
from veracity_assets import VeracityError, ground_text, ground_text_async


@pytest.fixture
def check(tmp_path, models):
    root = Generated(tmp_path, {"text": FACTS[0]}).save().root
    return lambda *given, **options: ground_text(*given, project=root, **options)


def codes(result):
    return [code for unit in result.units for code in unit.reason_codes]


def test_talk_passes_but_counts_for_nothing(check):
    result = check(f"Sure! {FACTS[0]}", SOURCE)
    assert codes(result) == ["NOT_A_CLAIM", "AUTO_PASS"]
    assert (result.served_text, result.faithfulness) == (f"Sure! {FACTS[0]}", 1)
    result = check(f"Sure! Great question! {FACTS[0]} {INVENTED}", SOURCE)
    assert (result.served_text, result.faithfulness) == ("", 0.5)
    assert result.unsupported_spans == ((42, 66),)


def test_a_heading_is_withheld_with_the_claim_that_it_was_checked_with(check):
    result = check(f"{' '.join(FACTS[:3])}\n\n## Free comets\n\n{INVENTED}", SOURCE)
    assert "Free" not in result.served_text and FACTS[2] in result.served_text


def test_reasoning_is_never_served(check):
    result = check(f"<think>{INVENTED}</think>\n{FACTS[0]}", SOURCE)
    assert (result.verdict, result.served_text) == ("pass", FACTS[0])
    assert not check(f"<think>{INVENTED}</think>\n{FACTS[0]}", SOURCE, kind="summary").served_text


def test_a_refusal_passes_only_if_the_source_does_not_tell(check):
    honest, false = (
        check("I don't know.", SOURCE, question=x)
        for x in ("Who sells kites?", "Do otters eat urchins?")
    )
    assert (honest.verdict, honest.refused, honest.faithfulness) == ("pass", True, None)
    assert false.verdict == "fail" and "FALSE_REFUSAL" in codes(false)


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("Herons nest in trees [2].", "AUTO_PASS"),
        ("Herons nest in trees [1].", "CITATION_WRONG"),
        ("Herons nest in trees [9].", "CITATION_NOT_FOUND"),
        ("Herons `nests` in trees.", "CODE_NOT_IN_SOURCE"),
        ("Herons nest in [trees](https://example.org).", "LINK_NOT_IN_SOURCE"),
        ("```\nOtters eat\nHerons nest\n```", "EXACT_TEXT"),
        ("```\nHerons nest\nOtters eat\n```", "CODE_NOT_IN_SOURCE"),
    ],
)
def test_citations_and_code_are_held_to_the_chunks(check, text, code):
    assert codes(check(text, FACTS))[-1] == code


def test_one_hotel_does_not_get_anothers_pets(check):
    hotels = ["Harbour Hotel. Rooms face the sea.", "Station Inn. Pets are allowed."]
    (unit,) = check("The Harbour Hotel allows pets.", hotels).units
    assert unit.verdict == "fail" and "Pets are allowed." not in [x.text for x in unit.evidence]


def test_a_table_that_the_source_has_takes_no_reading(check, models):
    table = "| Town | 2022 | 2023 |\n|---|---|---|\n" + "".join(
        f"| Town {n} | {n * 7} | {n * 11} |\n" for n in range(50)
    )
    assert check(table, table).verdict == "pass" and not models.requests("entailment")
    assert check(table.replace("| 21 | 33 |", "| 33 | 21 |"), table).verdict != "pass"


@pytest.mark.parametrize(
    "row",
    [
        {"user_input": "Do otters eat urchins?", "response": "Yes.", "retrieved_contexts": FACTS},
        {"question": "Do otters eat urchins?", "answer": "Yes.", "contexts": str(FACTS)},
        {"question": ["Do otters eat urchins?"], "answer": ["Yes."], "contexts": [FACTS]},
        {
            "question": "Do otters eat urchins?",
            "answer": "Yes.",
            "context": f"[{', '.join(f'Document(id=1, page_content={x!r})' for x in FACTS)}]",
        },
        {"input": "Do otters eat urchins?", "actual_output": "Yes.", "retrieval_context": FACTS},
        {
            "query": "Do otters eat urchins?",
            "result": "Yes.",
            "source_documents": [{"kwargs": {"page_content": x}} for x in FACTS],
        },
    ],
)
def test_other_tools_rows_load_as_they_are(tmp_path, models, row):
    project = Generated(tmp_path)
    project.rows = [row]
    assert project.ran().sql("SELECT verdict, faithfulness FROM answers") == [("pass", 1)]
    assert project.sql("SELECT source, len(chunk_starts) FROM texts") == [("\n\n".join(FACTS), 4)]


def test_an_approval_of_a_short_answer_lapses_with_its_question(tmp_path, models):
    project = Generated(tmp_path, {"text": "Yes.", "question": "Do comets smell?"}).ran()
    project.review(project.units("unit_id")[0], "--approve", "I checked")
    assert project.units("verdict") == ["pass"]
    project.rows[0]["question"] = "Do comets sing?"
    assert project.ran().units("verdict") == ["fail"]


def test_whole_answers_only_and_an_export_of_the_failures(tmp_path, models):
    project = Generated(tmp_path, {"text": f"{SOURCE} {INVENTED}"}, {"text": FACTS[0]}).ran()
    assert len(project.served()) == 5
    project.main["serve"] = "whole"
    asked = len(models.asked)
    assert project.ran().served() == [FACTS[0]] and len(models.asked) == asked
    assert project.json("reproduce", project.snapshot())["ok"]
    out = tmp_path / "all.csv"
    project.json("export", "main", "--format", "csv", "--with-failures", "--out", out)
    assert pl.read_csv(out).filter(verdict="fail")["text"].to_list() == [INVENTED]


def test_a_rejection_reaches_the_answers_at_once(tmp_path, models):
    project = Generated(tmp_path, {"text": SOURCE}).ran()
    project.review(project.units("unit_id")[0], "--reject", "Not so")
    assert project.sql("SELECT verdict, faithfulness FROM answers") == [("fail", 0.75)]


def test_a_batch_threads_and_a_coroutine_agree_with_single_calls(check, tmp_path):
    texts = [*FACTS, INVENTED] * 3
    singly = [check(text, SOURCE).verdict for text in texts]
    rows = [SimpleNamespace(actual_output=x, context=None, retrieval_context=FACTS) for x in texts]
    with ThreadPoolExecutor(4) as pool:
        in_threads = list(pool.map(lambda text: check(text, FACTS[::-1]), texts))
    for results in (check(texts, SOURCE), check(rows), in_threads):
        assert [result.verdict for result in results] == singly
    assert asyncio.run(ground_text_async(INVENTED, SOURCE, project=tmp_path)).verdict == "fail"
    with pytest.raises(VeracityError, match="one `source` for each of the 15"):
        check(texts, FACTS)
    with pytest.raises(VeracityError, match=r"^Text 2: the text has"):
        check(["a", "b" * 100_001], SOURCE)


@pytest.mark.slow
def test_the_cases_on_the_real_models(tmp_path):
    cases = [*map(json.loads, Path(__file__).with_name("answers.jsonl").read_text().splitlines())]
    rows = [{name: x.get(name) for name in ("text", "source", "question")} for x in cases]
    results = ground_text(rows, project=Generated(tmp_path, {"text": "a"}).save().root)
    passing = {x["id"] for x, y in zip(cases, results, strict=True) if y.verdict == "pass"}
    assert passing == {x["id"] for x in cases if x["must"] == "pass"}
