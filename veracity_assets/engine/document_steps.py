"""From a collection's files to its search index."""

from veracity_assets.documents.corpus import READERS_VERSION, read_corpus
from veracity_assets.documents.directory import Directory
from veracity_assets.documents.document import CORPUS, REJECTED_INPUTS
from veracity_assets.documents.sections import SECTIONS
from veracity_assets.documents.structure import BLOCKS, TABLE_CELLS, structure_of
from veracity_assets.engine import config as s
from veracity_assets.engine.step import CALLS, PREVIOUS, Derived, Step
from veracity_assets.search.index import SEARCH_INDEX, build_index

corpus = Step(
    "documents",
    "collection",
    (CORPUS, REJECTED_INPUTS),
    read_corpus,
    (s.DOCUMENT_FILES, s.REGISTRY, PREVIOUS),
    version=READERS_VERSION,
    needed=Derived(bool, s.DOCUMENT_FILES),
)
sections = Step(
    "documents",
    "collection",
    (SECTIONS, BLOCKS, TABLE_CELLS),
    structure_of,
    (corpus.rows,),
    version="5",
)
search_index = Step(
    "documents",
    "collection",
    (SEARCH_INDEX,),
    build_index,
    (corpus.rows, sections.rows, s.EMBEDDER, CALLS),
    version="3",
)
directory = Derived(Directory, corpus.rows)
