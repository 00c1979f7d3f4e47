"""External facts about documents: the source type of each domain, and retraction notices."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import polars as pl

from veracity_assets.documents.addresses import address, domain_of, host, unarchived
from veracity_assets.documents.document import VOID
from veracity_assets.documents.tables import Layout, read_table
from veracity_assets.errors import VeracityError
from veracity_assets.project.project import Project

NOTICES = Layout(
    {
        "doi": ("originalpaperdoi", "original_paper_doi", "doi"),
        "nature": ("retractionnature", "retraction_nature"),
    },
    required="doi",
)
OUTCOMES = {
    "correction": "amended",
    "expression of concern": "amended",
    "retraction": "retracted",
    "reinstatement": None,
}
"""The status that each notice gives. If a paper has several, the last in this order wins."""


@dataclass(frozen=True)
class Registry:
    domains: dict[str, str]
    retractions: Path | None = None

    @classmethod
    def of(cls, project: Project) -> "Registry":
        stated = project.sources()
        notices = project.path(stated.retractions) if stated.retractions else None
        if notices and not notices.is_file():
            raise VeracityError(f"{notices}: no such file, but rubric/sources.toml names it.")
        return cls({host(name): kind for name, kind in stated.domains.items() if name}, notices)

    def type_at(self, url: str | None) -> str | None:
        return self.domains.get(domain_of(unarchived(url), self.domains) or "") if url else None

    def classify(self, documents: pl.DataFrame) -> pl.DataFrame:
        """Add `source_type` and `status`, from a document's metadata and from this registry."""
        types, statuses = [], []
        stated = documents.select("stated_type", "stated_status", "url", "doi", "doc_id")
        for kind, status, url, *names in stated.iter_rows():
            types.append(kind if kind != "unknown" else self.type_at(url) or kind)
            known = map(self._noticed.get, map(address, (*names, url))) if self._noticed else ()
            noticed = next(filter(None, known), status)
            statuses.append(noticed if status == "current" or noticed in VOID else status)
        return documents.with_columns(
            source_type=pl.Series(types, dtype=pl.String),
            status=pl.Series(statuses, dtype=pl.String),
        )

    @cached_property
    def _noticed(self) -> dict[str | None, str | None]:
        notices = []
        for row in read_table(self.retractions, NOTICES, {}, None) if self.retractions else ():
            nature = (row.text("nature") or "retraction").casefold()
            if nature not in OUTCOMES:
                raise row.error(f"a notice is one of {', '.join(OUTCOMES)}, not '{nature}'.")
            if doi := address(row.text("doi")):
                notices.append((list(OUTCOMES).index(nature), doi, nature))
        if self.retractions and not notices:
            raise VeracityError(f"{self.retractions}: it has no notice with a DOI.")
        return {doi: OUTCOMES[nature] for _, doi, nature in sorted(notices)}
