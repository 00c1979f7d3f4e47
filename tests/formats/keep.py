"""Stores a small project of today's formats beside this file: python -m tests.formats.keep NAME"""

import json
import shutil
import sys
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.doubles.newsroom import Newsroom
from tests.doubles.stand_in import StandIn

QUERIES = [
    "SELECT claim_id, verdict, round(p, 6), rating, corrected FROM verdicts ORDER BY ALL",
    "SELECT unit_id, text, verification_path FROM served_units ORDER BY ALL",
    "SELECT piece_id, claim_code, disclosure FROM worksheet_rows ORDER BY ALL",
    "SELECT claim_id, action, status, reviewer FROM corrections ORDER BY ALL",
    "SELECT call, count(*) FROM model_calls GROUP BY ALL ORDER BY ALL",
]


def lived_in(root):
    project = Newsroom(root).save()
    project.build()
    project.json("tag", "main", "first")
    project.write_rows(
        "submissions/main.jsonl", [{"id": "sent", "claim": "Tides follow the moon."}]
    )
    project.build()
    why = "--reason", "Read again.", "--reviewer", "editor"
    project.json("review", "main", "moss", "--exclude", "moss-a", *why)
    project.json("review", "main", "comets", "--verdict", "refuted", *why)
    unit_id = project.json("review", "texts")[0]["unit_id"]
    project.json("review", "texts", unit_id, "--approve", *why[1:])
    project.json("gc", "--grace-minutes", "0")
    project.write("expected.json", json.dumps({query: project.sql(query) for query in QUERIES}))
    project.stored()
    # These two hold this machine's paths, and are rebuilt.
    shutil.rmtree(root / "warehouse/dagster")
    (root / "warehouse/veracity.duckdb").unlink()


if __name__ == "__main__":
    StandIn().install()
    with TemporaryDirectory() as folder:
        lived_in(Path(folder))
        with tarfile.open(Path(__file__).with_name(f"{sys.argv[1]}.tar.xz"), "x:xz") as archive:
            archive.add(folder, ".")
