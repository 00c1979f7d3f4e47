"""The block of YAML or TOML at the top of a text file."""

import re
import tomllib
from pathlib import Path
from typing import Any

from veracity_assets.documents.decoding import Unreadable
from veracity_assets.documents.rows import column_name

OPENING = re.compile(
    r"(?:[\s\ufeff]|<!--.*?-->|%YAML [\d.]+)*+(?P<fence>---|\+\+\+)[ \t]*(?:#[^\n]*)?\n"
    r"(?=(?:[ \t]*(?:#[^\n]*)?\n)*+[ \t]*[\w\"'{][^\n]*[:=])",
    re.S,
)
"""Requires a `key: value` line after the fence, to tell front matter from a horizontal rule."""
CLOSING = re.compile(r"^(?:---|\.\.\.|\+\+\+)[ \t]*$", re.M)
STATUS = re.compile(r"^\W*status\W*[:=]", re.M | re.I)
MISPLACED = re.compile(r"(?:[^\n]*\n){1,4}?---\n(?:\w+:[^\n]*\n)*?status:[^\n]*\n(?:[^\n]+\n)*?---")
PROSE = re.compile(r"[ \t]*\n(?!.*^(?:[a-z]|Status|Title|Date))", re.S | re.M)
"""After a rule come a blank line, and no key as front matter spells it."""


def split_front_matter(text: str, path: Path) -> tuple[dict[str, Any], str]:
    """Its fields, and the text after it."""
    import yaml

    if not (opening := OPENING.match(text)):
        if MISPLACED.match(text):
            raise Unreadable(path, "its front matter must come before anything else")
        return {}, text
    closing = CLOSING.search(text, opening.end())
    block = text[opening.end() : closing.start() if closing else None]
    if PROSE.match(block) and not STATUS.search(block):
        return {}, text
    try:
        is_yaml = opening["fence"] == "---"
        stated = yaml.load(block, Loader=yaml.BaseLoader) if is_yaml else tomllib.loads(block)
    except (yaml.YAMLError, ValueError):
        stated = None
    if closing and isinstance(stated, dict):
        return {column_name(k): v for k, v in stated.items()}, text[closing.end() :]
    if STATUS.search(block) or (closing and re.match(r"[\w-]+ ?[:=]", block)):
        cause = f"not valid {'YAML' if is_yaml else 'TOML'}" if closing else "never closed"
        raise Unreadable(path, f"its front matter is {cause}")
    return {}, text
