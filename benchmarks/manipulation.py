"""The suite in `manipulated/`, through the built-in judge: which tricks draw their flag."""

import shutil
import sys
from pathlib import Path

from harness import configure, read_rows, veracity

SUITE = Path(__file__).resolve().with_name("manipulated")


def measure(project: Path) -> None:
    suite = {"input": SUITE / "claims.jsonl", "collections": ["all"]}
    collections = {"all": {"path": SUITE / "documents.jsonl"}}
    configure(project, collections=collections, datasets={"suite": suite})
    (project / "rubric").mkdir(exist_ok=True)
    shutil.copy(SUITE / "sources.toml", project / "rubric")
    veracity(project, "run")
    rows, _ = veracity(project, "sql", "SELECT claim_id, flags FROM verdicts")
    flags, claims = {row["claim_id"]: row["flags"] for row in rows}, read_rows(suite["input"])

    catchable = [claim for claim in claims if claim["by"] == "code"]
    missed = [claim for claim in catchable if claim["expects"] not in flags[claim["id"]]]
    controls = [claim for claim in claims if not claim["expects"]]
    suspected = [claim for claim in controls if flags[claim["id"]]]
    for claim in missed + suspected:
        print(claim["id"], "expected", claim["expects"], "and got", flags[claim["id"]])
    print(f"Caught by the expected flag: {len(catchable) - len(missed)} of {len(catchable)}")
    print(f"Honest claims that drew a flag: {len(suspected)} of {len(controls)}")


if __name__ == "__main__":
    measure(Path(sys.argv[1]) if sys.argv[1:] else sys.exit(f"usage: {sys.argv[0]} FOLDER"))
