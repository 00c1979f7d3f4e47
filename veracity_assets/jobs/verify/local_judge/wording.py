"""What a sentence's form shows: that it denies something, or only reports what someone said."""

import re

NEGATIONS = {
    r"\b(?:can['\u2019]t|cannot)\b": "can",
    r"\bwon['\u2019]t\b": "will",
    r"(?<=\w)n['\u2019]t\b| (?:not|never|no longer)\b(?! (?:only|just|until)\b)": "",
    r"\b(?:nobody|no[ -]one)\b": "somebody",
    r"\bnothing\b": "something",
    r"(?<=\w) no(?= \w)(?! (?:more|less|fewer|later|earlier|longer|one)\b)": " some",
}
REPORTS = re.compile(
    r"\b(?:sa(?:ys?|id|ying)|t(?:old|ells?)|according to|reports|reported(?:ly)?|myths?|posts?"
    r"|(?:claim|alleg|rumou?r|promis|quot|assert|purport|advertis)\w*)\b|[\"\u201c]\S+(?: \S+){3}",
    re.I,
)


def reports(words: str) -> bool:
    """Whether it gives someone else's words. "We reported" gives the writer's own."""
    return bool(REPORTS.search(re.sub(r"\b(?:[Ww]e|I) (?:\w+ )?\w+", "", words)))


def affirmed(claim: str) -> str | None:
    """The opposite of a claim that has exactly one negation."""
    found = [(x, word) for cue, word in NEGATIONS.items() for x in re.finditer(cue, claim, re.I)]
    if len({match.end() for match, _ in found}) != 1:
        return None
    match, word = found[0]
    rest = re.sub(r"\bany\b", "some", claim[match.end() :])
    opposite = claim[: match.start()] + word + rest
    return opposite[:1].upper() + opposite[1:]
