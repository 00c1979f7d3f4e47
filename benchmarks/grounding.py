"""The `ground` job on WiCE and SummEdits, read from the files as they are published.

DATA holds wice/dev.jsonl.gz, and summedits/news.json.gz and ectsum.json.gz. Given the same FOLDER
again, it goes on from the answers that are there.
"""

import gzip
import json
from pathlib import Path

from harness import arguments, configure, report_evaluation, veracity, write_rows

FIGURES = (
    *("balanced_accuracy", "auc", "precision", "recall"),
    *("balanced_accuracy_without_checks", "faithful_held_by_checks"),
)


def measure(data: Path, project: Path) -> None:
    wice = data / "wice" / "dev.jsonl.gz"
    with gzip.open(wice) as lines:
        write_rows(project / "claims.jsonl", [json.loads(x) | {"kind": "claim"} for x in lines])
    datasets = {
        "wice": {"input": wice},
        **{
            name: {"input": data / "summedits" / f"{name}.json.gz", "where": "split = 'test'"}
            for name in ("news", "ectsum")
        },
        "wice_as_claims": {"input": "claims.jsonl"},
    }
    configure(project, datasets={name: own | {"job": "ground"} for name, own in datasets.items()})
    for name in datasets:
        veracity(project, "run", name)
        report_evaluation(name, project, name, FIGURES)


if __name__ == "__main__":
    given = arguments(__doc__).parse_args()
    measure(given.data, given.project)
