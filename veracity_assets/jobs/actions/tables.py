"""The job's tables."""

from veracity_assets.jobs.actions.catalogue import AUTHORITIES
from veracity_assets.jobs.policy.dials import CERTAINTIES
from veracity_assets.jobs.policy.tables import QUESTION_ID, STATUSES
from veracity_assets.jobs.verify.scoring.bands import VERDICTS
from veracity_assets.store.schema import (
    BOOLEAN,
    DATASET,
    DATE,
    FLOAT,
    INTEGER,
    NOT_NEGATIVE,
    SHARE,
    TEXT,
    TEXTS,
    Column,
    Table,
)

GATES = ("means", "harm", "evidence")
NOT_ASSESSED = "not_assessed"
PERSON_ID = Column("person_id", TEXT, "The person's `id`.")
ACTION_ID = Column("action_id", TEXT, "The action's `id` in `pathways.toml`.")

PEOPLE = Table(
    "people",
    "One row per person: their profile.",
    key=("person_id",),
    is_personal=True,
    columns=(
        DATASET,
        PERSON_ID,
        QUESTION_ID,
        Column("frame_id", TEXT, "The frame that they hold.", nullable=True),
        Column("hours_per_week", FLOAT, "What they can give.", between=NOT_NEGATIVE),
        Column("money_per_month", FLOAT, "Likewise.", between=NOT_NEGATIVE),
        Column("savings_months", FLOAT, "How long their savings would last.", between=NOT_NEGATIVE),
        Column("skills", TEXTS, "Their skills and their role, in lower case."),
        Column("authority", TEXT, "Over the matter.", among=AUTHORITIES),
        Column("exposure", TEXTS, "What they cannot put at risk."),
    ),
)
ACTIONS = Table(
    "actions",
    "One row per person, policy option and action. It holds personal data.",
    key=("person_id", "frame_id", "option_id", "action_id"),
    public=True,
    is_personal=True,
    columns=(
        DATASET,
        PERSON_ID,
        QUESTION_ID,
        Column(
            "frame_id",
            TEXT,
            "The person's frame. Without one, each frame of a contested question.",
            True,
        ),
        Column(
            "option_id",
            TEXT,
            "The option that the action supports. Null if evidence is insufficient.",
            True,
        ),
        ACTION_ID,
        Column("pathway", TEXT, "The group of actions that it belongs to."),
        Column("rank", INTEGER, "Its rank by priority, from 1. Null if it is ruled out.", True),
        Column("gate", TEXT, "The first test that rules it out.", True, among=GATES),
        Column(
            "in_plan",
            BOOLEAN,
            "Whether it is in the best set that fits the person's time and money.",
        ),
        Column("hours_per_week", FLOAT, "The time that the action takes.", between=NOT_NEGATIVE),
        Column("money_per_month", FLOAT, "The money that the action takes.", between=NOT_NEGATIVE),
        Column(
            "priority", FLOAT, "leverage * fit * authority * chance. Null if it is ruled out.", True
        ),
        Column(
            "evidence",
            TEXT,
            "The verdict on the claim that the action depends on.",
            among=(*VERDICTS, NOT_ASSESSED),
        ),
        Column(
            "chance",
            FLOAT,
            "The probability that the action works, given that verdict.",
            between=SHARE,
        ),
        Column(
            "confidence",
            TEXT,
            "The lower of the policy answer's certainty and that claim's.",
            True,
            among=CERTAINTIES,
        ),
    ),
)
PLANS = Table(
    "plans",
    "One row per person. It holds personal data.",
    key=("person_id",),
    public=True,
    is_personal=True,
    columns=(
        DATASET,
        PERSON_ID,
        QUESTION_ID,
        Column(
            "status",
            TEXT,
            "The question's status, or `incomplete` if any call failed.",
            among=STATUSES,
        ),
        Column(
            "action_ids",
            TEXTS,
            "The plan's actions, best first. Null while it is incomplete.",
            True,
        ),
    ),
)
OUTCOMES = Table(
    "action_outcomes",
    "One row per action that someone took, with what came of it.",
    key=("position",),
    is_personal=True,
    columns=(
        DATASET,
        Column("position", INTEGER, "Its place in the log, by date."),
        ACTION_ID,
        Column("worked", BOOLEAN, "Whether it did what it was for."),
        Column("chance", FLOAT, "The forecast at the time, if the log has it.", True, SHARE),
        Column("date", DATE, "When.", nullable=True),
    ),
)
