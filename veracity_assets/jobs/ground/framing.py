"""The words with which a chatbot talks about its answer, and not about the world.

They are a closed list, so that a sentence with any other content word is always checked.
"""

import re

from veracity_assets.jobs.ground.checks.clauses import WORD, stem, stems_of

SOURCE = (
    r"(?:passages?|documents?|documentation|contexts?|sources?|texts?|articles?|excerpts?"
    r"|snippets?|materials?|data|information|search results?|knowledge base)"
)
TALK = frozenset(
    stem(word)
    for word in """
    passage document documentation context source text article excerpt snippet data information
    provided given structured retrieved based according above below following follows sure
    certainly absolutely course okay ok hello hi great good excellent question query answer thanks
    thank hope helps helpful let know need anything else happy glad sorry apologize unfortunately
    please ask assist assistance further more additional additionally details like clarification
    welcome requested summary summarize summarized brief briefly short overview objective
    conclusion overall key main points takeaways steps step note important worth list ways tips
    states mentions explains describes indicates reports notes found see conclude tell words
    furthermore moreover therefore finally lastly firstly json format
    """.split()  # noqa: SIM905
)
CHAT = TALK | frozenset(
    stem(word)
    for word in """
    help news thing things got catch check break breakdown down confusion previous response reach
    today clears up mean tip pro fyi ai language model official website latest date most
    """.split()  # noqa: SIM905
)
"""Words that are talk only in a sentence with no others."""
IDIOMS = re.compile(
    r"feel free|(?:do not|don't) hesitate|no problem|good (?:luck|morning|afternoon|evening)"
    r"|(?<=for )(?:reaching out|contacting|getting in touch|your \w+(?=[.!]|$))"
    r"|^(?:have an? \w+|enjoy your|happy) \w+(?=!|\.?$)|^(?:hi|hello|dear) \w+(?=[,!]|$)|tl;dr"
    r"|^that's (?:it|all)(?=\W*$)|^(?:best|kind) regards,?(?: \w+){0,3}$|^which \w+(?= do you mean)"
    r"|(?<=the )news\b|\d+-word|\b(?:with)?in \d+ words(?: or less)?",
    re.I,
)
DENIES = re.compile(r"\b(?:no|not|never|cannot|none|unless|only)\b|n't\b", re.I)
THIRD_PERSON = re.compile(
    r"(?:it|they|he|she|there)\b|(?:\w+ ){1,2}(?:is|are|was|were) (?!as\b)", re.I
)
FRAME_END = re.compile(r"[,:!] | that,? |(?<=answer) is:? |(?<=question) is:? ")
ATTRIBUTION = re.compile(rf",? (?:according to|based on|as \w+ in) the (?:\w+ )?{SOURCE}(?=\W*$)")


def own_words(words: str) -> list[str]:
    """Its content words that are not talk."""
    found = WORD.findall(IDIOMS.sub("", words))
    return [word for word in found if stem(word) and stem(word) not in TALK]


def own_stems(words: str) -> frozenset[str]:
    return stems_of(IDIOMS.sub("", words)) - TALK


def is_talk(words: str) -> bool:
    """Whether it is a greeting, an offer of help, or the like."""
    rest = IDIOMS.sub("please", words)
    return bool(stems_of(rest)) and stems_of(rest) <= CHAT and not DENIES.search(rest)


def asserts_nothing(sentence: str) -> bool:
    """ "It is important" and "Help is provided" are talk by their words, but not by their form."""
    is_pointing = re.match(r"(?i)here|below|(?:that|this)(?:'s| is)", sentence)
    return is_talk(sentence) and bool(is_pointing or not THIRD_PERSON.match(sentence))


def unframed(sentence: str) -> str:
    """Without "Based on the documents," or "The article states that"."""
    start = 0
    for end in FRAME_END.finditer(sentence, 0, 150):
        if is_talk(sentence[start : end.start()]) or sentence[start : end.start()] == "However":
            start = end.end()
    rest = ATTRIBUTION.sub("", re.sub(r"^(?:but|and) ", "", sentence[start:]))
    return rest[:1].upper() + rest[1:] if start else rest
