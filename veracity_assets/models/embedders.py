"""What an embedder's folder or family says of how to use it: its prefixes and its pooling."""

import json
import re
from pathlib import Path
from typing import Any

ASKS = "Represent this sentence for searching relevant passages: "
FAMILIES = {
    r"\be5-(?!.*instruct)": ("query: ", "passage: "),
    r"\bbge-\w+-en\b|arctic-embed-(?!.*v2)|mxbai-embed": (ASKS, ""),
    r"nomic-embed": ("search_query: ", "search_document: "),
}
"""These state their prefixes for a query and a passage only in their model cards."""
POOLINGS = {
    "cls": "pooling_mode_cls_token",
    "max": "pooling_mode_max_tokens",
    "lasttoken": "pooling_mode_lasttoken",
    "weightedmean": "pooling_mode_weightedmean_tokens",
}


def stated(path: Path, key: str) -> Any:
    return json.loads(path.read_bytes()).get(key) if path.exists() else None


def prefixes(name: str, folder: Path | None) -> tuple[str, str]:
    """For a query, and for a passage."""
    prompts = (folder and stated(folder / "config_sentence_transformers.json", "prompts")) or {}
    if any(prompts.values()):
        query = prompts.get("query") or prompts.get("search_query")
        passage = (
            prompts.get("document") or prompts.get("passage") or prompts.get("search_document")
        )
        return query or "", passage or ""
    return next((x for family, x in FAMILIES.items() if re.search(family, name, re.I)), ("", ""))


def pooling(folder: Path | None) -> str:
    if not folder:
        return "mean"
    path = folder / "1_Pooling" / "config.json"
    chosen = (name for name, key in POOLINGS.items() if stated(path, key))
    return str(stated(path, "pooling_mode") or next(chosen, "mean"))


def has_more_layers(folder: Path) -> bool:
    """Whether its vectors go through dense layers after pooling."""
    path = folder / "modules.json"
    return path.exists() and any("Dense" in x["type"] for x in json.loads(path.read_bytes()))
