"""HealthVer by pair: each claim against its own passage, as the only item of its pool.

DATA holds pairs.jsonl.gz, with `claim`, `evidence` and `label`.
"""

from contextlib import closing
from pathlib import Path

import polars as pl
from harness import arguments, configure, report

from veracity_assets.jobs.verify.dials import Dials
from veracity_assets.jobs.verify.gathering.direction import ask_direction
from veracity_assets.jobs.verify.gathering.directness import ask_directness
from veracity_assets.jobs.verify.gathering.mapping import direction_and_strength
from veracity_assets.jobs.verify.gathering.results import RETRIEVAL_RESULTS
from veracity_assets.jobs.verify.reports.evaluation.metrics import of_classes
from veracity_assets.jobs.verify.rubric_files import rubric_file
from veracity_assets.models import registry
from veracity_assets.models.budget import Budget
from veracity_assets.models.calls import Calls
from veracity_assets.models.judge import Panel
from veracity_assets.project.project import Project
from veracity_assets.store.call_cache import CallCache

SIDES = {1: "supported", 0: "neither", -1: "refuted"}
LABELS = {"Supports": "supported", "Neutral": "neither", "Refutes": "refuted"}


def measure(data: Path, folder: Path, every: int) -> dict[str, float]:
    pairs = pl.read_ndjson(data / "pairs.jsonl.gz").gather_every(every).with_row_index()
    pairs = pairs.with_columns(claim_id=pl.col("index").cast(pl.String), leaf_id=pl.lit("a"))
    pairs = pairs.with_columns(item_id="claim_id", text="evidence", leaf="claim")
    leaves = pairs.select("claim_id", "leaf_id", "leaf", guidance=None)
    documents = pairs.select("item_id", "text", line_boxes=None)
    alone = {"rank": 1, "start_char": 0, "retracted": False}
    results = RETRIEVAL_RESULTS.frame(
        x | alone | {"excerpt": x["text"], "end_char": len(x["text"])} for x in pairs.to_dicts()
    )
    configure(folder)
    project = Project.load(folder)
    found, panel = (leaves, results, documents), Panel({"local": registry.ready(project, "local")})
    with closing(CallCache.of(project)) as cache:
        calls = Calls(cache, Budget(cache), "pairs", "benchmark")
        directness = ask_directness(*found, panel, project.prompt("directness"), calls)
        answers = ask_direction(*found, directness, panel, project.prompt("direction"), calls)
    assert "failed" not in answers["status"]
    dials = Dials(**rubric_file(project, "single_source").stated())
    rows = answers.join(directness["item_id", "relevance_logit"], on="item_id")
    rows = rows.join(pairs["item_id", "label"], on="item_id").with_columns(rank=1)
    said = rows.select(direction_and_strength(dials)["direction"].replace_strict(SIDES)).to_series()
    figures = of_classes(rows["label"].replace_strict(LABELS).to_list(), said.to_list())
    return {"pairs": rows.height} | {x: figures[x].value for x in ("macro_f1", "accuracy")}


if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("--every", type=int, default=1, help="take every Nth pair")
    given = parser.parse_args()
    report(measure(given.data, given.project, given.every))
