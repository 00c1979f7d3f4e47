import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from veracity_assets.jobs.worksheet.nearest_neighbours import TfIdf, _features


def test_cosines_are_those_of_scikit_learn():
    examples = ["The fund returned 12% in 2020.", "The fund is not insured.", "", "Fund, fund."]
    texts = [*examples, "It returned 3% and is insured.", "Nothing known here"]
    terms, ours = TfidfVectorizer(analyzer=_features).fit(examples), TfIdf(examples)
    theirs = (terms.transform(texts) @ terms.transform(examples).T).toarray()
    assert np.allclose([*map(ours.cosines, texts)], theirs)
