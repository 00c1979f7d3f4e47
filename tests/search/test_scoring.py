import bm25s
import numpy as np
import polars as pl
import py3langid

from veracity_assets.search import language
from veracity_assets.search.bm25 import BM25
from veracity_assets.search.inverted_file import InvertedFile, write_inverted_file


def test_bm25_gives_the_scores_of_bm25s():
    rng = np.random.default_rng(0)
    texts = [[f"w{n}" for n in rng.zipf(1.5, rng.integers(1, 40))] for _ in range(200)] + [[""]]
    (theirs := bm25s.BM25()).index(texts, show_progress=False)
    ours, query = BM25(pl.Series([*map(" ".join, texts)])), ["w1", "w7", "w7", "unseen", "w30"]
    assert ours.scores(query).tolist() == theirs.get_scores(query).tolist()
    assert not ours.scores([]).any()


def test_the_inverted_file_finds_the_nearest_allowed_vectors_in_a_few_cells(tmp_path):
    rng = np.random.default_rng(0)
    vectors = rng.normal(size=(20, 32)).repeat(100, axis=0) + rng.normal(size=(2000, 32)) / 2
    vectors = (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float32)
    write_inverted_file(lambda: iter(np.array_split(vectors, 3)), len(vectors), tmp_path)
    index, is_even = InvertedFile(tmp_path), np.arange(2000) % 2 == 0
    for query in vectors[::250]:
        cosines = vectors @ query
        assert np.allclose(index.cosines(np.arange(2000), query), cosines, atol=0.005)
        assert {*np.argsort(-cosines)[:5]} <= {*index.nearest(query, 10, 8)}
        found = index.nearest(query, 10, 8, is_even)
        assert is_even[found].all() and {*np.argsort(-cosines * is_even)[:5]} <= {*found}


def test_the_unpacked_language_model_ranks_as_the_packed_one_and_mends_itself(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(language, "user_cache_path", lambda _: tmp_path)
    claim, load = "Les loutres mangent du poisson.", language._identifier.__wrapped__
    load()
    assert load().rank(claim) == py3langid.rank(claim)
    next(tmp_path.glob("*/weights.npy")).write_bytes(b"")
    assert load().rank(claim) == py3langid.rank(claim)
