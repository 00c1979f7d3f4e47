"""A question and its short answer, as one statement."""

import re

from veracity_assets.documents.subjects import AUXILIARY, NAME

YES_OR_NO = re.compile(rf"(?P<verb>{AUXILIARY}) (?P<rest>(?!.*\bor\b(?! not)).+?)\W*", re.I)
OPEN = re.compile(
    rf"(?P<asked>(?:\w+ )?(?:wh(?:o|om|ose|at|ich|en|ere|y)|how)\b(?: \w+){{0,3}}?)"
    rf"(?: (?P<verb>{AUXILIARY})|'s) (?P<rest>.+?)\W*",
    re.I,
)
OF_THE_SUBJECT = re.compile(r"(?:who|what|which \w+|how many \w+) (?P<rest>.+?)\W*", re.I)
SUBJECT = re.compile(
    rf"(?:I|you|we|they|he|she|it|there)\b|(?:\S+ ){{0,5}}?\S+(?= (?:\w{{2,}}(?:ed|able)|be|an?)\b)"
    rf"|(?:[Tt]he )?{NAME}|(?:(?:the|an?|my|our|your|this|that) )?\S+"
)
JOINTS = {"when": "in", "where": "in", "why": "because of"}


def if_yes(question: str) -> list[str]:
    """What "Yes" asserts, for each of its sentences that asks for a yes or a no."""
    asked = filter(None, map(YES_OR_NO.fullmatch, _sentences(question)))
    return [_sentence(_in_order(found["verb"], found["rest"])) for found in asked]


def with_answer(question: str, answer: str) -> str:
    """What a phrase such as "30 days" asserts, in answer to the question."""
    question, answer = _sentences(question)[-1], answer.rstrip(".!")
    answer = re.sub(r"^[A-Z](?=[a-z]* [a-z])", lambda first: first[0].lower(), answer)
    if found := OPEN.fullmatch(question):
        joint = JOINTS.get(found["asked"].lower(), "") * (
            not re.match(r"(?i)(?:in|on|at) ", answer)
        )
        counted = re.findall(r"(?i)how many (\w+)", found["asked"]) * answer[-1:].isdigit()
        stated = _in_order(found["verb"] or "is", found["rest"])
        if re.fullmatch(r"(?i)wh(?:o|at)", found["asked"]) and stated != found["rest"]:
            stated = f"{found['rest']} {found['verb'] or 'is'}"
        return _sentence(" ".join(filter(None, [stated, joint, answer, *counted])))
    if found := OF_THE_SUBJECT.fullmatch(question):
        return _sentence(f"{answer} {found['rest']}")
    return f"{question.rstrip('?.')}: {answer}."


def _sentences(question: str) -> list[str]:
    return re.split(r"(?:(?<=[a-z]{3}\.)|(?<=[!?])) (?=[A-Z])", " ".join(question.split()))


def _in_order(verb: str, rest: str) -> str:
    """The verb after the subject. The NLI model forgives one that is a word out of place."""
    if verb.lower() in ("do", "does", "did"):
        return rest
    end = found.end() if (found := SUBJECT.match(rest)) else 0
    return f"{rest[:end]} {verb.lower()}{rest[end:]}"


def _sentence(words: str) -> str:
    return f"{words[:1].upper()}{words[1:]}."
