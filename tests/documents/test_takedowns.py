import pytest

from veracity_assets.documents.takedowns import is_a_copy, sentence_hashes, sketches_of

FOOTER = "Capital is at risk. This is no advice. Read the prospectus."
NOTE = f"Marta left on Monday. She took the ferry. {FOOTER}"
LONG = " ".join(f"Flat {n} is let." for n in range(60))
SHORT = "The mill burnt. Nobody was hurt. It was insured."
ADDRESS = "Marta Voss\n4 Mill Lane\nOxbridge"


@pytest.mark.parametrize(
    ("versions", "text", "expected"),
    [
        ([NOTE], f"{LONG} {FOOTER}", False),
        ([NOTE], f"{LONG} {NOTE}", True),
        ([LONG], LONG.replace("Flat 1", "House 1"), True),
        ([LONG, SHORT], SHORT, True),
        ([LONG, FOOTER], f"{SHORT} Nothing else happened. {FOOTER}", False),
        ([ADDRESS], f"# Diary\n\n{ADDRESS}", True),
    ],
)
def test_a_copy_is_told_from_a_text_with_the_same_footer(versions, text, expected):
    assert is_a_copy(sentence_hashes(text), sketches_of(versions)) == expected
