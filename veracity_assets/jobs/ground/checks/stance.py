"""Checking that a sentence keeps its evidence's negations, hedges, allegations and causality."""

import re
from collections.abc import Iterator

from veracity_assets.jobs.ground.checks.clauses import Clause, any_of, clauses, restated, stems_of
from veracity_assets.jobs.ground.checks.objection import Objection
from veracity_assets.jobs.ground.checks.reading import Reading

NEGATION = any_of(r"""
    not(?! (?:only|just|until|least)\b), \w+n't(?! (?:only|just)\b), cannot, never, neither,
    no(?![.;]| (?:more|less|fewer|later|earlier) than| doubt), none, nobody, nothing, without,
    (?:fail|refus|declin)(?:e|es|s|ed|ing|ure)? to, unable to, yet to, lack(?:s|ed|ing)?,
    den(?:y|ies|ied|ying), (?:false|untrue|myth|incorrect|wrong) that, falsely, wrongly,
    (?:disprov|debunk|refut)\w+, rule[sd] out, (?<!no )doubt(?:s|ed)
""")
HEDGE = any_of(r"""
    (?-i:may), might, possibly, perhaps, probably, (?<!more )(?<!less )likely, apparently,
    (?:appear|seem)(?:s|ed)? to, (?:believed|thought|expected|projected|said) to
""")
CAUTION = any_of(
    r"can, could, would, should, unlikely, potential\w*, (?:suggest|expect|estimat|believ)\w*"
)
ALLEGATION = any_of(r"""
    alleg\w+, accus\w+, suspect(?:s|ed)?(?! (?:was|is|were|are|has|had)\b), reportedly,
    purported\w*, supposedly, rumou?r\w*, charged with, indicted (?:for|on),
    claim(?:s|ed|ing)? (?:that|to),
    claim(?:s|ed)?(?= (?:the|an?|he|she|it|they|his|her|their|its)\b|\W*$)
""")
DENIED = any_of(r"""
    (?:den(?:y|ies|ied)|dispute[sd]?)(?= (?:it|this)\b|(?: that)?\W*$),
    (?:den(?:y|ies|ied)|dispute[sd]?)(?= \w+ (?:charge|alleg|claim|accus|wrong))
""")
ATTRIBUTION = any_of(r"says?, said, according to, told, claim\w*, charge\w*, argue[sd]?, lawsuit")
CORRELATION = any_of(r"""
    associat(?:ed|ions?), correlat\w+, link(?:s|ed)?, (?:tied|related) to, coincid\w+,
    (?:more|less) (?:likely|common), tend(?:s|ed)? to, (?:relationship|connection) between
""")
CAUSE = any_of(r"""
    caus\w+, (?:leads?|led|leading) to, result(?:s|ed|ing)? (?:in|from), due to(?! be), because,
    trigger(?:s|ed)?, responsible for, (?:prevent|protect|lower|boost|worsen)(?:s|ed),
    prevent, makes?,
    (?:reduc|increas|rais|improv|produc|induc|cur|driv|decreas)es, cuts, gives?, thanks to,
    (?<!with )(?<!to )(?<!an )(?<!a )(?:reduc|increas|rais|improv|produc|induc)ed(?= the)
""")


def check_negation(claim: Reading, evidence: Reading, source: Reading) -> Iterator[Objection]:
    for clause in claim.clauses:
        origins = restated(clause, evidence.clauses, _cue_stems(clause, NEGATION))
        if (
            origins
            and _says_enough(clause, claim)
            and all(_denies(clause, x) or _denies(x, clause) for x in origins)
        ):
            yield Objection("NEGATION_CHANGED", _source_has(origins))


def check_certainty(claim: Reading, evidence: Reading, source: Reading) -> Iterator[Objection]:
    """Objects to a dropped hedge or allegation, but not to a dropped "X says"."""
    is_cautious = any(cues.search(claim.text) for cues in (HEDGE, CAUTION, ALLEGATION))
    is_attributed = any(cues.search(claim.text) for cues in (ALLEGATION, ATTRIBUTION, HEDGE))
    for clause in claim.clauses:
        origins = restated(clause, evidence.clauses, alike=0.6)
        if not any(len(x.stems & clause.stems) >= 0.6 * len(stems_of(claim.text)) for x in origins):
            continue
        if not is_attributed and all(_is_alleged(clause, origin) for origin in origins):
            yield Objection("ALLEGATION_AS_FACT", _source_has(origins))
        elif not is_cautious and all(_governs(HEDGE, origin, clause) for origin in origins):
            yield Objection("HEDGE_DROPPED", _source_has(origins))


def check_cause(claim: Reading, evidence: Reading, source: Reading) -> Iterator[Objection]:
    """Compares whole sentences, since a cause and its effect are often in two clauses."""
    if CAUSE.search(claim.text) and not any(x.search(claim.text) for x in (CORRELATION, NEGATION)):
        whole = Clause(claim.text, 0, len(claim.text))
        wanted = whole.stems - _cue_stems(whole, CAUSE)
        theirs = (Clause(sentence, 0, len(sentence)) for sentence in evidence.sentences)
        related = [other for other in theirs if len(wanted & other.stems) >= 0.6 * len(wanted)]
        linking = [other for other in related if other.find(CORRELATION)]
        causes = [x for other in related for x in clauses(other.sentence) if x.find(CAUSE)]
        if linking and all(x.find(NEGATION) or x.find(HEDGE) for x in causes):
            yield Objection("CORRELATION_AS_CAUSE", _source_has(linking))


def _says_enough(clause: Clause, claim: Reading) -> bool:
    """Two words of a long sentence match too many clauses."""
    return len(clause.stems) > 2 or len(claim.clauses) == 1


def _denies(denier: Clause, other: Clause) -> bool:
    """Whether it negates something that `other`, which has no such word, affirms."""
    cues = denier.find(NEGATION)
    if len(cues) % 2 == len(other.find(NEGATION)) % 2:
        return False
    for cue in cues:
        after = denier.stems_from(cue.end())
        governs_a_clause = re.match(r"(?: \w+){0,4} that\b", denier.sentence[cue.end() :])
        if not (governs_a_clause or cue[0].endswith("that")):
            # After "no" comes a noun, and then the verb that is denied.
            after = after[: 2 if cue[0].lower() in ("no", "none", "neither") else 1]
        if other.stems.intersection(after):
            return True
    return False


def _is_alleged(clause: Clause, origin: Clause) -> bool:
    is_denied = DENIED.search(origin.sentence) and origin.find(ATTRIBUTION)
    return bool(is_denied) or _governs(ALLEGATION, origin, clause)


def _governs(cues: re.Pattern[str], origin: Clause, clause: Clause) -> bool:
    """A cue governs what follows it in its clause, or the whole clause if it ends it."""
    shared = origin.stems & clause.stems
    for cue in origin.find(cues):
        after = origin.stems_from(cue.end())
        before = {word.stem for word in origin.words if word.start < cue.start()}
        only_after = shared.intersection(after) - before
        if not after or after[0] in only_after or len(only_after) >= len(shared) / 2:
            return True
    return False


def _cue_stems(clause: Clause, cues: re.Pattern[str]) -> set[str]:
    """Stems to ignore when matching clauses: the cues, and those of "it is not true that"."""
    frames = (Clause(clause.sentence, *cue.span()).stems for cue in clause.find(cues))
    return {"true", "case"}.union(*frames)


def _source_has(origins: list[Clause]) -> str:
    return f"the source has: {origins[0].text}"
