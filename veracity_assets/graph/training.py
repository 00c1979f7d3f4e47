"""`veracity train`: a dataset's labelled evidence, made into a better built-in judge."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

import polars as pl

from veracity_assets.errors import VeracityError
from veracity_assets.models import lineup
from veracity_assets.models.budget import Budget
from veracity_assets.models.calls import Calls
from veracity_assets.models.local import LocalModel
from veracity_assets.models.training import RECORD, Recipe, Training, claim_hash
from veracity_assets.project.project import Project
from veracity_assets.report.evaluation.figures import class_figures
from veracity_assets.report.published import Published
from veracity_assets.store.call_cache import CallCache
from veracity_assets.store.files import aside
from veracity_assets.store.warehouse import Warehouse
from veracity_assets.verify.learning.examples import Example, as_examples, labelled_items
from veracity_assets.verify.learning.folds import folds_of, sources_of

FOLDS = 7
"""One of them is held out."""
CLASS_NAMES = ("supported", "neither", "refuted")


def train(
    project: Project, published: Published, dataset: str, name: str, recipe: Recipe, folder: Path
) -> dict[str, Any]:
    """`name` is the judge to start from, and `folder` is where the new model goes."""
    if folder.exists():
        raise VeracityError(f"{folder} already exists. Choose another folder with --out.")
    if not isinstance(judge := lineup.ready(project, name), lineup.LocalJudge):
        raise VeracityError(f"The judge '{name}' is a chat model. Only a local one can be trained.")
    claims = published.table("claims", dataset).drop_nulls("supporting_doc_ids")
    if not any(claims[f"{side}_doc_ids"].list.len().sum() for side in ("supporting", "refuting")):
        raise VeracityError(
            f"'{dataset}' has no labelled evidence. Give its claims an `evidence` column, such as "
            '{"DOC_ID": [{"label": "supports"}]}.'
        )
    results = published.table("retrieval_results", dataset)
    on_topic = published.table("judgments", dataset).filter(status="ok")
    searched = pl.col("collection").is_in(project.dataset(dataset).collections)
    corpus = published.whole("corpus").filter(searched)
    excerpt_chars = project.rubric(dataset).dials.excerpt_chars
    items = list(labelled_items(claims, results, on_topic, corpus, excerpt_chars))
    named = {doc_id for claim in claims.iter_rows(named=True) for doc_id in sources_of(claim)}
    absent = sorted(named - {item["doc_id"] for item in items})

    with closing(CallCache(Warehouse(project.warehouse).call_cache)) as cache:
        calls = Calls(cache, Budget(cache), dataset, "train")
        examples = as_examples(items, name, judge, project.prompt("direction").header, calls)
        folds = folds_of(claims, results, FOLDS)
        held_out = [one for one in examples if folds[one.claim_id] == FOLDS - 1]
        taught = [one for one in examples if folds[one.claim_id] != FOLDS - 1]
        if not held_out:
            raise VeracityError(
                f"'{dataset}' has too few labelled claims to hold some out: "
                f"it takes claims about at least {FOLDS} unrelated documents."
            )
        before = _figures(judge.direction, held_out, calls)
        record = _record(judge.direction, dataset, recipe, claims, taught)

        from veracity_assets.models.fine_tuning import fine_tune

        with aside(folder) as draft:
            classes = [1 - one.direction for one in taught]
            fine_tune(judge.direction, [one.pair for one in taught], classes, recipe, draft)
            (draft / RECORD).write_text(record.model_dump_json(indent=1))
        trained = LocalModel.find("entailment", str(folder), judge.direction.dtype, project.root)
        after = _figures(trained, held_out, calls)
    sizes = {"pairs": len(taught), "held_out_pairs": len(held_out), "absent_documents": absent}
    return {"dataset": dataset, "model": folder, **sizes, "before": before, "after": after}


def _figures(
    model: LocalModel, examples: Sequence[Example], calls: Calls
) -> dict[str, float | None]:
    """Of its likeliest class for each pair. A pair that it fails on is wrong."""
    replies = calls.ask(model, [one.pair for one in examples], f"Testing {model.name}")
    said = [CLASS_NAMES[model.decode(reply).argmax()] if reply else "failed" for reply in replies]
    figures = class_figures([CLASS_NAMES[1 - one.direction] for one in examples], said)
    return {name: figures[name] for name in ("accuracy", "macro_f1")}


def _record(
    base: LocalModel, dataset: str, recipe: Recipe, claims: pl.DataFrame, taught: Sequence[Example]
) -> Training:
    texts, earlier = dict(claims.select("claim_id", "claim").iter_rows()), base.training
    learned = {claim_hash(texts[one.claim_id]) for one in taught}
    read = {one.doc_id for one in taught}
    return Training(
        base=earlier.base if earlier else base.name,
        dataset=dataset,
        recipe=recipe,
        claims=tuple(sorted(learned.union(earlier.claims if earlier else ()))),
        documents=tuple(sorted(read.union(earlier.documents if earlier else ()))),
    )
