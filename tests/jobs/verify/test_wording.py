import pytest

from veracity_assets.jobs.verify.claims.wording import wording


@pytest.mark.parametrize(
    "pair",
    [
        ("Profit was -$5 million.", "Profit was $5 million."),
        ("It is rated AA-.", "It is rated AA."),
        ("It was \u20135 degrees.", "It was 5 degrees."),
        ("It rose .5%.", "It rose 5%."),
        ("Profit was (5) million.", "Profit was 5 million."),
        ("It has 10\u00b2 cells.", "It has 102 cells."),
    ],
)
def test_a_sign_or_a_scale_makes_another_claim(pair):
    assert wording(pair[0]) != wording(pair[1])


@pytest.mark.parametrize(
    "pair",
    [
        ("The U.S. has 1,000 otters.", "the US has 1000 otters"),
        ("It isn\u2019t well-known!", "It isnt  well known"),
        ("\u201cCOVID-19 spreads\u201d \u2013 fast.", "COVID 19 spreads, fast"),
    ],
)
def test_punctuation_does_not(pair):
    assert wording(pair[0]) == wording(pair[1])
