"""SciFact's dev claims as shipped, after `tune`, and after `train`, each fitted on train alone.

DATA holds corpus.jsonl.gz, claims_train.jsonl and claims_dev.jsonl. Given the same FOLDER again,
it goes on from the answers and the model that are there.
"""

import json
from pathlib import Path

from harness import (
    arguments,
    configure,
    read_rows,
    report,
    report_evaluation,
    veracity,
    write_rows,
)
from scifact import dataset, papers

FIGURES = (
    *("macro_f1", "accuracy", "coverage", "selective_accuracy", "document_label_f1"),
    *("ece", "selective_brier", "raw_ece", "raw_brier", "ndcg_at_10"),
)


def measure(data: Path, project: Path, *, with_training: bool) -> None:
    train, dev = (data / f"claims_{split}.jsonl" for split in ("train", "dev"))
    datasets: dict[str, dict] = {}
    judges: dict[str, dict] = {}

    def run(name: str, claims: Path | str, **settings: object) -> str:
        datasets[name] = dataset(claims, **settings)
        configure(project, collections=papers(data), datasets=datasets, judges=judges)
        veracity(project, "run", name)
        return name

    def tune(name: str) -> str:
        tuned, _ = veracity(project, "tune", name)
        print(f"\n{tuned['profile']}: {tuned['fitted_on']}")
        return tuned["profile"]

    report_evaluation("As shipped", project, run("dev", dev), FIGURES)
    rubric = tune(run("train", train))
    report_evaluation("After tune", project, run("dev_tuned", dev, rubric=rubric), FIGURES)
    if not with_training:
        return

    if not (project / "models" / "train").exists():
        trained, seconds = veracity(project, "train", "train")
        held_out = {f"held_out_{when}": trained[when]["macro_f1"] for when in ("before", "after")}
        report({"pairs": trained["pairs"], "training_s": seconds} | held_out)
    judges["trained"] = {"model": "models/train"}
    own = {"judges": ["trained"], "rubric": tune(run("train_again", train, judges=["trained"]))}
    report_evaluation("After train and tune", project, run("dev_trained", dev, **own), FIGURES)

    seen = set(json.loads((project / "models/train/training.json").read_text())["documents"])
    unseen = [one for one in read_rows(dev) if seen.isdisjoint(map(str, one["cited_doc_ids"]))]
    write_rows(project / "unseen.jsonl", unseen)
    for title, settings in {"tune": {"rubric": rubric}, "train and tune": own}.items():
        name = run(f"unseen_{len(datasets)}", "unseen.jsonl", **settings)
        report_evaluation(
            f"Abstracts that training never saw, after {title}", project, name, FIGURES
        )


if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("--no-training", action="store_true", help="stop after `tune`")
    given = parser.parse_args()
    measure(given.data, given.project, with_training=not given.no_training)
