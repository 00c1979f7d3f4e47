"""Which of a dataset's rows were sent in through the server."""

from veracity_assets.store.schema import DATASET, TEXT, Column, Table

SUBMISSIONS = Table(
    "submissions",
    "One row per claim or text that was submitted, and is not in the dataset's own input.",
    key=("id",),
    public=True,
    columns=(
        DATASET,
        Column("id", TEXT, "Its `claim_id` or `text_id`."),
        Column("submitter", TEXT, "The name of the token that sent it.", nullable=True),
    ),
)
