"""Asking each judge which way an item points."""

import math
from collections.abc import Iterator, Sequence
from typing import Literal

import polars as pl
from pydantic import field_validator

from veracity_assets.documents.places import place_of
from veracity_assets.documents.quotations import locate
from veracity_assets.documents.sentences import Span
from veracity_assets.jobs.verify.columns import (
    CLAIM_ID,
    ITEM,
    ITEM_ID,
    JUDGE,
    JUDGMENT,
    LEAF,
    LEAF_ID,
)
from veracity_assets.jobs.verify.gathering.directness import (
    ALWAYS_OPENED,
    Row,
    excerpt_request,
    with_documents,
    with_siblings,
)
from veracity_assets.jobs.verify.gathering.frozen import GATE_DIALS
from veracity_assets.jobs.verify.gathering.headers import DirectionHeader
from veracity_assets.jobs.verify.gathering.mapping import LOGITS, directness
from veracity_assets.jobs.verify.local_judge.choosing import choose
from veracity_assets.jobs.verify.local_judge.effects import effect_of, effect_readers
from veracity_assets.jobs.verify.local_judge.premises import Premise
from veracity_assets.jobs.verify.local_judge.reading import MOST_CALLS, SURE, Reader, Reading
from veracity_assets.jobs.verify.scoring.leaves import BASES
from veracity_assets.models.calls import Asking, Calls
from veracity_assets.models.judge import Panel
from veracity_assets.models.local import Classifiers, LocalModel
from veracity_assets.models.pair_readers import Asks, read_all
from veracity_assets.models.question import Probe, Question
from veracity_assets.models.replies import Reply, Unit
from veracity_assets.project.prompts import Prompt
from veracity_assets.store.schema import DATASET, FLOAT, INTEGER, SHARE, TEXT, Column, Table

UNRELATED = 0.01
"""The directness under which the built-in judge skips even the first items."""

QUOTE = Column("quote", TEXT, "The sentences that the judge based the direction on.", nullable=True)
QUOTE_PAGE = Column("quote_page", INTEGER, "The page of the built-in judge's quote.", True)
STATUS = Column(
    "status",
    TEXT,
    "`skipped` means that directness was too low. `retracted` and `failed` rows do not count.",
    among=("ok", "skipped", "retracted", "failed"),
)

DIRECTION = Table(
    "direction",
    "One row per item and judge: the raw answer to which way the excerpt points.",
    key=JUDGMENT,
    columns=(
        DATASET,
        CLAIM_ID,
        LEAF_ID,
        ITEM_ID,
        JUDGE,
        *(Column(name, FLOAT, "The built-in judge's reading.", nullable=True) for name in LOGITS),
        Column("stated_direction", INTEGER, "A chat judge's side.", True, (-1, 1)),
        Column("stated_strength", FLOAT, "A chat judge's strength.", True, SHARE),
        Column("stated_basis", TEXT, "A chat judge's basis.", True, among=BASES),
        QUOTE,
        QUOTE_PAGE,
        Column("direction_prompt", TEXT, "The prompt's version and hash."),
        STATUS,
    ),
)


class Direction(Reply):
    quote: str = ""
    direction: Literal[1, 0, -1]
    strength: Unit
    basis: Literal["finding", "mixed", "assertion"]

    @field_validator("direction", mode="before")
    @classmethod
    def _is_a_number(cls, direction: object) -> object:
        """To Python, `false` equals 0: a denial would pass as silence."""
        if isinstance(direction, bool):
            raise ValueError("Input should be 1, 0 or -1")
        return direction


def _read(item: Row, reply: Direction) -> Row:
    span = locate(reply.quote, item["excerpt"])
    stated = {f"stated_{name}": value for name, value in reply}
    return stated | {"quote": span and span.of(item["excerpt"])}


def readers_of(
    items: Sequence[Row], models: Classifiers, header: DirectionHeader, calls: Calls
) -> dict[int, Reader]:
    """By position, for the items whose passages could be chosen."""
    searches = choose(items, models, calls, with_title=header.with_title)
    return {at: Reader(items[at], search, header) for at, search in enumerate(searches) if search}


def _classify(items: Sequence[Row], models: Classifiers, asking: Asking) -> list[Row | None]:
    header: DirectionHeader = asking.prompt.header
    effects = {at: effect for at, item in enumerate(items) if (effect := effect_of(item))}
    of_effects = effect_readers({at: items[at] for at in effects}, models, asking.calls)
    others = [at for at in range(len(items)) if at not in effects]
    found = readers_of([items[at] for at in others], models, header, asking.calls)
    readers = {others[at]: reader for at, reader in found.items()}

    def reading_of(at: int) -> Asks[Reading]:
        if at in readers:
            return (yield from readers[at].read())
        if not (reader := of_effects[at]):
            return Reading(-SURE, -SURE, Premise("", "", 0))
        return (yield from reader.read(header.effects)).reading(effects[at].change)

    def read(model: LocalModel, places: Sequence[int]) -> dict[int, Reading | None]:
        owners = [items[at]["claim_id"] for at in places]
        readings = read_all(
            [*map(reading_of, places)],
            model,
            lambda pairs, whose: asking.ask(model, pairs, [owners[at] for at in whose]),
        )
        return dict(zip(places, readings, strict=True))

    readings = read(models.direction, [*readers, *of_effects])
    if models.close_calls:
        close = [at for at, x in readings.items() if x and _is_close(x, items[at])]
        readings |= read(models.close_calls, close)
    answers = {
        at: dict(zip(LOGITS, (x.pro, 0.0, x.con), strict=True))
        | {"quote": x.premise.quote or None, "quote_page": _page(items[at], x.premise.start)}
        for at, x in readings.items()
        if x
    }
    return [answers.get(at) for at in range(len(items))]


def _is_close(reading: Reading, item: Row) -> bool:
    """Whether its likelier side has a chance of about 0.1 to 0.6, under frozen weights."""
    if effect_of(item):  # its log-odds do not show how sure the change is
        return max(reading.pro, reading.con) > -1
    side = max(reading.pro - 2.2, reading.con - 2.7)
    log_odds = 0.55 * side + 0.2 * item.get("relevance_logit", 0) - 1.6 * math.log2(item["rank"])
    return bool(-2.2 < log_odds < 0.4)


def _page(item: Row, start: int) -> int | None:
    page: int | None = place_of(item["line_boxes"], Span(start, start + 1))["page"]
    return page


ASK_DIRECTION = Question[Row, Row](
    "direction",
    Direction,
    tokens=(400, 60),
    request=lambda item: excerpt_request(item, item["statement"], item["guidance"]),
    read=_read,
    classify=_classify,
    classifier_calls=lambda _: MOST_CALLS,
)
PROBE = Probe(
    ASK_DIRECTION,
    {
        "statement": "The Orrin bridge opened in 2019.",
        "excerpt": "The county's log shows that the Orrin bridge opened on 4 March 2019.",
    },
    lambda reply: reply.direction == 1,
)


def ask_direction(
    leaves: pl.DataFrame,
    results: pl.DataFrame,
    documents: pl.DataFrame,
    directness_answers: pl.DataFrame,
    panel: Panel,
    prompt: Prompt[DirectionHeader],
    calls: Calls,
) -> pl.DataFrame:
    """Off-topic and retracted items are not asked about. Until answered, the rest are `failed`."""
    header, is_stated = prompt.header, pl.col("stated_directness").is_not_null()
    least = (
        pl.when(is_stated)
        .then(header.chat_skip_below)
        .when(pl.col("rank") <= ALWAYS_OPENED)
        .then(min(UNRELATED, header.skip_below))
        .otherwise(header.skip_below)
    )
    items = (
        directness_answers.join(results, on=ITEM)
        .join(with_siblings(leaves), on=LEAF)
        .with_columns(
            statement="leaf",
            direction_prompt=pl.lit(prompt.stamp),
            is_direct=directness(GATE_DIALS) >= least,
        )
        .with_columns(
            status=pl.when("retracted")
            .then(pl.lit("retracted"))
            .when(~pl.col("is_direct"))
            .then(pl.lit("skipped"))
            .otherwise(pl.lit("failed"))
        )
        .sort(JUDGMENT)
    )
    to_ask = ((pl.col("status") == "failed") & pl.col("is_direct")).fill_null(False)
    rows = items.filter(~to_ask).select(*JUDGMENT, "direction_prompt", "status").to_dicts()
    answered = answers_of(ASK_DIRECTION, items.filter(to_ask), documents, panel, prompt, calls)
    return DIRECTION.frame([*rows, *answered])


def answers_of(
    question: Question[Row, Row],
    items: pl.DataFrame,
    documents: pl.DataFrame,
    panel: Panel,
    prompt: Prompt[DirectionHeader],
    calls: Calls,
) -> Iterator[Row]:
    """Each row of `items`, with its judge's answer about its `statement` if one came."""
    for name, judge in panel.judges.items():
        asked = with_documents(items.filter(judge=name), documents)
        for item, answer in zip(asked, judge.answer(question, prompt, asked, calls), strict=True):
            yield item | answer | {"status": "ok"} if answer else item
