"""From a collection's files to its search index."""

from veracity_assets.documents.corpus import read_corpus
from veracity_assets.documents.directory import Directory
from veracity_assets.documents.document import CORPUS, REJECTED_INPUTS
from veracity_assets.documents.sections import SECTIONS, cut_sections
from veracity_assets.graph import sources as s
from veracity_assets.graph.step import CALLS, FOLDER, PREVIOUS, Derived, Step
from veracity_assets.search.index import SEARCH_INDEX, build_index
from veracity_assets.search.library import Library

corpus = Step(
    "documents",
    "collection",
    (CORPUS, REJECTED_INPUTS),
    read_corpus,
    (s.DOCUMENT_FILES, s.REGISTRY, PREVIOUS),
    version="2",
    needed=Derived(bool, s.DOCUMENT_FILES),
)
sections = Step("documents", "collection", (SECTIONS,), cut_sections, (corpus.rows,))
search_index = Step(
    "documents",
    "collection",
    (SEARCH_INDEX,),
    build_index,
    (corpus.rows, sections.rows, s.EMBEDDER, CALLS),
    version="3",
)
excluded = Derived(lambda reach: reach.exclude_domains, s.REACH)
directory = Derived(Directory, corpus.rows)
library = Derived(Library, directory, sections.rows, search_index.rows, excluded, FOLDER)
