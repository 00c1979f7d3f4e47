import json

import pytest

from tests.doubles.public_data import public_data
from veracity_assets.jobs.verify.claims.reading import read_claims
from veracity_assets.jobs.verify.settings import VerifySettings


def review(claim, words=None, **rating):
    return {
        "@context": ["https://schema.org"],
        "@type": "ClaimReview",
        "claimReviewed": claim,
        "datePublished": "2024-05-01",
        "reviewRating": {"alternateName": words} | rating,
    }


def read(path, **settings):
    return read_claims(path, VerifySettings(input="x", collections=["x"], **settings))


@pytest.fixture
def labels(tmp_path):
    def of(value, name="feed.json", **settings):
        (tmp_path / name).write_text(json.dumps(value))
        return dict(read(tmp_path / name, **settings)["claim", "label"].rows())

    return of


@pytest.mark.parametrize(
    "wrap",
    [
        lambda one: one,
        lambda one: {"@context": ["x"], "@graph": [{"@type": "WebPage"}, one]},
        lambda one: {"@graph": [{"@type": "WebPage", "name": "x"}, one]},
        lambda one: {"dataFeedElement": [{"item": [one]}, {"@type": "DataFeedItem", "item": None}]},
        lambda one: {
            "claims": [{"text": "A.", "claimReview": [{"textualRating": "FALSE."}]}],
            "nextPageToken": "x",
        },
    ],
)
def test_a_review_is_found_however_it_is_wrapped(labels, wrap):
    assert labels(wrap(review("A.", "False"))) == {"A.": "refuted"}
    assert labels(wrap(review("A.", "False")), "feed.jsonl") == {"A.": "refuted"}


def test_words_come_before_numbers_and_an_unknown_rating_is_no_label(labels):
    feed = [
        review("A.", "Pants on Fire!", ratingValue=6, bestRating=6),
        review("B.", "Stimmt so", ratingValue="5", bestRating="5"),
        review("C.", "She never said so.", ratingValue=-1, bestRating=-1, worstRating=-1),
        review("D.", "True"),
        review("D.", "Faux"),
        review("E.", "Two geese"),
    ]
    assert labels(feed, labels={"two geese": "refuted"}) == {
        **{"A.": "refuted", "B.": "supported", "C.": None, "D.": "neither", "E.": "refuted"}
    }
    assert labels(feed, where="claim = 'B.'", columns={"as_of": "review_date"}) == {
        "B.": "supported"
    }


def test_published_feeds_load():
    folder = public_data("formats/claimreview")
    [german] = read(folder / "data_commons_raw.json").to_dicts()
    assert german["label"] is None and "nie gesagt" in german["review_rating"]
    assert german["review_publisher"] == "Deutsche Presse-Agentur"
    assert read(folder / "google_fact_check_raw.json")["label"].to_list() == ["refuted"]
