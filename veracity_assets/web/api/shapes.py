"""What the API answers with. A field that is a table's column takes its type and text from it."""

from collections.abc import Callable, Iterable
from datetime import date, datetime
from typing import Annotated, Any, Generic, Literal, TypeVar, cast

from pydantic import BaseModel, Field, create_model

from veracity_assets.jobs.ground.serving import FOR_READERS
from veracity_assets.jobs.verify.verdicts import CLAIM_VERDICTS
from veracity_assets.jobs.verify.web.listing import LISTED
from veracity_assets.jobs.worksheet.scoring import WORKSHEET_ROWS, WORKSHEETS
from veracity_assets.store import schema
from veracity_assets.store.snapshots import Json
from veracity_assets.web.runs import RunState

TYPES: dict[object, Any] = {
    schema.TEXT: str,
    schema.FLOAT: float,
    schema.INTEGER: int,
    schema.BOOLEAN: bool,
    schema.DATE: date,
    schema.TEXTS: list[str],
}
OF_SCORE = ("verdict", "p", "confidence", "rating", "action", "verified", "provisional")
OF_TRUST = ("action_reason", "reason", "unchecked", "ceiling", "rated_by", "baseline_p")

Item = TypeVar("Item")
Shape = TypeVar("Shape", bound=type[BaseModel])


def _with(columns: Iterable[schema.Column]) -> Callable[[Shape], Shape]:
    """Gives a model a field for each of these columns."""

    def field(column: schema.Column) -> Any:
        kind = Literal[column.among] if column.among else TYPES[column.dtype]
        return kind | None if column.nullable else kind, Field(description=column.doc)

    def extended(own: Shape) -> Shape:
        fields = {column.name: field(column) for column in columns}
        return cast(Shape, create_model(own.__name__, __base__=own, __doc__=own.__doc__, **fields))

    return extended


def _of_verdicts(*names: str) -> list[schema.Column]:
    return [column for column in CLAIM_VERDICTS.columns if column.name in names]


class Problem(BaseModel):
    detail: str


class Page(BaseModel, Generic[Item]):
    items: list[Item]
    total: int
    next: Annotated[str | None, Field(description="The path of the next page.")]
    snapshot_id: Annotated[str, Field(description="If it changes between pages, start again.")]


class DatasetSummary(BaseModel):
    name: str
    job: str
    snapshot_id: str
    published_at: datetime


@_with(_of_verdicts(*LISTED))
class Verdict(BaseModel):
    """A claim, and how far to trust its verdict."""


@_with(_of_verdicts(*OF_SCORE))
class Rescored(BaseModel):
    strictness: float


@_with(_of_verdicts(*OF_TRUST))
class Explanation(Verdict):
    snapshot_id: str
    tree: Json
    leaves: Annotated[list[Json], Field(description="As `veracity explain --json` has them.")]
    findings: list[Json]
    votes: list[Json]
    corrections: list[Json]
    computed: Annotated[Json | None, Field(description="Without its corrections.")]
    rubric: Json
    rescored: Annotated[Rescored | None, Field(description="At the `strictness` asked for.")]


class Move(BaseModel):
    claim_id: str
    claim: str
    verdict_before: str
    verdict_after: str
    p_before: float | None
    p_after: float | None
    flipped: bool


class Rescoring(Page[Move]):
    claims: int
    flips: int
    macro_f1_before: float | None
    macro_f1_after: float | None


@_with(FOR_READERS)
class ServedUnit(BaseModel):
    """The optional fields come with `verification_detail=full`."""

    scoring_method: str | None = None
    scoring_components_ran: list[str] | None = None
    scores: dict[str, float | None] | None = None
    score_computed: bool | None = None
    reason_codes: list[str] | None = None
    thresholds: dict[str, str] | None = None


@_with(WORKSHEET_ROWS.columns[1:])
class WorksheetRow(BaseModel):
    reason: str
    must_say: str | None


@_with(WORKSHEETS.columns[1:])
class Worksheet(BaseModel):
    notice: str
    rows: list[WorksheetRow]


class Submission(BaseModel):
    id: str
    status: Annotated[
        RunState,
        Field(
            description="`waiting`: the dataset has other edits, and its owner's next run takes "
            "this too. `failed`: an answer is missing, and sending it again asks again."
        ),
    ]
    verdict: Annotated[Verdict | None, Field(description="Of a claim that is `done`.")]
    units: Annotated[list[ServedUnit] | None, Field(description="What may be served of a text.")]
