"""Fitting the weights of the built-in judge's faithfulness, and cross-validating them by source.

DATA holds ragtruth, wice and summedits. A text passes if all its statements do, so the likelihood
is by text; RAGTruth's marked spans also label its statements.
"""

import gzip
import json
from pathlib import Path
from zlib import crc32

import numpy as np
import polars as pl
from harness import arguments, configure, read_rows, write_rows
from ragtruth import TASKS, sample
from scipy.optimize import minimize
from scipy.special import expit

from veracity_assets.engine.in_memory import computed
from veracity_assets.jobs.ground import steps
from veracity_assets.jobs.ground.faithfulness import Signals, read
from veracity_assets.jobs.ground.passages import by_sentence
from veracity_assets.models import registry
from veracity_assets.models.budget import Budget
from veracity_assets.models.calls import Calls
from veracity_assets.models.pair_readers import read_all
from veracity_assets.project.project import Project

LABELS = Path(__file__).with_name("labels")
SHARES = {"ragtruth": 3.0, "wice": 1.0, "news": 1.0, "ectsum": 1.0, "fiction": 1.5}
OF_SPANS, PENALTY, FOLDS = 6, 2e-3, 5
LEAST_RECALL = 0.71
SHARPNESS = 2
"""It moves no pass. It puts a plain contradiction under the threshold for a fail."""


def training_rows(data: Path) -> list[dict]:
    sets = {"ragtruth": [x for task in TASKS for x in sample(data, task, fitted=True)]}
    with gzip.open(data / "wice" / "dev.jsonl.gz") as lines:
        sets["wice"] = [
            {"text": x["claim"], "source": x["evidence"], "label": x["label"] == "supported"}
            for x in map(json.loads, lines)
        ]
    for name in ("news", "ectsum"):
        with gzip.open(data / "summedits" / f"{name}.json.gz") as file:
            rows = [x for x in json.load(file) if x["split"] == "evaluation"]
        sets[name] = [{"text": x["summary"], "source": x["doc"], "label": x["label"]} for x in rows]
    documents = {
        x["id"]: f"# {x['title']}\n\n{x['text']}"
        for x in read_rows(LABELS / "fiction_documents.jsonl")
    }
    sets["fiction"] = [
        {"text": x["claim"], "source": documents[x["document"]], "label": x["label"] == "supported"}
        for x in read_rows(LABELS / "fiction_claims.jsonl")
    ]
    return [
        row | {"id": f"{name}-{at}", "set": name, "label": int(row["label"])}
        for name, rows in sets.items()
        for at, row in enumerate(rows)
    ]


def read_statements(rows: list[dict], folder: Path) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The statements with their signals, and the texts with whether a rule holds them back."""
    write_rows(folder / "rows.jsonl", rows)
    configure(folder)
    project = Project.load(folder)
    model = registry.ready(project, "local").classifiers.direction
    with computed("rows", {"job": "ground", "input": "rows.jsonl"}, {}, project, folder) as run:
        evidence, sources = by_sentence(run.value(steps.passages.rows)), run.value(steps.sources)
        units, claims = run.value(steps.text_units.rows), run.value(steps.statements)
        places = units["unit_id", "start_char", "end_char"]
        claims = claims.filter(role="claim").join(places, on="unit_id").to_dicts()
        for claim in claims:
            claim["passages"] = evidence[claim["unit_id"], claim["sentence"]]
            claim["source"] = sources[claim["source_id"]]
        calls = Calls(run.context.cache, Budget(run.context.cache), "rows", "fit")
        readers = [*map(read, claims)]
        readings = read_all(readers, model, lambda pairs, _: calls.ask(model, pairs, "Reading"))
    spans = {row["id"]: row.get("unsupported") for row in rows}
    statements = pl.DataFrame(
        {
            "text_id": [x["text_id"] for x in claims],
            "marked": [is_marked(x, spans[x["text_id"]]) for x in claims],
            "signals": [[*map(float, x.signals)] for x in readings],
        }
    )
    capped = {x["text_id"] for x, y in zip(claims, readings, strict=True) if y.ceiling < 0}
    by_rule = (pl.col("verdict") != "pass") & (pl.col("reason_codes") != ["LOW_SCORE"])
    by_text = units.group_by("text_id", "source_id", faithful=pl.col("label") == "pass")
    return statements, by_text.agg(held=by_rule.any()).with_columns(
        held=pl.col("held") | pl.col("text_id").is_in(capped),
        set=pl.col("text_id").str.split("-").list.first(),
        fold=pl.col("source_id").map_elements(lambda x: crc32(x.encode()) % FOLDS, pl.Int64),
    )


def is_marked(unit: dict, spans: list[list[int]] | None) -> bool | None:
    if spans is None:
        return None
    return any(a + 1 < unit["end_char"] and unit["start_char"] + 1 < b for a, b in spans)


def fit(statements: pl.DataFrame, texts: pl.DataFrame) -> np.ndarray:
    """By likelihood. The constant is then raised until `LEAST_RECALL` of RAGTruth passes."""
    share = pl.col("set").replace_strict(SHARES) / pl.len().over("set", "faithful")
    free = (
        texts.with_columns(share=share)
        .filter(~pl.col("held") & pl.col("text_id").is_in(set(statements["text_id"])))
        .with_row_index()
    )
    own = statements.join(free["text_id", "index"], on="text_id")
    signals, text = np.array(own["signals"].to_list()), own["index"].to_numpy()
    faithful, weight = free["faithful"].to_numpy(), free["share"].to_numpy()
    marked = own["marked"].fill_null(False).to_numpy()
    of_span = (
        OF_SPANS
        * own["marked"].is_not_null().to_numpy()
        * (1 + 3 * marked)
        / statements["marked"].count()
    )

    def loss(weights: np.ndarray) -> float:
        odds = signals @ weights
        passes = np.bincount(text, np.log(expit(odds))) - 1e-9
        by_text = weight @ np.where(faithful, passes, np.log(-np.expm1(passes)))
        return (
            PENALTY * weights @ weights
            - by_text
            - of_span @ np.log(expit(np.where(marked, -odds, odds)))
        )

    weights = SHARPNESS * minimize(loss, np.zeros(signals.shape[1])).x
    for _ in range(100):
        if figures(judged(statements, texts, weights))["ragtruth"][1] >= LEAST_RECALL:
            break
        weights[-1] += 0.05
    return weights


def judged(statements: pl.DataFrame, texts: pl.DataFrame, weights: np.ndarray) -> pl.DataFrame:
    low = set(statements.filter(np.array(statements["signals"].to_list()) @ weights < 0)["text_id"])
    return texts.with_columns(passes=~pl.col("held") & ~pl.col("text_id").is_in(low))


def figures(texts: pl.DataFrame) -> dict[str, tuple[float, float]]:
    """Balanced accuracy and recall, by set."""
    recall, slips = (pl.col("passes").filter(faithful=x).mean() for x in (True, False))
    by_set = texts.group_by("set").agg(accuracy=(1 + recall - slips) / 2, recall=recall)
    return {name: (accuracy, passed) for name, accuracy, passed in sorted(by_set.iter_rows())}


if __name__ == "__main__":
    given = arguments(__doc__).parse_args()
    statements, texts = read_statements(training_rows(given.data), given.project)
    folds = (
        judged(statements, texts.filter(fold=x), fit(statements, texts.remove(fold=x)))
        for x in range(FOLDS)
    )
    for name, (accuracy, recall) in figures(pl.concat(folds)).items():
        print(f"{name:10} balanced accuracy {accuracy:.3f}, recall {recall:.3f}")
    print(Signals(*fit(statements, texts).round(2).tolist()))
