"""What a run stores in English, and why a request is refused, on a French page."""

import ast
import re
from pathlib import Path

import lxml.html
import pytest

import veracity_assets
from veracity_assets.web.pages.language import language

PACKAGE = Path(veracity_assets.__file__).parent
REFUSING = (
    *("web/results.py", "web/state.py", "web/reviews.py", "web/submissions.py", "web/pages/*.py"),
    *("jobs/*/web/*.py", "jobs/*/reports/review.py", "jobs/*/review_log.py"),
    *("jobs/verify/corrections/log.py", "jobs/verify/reports/explanation.py"),
)
ENGLISH = re.compile(
    r"(?<![\w`-])(the|has|is|no|not|of|its|it|to|and|should|needs|for|another|required)(?![\w`-])",
    re.I,
)


def refusals():
    """The message of each `raise`, with X for each value in it."""
    for path in (path for pattern in REFUSING for path in PACKAGE.glob(pattern)):
        for node in ast.walk(ast.parse(path.read_text())):
            is_raised = isinstance(node, ast.Raise) and isinstance(node.exc, ast.Call)
            for value in node.exc.args if is_raised else ():
                if isinstance(value, ast.JoinedStr):
                    yield "".join(
                        x.value if isinstance(x, ast.Constant) else "X" for x in value.values
                    )
                elif isinstance(value, ast.Constant) and isinstance(value.value, str):
                    yield value.value


def test_every_refusal_has_its_french():
    messages = (x.replace("has no X 'X'", "has no item 'X'") for x in refusals())
    french = [language("fr").refusal(message) for message in messages]
    assert len(french) > 40 and not [x for x in french if ENGLISH.search(x)]


@pytest.mark.parametrize(
    "cause",
    [
        "judge local: none \u2192 a-model",
        "depth of the dataset: quick \u2192 full",
        "note_placement: not_in_this_piece \u2192 in_this_block",
        "document a/b has another status and age_days and cited_by",
        "a correction ended: set a verdict to leans_refuted, for 'bus' on 'air'",
        "an editor's correction: changed the judgment of notes/a, for 'bus' on 'air'",
    ],
)
def test_causes_are_translated_and_stay_as_they_are_in_english(cause):
    french = language("fr").cause(cause)
    assert french != cause and "_" not in french and not ENGLISH.search(french)
    assert language("en").cause(cause) == cause


def test_validation_messages_are_in_french(client):
    client.headers["Accept-Language"] = "fr"
    queries = ["?page=0", "?page=x", "?sort=x", "?verdict=x", f"?q={'x' * 2001}", "/source"]
    queries += ["/review?failed=x", *(f"/claims/moss?strictness={x}" for x in (2, "x", "nan"))]
    answers = [client.get(f"/datasets/main{query}") for query in queries]
    form = {"subject": "moss", "choice": "refuted", "words": "Faux."}
    for change in ({"words": " "}, {"words": "x" * 10_001}, {"choice": "x"}, {"choice": "undo"}):
        answers.append(client.post("/datasets/main/review", data=form | change))
    for answer in [*answers, client.put("/datasets/main")]:
        said = lxml.html.fromstring(answer.text).xpath("string(//*[@class='standfirst'])")
        assert not re.match(r"[a-z_.]+:", said), said
        assert answer.is_client_error and said and not ENGLISH.search(said), said


@pytest.mark.parametrize(
    ("english", "french"),
    [
        ("body.words: Field required", "Champ « Votre saisie » : ce champ est obligatoire"),
        ("quotations.0: this key is required", "Champ « Citation » : ce champ est obligatoire"),
        ("'exclude' needs its `item_id`.", "'exclude' demande le champ « Source »."),
        ("time_frame cannot be 'x'.", "« Période » ne peut pas valoir « x »."),
        ("The claim has no corrected item 'x'.", "a pas de source corrigée « x »."),
        ("the source has 9 characters; the limit is 8.", "Le champ « Source » compte 9"),
        ("'x' is a `ground` dataset, which has no such thing.", "de données `ground`"),
    ],
)
def test_a_refusal_names_its_field_in_french(english, french):
    assert french in " ".join(language("fr").refusal(english).split())
    assert language("en").refusal(english) == english


def test_why_a_piece_was_not_read_is_in_french(client):
    assert "il ne contient pas de texte" in client.get("/datasets/pieces?lang=fr").text
