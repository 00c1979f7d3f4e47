"""Printing worksheets, and what is reported of them."""

import textwrap
from typing import Any

from rich.text import Text

from veracity_assets.cli.output import (
    DOT,
    SHOWN,
    counted,
    print_counts,
    print_move,
    print_table,
    printable,
    say,
    say_rest,
    spaced,
    stdout,
    verdict_text,
)
from veracity_assets.jobs.worksheet.reports.evaluation import FIGURES
from veracity_assets.jobs.worksheet.scoring import DISCLOSURES

Row = dict[str, Any]

FLAGS = {True: "Needs author review.", None: "Whether it needs author review was not settled."}
READ = {"asserted_by": "Asserted by", "note_placement": "Note", "time_frame": "Time"}


def print_worksheets(report: Row) -> None:
    for sheet in report["worksheets"]:
        say(DOT.join(filter(None, [sheet["piece_ref"], sheet["piece_id"]])), "bold underline")
        if sheet["cause"]:
            say(f"Unanswered: {sheet['cause']}.\n", "bold magenta")
            continue
        gaps = "and part is unread" if sheet["gaps"] is None else counted(sheet["gaps"], "gap")
        found = f"{counted(sheet['claims'], 'claim')}, {gaps}."
        say(f"{found} {FLAGS.get(sheet['needs_author_review'], '')}".strip())
        if sheet["withheld"]:
            say(f"Not read, being on the never-send list: {', '.join(sheet['withheld'])}.", "dim")
        say("")
        for row in sheet["rows"]:
            _print_row(row)
    say(f"Checklist: {report['checklist']}. {report['notice']}", "italic")


def _print_row(row: Row) -> None:
    about = printable(spaced(f"{row['claim_kind']}{DOT}horizon: {row['horizon']}"))
    about += f"{DOT}page {row['page']}" if row["page"] else ""
    code = printable(f"  {row['claim_code']}  ")
    stdout.print(Text.assemble(verdict_text(row["disclosure"]), code, (about, "dim")))
    _indented(row["claim_label"], "bold")
    is_wanted = row["must_say"] and row["disclosure"] in DISCLOSURES[:2]
    _indented(row["reason"] + f" It must say: {row['must_say']}." * bool(is_wanted), "")
    for name, short in READ.items():
        quote = row[f"{name}_quote"]
        shown = f', from "{quote}"' if quote and quote != row["claim_label"] else ""
        _indented(f"{short}: {spaced(row[name])}{shown}", "dim")
    say("")


def print_summary(dataset: str, summary: Row) -> None:
    say(f"\n{dataset} (snapshot {summary['snapshot_id']})", "bold")
    calls = summary["disclosures"]
    print_counts({call: calls[call] for call in DISCLOSURES if call in calls})
    pieces, unanswered = counted(summary["pieces"], "piece"), list(summary["unanswered"].items())
    unsettled = f", and {summary['unsettled']:,} unsettled" * bool(summary["unsettled"])
    say(f"Of {pieces}, {summary['needs_author_review']:,} for author review{unsettled}.")
    for piece_id, cause in unanswered[:SHOWN]:
        say(f"Unanswered: {piece_id}: {cause}.", "magenta")
    say_rest(unanswered)
    say(f"`veracity worksheet {dataset}` shows the rows. None of this clears a piece.", "dim")


def print_evaluation(report: Row) -> None:
    pieces = f"{counted(report['pieces'], 'piece')} with gold rows"
    say(f"{report['dataset']}: {pieces}, snapshot {report['snapshot_id']}\n", "bold")
    floor = report["floor"] or {}
    rows = ((x, _share(report["figures"][x]), _share(floor.get(x)), FIGURES[x]) for x in FIGURES)
    print_table(("figure", "worksheets", "scan-line floor" if floor else "", ""), rows)
    if kinds := [f"{n:,} {spaced(kind)}" for kind, n in report["phantoms_by_kind"].items()]:
        say(f"\nPhantoms: {', '.join(kinds)}.")
    if mistakes := report["mistakes"]:
        say("")
        names = ("piece_id", "claim_code", "mistake", "claim")
        print_table(
            names, ((mistake[name] or "" for name in names) for mistake in mistakes[:SHOWN])
        )
        say_rest(mistakes)


def print_moves(report: Row) -> None:
    for row in report["moved"][:SHOWN]:
        say(f"\n{row['piece_id']}  {row['claim_code']}  {row['claim_label']}", "bold")
        for call in ("disclosure", "horizon"):
            if row[f"{call}_before"] != row[f"{call}_after"]:
                print_move(row, call)
        for cause in row["causes"]:
            say(f"  {cause}", "dim")
    say_rest(report["moved"])
    say(f"\nOf {counted(report['rows'], 'row')}, {report['flips']:,} changed a call.")


def _indented(text: str, style: str) -> None:
    say(textwrap.fill(text, stdout.width, initial_indent="  ", subsequent_indent="    "), style)


def _share(share: Row | None) -> str:
    if not share or not share["of"]:
        return ""
    return f"{share['count']:,} of {share['of']:,} ({share['rate']:.1%})"
