"""Splitting a compound claim by its form alone, for datasets with no chat model to write trees.

A wrong split changes what is claimed, so a claim in any other form stays whole.
"""

import re

from veracity_assets.jobs.verify.claims.tree import Node

MOST_PARTS = 26
AUXILIARY = r"(?:is|are|was|were|has|have|had|will|can|must|may|do|does|did)"
VERB = rf"(?:{AUXILIARY}|[a-z]{{3,}}ed)"
BOUNDARY = re.compile(
    r"(?<=\w);\s+(?:and\s+)?|(?:(?<=[a-z]{5}\.)|(?<=\d{4}\.))\s+(?=[A-Z])"
    rf"|, (?:and|but|while) (?!{VERB}\b)(?=(?:[\w'-]+ ){{1,5}}{VERB}\b)"
)
HAS_VERB = re.compile(rf"\w\s+{VERB}\b")
LEANS_ON_OTHER_PART = re.compile(
    r"\b(it|its|they|them|their|he|him|his|she|her|this|that|these|those|such|so|both|former|"
    r"latter|same|also|however|but|or|otherwise|therefore|thus|then|there|if|unless|either|"
    r"said|says|according)\b|[\"\u201c:(]",
    re.I,
)
OF_THE_WHOLE_LIST = re.compile(
    r"\b(?:together|combined|total|between|among|each other|one another|respectively|same|only"
    r"|not|no|never|or|if|unless|when|than|said|says|that|which|who)\b|n['\u2019]t|[\"\u201c:(;]",
    re.I,
)
ITEM = r"(?:(?!and\b)[\w'\u2019&-]+ ){0,3}?(?!and\b)[\w'\u2019&-]+"
LIST = rf"(?P<items>(?:{ITEM}, )*{ITEM}),? and (?P<last>{ITEM})"
SUBJECTS = [
    re.compile(rf"{LIST} (?P<verb>{AUXILIARY} )?(?:all|both|each) (?P<rest>(?!of\b).+)"),
    re.compile(rf"Both {LIST} (?P<verb>{VERB} )(?P<rest>.+)"),
    re.compile(rf"(?=[^,]+,){LIST} (?P<verb>{AUXILIARY} )(?P<rest>\D+)"),
]
"""Subjects that each do what follows: "A and B both close", or "A, B and C are closed"."""
OBJECTS = re.compile(rf"(?P<stem>[^,]+), {LIST}\.?")
NO_OBJECT_FOLLOWS = re.compile(r"\b(?:is|are|was|were|be|been|of|from|into|and)$")
ARTICLE = re.compile(r"(?:the|an?) ", re.I)
PLURAL = re.compile(r"\b[a-z]+s$")
SINGULAR = {"are ": "is ", "were ": "was ", "have ": "has ", "do ": "does "}


def split_safely(claim: str) -> Node:
    """An AND of the claim's parts, if each stands alone. Otherwise the claim is one leaf."""
    parts = [part for clause in _clauses(claim) for part in _by_list(clause)]
    if not 1 < len(parts) <= MOST_PARTS:
        return Node(id="a", text=claim)
    leaves = (Node(id=chr(ord("a") + at), text=part) for at, part in enumerate(parts))
    return Node(op="and", children=tuple(leaves))


def _clauses(claim: str) -> list[str]:
    parts = BOUNDARY.split(claim)
    alone = all(HAS_VERB.search(part) and not LEANS_ON_OTHER_PART.search(part) for part in parts)
    # "The dam" in a later part is the one that an earlier part named.
    named = not any(part.casefold().startswith("the ") and part[4].islower() for part in parts[1:])
    return parts if alone and named else [claim]


def _by_list(clause: str) -> list[str]:
    if OF_THE_WHOLE_LIST.search(clause) or len(clause) > 300:
        return [clause]
    for pattern in SUBJECTS:
        if found := pattern.fullmatch(clause):
            return _by_subject(found) or [clause]
    found = OBJECTS.fullmatch(clause)
    return (found and _by_object(found)) or [clause]


def _by_subject(found: re.Match[str]) -> list[str]:
    """In "the north and south gates", the article and the noun belong to both."""
    first, *middle = found["items"].split(", ")
    subjects, verb = [first, *middle, found["last"]], found["verb"] or ""
    if any(HAS_VERB.search(x) for x in subjects) or re.match(r"(?:In|On|At|By|Since) ", first):
        return []
    article = ARTICLE.match(first)
    if article and not any(map(ARTICLE.match, subjects[1:])):
        subjects[1:] = [article[0] + x for x in subjects[1:]]
    *words, noun = subjects[-1].split()
    lack_it = (len(x.split()) == len(words) and not PLURAL.search(x) for x in subjects[:-1])
    if PLURAL.search(noun) and all(lack_it):
        subjects = [f"{x} {noun}" for x in [*subjects[:-1], " ".join(words)]]
    verbs = (verb if PLURAL.search(x) else SINGULAR.get(verb, verb) for x in subjects)
    return [
        f"{x[0].upper()}{x[1:]} {y}{found['rest']}" for x, y in zip(subjects, verbs, strict=True)
    ]


def _by_object(found: re.Match[str]) -> list[str]:
    """The first object is taken to be as long as the others, which must be alike."""
    others = [*found["items"].split(", "), found["last"]]
    size, words = len(others[0].split()), found["stem"].split()
    stem, first = " ".join(words[:-size]), " ".join(words[-size:])
    shapes = {(len(x.split()), x[0].isupper(), bool(ARTICLE.match(x))) for x in [first, *others]}
    if len(shapes) > 1 or len(words) < size + 2 or NO_OBJECT_FOLLOWS.search(stem):
        return []
    return [f"{stem} {item}." for item in [first, *others]]
