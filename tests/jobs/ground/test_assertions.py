"""What a chatbot's answer is taken to assert, and how a source is read. No model is involved."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from veracity_assets.jobs.ground.assertions import SourceOutline, assertions_of
from veracity_assets.jobs.ground.citations import without_citations
from veracity_assets.jobs.ground.cutting import covering
from veracity_assets.jobs.ground.source_sentences import sentences_of


def statements(text, question=""):
    found = assertions_of(text, covering(text), question, SourceOutline(has_several_subjects=True))
    return [x.statement for own in found for x in own]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Sure! Tickets cost $12. Let me know if you need anything else.", ["Tickets cost $12."]),
        ("Based on the documents, tickets cost $12.", ["Tickets cost $12."]),
        ("The article states that tickets cost $12.", ["Tickets cost $12."]),
        ("Great question, the pool is heated!", ["The pool is heated!"]),
        ("It is free. Help is provided.", ["It is free.", "Help is provided."]),
        ("## Summary\n\nDogs swim.", ["Dogs swim."]),
        ("## Free parking\n\nDogs swim. Cats nap.", ["Free parking: Dogs swim.", "Cats nap."]),
        ("## Free parking\n\nHope this helps!", ["Free parking"]),
        ("## The pool is closed\n\nDogs swim.", ["The pool is closed", "Dogs swim."]),
        ("We sell two soups:\n- leek\n- pea", ["We sell soups: leek", "We sell soups: pea"]),
        ("We sell six soups:\n- leek", ["We sell six soups: leek"]),
        ("The Alder tent is red. It leaks.", ["The Alder tent is red.", "The Alder tent leaks."]),
        ("| Plan | Fee | Size |\n|-|-|-|\n| A | $8 | 5 GB |", ["A, Fee: $8.", "A, Size: 5 GB."]),
        ("<think>It may be 1999.</think>\nIt shut at 18:00.", ["It shut at 6 pm."]),
        (
            "The documents do not say who built it, but it opened in 1999.",
            ["The source does not tell this: who built it", "it opened in 1999."],
        ),
        ("We don't offer refunds.", ["We don't offer refunds."]),
        ("There is no information desk.", ["There is no information desk."]),
        (
            "The context doesn't give the hours (typically 5 pm).",
            ["The source does not tell this: hours", "typically 5 pm)."],
        ),
        ("Hi Sarah, good news! Dogs swim. That's it! Happy travels!", ["Dogs swim."]),
        ("Rye is a cafe. The cafe has wifi.", ["Rye is a cafe.", "Rye has wifi."]),
        ("### Comp time\n- It is paid out.", ["Comp time is paid out."]),
        ("| Plan | Support |\n|-|-|\n| Pro | \u2714 |", ["Pro, Support: yes."]),
        ("To wipe it, run:\n```\ntide list\n```", ["tide list", "To wipe it, run: tide list"]),
        ("Police said there is no information.", ["Police said there is no information."]),
    ],
)
def test_a_piece_is_read_in_its_context(text, expected):
    assert statements(text) == expected


@pytest.mark.parametrize(
    ("question", "text", "expected"),
    [
        ("Is parking free?", "Yes.", "Parking is free."),
        ("Is parking free?", "Of course!", "Parking is free."),
        ("Is parking free?", "I'm afraid not.", "It is not true that: Parking is free."),
        ("Can you tell me the fee?", "Certainly! The fee is $5.", "The fee is $5."),
        ("How do I pay?", "Use a card.", "Use a card."),
        ("Can I bring a dog?", "No, you can't.", "It is not true that: I can bring a dog."),
        ("When was the wing added?", "1962", "The wing was added in 1962."),
        ("Who designed the hall?", "Ilse Marrow.", "Ilse Marrow designed the hall."),
        ("How many books does it hold?", "48,000.", "It hold 48,000 books."),
        ("Who built it?", "I don't know.", "The source does not tell this: Who built it?"),
    ],
)
def test_a_short_answer_is_read_with_its_question(question, text, expected):
    assert statements(text, question) == [expected]


@pytest.mark.parametrize(
    ("citation", "cited"),
    [
        (" [2]", [2]),
        ("[1][3]", [1, 3]),
        (" [1-3]", [1, 2, 3]),
        (" [doc2]", [2]),
        (" (Passages 1 and 2)", [1, 2]),
        (" (Marrow et al., 2021)", []),
        (" [source: a.pdf]", []),
        ("\u30104:0\u2020source\u3011", []),
    ],
)
def test_a_citation_is_no_part_of_the_sentence(citation, cited):
    assert without_citations(f"It opened in 1962{citation}.") == ("It opened in 1962.", cited)


def test_json_is_read_as_records_with_their_places():
    text = json.dumps({"name": "Inn", "hasSauna": False, "wifi": None, "rooms": [{"size_m2": 20}]})
    read = list(sentences_of(text, []))
    assert [x.plain for x in read] == [
        "Inn: has sauna: no; wifi: not stated.",
        "Inn, rooms: size m2: 20.",
    ]
    assert text[read[1].start_char : read[1].end_char] == '"size_m2": 20'


JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | st.text(max_size=130),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=5), inner),
    max_leaves=8,
)
PIECES = ["- ", "1. ", "# ", "\n", "\n\n", "```", "|", "|-|", ":", ". ", "Yes", "It", "[1]", "Inn "]


@given(JSON)
def test_any_json_gives_places_in_order(value):
    text = json.dumps([value])
    edges = [at for x in sentences_of(text, []) for at in (x.start_char, x.end_char)]
    assert edges == sorted(edges) and all(0 <= at <= len(text) for at in edges)


@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=20), st.integers(0, 20))
def test_a_content_word_is_checked_wherever_it_stands(pieces, at):
    text = "".join([*pieces[:at], " rooftop pool ", *pieces[at:]])
    assert "ooftop pool" in " ".join(statements(text, "Is it open?")) or "```" in text
