"""Checking that a sentence keeps its evidence's direction and quantifiers."""

import re
from collections.abc import Iterator

from veracity_assets.documents.trends import FALLS, LOSSES, PROFITS, RISES
from veracity_assets.jobs.ground.checks.clauses import Clause, any_of, lexicon, restated, stem
from veracity_assets.jobs.ground.checks.objection import Objection
from veracity_assets.jobs.ground.checks.reading import Reading

OPPOSITES = [
    (lexicon(up), lexicon(down))
    for up, down in (
        (RISES, FALLS),
        ("improved improves better strengthened", "worsened worsens worse weakened deteriorated"),
        ("highest largest biggest most best maximum", "lowest smallest least fewest worst minimum"),
        ("larger bigger longer faster older", "smaller shorter slower younger"),
        (PROFITS, LOSSES),
        ("won wins win victory", "lost loses lose defeat"),
        ("approved accepted passed upheld granted", "rejected refused blocked overturned vetoed"),
        ("supports supported backed", "opposes opposed"),
        ("allowed allows permitted legal", "banned bans prohibited forbidden illegal"),
        ("include includes included including", "exclude excludes excluded excluding"),
        ("opened opens reopened", "closed closes shut"),
        ("began started begins starts", "ended finished ends stopped"),
        ("bought buys acquired", "sold sells"),
        ("imports imported", "exports exported"),
        ("hired hiring", "fired dismissed laid"),
        ("convicted", "acquitted"),
        ("before", "after"),
        ("earlier", "later"),
        ("above", "below"),
        ("north northern", "south southern"),
        ("east eastern", "west western"),
        ("positive", "negative"),
    )
]
DIRECTED = {stem(word) or word for pair in OPPOSITES for side in pair for word in side}
ORDER = {"before", "after"}
NO_DIRECTION = re.compile(
    r"(?:more|less|fewer) (?:than \W?\d|\w+ly\b)|up to\b|(?:accepted|granted) that\b"
    r"|(?:(?<=last )|(?<=this )|(?<=next ))fall\b"
    r"|(?:(?<=set )|(?<=signed )|(?<=made )|(?<=stepped )|(?<=turned ))(?:up|down)\b",
    re.I,
)
EXTENTS = [
    any_of(r"some, several, (?:a )?few, certain, a (?:number|handful|minority) of, parts? of"),
    any_of(r"sometimes, occasionally, rarely, partly, partially, many, half, often, frequently"),
    any_of(
        r"(?<!the )(?<!at )most, mostly, majority, usually, (?:nearly|almost|not) (?:all|every)"
    ),
    any_of(r"""
        (?<!nearly )(?<!almost )(?<!not )(?<!in )(?<!at )(?:all|every|each|always), everyone,
        everybody, entire(?:ly)?, completely, fully, unanimous\w*
    """),
]
EVERY = len(EXTENTS) - 1
PART_OF = re.compile(
    r"\b(?:some|several|few|many|most|half|percent) of the (\w+)|% of the (\w+)", re.I
)


def check_direction(claim: Reading, evidence: Reading, source: Reading) -> Iterator[Objection]:
    theirs = [part for whole in evidence.clauses for part in _by_direction(whole)]
    for clause in (part for whole in claim.clauses for part in _by_direction(whole)):
        origins = restated(clause, theirs, DIRECTED, alike=0.5)
        if origins and all(_is_opposite(clause, origin) for origin in origins):
            yield Objection("DIRECTION_REVERSED", f"the source has: {origins[0].text}")


def check_extent(claim: Reading, evidence: Reading, source: Reading) -> Iterator[Objection]:
    for clause in claim.clauses:
        cues = (Clause(claim.text, *cue.span()) for words in EXTENTS for cue in clause.find(words))
        origins = restated(clause, evidence.clauses, {x for cue in cues for x in cue.stems})
        if origins and all(_widens(clause, origin) for origin in origins):
            yield Objection("QUANTIFIER_WIDENED", f"the source has: {origins[0].text}")


def _by_direction(clause: Clause) -> list[Clause]:
    """Split "Sales rose and costs fell" in two. A "before" or "after" clause joins its lead."""
    if re.match(r"(?:before|after)\b", clause.text):
        return [Clause(clause.sentence, 0, clause.end)]
    ands = [word.start for word in clause.words if word.text == "and"]
    for at in ands:
        halves = Clause(clause.sentence, clause.start, at), Clause(clause.sentence, at, clause.end)
        if all(half.stems & DIRECTED for half in halves):
            return [halves[0], *_by_direction(halves[1])]
    return [clause]


def _is_opposite(clause: Clause, origin: Clause) -> bool:
    ours, theirs = _direction_words(clause), _direction_words(origin)
    if not _event_named(clause) & _event_named(origin):
        ours -= ORDER
    sides = ([(bool(x & up), bool(x & down)) for x in (ours, theirs)] for up, down in OPPOSITES)
    return any(sorted(found) == [(False, True), (True, False)] for found in sides)


def _direction_words(clause: Clause) -> set[str]:
    words = (word for word in clause.words if not NO_DIRECTION.match(clause.sentence, word.start))
    return {word.text.lower() for word in words}


def _event_named(clause: Clause) -> set[str]:
    """The event named after "before" or "after". Opposite words conflict only about one event."""
    starts = (word.start + 1 for word in clause.words if word.text.lower() in ORDER)
    whole = Clause(clause.sentence, 0, len(clause.sentence))
    return {stem for at in starts for stem in whole.stems_from(at)[:2]}


def _widens(clause: Clause, origin: Clause) -> bool:
    ours, theirs = _extents(clause), _extents(origin)
    if ours and theirs and max(ours.values()) > max(theirs.values()):
        return bool(ours.keys() & theirs.keys()) or max(ours.values()) == EVERY
    parts = {stem(found[1] or found[2]) for found in origin.find(PART_OF)}
    subject = re.match(r"the (\w+)", clause.text, re.I)
    whole = {name for name, extent in ours.items() if extent == EVERY}
    return bool(parts & (whole if ours or not subject else {stem(subject[1])}) - {None})


def _extents(clause: Clause) -> dict[str | None, int]:
    """Maps the word after each quantifier to the quantifier's index in `EXTENTS`."""
    return {
        next(iter(clause.stems_from(cue.end())), None): extent
        for extent, cues in enumerate(EXTENTS)
        for cue in clause.find(cues)
        if not re.match(r" \W?\d", clause.sentence[cue.end() :]) or extent == EVERY
    }
