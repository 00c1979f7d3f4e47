"""How a judge is trained, and the record of it that stays in the model's folder."""

import json
from pathlib import Path

from veracity_assets.errors import VeracityError
from veracity_assets.hashing import text_digest
from veracity_assets.project.validation import Strict, read_text, validate

RECORD = "training.json"


class Recipe(Strict):
    epochs: int = 1
    layers: int = 6
    """How many of the upper layers learn. The rest cost a forward pass only."""
    learning_rate: float = 3e-5
    batch_size: int = 16
    seed: int = 0


class Training(Strict):
    base: str
    dataset: str
    recipe: Recipe
    claims: tuple[str, ...]
    """The `claim_hash` of each claim that it learned from, its base's included."""
    documents: tuple[str, ...]

    @classmethod
    def read(cls, folder: Path) -> "Training | None":
        if not (path := folder / RECORD).exists():
            return None
        try:
            return validate(cls, json.loads(read_text(path)), path)
        except ValueError:
            raise VeracityError(f"{path}: not valid JSON.") from None


def claim_hash(claim: str) -> str:
    return text_digest(claim.casefold())[:16]
