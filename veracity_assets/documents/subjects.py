"""Who or what an English sentence is about, as far as its form shows."""

import re

AUXILIARY = (
    r"(?:is|are|was|were|has|have|had|do|does|did|can|could|may|might|must|shall|should|will|would)"
)
NAME = r"(?:(?:Dr|Mrs?|Ms|Prof|St)\. )?[A-Z][\w&'-]*(?: (?:(?:of|the|&|de) )?[A-Z\d][\w&'-]*){0,5}"
OPENER = r"(?:(?:In|On|At|By|Since|After|However|Also)\b[^,]{0,40}, )?"
ADVERB = r"(?:(?:also|only|now|still|[a-z]+ly) )?"
VERB = rf"(?:{AUXILIARY}|[a-z]+(?:[^su\W]s|ed))\b"
ASIDE = r"(?:, [^,]{1,60},| \([^()]{1,40}\))?"
SUBJECT = re.compile(
    rf"{OPENER}(?P<subject>(?:[Tt]he )?(?P<name>(?!The\b){NAME})(?: [a-z]+(?:'s)?){{0,3}}?)"
    rf"{ASIDE} {ADVERB}{VERB}"
)
TITLE = re.compile(
    rf"(?:[A-Z][a-z]+: (?={NAME}\.?$))?(?:The )?(?P<name>{NAME})(?: [a-z]+)?"
    r"(?:[.:]?$|: | [-\u2013\u2014] )"
)
NOT_A_NAME = re.compile(
    r"(?:An?|It|Its|He|His|She|Her|They|Their|We|Our|You|Your|I|This|That|These|Those|There|If"
    r"|When|What|How|Some|Many|Most|All|Each|Every|No|One|But|And|For|To|In|On|As)\b"
)
PRONOUN = re.compile(
    r"(?P<opener>(?:[A-Z][a-z]+, )?)(?P<pronoun>(?i:it|they|he|she|(?P<owns>its|their|his|her)))\b"
    r"(?!'| (?:is|was|'s|\w+ be) (?:\w+ ){1,2}(?:that|to|whether|if)\b| (?:takes|seems|depends))"
)
IS_A = re.compile(r" is an? (?:[\w-]+ ){0,4}?([a-z]+)(?= (?:in|on|at|with|that|\w+ed)\b|[,.])")
REPORTS = re.compile(r" (?:sa(?:ys|id)|told)\b|(?:s|ed) that (?:the|an?|[A-Z])")


def named_subject(sentence: str) -> re.Match[str] | None:
    """Its `subject` and the `name` in that. One capital is no name at the start of a sentence."""
    found = SUBJECT.match(sentence)
    if not found or NOT_A_NAME.match(found["name"]):
        return None
    is_a_name = found.start("name") or not found["name"].istitle() or " " in found["name"]
    is_singular = found["name"] == found["subject"] and not found["name"].endswith("s")
    return found if is_a_name or is_singular else None


def name_in_title(line: str) -> str | None:
    found = TITLE.match(line)
    return found["name"] if found and not NOT_A_NAME.match(found["name"]) else None


def with_subject(sentence: str, before: str) -> str:
    """With the named subject of the sentence before, in place of a pronoun that opens it."""
    pronoun, found = PRONOUN.match(sentence), named_subject(before)
    if not pronoun or not found or REPORTS.search(before):
        return sentence
    is_a_person = pronoun["pronoun"].lower() in ("he", "she", "his", "her")
    has_others = re.search(r" [A-Z]", before[found.end() :])
    if is_a_person and (has_others or found["subject"] != found["name"]):
        return sentence
    if pronoun["pronoun"].lower() in ("they", "their") and not found["subject"].endswith("s"):
        return sentence
    subject = found["subject"].partition("'s ")[0] + "'s" * bool(pronoun["owns"])
    return pronoun["opener"] + subject + sentence[pronoun.end() :]


def kinds_in(sentence: str) -> dict[str, str]:
    """What "the hotel" or "the cafe" would mean, after "Harbour Hotel ..." or "Rye is a cafe"."""
    if not (found := named_subject(sentence)):
        return {}
    is_a = IS_A.match(sentence, found.end("subject"))
    kinds = [*found["subject"].split()[1:][-1:], *([is_a[1]] if is_a else [])]
    return {kind.lower(): found["subject"] for kind in kinds}
