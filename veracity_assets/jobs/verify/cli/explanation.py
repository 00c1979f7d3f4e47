"""An explanation, laid out for a terminal."""

from collections.abc import Iterator
from textwrap import shorten

from rich.console import Group, RenderableType
from rich.rule import Rule
from rich.table import Table
from rich.text import Text
from rich.tree import Tree

from veracity_assets.cli.output import (
    DOT,
    counted,
    print_table,
    printable,
    spaced,
    stdout,
    verdict_text,
)
from veracity_assets.jobs.verify.cli.corrections import SIDES, correction_lines, in_words
from veracity_assets.jobs.verify.cli.trust import standing, trust_lines
from veracity_assets.jobs.verify.reports.explanation import decisive_item
from veracity_assets.jobs.verify.reports.masses import masses
from veracity_assets.jobs.verify.reports.rating_notes import rating_note
from veracity_assets.store.snapshots import TOMBSTONES, Json

WIDTH = 100
QUOTE_CHARS = 420
UNCOUNTED = {
    "failed": "the call failed",
    "retracted": "retracted: counts for nothing",
    "excluded": "excluded by an editor: counts for nothing",
}


def print_explanation(claim: Json, everything: bool) -> None:
    parts: list[RenderableType] = [_text(claim["claim"], "bold"), *_headline(claim)]
    parts += ["", *trust_lines(claim)] if "action" in claim else []
    parts += ["", *correction_lines(claim)] if claim["corrections"] else []
    has_branches = "op" in claim["tree"]
    if has_branches:
        parts += ["", _tree(claim["tree"], {leaf["leaf_id"]: leaf for leaf in claim["leaves"]})]
    for leaf in claim["leaves"]:
        title = f"Leaf {leaf['leaf_id']}" if has_branches else "Evidence"
        parts += ["", Rule(_text(title, "bold"), align="left", style="dim")]
        parts += [_text(leaf["text"])] if leaf["text"] != claim["claim"] else []
        parts += _leaf(leaf, everything, is_panel=len(claim["judges"]) > 1)
    stdout.print(Group(*parts, "", _footer(claim)), width=min(WIDTH, stdout.width))


def print_overview(claims: list[Json]) -> None:
    """An article's claims, a line each."""
    if not claims:
        stdout.print("No claim was found in the article.")
        return
    stdout.print(Rule(Text(counted(len(claims), "claim"), "bold"), align="left", style="dim"))
    rows = (
        (verdict_text(claim["verdict"], claim["p"]), standing(claim), claim["claim"])
        for claim in claims
    )
    print_table(("verdict", "standing", "claim"), rows)


def _headline(claim: Json) -> Iterator[Text]:
    yield verdict_text(claim["verdict"], None if claim["rated_by"] == "editor" else claim["p"])
    if claim["reason"]:
        yield _text(claim["reason"])
    if claim["baseline_p"] is not None:
        yield Text(f"With no evidence, the chat judges gave p = {claim['baseline_p']:.2f}.", "dim")
    if decisive := decisive_item(claim):
        without = verdict_text(claim["verdict_without"], claim["p_without"])
        yield _text(f"Without its most decisive source, {decisive['doc_id']}: ", "dim") + without
    if note := rating_note(claim):
        yield Text(f"It is rated {spaced(claim['rating'])}. {note}")


def _tree(node: Json, leaves: dict[str, Json]) -> Tree:
    if "op" in node:
        tree = Tree(Text(node["op"].upper(), "bold"), guide_style="dim")
        tree.children = [_tree(child, leaves) for child in node["children"]]
        return tree
    leaf = leaves.get(node["id"])
    outcome = verdict_text(leaf["verdict"], leaf["p"]) if leaf else Text("not checked", "dim")
    return Tree(Text.assemble(_text(f"{node['id']}  {node.get('text', '')}  "), outcome))


def _leaf(leaf: Json, everything: bool, is_panel: bool) -> Iterator[RenderableType]:
    if leaf["mass"] is not None:
        mass = f"median mass {leaf['mass']:.2f}" if is_panel else _mass(leaf)
        flag = f"{DOT}one-sided" if leaf["one_sided"] else ""
        yield Text(f"log-odds {leaf['log_odds']:+.2f}{DOT}{mass}{flag}", "dim")
    for judge in leaf["by_judge"] if is_panel else ():
        line = _text(f"{judge['judge']}: ", "dim") + verdict_text(judge["verdict"], judge["p"])
        yield line if judge["mass"] is None else line + Text(f"{DOT}{_mass(judge)}", "dim")

    hidden = 0
    for cluster in leaf["clusters"]:
        shown = [item for item in cluster["items"] if everything or not item["is_off_topic"]]
        hidden += len(cluster["items"]) - len(shown)
        for at, item in enumerate(shown):
            yield from ("", _item(item, cluster["root"] if at else None, is_panel))
    if hidden:
        yield Text(f"\nOff topic: {counted(hidden, 'item')}, which --all shows.", "dim")
    elif not leaf["clusters"]:
        yield Text("\nThe search failed." if leaf["p"] is None else "\nNothing was found.")


def _mass(score: Json) -> str:
    total, pro, con, mixed, indirect = masses(score)
    rest = f", {indirect:.2f} indirect" if indirect else ""
    return f"mass {total:.2f} ({pro:.2f} for, {con:.2f} against, {mixed:.2f} mixed{rest})"


def _item(item: Json, same_root: str | None, is_panel: bool) -> Table:
    """Its push in the margin; then what it is, what it says, and the numbers behind the push."""
    copies = len(item["outlets"])
    about = [
        item["item_id"],
        spaced(item["source_type"]),
        f"tier {item['tier']}",
        item["published"],
    ]
    about += [] if item["excerpt"] in TOMBSTONES else [item["url"]]
    quoting: Json = next((judged for judged in item["judgments"] if judged["quote"]), {})
    about += [f"page {page}"] if (page := quoting.get("quote_page") or item.get("page")) else []
    about += [f"printed {copies:,} times, counted once"] if copies > 1 else []
    about += [f"same source as above ({same_root})"] if same_root else []
    quote = quoting.get("quote") or item["excerpt"]
    judgments = item["judgments"]

    grid = Table.grid(padding=(0, 2))
    grid.add_column(width=7, justify="right")
    grid.add_column(overflow="fold")
    title, quote = item["title"] or item["doc_id"], shorten(quote, QUOTE_CHARS, placeholder=" ...")
    grid.add_row("" if is_panel else _push(judgments[0]), _text(title, "bold"))
    grid.add_row("", _text(DOT.join(filter(None, about)), "dim"))
    grid.add_row("", _text(f"\u201c{quote}\u201d", "italic"))
    if ladder := _ladder(item.get("provenance")):
        grid.add_row("", _text(ladder, "dim"))
    for judgment in judgments:
        who = f"{judgment['judge']}: " if is_panel else ""
        grid.add_row(_push(judgment) if is_panel else "", _text(who + _numbers(judgment), "dim"))
    return grid


def _ladder(source: Json | None) -> str | None:
    """Only where there is more to say than the source's type."""
    if not source or (
        source["source_confidence"] == source["recency"] == 1 and not source["trail"]
    ):
        return None
    factors = ("type_rank", "source_confidence", "recency")
    parts = [" \u00d7 ".join(f"{name.replace('_', ' ')} {source[name]:.2f}" for name in factors)]
    parts += [source["status"]] if source["status"] != "current" else []
    parts += [f"another {name}" for name in source["misaligned"]]
    parts += [f"goes back to {source['origin']}"] if source["trail"] else []
    return DOT.join(parts)


def _push(judgment: Json) -> Text:
    if not (push := judgment["push"]):
        return Text("?" if judgment["status"] == "failed" else "0", "dim")
    return Text(f"{push:+.2f}", "bold green" if push > 0 else "bold red")


def _numbers(judgment: Json) -> str:
    if judgment["push"] is None:
        return UNCOUNTED[judgment["status"]]
    side = SIDES[judgment["direction"]]
    numbers = ["quality", "directness", *(["strength"] if judgment["direction"] else [])]
    parts = ["off topic" if judgment["status"] == "skipped" else side]
    parts += [f"{name} {judgment[name]:.2f}" for name in numbers]
    parts += [judgment["basis"]] if judgment["basis"] != "unknown" else []
    parts += [f"discounted to mass {judgment['item_mass']:.2f}"] if judgment["cluster_rank"] else []
    parts += [f"corrected from: {in_words(judgment['computed'])}"] if judgment["computed"] else []
    return DOT.join(parts)


def _footer(claim: Json) -> Text:
    rubric = claim["rubric"]
    parts = [f"Rubric {rubric['name']} {rubric['version']}"]
    parts += [f"{name} = {rubric['dials'][name]}" for name in rubric["overridden"]]
    parts += [] if rubric["is_locked"] else ["not the locked values"]
    parts += [f"judged by {', '.join(claim['judges'])}"]
    parts += [f"snapshot {claim['snapshot_id']}"] if "snapshot_id" in claim else []
    return _text(DOT.join(parts), "dim")


def _text(text: str, style: str = "") -> Text:
    return Text(printable(text), style)
