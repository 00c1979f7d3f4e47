"""Columns and keys that the job's tables share."""

from veracity_assets.store.schema import DATASET, INTEGER, NOT_NEGATIVE, TEXT, Column

KINDS = ("sentence", "claim", "thesis", "summary")
VERDICTS = ("pass", "review", "fail")

TEXT_ID = Column("text_id", TEXT, "The row's `id`, or a hash of its text and source.")
UNIT_ID = Column("unit_id", TEXT, "A hash of its row's id, its words and its source.")
SOURCE_ID = Column("source_id", TEXT, "A hash of its source.")
SENTENCE_NUMBER = Column("sentence", INTEGER, "Which of the unit's sentences, from 0.")
KIND = Column("kind", TEXT, "Only a `sentence` is one of several in its row.", among=KINDS)
ARGUMENT_ID = Column("argument_id", TEXT, "Rows that share one are siblings.", nullable=True)
THEME = Column("theme", TEXT, "The row's, or a reviewer's correction of it.", nullable=True)
LABEL = Column("label", TEXT, "The row's gold label.", nullable=True, among=("pass", "fail"))
POSITION = Column("position", INTEGER, "Its place in its row, from 0.", between=NOT_NEGATIVE)
OFFSETS = (
    Column("start_char", INTEGER, "Where it starts.", between=NOT_NEGATIVE),
    Column("end_char", INTEGER, "One past its end.", between=NOT_NEGATIVE),
)

SENTENCE = ("unit_id", "sentence")
SENTENCE_COLUMNS = (DATASET, TEXT_ID, UNIT_ID, SENTENCE_NUMBER)
