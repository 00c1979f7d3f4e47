"""What `policy` adds to the command line."""

from functools import partial
from pathlib import Path
from types import MappingProxyType
from typing import Annotated, Any

import typer

from veracity_assets.cli import output
from veracity_assets.cli.building import note_unanswered
from veracity_assets.cli.job import JobCommands, Opened
from veracity_assets.cli.options import AsJson, DatasetName, ProjectFolder
from veracity_assets.cli.output import SHOWN, counted, print_table, say, say_rest, spaced
from veracity_assets.errors import VeracityError
from veracity_assets.jobs.policy.drafting import write_drafts
from veracity_assets.jobs.policy.reports import brief, explanation
from veracity_assets.jobs.policy.reports.evaluation import FIGURES
from veracity_assets.jobs.policy.snapshots import PolicySnapshot
from veracity_assets.jobs.policy.tables import STATUSES
from veracity_assets.project.project import Project
from veracity_assets.store.snapshots import Json


def draft(
    dataset: DatasetName,
    out: Annotated[
        Path | None,
        typer.Option(metavar="PATH", help="Where to write. By default drafts/DATASET.yaml."),
    ] = None,
    project: ProjectFolder = None,
    as_json: AsJson = False,
) -> None:
    """Have a chat judge draft options, outcomes and frames for questions that lack them."""
    loaded = Project.load(project)
    if (job := loaded.job(dataset)).name != "policy":
        raise job.lacks("draft")
    path = out.expanduser() if out else loaded.root / "drafts" / f"{dataset}.yaml"
    drafted, tally = write_drafts(loaded, dataset, path)
    if as_json:
        output.print_json({"path": path.absolute() if drafted else None, "drafted": drafted})
    elif drafted:
        say(f"Drafted {counted(len(drafted), 'question')} into {path}. Its first lines say more.")
    note_unanswered(tally.unanswered)
    if tally.unanswered:
        raise typer.Exit(output.WORK_MISSING)


def _brief(opened: Opened) -> bytes:
    snapshot = PolicySnapshot(opened.published.folder(opened.dataset))
    reports = [explanation.explain(snapshot, name) for name in sorted(snapshot.index)]
    reports.sort(key=lambda report: -STATUSES.index(report["status"]))
    return brief.as_markdown(reports, quotes=opened.excerpts).encode()


def _print_answer(report: Json, everything: bool) -> None:
    say(report["question"], "bold")
    say(brief.headline(report))
    for title, lines, table in brief.sections(report, everything=everything):
        say(f"\n{title}", "bold")
        if table:
            print_table(table[0], table[1:])
        for line in lines:
            say(f"- {line}")
    example = report["effects"][0]["claims"]["lowers"]["claim_id"]
    say(f"\nEach effect is three claims: veracity explain {report['claims']} {example}", "dim")


def in_words(row: Json, when: str) -> str:
    """Such as `recommended: buses (low)`."""
    status, option, certainty = (row[f"{x}{when}"] for x in ("status", "option_id", "confidence"))
    return spaced(status) + (f": {option} ({spaced(certainty)})" if option else "")


class PolicyCommands(JobCommands):
    commands = MappingProxyType({"draft": draft})
    exports = MappingProxyType({"brief": ("brief.md", _brief)})

    def print_summary(self, dataset: str, summary: Json) -> None:
        say(f"\n{dataset}", "bold")
        rows = ((row["question_id"], in_words(row, "")) for row in summary["answers"][:SHOWN])
        print_table(("question", "answer"), rows)
        say_rest(summary["answers"])

    def explain(self, opened: Opened, row_id: str, everything: bool = False) -> None:
        snapshot = PolicySnapshot(opened.published.folder(opened.dataset))
        about = {"dataset": opened.dataset, "claims": opened.project.dataset(opened.dataset).claims}
        report = about | explanation.explain(snapshot, row_id)
        opened.print(report, partial(_print_answer, everything=everything))

    def review(self, opened: Opened, row_id: str | None, stated: Json, who: Json) -> Any:
        claims = opened.project.dataset(opened.dataset).claims
        raise VeracityError(f"An answer is corrected through its claims: veracity review {claims}")

    def print_moves(self, report: Json) -> None:
        say(f"Of {counted(report['questions'], 'question')}, {report['flips']:,} changed.")
        if others := len(report["moved"]) - report["flips"]:
            say(f"In {others:,} more, the numbers moved and the first places did not.")
        for row in report["moved"][:SHOWN]:
            say(f"\n{row['question_id']}  {row['question']}", "bold")
            before, after = in_words(row, "_before"), in_words(row, "_after")
            say(f"  {before} \u2192 {after}" if before != after else f"  still {after}")
            for x in row["frames"]:
                firsts = (", ".join(x[f"first_{when}"]) for when in ("before", "after"))
                say("  first under {}: {} \u2192 {}".format(x["frame_id"], *firsts))
            for x in row["effects"][:SHOWN]:
                sides = ((x[f"finding_{t}"], x[f"certainty_{t}"]) for t in ("before", "after"))
                found = (spaced(f"{a} ({b})" if a else "incomplete") for a, b in sides)
                say("  {} on {}: {} \u2192 {}".format(x["option_id"], x["outcome_id"], *found))
            for cause in row.get("causes", ()):
                say(f"  {cause}", "dim")
        say_rest(report["moved"])

    def described(self, row: Json) -> tuple[str, str, str, str]:
        before, after = (spaced(row[f"status_{when}"]) for when in ("before", "after"))
        return row["question_id"], row["question"], before, after

    def print_evaluation(self, report: Json) -> None:
        say(f"{counted(report['effects'], 'effect')} with a gold finding.\n")
        output.print_figures(report, FIGURES, output.figure)
        say("")
        output.print_confusion(report["confusion"])
        output.print_wrong(report["wrong"], "finding")
