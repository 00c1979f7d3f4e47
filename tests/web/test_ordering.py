"""A number in an id counts by its value."""

from tests.doubles.chat_server import ChatServer
from tests.web.town_hall import MEANS, QUESTIONS, TOKENS, TownHall, signed_in


def test_questions_and_plans_are_listed_by_value(tmp_path, models, monkeypatch):
    for variable, token in TOKENS.items():
        monkeypatch.setenv(variable, token)
    with ChatServer() as server:
        town_hall = TownHall(tmp_path).begin(server)
        town_hall.questions = [QUESTIONS[1] | {"id": f"q{n}"} for n in (10, 2)]
        town_hall.people = [MEANS | {"id": f"p{n}", "question": "q2"} for n in (10, 2)]
        town_hall.save().build()
    editor = signed_in(town_hall.app(), "EDITOR")
    questions = editor.get("/api/v1/datasets/town/questions").json()["items"]
    assert [row["question_id"] for row in questions] == ["q2", "q10"]
    plans = editor.get("/api/v1/datasets/folk/plans").json()["items"]
    assert [row["person_id"] for row in plans] == ["p2", "p10"]
