"""How the built-in judge answers about each kind of statement: a claim, a "No" or a refusal."""

import re
from collections.abc import Sequence

from veracity_assets.documents.questions import if_yes
from veracity_assets.jobs.ground import premises
from veracity_assets.jobs.ground.checks.clauses import stems_of
from veracity_assets.jobs.ground.faithfulness import chance, log_odds, parts_to_read, read
from veracity_assets.jobs.ground.framing import own_stems
from veracity_assets.jobs.ground.passages import Row
from veracity_assets.jobs.ground.statements import DENIAL, DENIED, REFUSAL, UNTOLD
from veracity_assets.models.calls import Asking
from veracity_assets.models.local import Classifiers
from veracity_assets.models.pair_readers import Asks, read_all

ASKED_OF_A_REFUSAL = 3


def classify(rows: Sequence[Row], models: Classifiers, asking: Asking) -> list[Row | None]:
    asked = {at: _as_question(row) for at, row in enumerate(rows) if row["role"] == REFUSAL}
    owners = {pair: rows[at]["text_id"] for at, pairs in asked.items() for pair in pairs}
    replies = zip(owners, asking.ask(models.directness, [*owners], [*owners.values()]), strict=True)
    relevance = {pair: float(models.directness.decode(x)[0]) for pair, x in replies if x}

    def judged(at: int, row: Row) -> Asks[Row | None]:
        if row["role"] == REFUSAL:
            if not relevance.keys() >= {*asked[at]}:
                return None
            pair = max(asked[at], key=relevance.__getitem__)
            return (yield from _of_refusal(*pair, relevance[pair]))
        if row["role"] == DENIAL:
            return (yield from _of_denial(row))
        return (yield from read(row)).as_judgment()

    answers = read_all(
        [judged(at, row) for at, row in enumerate(rows)],
        models.direction,
        lambda pairs, whose: asking.ask(
            models.direction, pairs, [rows[x]["text_id"] for x in whose]
        ),
    )
    return [answer and answer | {"status": "ok", "scored_by": "nli"} for answer in answers]


def most_calls(row: Row) -> int:
    return max(2 + len(parts_to_read(row)), (ASKED_OF_A_REFUSAL + 1) * (row["role"] == REFUSAL))


def _of_denial(row: Row) -> Asks[Row]:
    """The model seldom entails a negation, but does contradict what is negated."""
    denied = row | {"statement": row["statement"].removeprefix(DENIED)}
    both = yield [(x(denied), denied["statement"]) for x in (premises.fewest, premises.best)]
    against, holds = (chance(max(log_odds(x, label) for x in both)) for label in (0, 2))
    return {"entailment": holds, "contradiction": against, "faithfulness": holds}


def _as_question(row: Row) -> list[tuple[str, str]]:
    """Each passage is put under its subject, or else the topic's names that the source has."""
    topic, source = row["statement"].removeprefix(UNTOLD), row["source"]
    names = [x for x in re.findall(r"(?<= )[A-Z]\w+", topic) if stems_of(x) <= source.stems]
    passages = row["passages"][:ASKED_OF_A_REFUSAL]
    return [(topic, source.about(passage, " ".join(names))) for passage in passages]


def _of_refusal(topic: str, passage: str, relevance: float) -> Asks[Row]:
    """A passage answers if the cross-encoder says so, and the NLI model and its words agree."""
    ((entails, neutral, contradicts),) = yield [(passage, f"This tells {topic}")]
    wanted = own_stems(re.sub(r"(?i)\b(?:whether|how \w+|what time)\b", "", topic))
    shared = len(wanted & stems_of(passage)) / (len(wanted) or 1)
    is_for_a_yes = topic.startswith(("whether ", "if ")) or if_yes(topic)
    decided = (max(entails, contradicts) if is_for_a_yes else entails) - neutral
    answered = chance(relevance + 0.5 * decided + 6 * shared - 7)
    return {"entailment": 1 - answered, "contradiction": answered, "faithfulness": 1 - answered}
