"""Claims checked against documents, without a dataset."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from veracity_assets.documents.document import REJECTED_INPUTS
from veracity_assets.documents.metadata import DOCUMENT_LAYOUT
from veracity_assets.documents.rows import column_name
from veracity_assets.documents.tables import Layout
from veracity_assets.engine.document_steps import corpus
from veracity_assets.engine.in_memory import Computed, computed
from veracity_assets.engine.step import Rows
from veracity_assets.errors import VeracityError
from veracity_assets.jobs.verify.claims.reading import CLAIM_LAYOUT
from veracity_assets.jobs.verify.columns import ITEM
from veracity_assets.jobs.verify.scoring.bands import INCOMPLETE
from veracity_assets.jobs.verify.steps import results
from veracity_assets.jobs.verify.verdicts import CLAIM_VERDICTS
from veracity_assets.models.budget import Limits
from veracity_assets.project.project import Project
from veracity_assets.store.schema import DATASET, FLOAT, INTEGER, TEXT, records
from veracity_assets.store.snapshots import Json

PLACE = "veracity_place"
"""A column that travels with each claim, to restore their order."""
OF_EVIDENCE = {
    **dict.fromkeys(("doc_id", "excerpt"), TEXT),
    **dict.fromkeys(("start_char", "end_char", "direction"), INTEGER),
    "strength": FLOAT,
    **dict.fromkeys(("quote", "leaf_id", "judge"), TEXT),
}


def verify(
    claims: Sequence[Json],
    documents: Sequence[Json] | Path,
    project: Project | None,
    dataset: Json,
    source_type: str,
    limits: Limits,
) -> pl.DataFrame:
    """The rows are as in a dataset's input and a collection's. `dataset` holds further settings."""
    if not claims:
        schema = CLAIM_VERDICTS.schema | {"evidence": records(**OF_EVIDENCE)}
        return pl.DataFrame(schema=schema).drop(DATASET.name)
    if not documents:
        raise VeracityError("There are no documents to check the claims against.")
    with TemporaryDirectory() as scratch:
        files = {noun: Path(scratch, f"{noun}s.jsonl") for noun in ("claim", "document")}
        numbered = enumerate(_with_ids(claims, CLAIM_LAYOUT, "id"))
        _write(files["claim"], [claim | {PLACE: at} for at, claim in numbered])
        collection: Json = {"source_type": source_type}
        if isinstance(documents, Path):
            collection["path"] = str(documents)
        else:
            _write(files["document"], _with_ids(documents, DOCUMENT_LAYOUT, "doc_id"))
            # Unless its column is named, a table that has no text is read as one document.
            collection |= {"path": str(files["document"]), "columns": {"text": "text"}}
        collections = {"documents": collection}
        dataset = dataset | {"input": str(files["claim"]), "collections": list(collections)}
        try:
            with computed("verify", dataset, collections, project, Path(scratch), limits) as run:
                rejected = run.value(Rows(corpus, REJECTED_INPUTS))
                for name, cause in rejected.select("input", "cause").iter_rows():
                    raise VeracityError(f"{name}: {cause}.")
                return _verdicts(run)
        except VeracityError as error:
            cause = str(error)
            for noun, file in files.items():
                either = rf"(?:{re.escape(scratch)}.)?{file.name}"
                cause = re.sub(rf"{either}, line (\d+)", rf"{noun.title()} \1", cause)
                cause = re.sub(either, f"The {noun}s", cause)
            raise VeracityError(cause) from None


def _with_ids(rows: Sequence[Json], layout: Layout, id_column: str) -> list[Json]:
    """Under our column names, and with its index for the id of a row that has no such column."""
    plain = ({column_name(str(name)): cell for name, cell in row.items()} for row in rows)
    return [{id_column: at} | layout.renamed(row) for at, row in enumerate(plain)]


def _write(path: Path, rows: Sequence[Json]) -> None:
    path.write_text("\n".join(json.dumps(row, default=str) for row in rows), "utf-8")


def _verdicts(run: Computed) -> pl.DataFrame:
    evidence = (
        run.value(results.judgments.rows)
        .filter(pl.col("direction") != 0)
        .join(run.value(results.items), on=ITEM)
        .sort("leaf_id", "rank", "judge")
        .group_by("claim_id")
        .agg(evidence=pl.struct(*OF_EVIDENCE))
    )
    why = pl.lit(" ".join(run.tally.unanswered) or None, TEXT)
    verdicts: pl.DataFrame = run.value(results.verdicts.rows)
    return (
        verdicts.rename({"evidence": "input_evidence"}, strict=False)
        .join(evidence, on="claim_id", how="left")
        .with_columns(
            pl.col("evidence").fill_null([]),
            reason=pl.coalesce(pl.when(verdict=INCOMPLETE).then(why), "reason"),
        )
        .sort(pl.col(PLACE).cast(int))
        .drop(PLACE, DATASET.name, strict=False)
    )
