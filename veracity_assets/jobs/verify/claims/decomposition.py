"""From claims to trees and their leaves."""

from collections.abc import Iterator
from typing import Any

import polars as pl

from veracity_assets.documents.never_send import BAR
from veracity_assets.jobs.verify.claims.references import resolved
from veracity_assets.jobs.verify.claims.splitting import split_safely
from veracity_assets.jobs.verify.claims.tree import Node
from veracity_assets.jobs.verify.claims.written_tree import WrittenTree
from veracity_assets.jobs.verify.columns import CLAIM_ID, LEAF, LEAF_COLUMNS
from veracity_assets.jobs.verify.roles import Writer
from veracity_assets.models.calls import Calls
from veracity_assets.models.question import Question, Request
from veracity_assets.project.prompts import NoHeader, Prompt
from veracity_assets.search.language import foreign_language
from veracity_assets.store.schema import BOOLEAN, DATASET, DATE, INTEGER, TEXT, Column, Table

DECOMPOSE = Question[Request, WrittenTree]("decompose", WrittenTree, tokens=(40, 120))
ENGLISH = ("en",)
BLANKED = "Part of it is blanked out, as a section on the never-send list is."

TREE = Column("tree", TEXT, "The AND/OR tree that was scored, as JSON.")

CLAIM_TREES = Table(
    "claim_trees",
    "One row per claim: the tree given with it, or else the writer's.",
    key=("claim_id",),
    columns=(
        DATASET,
        CLAIM_ID,
        TREE,
        Column(
            "reason",
            TEXT,
            "Why nothing in it can be checked, or that it was translated.",
            nullable=True,
        ),
    ),
)

TREE_NODES = Table(
    "tree_nodes",
    "One row per checkable branch or leaf of a tree.",
    key=("claim_id", "node"),
    columns=(
        DATASET,
        CLAIM_ID,
        Column("node", TEXT, "Its path from the top: `0`, `0.1`, `0.1.0`."),
        Column("parent", TEXT, "The branch that it hangs from.", nullable=True),
        Column("parent_op", TEXT, "That branch's `op`.", nullable=True, among=("and", "or")),
        Column("depth", INTEGER, "0 at the top."),
        Column("leaf_id", TEXT, "Null for a branch.", nullable=True),
    ),
)

LEAVES = Table(
    "leaves",
    "One row per checkable leaf: a sub-claim in a claim's tree.",
    key=LEAF,
    input_words=("leaf",),
    public=True,
    columns=(
        *LEAF_COLUMNS,
        Column("leaf", TEXT, "The leaf's text."),
        Column("as_of", DATE, "The claim's `as_of`.", nullable=True),
        Column("failed", BOOLEAN, "Whether it is a placeholder for a tree that could not be made."),
        Column("effect", TEXT, "For a `policy` dataset's claim: what it compares, as JSON.", True),
    ),
)


def build_trees(
    claims: pl.DataFrame, writer: Writer, prompt: Prompt[NoHeader], calls: Calls
) -> tuple[pl.DataFrame, pl.DataFrame, pl.DataFrame]:
    """The trees, their nodes and their leaves. A claim left without a tree is one failed leaf."""
    rows = _with_speakers(claims).to_dicts()
    bare = [claim for claim in rows if not claim["tree"] and not claim["extraction_failed"]]
    bare = [claim for claim in bare if BAR not in claim["claim"]]
    made = dict(
        zip((c["claim_id"] for c in bare), _write(bare, writer, prompt, calls), strict=True)
    )
    trees, leaves = [], []
    nodes: list[dict[str, Any]] = []
    for claim in rows:
        given = claim["tree"]
        known = Node.model_validate_json(given) if given else made.get(claim["claim_id"])
        tree = known or Node(id="a", text=claim["claim"])
        reason = BLANKED if BAR in claim["claim"] else known and _why_not_checkable(tree, writer)
        if not reason and (checkable := tree.checkable()):
            nodes += flatten(claim["claim_id"], checkable)
            leaves += [
                claim
                | {"leaf_id": leaf.id, "leaf": leaf.text, "failed": not known}
                | {"effect": leaf.effect and leaf.effect.model_dump_json()}
                for leaf in checkable.leaves()
            ]
            if known and not given and writer.judge:
                reason = _translation(claim["claim"], checkable)
        trees.append(claim | {"tree": tree.as_json(), "reason": reason})
    return CLAIM_TREES.frame(trees), TREE_NODES.frame(nodes), LEAVES.frame(leaves)


def _with_speakers(claims: pl.DataFrame) -> pl.DataFrame:
    """`speaker` is one of the input's own columns, so it may be absent."""
    speaker = pl.col("speaker") if "speaker" in claims.columns else pl.lit(None)
    known = ("claim_id", "claim", "tree", "as_of", "jurisdiction", "extraction_failed")
    return claims.select(*known, speaker=speaker)


def _write(
    claims: list[dict[str, Any]], writer: Writer, prompt: Prompt[NoHeader], calls: Calls
) -> Iterator[Node | None]:
    if not writer.judge:
        yield from (split_safely(resolved(claim["claim"], claim)) for claim in claims)
        return
    requests = [Request(claim["claim_id"], {"claim": claim["claim"]}) for claim in claims]
    replies = writer.judge.answer(DECOMPOSE, prompt, requests, calls)
    for claim, reply in zip(claims, replies, strict=True):
        tree = reply.tree() if reply else None
        if tree and not tree.op and not foreign_language(claim["claim"], ENGLISH):
            tree = tree.model_copy(update={"text": claim["claim"]})  # rewording could only harm it
        yield tree


def _translation(claim: str, tree: Node) -> str | None:
    language = foreign_language(claim, ENGLISH)
    if language and not foreign_language(_words(tree), ENGLISH):
        return f"It is in another language ({language}), and was checked in English translation."
    return None


def _words(tree: Node) -> str:
    return " ".join(leaf.text or "" for leaf in tree.leaves())


def flatten(claim_id: str, tree: Node) -> Iterator[dict[str, Any]]:
    """Rows of `tree_nodes`."""
    waiting: list[tuple[Node, str, str | None]] = [(tree, "0", None)]
    for node, path, parent_op in waiting:
        yield {
            "claim_id": claim_id,
            "node": path,
            "parent": path.rpartition(".")[0] or None,
            "parent_op": parent_op,
            "depth": path.count("."),
            "leaf_id": None if node.op else node.id,
        }
        waiting += [(child, f"{path}.{at}", node.op) for at, child in enumerate(node.children)]


def _why_not_checkable(tree: Node, writer: Writer) -> str | None:
    if not (checkable := tree.checkable()):
        return "It states values or opinions, and no fact."
    if writer.languages and (language := foreign_language(_words(checkable), writer.languages)):
        readable = ", ".join(writer.languages)
        return f"It is in another language ({language}); the built-in judge reads only: {readable}."
    return None
