"""A tree as a chat model writes it: a flat list of nodes, since some take no recursive schema."""

from itertools import count
from typing import Literal, Self

from pydantic import Field, model_validator

from veracity_assets.jobs.verify.claims.tree import MAX_CLAIM_CHARS, Node
from veracity_assets.models.replies import Reply

MOST_LEAVES = 12
MOST_NODES = 3 * MOST_LEAVES


class FlatNode(Reply):
    id: str
    kind: Literal["fact", "values", "and", "or"]
    text: str = Field("", max_length=MAX_CLAIM_CHARS)
    children: list[str] = Field(default_factory=list)


class WrittenTree(Reply):
    nodes: list[FlatNode] = Field(min_length=1, max_length=MOST_NODES)

    @model_validator(mode="after")
    def _is_a_tree(self) -> Self:
        if len(list(self.tree().leaves())) > MOST_LEAVES:
            raise ValueError(f"the tree has over {MOST_LEAVES} leaves")
        return self

    def tree(self) -> Node:
        """Ids that match nothing are dropped, and several tops are joined by AND."""
        places = {node.id: at for at, node in enumerate(self.nodes)}
        below = [
            list(dict.fromkeys(places[name] for name in node.children if name in places))
            if node.kind in ("and", "or")
            else []
            for node in self.nodes
        ]
        children = [at for child_node in below for at in child_node]
        if len(set(children)) < len(children):
            raise ValueError("a node of the tree has two parents")
        letters, reached = (chr(code) for code in count(ord("a"))), set()

        def build(at: int) -> Node | None:
            reached.add(at)
            node = self.nodes[at]
            if parts := [part for child in below[at] if (part := build(child))]:
                return _joined("or" if node.kind == "or" else "and", parts)
            kind: Literal["fact", "values"] = "values" if node.kind == "values" else "fact"
            return Node(id=next(letters), text=node.text, kind=kind) if node.text.strip() else None

        tops = [top for at in range(len(below)) if at not in children and (top := build(at))]
        if len(reached) < len(below):
            raise ValueError("the tree has a loop")
        if not tops:
            raise ValueError("the tree has no leaf")
        return _joined("and", tops)


def _joined(op: Literal["and", "or"], parts: list[Node]) -> Node:
    return Node(op=op, children=tuple(parts)) if len(parts) > 1 else parts[0]
