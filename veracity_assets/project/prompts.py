"""Prompt files: a TOML header for the built-in judge, and a body for chat models."""

import re
from pathlib import Path
from typing import Generic, Self, TypeVar

from veracity_assets.errors import VeracityError
from veracity_assets.hashing import text_digest
from veracity_assets.project.validation import Strict, parse_toml, read_text, validate

LAYOUT = re.compile(r"\s*\+\+\+[ \t]*\n(?P<header>.*?)^\+\+\+[ \t]*$(?P<body>.*)", re.S | re.M)


class NoHeader(Strict):
    """The empty header of a prompt that only chat models use."""


Header = TypeVar("Header", bound=Strict)


class Prompt(Strict, Generic[Header]):
    version: str
    text: str
    header: Header
    body: str

    @property
    def call(self) -> str:
        return self.version.partition("_v")[0]

    @property
    def sha256(self) -> str:
        return text_digest(self.text)

    @property
    def stamp(self) -> str:
        """Identifies the exact text, even if the file was edited without a new version number."""
        return f"{self.version}@{self.sha256[:8]}"

    @property
    def on_record(self) -> dict[str, str]:
        return {"version": self.version, "sha256": self.sha256, "text": self.text}

    def plus(self, guidance: str | None) -> Self:
        return self.model_copy(update={"body": f"{self.body}\n\n{guidance}"}) if guidance else self


def read_prompt(path: Path, header: type[Header]) -> Prompt[Header]:
    text = read_text(path)
    parts = LAYOUT.fullmatch(text) or {"header": "", "body": text}
    if parts["body"] is text and text.lstrip().startswith("+++"):
        raise VeracityError(f"{path}: a prompt's TOML header stands between two +++ lines.")
    return Prompt(
        version=path.stem,
        text=text,
        header=validate(header, parse_toml(parts["header"], path), path),
        body=parts["body"].strip(),
    )
