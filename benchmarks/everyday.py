"""Everyday claims about a staff handbook and fund factsheets, with the settings that `init` writes.

DATA holds the folders `handbook` and `factsheets`. The claims are in labels/, and model-labelled.
Each half is searched with its own documents.
"""

import shutil
from pathlib import Path

from harness import arguments, read_rows, report, veracity

from veracity_assets.project.scaffold import create_project

LABELS = Path(__file__).with_name("labels")
ANSWERS = """
    SELECT c.source, v.label, CASE WHEN verdict LIKE '%supported' THEN 'supported'
    WHEN verdict LIKE '%refuted' THEN 'refuted' ELSE 'neither' END AS said
    FROM verdicts v JOIN claims c USING (dataset, claim_id)
"""


def measure(data: Path, project: Path, claims: Path) -> dict[str, float]:
    if not project.exists():
        create_project(project, demo=False)
    for name in {row["document"] for row in read_rows(claims)}:
        shutil.copy(next(data.glob(f"*/{name}")), project / "data" / "documents")
    settings = project / "veracity.toml"
    settings.write_text(settings.read_text().replace('"data/claims.csv"', f'"{claims}"'))
    veracity(project, "run")
    rows, figures = veracity(project, "sql", ANSWERS)[0], {}
    for part, some in {"all": rows, "tables": [x for x in rows if x["source"] == "table"]}.items():
        wrong = [x for x in some if x["said"] not in (x["label"], "neither")]
        figures[f"{part}: claims"] = len(some)
        figures[f"{part}: right"] = sum(x["said"] == x["label"] for x in some) / len(some)
        figures[f"{part}: wrong"] = len(wrong) / len(some)
    return figures | {"calibration error": veracity(project, "eval", "claims")[0]["ece"]}


if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument(
        "--half", default="held_out", choices=("held_out", "development", "tuning", "training")
    )
    given = parser.parse_args()
    report(measure(given.data, given.project, LABELS.resolve() / f"claims_{given.half}.jsonl"))
