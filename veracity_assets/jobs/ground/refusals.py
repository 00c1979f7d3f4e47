"""Telling a refusal, "The documents do not say", from a claim, "We do not give refunds"."""

import re

from veracity_assets.jobs.ground.framing import SOURCE, own_words

TELLS = (
    r"(?:say|state|mention|provide|contain|specify|include|give|indicate|address|cover|discuss"
    r"|explain|offer|describe|list|answer|have (?:\w+ ){0,2}(?:information|details))"
)
REFUSES = re.compile(
    rf"\b{SOURCE} (?:[\w ]{{0,20}}? )?"
    rf"(?:(?:do|does|did)(?: not|n't) (?:\w+ly |seem to )?{TELLS}|{TELLS}s? no|makes? no mention)\b"
    rf"|none of the (?:\w+ )?{SOURCE} {TELLS}s?\b"
    r"|(?:(?:I|we|it)(?: am|'m| is|'s| was)? )?(?:unable to|not (?:able|possible) to) "
    r"(?:answer|determine|say|tell|(?<!possible to )find"
    r"|provide (?:\w+ ){0,2}(?:information|answer))\b"
    r"|(?:I|we) (?:cannot|can't|could not|couldn't|do not|don't|did not|didn't) (?:\w+ly )?"
    r"(?:know|find|see|determine|tell|say|answer|help with|(?:have|provide|give) (?:\w+ ){0,2}"
    r"(?:information|details|answer|access))\b"
    rf"|\b(?:no|none)\b(?=(?: \w+){{0,4}} (?:mentioned|provided|given) in the (?:\w+ )?{SOURCE})"
    r"|\binformation(?= (?:about|on|regarding) [^.]{1,150} (?:is|was) not (?:avail|provid|given))"
    r"|(?:there is |there's )?(?:no|not enough|insufficient) (?:\w+ )?"
    r"(?:information|mention|details)(?=\W*$| (?:about|o[nf]|regarding|in|for|to|\w+(?:ed|ble))\b)"
    r"|\b(?:is|are|was|were)(?: not|n't) (?:\w+ly )?(?:mentioned|specified|stated|provided|given"
    rf"|available|covered) in the (?:\w+ )?{SOURCE}|\bcannot be (?:answered|determined)\b",
    re.I,
)
GOES_ON = re.compile(
    r"(?:,? (?:but|because|although|though)|[;:]|, (?:and|so|as|since|which|who|however,?)"
    r"|,? (?:beyond|besides|except|other than|apart from)| -) | ?[\u2013\u2014] ?| \((?=[a-z])"
)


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
    opener = re.match(r"(?i)(?:in terms of|as for|regarding) [^,]+, ", before)
    before = before[opener.end() if opener else 0 :]
    if own_words(before) and not re.match(r"(?i)(?:is|are|was|were|cannot|none$)", found[0]):
        return None  # "Police said there is no information"
    before *= bool(own_words(before))
    topic = re.sub(
        rf"(?i)^\W*(?:(?:any|enough|specific|an?|the) )*(?:information|details?|answer)?"
        rf" ?(?:about|on|of|regarding|for|to)?\b|\b(?:in|from|based on) (?:the )?(?:\w+ )?{SOURCE}",
        "",
        f"{before} {sentence[found.end() : end]}".strip(),
    )
    topic = re.sub(r"^.{0,40}?\b(?=(?:wh(?:o|at|ich|en|ere|y|ether)|how) )", "", topic)
    return topic.strip(" .,") * bool(own_words(topic)), f"{sentence[:start]} {rest}".strip(" ,")
