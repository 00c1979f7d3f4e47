"""Printing what a run, or a comparison, says of a `verify` dataset's verdicts."""

from typing import Any

from rich.text import Text

from veracity_assets.cli.output import (
    SHOWN,
    counted,
    dollars,
    printable,
    say,
    say_rest,
    stdout,
    verdict_text,
)
from veracity_assets.jobs.verify.corrections.standing import LAPSED

CAUSES_SHOWN = 4


def print_summary(dataset: str, summary: dict[str, Any]) -> None:
    say(f"\n{dataset} (rubric {summary['rubric']}, snapshot {summary['snapshot_id']})", "bold")
    for verdict, count in summary["verdicts"].items():
        stdout.print(Text.assemble(f"{count:>7,}  ", verdict_text(verdict)))
    titles = {"actions": "Actions", "ceilings": "Ceilings that bound", "flags": "Flags"}
    for key, title in titles.items():
        if counts := [f"{n:,} {name.replace('_', ' ')}" for name, n in summary[key].items()]:
            say(f"{title}: {', '.join(counts)}.")
    if counts := [f"{n:,} {x.replace('_', ' ')}" for x, n in summary["corrections"].items()]:
        say(
            f"Corrections: {', '.join(counts)}.",
            "yellow" if LAPSED in summary["corrections"] else None,
        )
    if summary["escalated"]:
        say(f"Run again at full depth: {counted(summary['escalated'], 'flagged claim')}.")
    if summary["advised"]:
        revised = f"{summary['revision_rate']:.0%} of {counted(summary['advised'], 'claim')}"
        say(f"The advisor revised {revised}; 10 to 25% is healthy.")
    if summary["cost_per_claim_usd"]:
        say(f"So far it has cost {dollars(summary['cost_per_claim_usd'])} a claim.", "dim")
    for judge, tallies in summary["polarity"].items():
        missed = f"{tallies['not_flipped']:,} of {tallies['checked']:,}"
        say(f"Under the negated leaf, {judge} failed to flip {missed} directions.", "dim")


def print_moves(report: dict[str, Any]) -> None:
    flips = [claim for claim in report["moved"] if claim["flipped"]]
    for claim in flips[:SHOWN]:
        say(f"\n{claim['claim_id']}  {claim['claim']}", "bold")
        old, new = (
            verdict_text(claim[f"verdict_{t}"], claim[f"p_{t}"]) for t in ("before", "after")
        )
        got = [f"  now {x}" for x in ("right", "wrong") if claim["claim_id"] in report[f"got_{x}"]]
        stdout.print(Text.assemble("  ", old, "  \u2192  ", new, *got))
        for cause in claim.get("causes", [])[:CAUSES_SHOWN]:
            stdout.print(f"  {printable(cause)}", style="dim")
    say_rest(flips)
    others = len(report["moved"]) - len(flips)
    compared = counted(report["claims"], "claim")
    say(f"\nOf {compared}, {len(flips):,} changed verdict and {others:,} moved within theirs.")
    if report["labelled"]:
        right, wrong = len(report["got_right"]), len(report["got_wrong"])
        labelled = report["labelled"]
        say(f"Of {labelled:,} with a label, {right:,} became right and {wrong:,} became wrong.")
    if changed := [f"{name} for {count:,}" for name, count in report["changed"].items() if count]:
        say(f"Also changed: {', '.join(changed)}.")
