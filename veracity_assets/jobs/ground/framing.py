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
IDIOMS = re.compile(
    r"feel free|(?:do not|don't) hesitate|no problem|good (?:luck|morning|afternoon|evening)"
    r"|(?<=for )(?:reaching out|contacting|getting in touch|your \w+(?=[.!]|$))"
    r"|^(?:have an? \w+|enjoy your) \w+(?=!|\.?$)"
    r"|(?<=the )news\b|\d+-word|\b(?:with)?in \d+ words(?: or less)?",
    re.I,
)
DENIES = re.compile(r"\b(?:no|not|never|cannot|none|unless|only)\b|n't\b", re.I)
THIRD_PERSON = re.compile(
    r"(?:it|they|he|she|there)\b|(?:\w+ ){1,2}(?:is|are|was|were) (?!as\b)", re.I
)
FRAME_END = re.compile(r"[,:!] | that,? |(?<=answer) is:? |(?<=question) is:? ")
ATTRIBUTION = re.compile(rf",? (?:according to|based on|as \w+ in) the (?:\w+ )?{SOURCE}(?=\W*$)")
TELLS = (
    r"(?:say|state|mention|provide|contain|specify|include|give|indicate|address|cover|discuss"
    r"|explain|offer|describe|list|answer|have (?:\w+ ){0,2}(?:information|details))"
)
REFUSES = re.compile(
    rf"(?:none of )?(?:(?:the|these|this|your|my) )?(?:\w+ ){{0,2}}{SOURCE} (?:[\w ]{{0,20}}? )?"
    rf"(?:(?:do|does|did)(?: not|n't) (?:\w+ly |seem to )?{TELLS}|{TELLS}s? no|makes? no mention)\b"
    rf"|none of the (?:\w+ )?{SOURCE} {TELLS}s?\b"
    r"|(?:(?:I|we|it)(?: am|'m| is|'s| was)? )?(?:unable to|not (?:able|possible) to) "
    r"(?:answer|determine|say|tell|find|provide)\b"
    r"|(?:I|we) (?:cannot|can't|could not|couldn't|do not|don't|did not|didn't) (?:\w+ly )?"
    rf"(?:know|find|see|determine|tell|{TELLS})\b"
    rf"|\b(?:no|none)\b(?=(?: \w+){{0,4}} (?:mentioned|provided|given) in the (?:\w+ )?{SOURCE})"
    r"|\binformation(?= (?:about|on|regarding) [^.]{1,150} (?:is|was) not (?:avail|provid|given))"
    r"|(?:there is |there's )?(?:no|not enough|insufficient) (?:\w+ )?"
    r"(?:information|mention|details)\b"
    r"|\b(?:is|are|was|were)(?: not|n't) (?:\w+ly )?(?:mentioned|specified|stated|provided|given"
    rf"|available|covered) in the (?:\w+ )?{SOURCE}|\bcannot be (?:answered|determined)\b",
    re.I,
)
GOES_ON = re.compile(
    r"(?:,? (?:but|because|although|though)|[;:]|, (?:and|so|as|since|which|who|however,?)) "
)


def own_words(words: str) -> list[str]:
    """Its content words that are not talk."""
    found = WORD.findall(IDIOMS.sub("", words))
    return [word for word in found if stem(word) and stem(word) not in TALK]


def own_stems(words: str) -> frozenset[str]:
    return stems_of(IDIOMS.sub("", words)) - TALK


def is_talk(words: str) -> bool:
    """Whether it is a greeting, an offer of help, or the like."""
    rest = IDIOMS.sub("please", words)
    has_talk = any(stem(word) in TALK for word in WORD.findall(rest) if stem(word))
    return has_talk and not own_words(rest) and not DENIES.search(rest)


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


def refusal_in(sentence: str) -> tuple[str, str] | None:
    """What it says that the source does not tell, and whatever else the sentence asserts."""
    found = REFUSES.search(sentence)
    if not found or '"' in sentence[: found.start()]:
        return None
    cuts = GOES_ON.finditer(sentence, 0, found.start())
    start = max((x.end() for x in cuts if x[0] != ", and "), default=0)
    goes_on = GOES_ON.search(sentence, found.end())
    end, rest = (goes_on.start(), sentence[goes_on.end() :]) if goes_on else (len(sentence), "")
    before = sentence[start : found.start()]
    if own_words(before) and not re.match(r"(?i)is|are|was|were|cannot|none$", found[0]):
        return None  # "Police said there is no information"
    topic = re.sub(
        rf"(?i)^\W*(?:(?:any|enough|specific|an?|the) )*(?:information|details?|answer)?"
        rf" ?(?:about|on|of|regarding|for|to)?\b|\b(?:in|from|based on) (?:the )?(?:\w+ )?{SOURCE}",
        "",
        f"{before} {sentence[found.end() : end]}".strip(),
    )
    topic = re.sub(r"^.{0,40}?\b(?=(?:wh(?:o|at|ich|en|ere|y|ether)|how) )", "", topic)
    return topic.strip(" .,") * bool(own_words(topic)), f"{sentence[:start]} {rest}".strip(" ,")
