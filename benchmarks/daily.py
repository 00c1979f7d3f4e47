"""Thirty days of 1% more documents and claims, under `refresh = "new_claims"`.

DATA holds SciFact's corpus.jsonl.gz and claims_dev.jsonl, which the last day has whole. FOLDER is
new, but for any warehouse/calls.sqlite that you put there to spare the indexing.
"""

import gzip
import json
import random
from pathlib import Path

from harness import arguments, configure, read_rows, report, veracity, write_rows
from scifact import dataset

DAYS, GROWTH = 30, 1.01
VERDICTS = "SELECT claim_id, verdict, p, confidence, rating, action FROM verdicts"


def disk_bytes(*folders: Path) -> int:
    """As `du` counts them: whole blocks, directories too, and a linked file once."""
    stats = [path.stat() for folder in folders for path in (folder, *folder.rglob("*"))]
    return 512 * sum({one.st_ino: one.st_blocks for one in stats}.values())


def measure(data: Path, project: Path) -> dict[str, float]:
    def sql(query: str) -> list[dict]:
        return veracity(project, "sql", query)[0]

    with gzip.open(data / "corpus.jsonl.gz") as lines:
        inputs = {
            "papers": [*map(json.loads, lines)],
            "claims": read_rows(data / "claims_dev.jsonl"),
        }
    for rows in inputs.values():
        random.Random(0).shuffle(rows)
    configure(
        project,
        collections={"papers": {"path": "papers.jsonl", "source_type": "peer_reviewed"}},
        datasets={"desk": dataset("claims.jsonl", refresh="new_claims")},
    )
    known: dict[str, dict] = {}
    figures = dict.fromkeys(("verdicts_moved", "calls_for_new_claims", "calls_for_old_claims"), 0.0)
    last_call = 0
    for day in range(DAYS + 1):
        for name, rows in inputs.items():
            write_rows(project / f"{name}.jsonl", rows[: round(len(rows) * GROWTH ** (day - DAYS))])
        _, figures["last_day_s"] = veracity(project, "run")
        today = {row["claim_id"]: row for row in sql(VERDICTS)}
        figures["verdicts_moved"] += sum(today[key] != row for key, row in known.items())
        calls = sql(f"SELECT call_id, claim_id FROM model_calls WHERE call_id > {last_call}")
        for call in calls:
            figures[f"calls_for_{'old' if call['claim_id'] in known else 'new'}_claims"] += day > 0
            last_call = max(last_call, call["call_id"])
        known = today
    folders = [Path(row["path"]) for row in sql("SELECT path FROM snapshots ORDER BY age")]
    last, every = disk_bytes(folders[0]), disk_bytes(*folders)
    sizes = {"last_snapshot_mb": last / 1e6, "all_snapshots_mb": every / 1e6}
    return figures | {"snapshots": len(folders), **sizes, "all_over_last": every / last}


if __name__ == "__main__":
    given = arguments(__doc__).parse_args()
    report(measure(given.data, given.project))
