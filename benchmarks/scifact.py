"""SciFact's dev claims through the `veracity` command: quality, speed, memory and edit costs.

DATA holds corpus.jsonl.gz and claims_dev.jsonl, from github.com/allenai/scifact. FOLDER is new.
"""

import resource
from pathlib import Path

from harness import arguments, configure, report, veracity


def papers(data: Path) -> dict[str, dict]:
    return {"papers": {"path": data / "corpus.jsonl.gz", "source_type": "peer_reviewed"}}


def dataset(claims: Path | str, **more: object) -> dict:
    return {"input": claims, "collections": ["papers"], "rubric": "single_source"} | more


def measure(data: Path, project: Path, dtype: str) -> dict[str, float]:
    def set_dials(**dials: float) -> None:
        dev = dataset(data / "claims_dev.jsonl", dials=dials)
        datasets = {"index": dataset("one_claim.txt"), "dev": dev}
        configure(project, collections=papers(data), datasets=datasets)
        with (project / "veracity.toml").open("a") as file:
            file.writelines(f'[{x}]\ndtype = "{dtype}"\n' for x in ("search", "judges.local"))

    project.mkdir(parents=True)
    set_dials()
    # One unrelated claim builds the index and fetches the models, and answers nothing of dev's.
    (project / "one_claim.txt").write_text("The tide barrier reduced flooding.")
    _, index_s = veracity(project, "run", "index")
    run, claims_s = veracity(project, "run", "dev")
    scores, _ = veracity(project, "eval", "dev")

    set_dials(scale=3.5)
    _, plan_s = veracity(project, "plan", "dev")
    edit, edit_s = veracity(project, "run", "dev")
    assert "verdicts" in edit["built"] and edit["model_calls"] == 0
    set_dials()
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


if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument(
        "--stock-every",
        type=int,
        default=1,
        help="time every Nth batch of the stock script; 0: none",
    )
    parser.add_argument("--dtype", default="auto", choices=("auto", "int8", "float32", "bfloat16"))
    given = parser.parse_args()
    report(own := measure(given.data, given.project, given.dtype))
    if given.stock_every:
        import stock_script

        stock_s = stock_script.seconds(given.data, given.stock_every)
        ratios = {f"{name}_over_stock": own[f"{name}_s"] / stock_s for name in ("claims", "cold")}
        report({"stock_s": stock_s} | ratios)
