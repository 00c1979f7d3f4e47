"""SciFact's dev claims through the `veracity` command: quality, speed, memory and edit costs.

DATA holds corpus.jsonl.gz and claims_dev.jsonl, from github.com/allenai/scifact.
"""

import argparse
import json
import resource
import subprocess
import sys
import time
from pathlib import Path

SETTINGS = """
[collections.papers]
path = {corpus}
source_type = "peer_reviewed"

[datasets.index]
input = "one_claim.txt"
collections = ["papers"]
rubric = "single_source"

[datasets.dev]
input = {claims}
collections = ["papers"]
rubric = "single_source"
"""


def veracity(project: Path, *arguments: str) -> tuple[dict, float]:
    command = [sys.executable, "-m", "veracity_assets", *arguments, "--json", "--project", project]
    start = time.perf_counter()
    printed = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout
    return json.loads(printed), time.perf_counter() - start


def measure(data: Path, project: Path) -> dict[str, float]:
    files = {"corpus": "corpus.jsonl.gz", "claims": "claims_dev.jsonl"}
    settings = SETTINGS.format(**{key: json.dumps(str(data / name)) for key, name in files.items()})
    project.mkdir(parents=True)
    (project / "veracity.toml").write_text(settings)
    # One unrelated claim builds the index and fetches the models, and answers nothing of dev's.
    (project / "one_claim.txt").write_text("The tide barrier reduced flooding.")
    _, index_s = veracity(project, "run", "index")
    run, claims_s = veracity(project, "run", "dev")
    scores, _ = veracity(project, "eval", "dev")

    (project / "veracity.toml").write_text(settings + "dials = { scale = 3.5 }\n")
    _, plan_s = veracity(project, "plan", "dev")
    edit, edit_s = veracity(project, "run", "dev")
    assert "verdicts" in edit["built"] and edit["model_calls"] == 0
    (project / "veracity.toml").write_text(settings)
    veracity(project, "run", "dev")

    cold_s = index_s + claims_s
    return {
        **{name: scores[name] for name in ("n", "ndcg_at_10", "macro_f1", "accuracy", "coverage")},
        "model_calls": run["model_calls"],
        "peak_memory_gb": resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1e6,
        "index_s": index_s,
        "claims_s": claims_s,
        "cold_s": cold_s,
        "dial_edit_s": edit_s,
        "dial_edit_over_cold": edit_s / cold_s,
        "plan_s": plan_s,
        "plan_over_cold": plan_s / cold_s,
    }


def report(figures: dict[str, float]) -> None:
    for name, value in figures.items():
        print(f"{name:24}{value:10.4g}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("project", type=Path, help="a new folder, kept for you to inspect")
    parser.add_argument(
        "--stock-every",
        type=int,
        default=1,
        help="time every Nth batch of the stock script; 0: none",
    )
    given = parser.parse_args()
    report(own := measure(given.data.resolve(), given.project))
    if given.stock_every:
        import stock_script

        stock_s = stock_script.seconds(given.data, given.stock_every)
        ratios = {f"{name}_over_stock": own[f"{name}_s"] / stock_s for name in ("claims", "cold")}
        report({"stock_s": stock_s} | ratios)
