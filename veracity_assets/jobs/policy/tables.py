"""The job's tables."""

from veracity_assets.jobs.policy.dials import CERTAINTIES, DESIGNS
from veracity_assets.jobs.verify.claims.effect import CHANGES
from veracity_assets.jobs.verify.columns import ITEM_ID
from veracity_assets.store.schema import (
    BOOLEAN,
    DATASET,
    FLOAT,
    INTEGER,
    NOT_NEGATIVE,
    SHARE,
    TEXT,
    TEXTS,
    Column,
    Table,
    records,
)

MIXED, UNKNOWN = "mixed", "unknown"
FINDINGS = (*CHANGES, MIXED, UNKNOWN)
INCOMPLETE, INSUFFICIENT, CONTESTED, KEEP_BASELINE, RECOMMENDED = STATUSES = (
    "incomplete", "insufficient_evidence", "contested", "keep_baseline", "recommended",
)  # fmt: skip
CONCENTRATED_COSTS = "concentrated_costs"
SIGNED = (-1.0, 1.0)

QUESTION_ID = Column("question_id", TEXT, "The question's `id`, or a hash of its text.")
OPTION_ID = Column("option_id", TEXT, "The option's `id`.")
OUTCOME_ID = Column("outcome_id", TEXT, "The outcome's `id`.")
FRAME_ID = Column("frame_id", TEXT, "The frame's `id`.")
EFFECT = ("question_id", "option_id", "outcome_id")
EFFECT_COLUMNS = (DATASET, QUESTION_ID, OPTION_ID, OUTCOME_ID)

QUESTIONS = Table(
    "questions",
    "One row per policy question, without its frames.",
    key=("question_id",),
    columns=(DATASET, QUESTION_ID, Column("definition", TEXT, "The question, as JSON.")),
)
FRAMES = Table(
    "frames",
    "One row per frame that a question states.",
    key=("question_id", "frame_id"),
    columns=(DATASET, QUESTION_ID, FRAME_ID, Column("definition", TEXT, "The frame, as JSON.")),
)
EFFECT_ITEMS = Table(
    "effect_items",
    "One row per effect (an option's result on an outcome) and document that reports on it.",
    key=(*EFFECT, "change", "item_id"),
    public=True,
    columns=(
        *EFFECT_COLUMNS,
        Column("change", TEXT, "The change that the document reports.", among=CHANGES),
        ITEM_ID,
        Column(
            "mass",
            FLOAT,
            "The document's weight as evidence, as in `verify`.",
            between=NOT_NEGATIVE,
        ),
        Column("cluster_id", TEXT, "Shared by documents that have the same origin."),
    ),
)
STUDIES = Table(
    "studies",
    "One row per question and document that reports on one of its effects.",
    key=("question_id", "item_id"),
    public=True,
    columns=(
        DATASET,
        QUESTION_ID,
        ITEM_ID,
        Column(
            "design",
            TEXT,
            "As the document states it, or as a judge read it. Null if unknown.",
            True,
            among=DESIGNS,
        ),
        Column(
            "differs",
            TEXTS,
            "Which of jurisdiction, population and period differ from the question's.",
        ),
        Column("failed", BOOLEAN, "Whether a model call about it failed."),
    ),
)
COST_SPREAD = Table(
    "cost_spread",
    "One row per option that says who pays and who gains.",
    key=EFFECT[:2],
    columns=(
        *EFFECT_COLUMNS[:3],
        Column(CONCENTRATED_COSTS, BOOLEAN, "Whether few pay and many gain. Null if failed.", True),
    ),
)
EFFECT_EVIDENCE = Table(
    "effect_evidence",
    "One row per effect: all that its finding and certainty are computed from.",
    key=EFFECT,
    columns=(*EFFECT_COLUMNS, Column("evidence", TEXT, "Its claims and items, as JSON.")),
)
EFFECTS = Table(
    "effects",
    "One row per option and outcome. After a failed call, only its ids are filled.",
    key=EFFECT,
    public=True,
    columns=(
        *EFFECT_COLUMNS,
        *(
            Column(f"p_{x}", FLOAT, f"The probability of the `{x}` claim.", True, SHARE)
            for x in CHANGES
        ),
        Column("finding", TEXT, "What the evidence shows.", True, among=FINDINGS),
        Column(
            "study_design",
            TEXT,
            "The best design among the documents behind the finding.",
            True,
            among=DESIGNS,
        ),
        Column("certainty", TEXT, "How far to trust the finding.", True, among=CERTAINTIES),
        Column(
            "downgrades",
            records(reason=TEXT, items=TEXTS),
            "Each reason why the certainty was lowered.",
            True,
        ),
        Column(
            "lean",
            FLOAT,
            "p_raises - p_lowers, negated if lower is better. 0 for `no_effect`.",
            True,
            SIGNED,
        ),
        Column("size", FLOAT, "The effect's size, from the option's `sizes`.", True, SHARE),
        Column("benefit", FLOAT, "lean * the certainty's factor * size.", True, SIGNED),
        Column(
            "field_reliability",
            FLOAT,
            "How well findings in this field hold up. It affects no score.",
            True,
            SHARE,
        ),
    ),
)
RECOMMENDATIONS = Table(
    "recommendations",
    "One row per policy question, with its answer.",
    key=("question_id",),
    input_words=("question",),
    public=True,
    columns=(
        DATASET,
        QUESTION_ID,
        Column("question", TEXT, "The question's text."),
        Column("status", TEXT, "The kind of answer.", among=STATUSES),
        Column("option_id", TEXT, "The option that is first in every frame, or `baseline`.", True),
        Column(
            "confidence",
            TEXT,
            "The certainty of the evidence behind the answer.",
            True,
            among=CERTAINTIES,
        ),
    ),
)
OPTION_SCORES = Table(
    "option_scores",
    "One row per frame and option, and one for the baseline. An incomplete question has none.",
    key=("question_id", "frame_id", "option_id"),
    public=True,
    columns=(
        DATASET,
        QUESTION_ID,
        FRAME_ID,
        Column("option_id", TEXT, "The option's `id`, or `baseline`."),
        Column("score", FLOAT, "The weighted sum of its benefits.", between=SIGNED),
        Column(
            "rank",
            INTEGER,
            "Ties share a rank. Null if it is ruled out by `must_not_worsen`.",
            True,
        ),
        Column(
            "chance_best",
            FLOAT,
            "The share of simulated draws in which it is first.",
            between=SHARE,
        ),
        Column(
            "confidence",
            TEXT,
            "For the frame's top option, the certainty of its evidence.",
            True,
            among=CERTAINTIES,
        ),
    ),
)
TIPPING_POINTS = Table(
    "tipping_points",
    "One row per change of weights, or of one effect, that would change a frame's top option.",
    key=("question_id", "frame_id", "option_id", "outcome_id"),
    public=True,
    columns=(
        DATASET,
        QUESTION_ID,
        FRAME_ID,
        Column("option_id", TEXT, "The effect's option. Null for a change of weights.", True),
        Column("outcome_id", TEXT, "The effect's outcome, or the outcome that weight moves to."),
        Column("if_found", TEXT, "The finding that would cause the change.", True, among=CHANGES),
        Column(
            "weight_moved", FLOAT, "The smallest share of the weight that must move.", True, SHARE
        ),
        Column("first_now", TEXTS, "The options that are first now."),
        Column("first_then", TEXTS, "The options that would be first."),
    ),
)
STUDY_NEXT = Table(
    "study_next",
    "One row per effect that is worth studying further.",
    key=EFFECT,
    public=True,
    columns=(
        *EFFECT_COLUMNS,
        Column("rank", INTEGER, "1 for the most valuable to study."),
        Column(
            "expected_gain", FLOAT, "The expected rise in the best score, averaged over frames."
        ),
    ),
)
IMPLEMENTATION_RISKS = Table(
    "implementation_risks",
    "One row per risk of an option. Risks are never scored.",
    key=(*EFFECT[:2], "kind", "risk"),
    public=True,
    columns=(
        *EFFECT_COLUMNS[:3],
        Column(
            "kind",
            TEXT,
            "Whether the input states the risk, or it was inferred from costs.",
            among=("stated", CONCENTRATED_COSTS),
        ),
        Column("risk", TEXT, "A description of the risk."),
    ),
)
