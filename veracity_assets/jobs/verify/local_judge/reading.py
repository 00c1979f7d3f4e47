"""Reading a document's chosen passages with the NLI model, and deciding which way it points.

A reader is a generator. It yields the pairs that it needs next and is sent their logits, so that
all items' pairs are asked in a few batches.
"""

from collections.abc import Callable, Generator, Sequence
from typing import NamedTuple, TypeVar

from veracity_assets.jobs.verify.gathering.headers import DirectionHeader
from veracity_assets.jobs.verify.local_judge.choosing import Choice, Search
from veracity_assets.jobs.verify.local_judge.figures import hypothesis_for, with_later_figure
from veracity_assets.jobs.verify.local_judge.premises import Premise
from veracity_assets.jobs.verify.local_judge.wording import affirmed, is_a_quotation, reports
from veracity_assets.models.local import LocalModel

SURE = 5.0
"""The log-odds of what code has settled."""
CLEAR = 2.0
"""From here on, the model has taken a side."""
RELEVANCE_RANGE = 5.0
"""A passage further than this below the best is not read."""
PER_RELEVANCE = 0.6
"""What a reading loses in log-odds for each point that its passage is below the best."""
DENIAL = "The story is not true."
FOLLOWING = 3
MOST_CALLS = 10
"""For an item, besides one for each passage that is read by itself."""

Pair = tuple[str, str]
Result = TypeVar("Result")
Asks = Generator[list[Pair], list[Sequence[float]], Result]


class Reading(NamedTuple):
    pro: float
    con: float
    """Log-odds against neutral."""
    premise: Premise

    @property
    def side(self) -> int:
        return 0 if max(self.pro, self.con) < CLEAR else 1 if self.pro > self.con else -1

    def plus(self, pro: float, con: float) -> "Reading":
        return Reading(self.pro + pro, self.con + con, self.premise)


def read_all(
    readers: Sequence[Asks[Result]],
    model: LocalModel,
    ask: Callable[[list[Pair], list[int]], list[bytes | None]],
) -> list[Result | None]:
    """`ask` gets pairs, and whose each is. The result is None for a reader if a call failed."""
    results: list[Result | None] = [None] * len(readers)
    answers: dict[int, list[Sequence[float]] | None] = dict.fromkeys(range(len(readers)))
    while answers:
        wanted = {}
        for at, logits in answers.items():
            try:
                wanted[at] = next(readers[at]) if logits is None else readers[at].send(logits)
            except StopIteration as end:
                results[at] = end.value
        pairs = {pair: at for at, some in wanted.items() for pair in some}
        replies = zip(pairs, ask([*pairs], [*pairs.values()]), strict=True)
        known = {pair: model.decode(reply).tolist() for pair, reply in replies if reply}
        answers = {
            at: [known[x] for x in some] for at, some in wanted.items() if {*some} <= known.keys()
        }
    return results


class Reader:
    """One statement, against the passages that were chosen of one document."""

    def __init__(
        self, statement: str, search: Search, header: DirectionHeader, *, closes: bool
    ) -> None:
        """`closes` says that the document concludes in its last sentence, as an abstract does."""
        self.statement, self.search, self.header = statement, search, header
        self.passages = search.source.passages
        least = search.choices[0].relevance - RELEVANCE_RANGE if search.choices else 0
        self.choices = [x for x in search.choices[: header.sentences + 1] if x.relevance > least]
        places = [at for choice in self.choices for at in choice.premise.places]
        closing = [len(self.passages) - 1] * closes
        self.together = search.premise(places + closing) if places else None

    def read(self) -> Asks[Reading]:
        if not self.choices:
            return Reading(-SURE, -SURE, Premise("", "", 0))
        best = self.choices[0]
        if self.together and best.premise.places:
            reading = yield from self._of_passages(self.together)
        else:
            (reading,) = yield from self._readings([best.premise])
        # The model sees contradiction in any passage on a neighbouring subject.
        return reading.plus(0, 0.4 * min(0, best.relevance - 4))

    def pair(self, premise: Premise) -> Pair:
        """What the model is asked about a premise."""
        hypothesis = hypothesis_for(self.statement, premise.words)
        return premise.words, self.header.about(hypothesis.words)

    def _of_passages(self, together: Premise) -> Asks[Reading]:
        """Halfway between all passages together and the most telling one by itself."""
        (whole,) = yield from self._readings([together])
        if max(whole.pro, whole.con) < -4:
            return whole._replace(premise=self.choices[0].premise)
        choices = self.choices[: self.header.sentences]
        alone = yield from self._readings([choice.premise for choice in choices])
        alone = [self._discounted(x, choice) for x, choice in zip(alone, choices, strict=True)]
        for reading in alone:
            is_a_report = reading.side and self._is_reported(reading.premise)
            if is_a_report and (answer := (yield from self._answer_to(reading, alone))):
                return answer
        telling = max(alone, key=lambda x: max(x.pro + 1, x.con))
        if {x.side for x in alone} >= {1, -1} and self._says_both(whole):
            return Reading(-SURE, -SURE, together)
        pro, con = (telling.pro + whole.pro) / 2, (telling.con + whole.con) / 2
        is_enough = max(telling.pro, telling.con) > max(whole.pro, whole.con) - CLEAR
        reading = Reading(pro, con, telling.premise if is_enough else together)
        return (yield from self._by_its_opposite(reading))

    def _says_both(self, whole: Reading) -> bool:
        """Two passages disagree, and neither is the exception to the other's rule."""
        first, second, *_ = self.choices
        return abs(first.relevance - second.relevance) < 2 and abs(whole.pro - whole.con) < 5

    def _readings(self, premises: Sequence[Premise], claim: str = "") -> Asks[list[Reading]]:
        asked = {x: hypothesis_for(claim or self.statement, x.words) for x in premises}
        if self.statement == self.search.leaf:
            asked = {x: hypothesis for x, hypothesis in asked.items() if not x.verdict}
        logits = yield [(x.words, self.header.about(y.words)) for x, y in asked.items()]
        readings = {x: Reading(SURE * x.verdict, -SURE * x.verdict, x) for x in premises}
        for (premise, hypothesis), (pro, neutral, con) in zip(asked.items(), logits, strict=True):
            if hypothesis.differs:  # all else is borne out, and the figure is not
                pro, con = min(pro, neutral - SURE), max(pro, con)
            readings[premise] = Reading(pro - neutral, con - neutral, premise)
        return [readings[premise] for premise in premises]

    def _discounted(self, reading: Reading, choice: Choice) -> Reading:
        loss = PER_RELEVANCE * (self.choices[0].relevance - choice.relevance)
        return reading.plus(-loss, -loss)

    def _by_its_opposite(self, reading: Reading) -> Asks[Reading]:
        """The model seldom entails a negation, but does contradict what is negated."""
        opposite = affirmed(self.statement)
        if not opposite or not reading.con < reading.pro < CLEAR:
            return reading
        (other,) = yield from self._readings([reading.premise], opposite)
        return reading._replace(pro=max(reading.pro, other.con))

    def _is_reported(self, premise: Premise) -> bool:
        """Whether the document gives it as someone's words, while the claim does not."""
        headings = (self.passages[at].heading for at in premise.places)
        is_quoted = reports(premise.quote) or any(map(is_a_quotation, headings))
        return bool(premise.places) and is_quoted and not reports(self.statement)

    def _answer_to(self, report: Reading, others: Sequence[Reading]) -> Asks[Reading | None]:
        """What the document says against a report, in its own voice."""
        own = (x for x in others if not self._is_reported(x.premise))
        if opposite := next((x for x in own if x.side == -report.side), None):
            return opposite
        if report.side < 0:
            return None
        places, last = report.premise.places, len(self.passages) - 1
        after = sorted({min(last, places[-1] + step) for step in range(FOLLOWING + 1)} | {last})
        with_next = self.search.premise([*places, *after[1:2]])
        corrected = with_later_figure(self.statement, with_next.quote)
        pairs = [(self.passages[at].words, DENIAL) for at in after]
        logits = yield [*pairs, (with_next.words, corrected)] if corrected else pairs
        quoted = [*(self.search.premise([*places, at]) for at in after), with_next]
        for premise, (entails, *rest) in zip(quoted, logits, strict=False):
            if entails > max(rest):
                return Reading(-SURE, report.pro, premise)
        return None
