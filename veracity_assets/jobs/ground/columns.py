"""Columns and keys that the job's tables share."""

from veracity_assets.store.schema import DATASET, INTEGER, NOT_NEGATIVE, TEXT, Column

KINDS = ("sentence", "claim", "thesis", "summary")
VERDICTS = ("pass", "review", "fail")

TEXT_ID = Column("text_id", TEXT, "The row's `id`, or a hash of its text and source.")
UNIT_ID = Column("unit_id", TEXT, "A hash of its text's id, its words and its source.")
SOURCE_ID = Column("source_id", TEXT, "A hash of its source.")
SENTENCE_NUMBER = Column("sentence", INTEGER, "Which of the unit's sentences, from 0.")
KIND = Column(
    "kind", TEXT, "A `sentence` text is split into units. Any other kind is one unit.", among=KINDS
)
ARGUMENT_ID = Column(
    "argument_id",
    TEXT,
    "Groups texts whose units are served or withheld as siblings.",
    nullable=True,
)
THEME = Column(
    "theme", TEXT, "The input's `theme`, or a reviewer's correction of it.", nullable=True
)
LABEL = Column(
    "label", TEXT, "The expected verdict, from the input.", nullable=True, among=("pass", "fail")
)
POSITION = Column("position", INTEGER, "Its position in its text, from 0.", between=NOT_NEGATIVE)
OFFSETS = (
    Column("start_char", INTEGER, "The offset of its first character.", between=NOT_NEGATIVE),
    Column("end_char", INTEGER, "The offset just after its last character.", between=NOT_NEGATIVE),
)

SENTENCE = ("unit_id", "sentence")
SENTENCE_COLUMNS = (DATASET, TEXT_ID, UNIT_ID, SENTENCE_NUMBER)
