"""The judges that have a role besides judging evidence. `casting.py` chooses them."""

from dataclasses import dataclass

from veracity_assets.jobs.verify.dials import Depth
from veracity_assets.models.judge import Judge


@dataclass(frozen=True)
class Writer:
    """Who writes trees, queries and roots, so that all judges see the same pools."""

    judge: Judge | None
    """None if the dataset's writer does not take those questions. Rules then do the work."""
    languages: tuple[str, ...] | None
    """What leaves may be written in. None if every judge reads any language."""


@dataclass(frozen=True)
class Procedure:
    """The calls that a dataset makes beyond judging its items, and who answers them."""

    depth: Depth
    triage: bool
    examiner: Judge | None
    """For triage and the model flags: the writer, or else the first judge that takes them."""
    advisor: Judge | None

    @property
    def is_deep(self) -> bool:
        return self.depth in ("full", "forensic")
