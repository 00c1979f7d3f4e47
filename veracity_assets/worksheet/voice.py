"""Whose claim it is, by who the words credit. Names are masked as FIRM or OTHER first."""

import re
from collections.abc import Collection, Sequence

from veracity_assets.documents.sentences import Span
from veracity_assets.worksheet.facts import FIRM, NOT_STATED, THIRD_PARTY, Fact
from veracity_assets.worksheet.names import PRODUCT, first_word, names_in
from veracity_assets.worksheet.paragraphs import plain
from veracity_assets.worksheet.phrases import any_of

US = (
    r"(?:FIRM|we|(?:the|this) (?:(?:investment|fund|portfolio|asset|management) )?"
    r"(?:firm|manager|issuer|house(?= (?:view|\w+s\b))|company|advis[eo]r))"
)
SAY = (
    r"(?:say|said|stat|report|writ|wrote|find|found|conclud|believ|think|thought|expect|forecast"
    r"|predict|project|estimat|calculat|reckon|assert|claim|maintain|argu|contend|declar|observ"
    r"|not(?=e)|comment|confirm|suggest|judg|consider|describ|call|rank|rat(?=e)|nam(?=e)|plac(?=e)"
    r"|put|show|advis|inform|learn|indicat|anticipat|told|tell|hold|held|see|announc|determin|vot"
    r"|credit|record)\w*"
)
WORDS = (
    r"(?:statement|claim|assertion|remark|words?|wording|finding|view|opinion|verdict|conclusion"
    r"|judge?ment|assessment|analysis|estimate|forecast|line|sentence|figure|position)s?"
)
SOURCE = r"(?:source|author|speaker|attribution|byline|origin|provenance|originator|signature)s?"
WORK = r"(?:stud(?:y|ies)|survey|research|paper|article|newsletter|bulletin|review|commentary)"
ROLE = r"(?:chief|director|officer|head|manager|partner|founder|analyst|economist|strategist|CIO)"
RAW = (
    r"(?:data(?:base|set)?|files?|prices|pricing|inputs?|numbers|feeds?|spreadsheets?|statistics"
    r"|records|tables|series|quotes|valuations|material|ingredients|levels|constituents)"
)
SUPPLY = (
    r"(?:provid|suppl|furnish|sold|sell|sent|send|gave|give|deliver|licens|contribut|hand|ship|fed"
    r"|feed|compil|collect|maintain|keep|kept|obtain|bought|purchas|sourc|drawn|taken|c[ao]me)\w*"
)

OUR_TITLE = re.compile(
    r"(?:Investment |Fund )?(?:Advis[eo]r|Manager|Firm|Company|Board|Committee|Issuer)"
)
OUR_PERSON = any_of(
    rf"OTHER,? (?:\w+ing (?:for|on behalf of) {US}|(?:our|{US}'s) (?:\w+ ){{0,3}}{ROLE}"
    rf"|(?:the |an? )?(?:\w+ ){{0,2}}{ROLE}(?: \w+){{0,3}} (?:at|of) {US}|(?:at|of) {US})",
    rf"(?:our|{US}'s) (?:\w+ ){{0,3}}{ROLE},? OTHER",
    rf"(?:(?:speaking|writing) for|on behalf of|at) {US},? OTHER",
)
BESIDE_THE_POINT = any_of(
    r"(?:not|n't|never|rather than|nor|instead of)(?: \w+){0,3}? OTHER",
    rf"{RAW}(?: (?:\w+ ){{0,2}}?{SUPPLY}(?: \w+){{0,2}} (?:by|from)| from| courtesy of|:) OTHER",
    rf"(?:us(?:es?|ed|ing)|bas\w+ on|dr[ae]w\w* on|from|with) OTHER(?:'s)? (?:\w+ )?{RAW}",
    rf"OTHER (?:\w+ly |only |just |has |had )?(?:{SUPPLY} (?:[\w-]+ ){{0,4}}{RAW}"
    r"|(?:print|audit|typeset|distribut|host|administer)\w+)",
    r"(?:than|against|ahead of|behind|beat\w*|outperform\w*|held (?:by|with|at)) (?:the )?OTHER",
    rf"(?:not|n't|no|nor|neither|rather than)(?: \w+){{0,3}}? (?:our own|ours(?:elves)?|{US}'s)",
    rf"(?:not|n't|rather than) (?:our|{US}'s) {WORDS}|not (?:\w+ ){{0,3}}(?:by|from|of) {US}",
    r"(?:no|not|nor|any|without)(?: \w+){0,3}? (?:outside|external|independent|third.party) \w+",
)
CREDITED = any_of(
    r"(?:according to|per|in the (?:\w+ )?(?:view|opinion|words|judge?ment|estimation) of"
    rf"|attribut\w+ (?:\w+ ){{0,3}}to|(?:{SAY}|provided|supplied|made) by|"
    r"says|said|writes|wrote|reports|notes|quot\w+|cit\w+)"
    r" (?:[a-z-]+ ){0,4}OTHER",
    rf"OTHER(?:'s(?: \w+){{1,2}}|, [^,]{{1,60}},|,| magazine| journal| newspaper)?"
    rf" (?:\w+ly |has |have |had |also )*{SAY}",
)
OWNED = any_of(
    rf"(?:our|{US}'s) own|ourselves|(?:are|is) (?:ours|{US}'s)|house view|in-house",
    rf"{US} (?:\w+ly |hereby |has |have |itself |ourselves )*(?!quot|cit){SAY} that",
    rf"(?:our|{US}'s) {WORDS}|{WORDS} (?:\w+ ){{0,3}}(?:by|to|with|from|of) {US}",
    rf"(?:calculations?|commentary|interpretation|responsibility)(?::| (?:\w+ ){{0,5}}(?:by|with)) {US}",
    r"its own (?:name|account|authority|behalf|voice)|stands? behind",
)
MENTIONED = any_of(
    rf"OTHER.*(?:{SAY}|{WORDS}|{SOURCE}|{WORK}|publish\w+|has it)",
    rf"(?:{SAY}|{WORDS}|{SOURCE}|{WORK}|from|pass\w+ on|courtesy|reprint\w*|reproduc\w+).*OTHER",
)
DENIED = any_of(
    r"un(?:attributed|sourced|signed|credited|named|identified|claimed)|anonymous\w*",
    rf"(?:no|without|lacks?|missing)(?: \w+){{0,2}} {SOURCE}",
    rf"{SOURCE}\b.{{0,50}}\b(?:not|n't|unknown|blank|empty|unstated|unclear|missing|absent|none)",
    rf"(?:not|n't) (?:identify|name|give|state|cite|show|record) (?:\w+ )?{SOURCE}",
    rf"undisclosed {SOURCE}|neither {US} nor",
    r"(?:nobody|no[ -]?one|no (?:person|party|name|body|organi[sz]ation))\b.{0,40}"
    r"\b(?:credit|nam|identif|cit|quot|sign|own|attach|given|said|says|stand|takes|put|claim)\w*",
    r"(?:not|n't|never|nothing|no|neither)\b.{0,50}\b(?:who|whose|whom|attribut\w+)",
    r"(?:attribut|credit|ascrib|assign)\w+ (?:\w+ )?to (?:nobody|no[ -]?one|neither)",
    r"(?:who (?:\w+ )?(?:sa|ma|wr|is|st)\w+|whose|whether)\b.{0,70}\b(?:is|was) "
    r"(?:not|unknown|unclear|unstated|left (?:unsaid|open))",
    r"(?:persons?|part(?:y|ies)) (?:not|unknown)",
)
HEARSAY = any_of(
    r"it (?:is|was|has been) (?:\w+ )?(?:said|claimed|thought|suggested|reported|believed|rumou?red"
    r"|asserted|held|understood|stated|put about)",
    r"(?:is|are) (?:\w+ly |often )?(?:said|reputed|rumou?red|thought|believed|reported|claimed) to",
    r"reportedly|reputedly|allegedly|supposedly|apparently|(?:word|rumou?r) (?:has it|is)",
    r"(?:some|many|people|they|observers|commentators)(?: \w+)? (?:say|claim|maintain|call|argue)",
    r"by (?:some|all) accounts|in circulation|(?:people|some) (?:are|have been) saying",
    r"story goes|you may (?:have )?heard?|there is talk",
)
OURS = any_of(US + r"|our|ours|(?-i:us)|(?-i:I)|the (?:\w+ )?(?:team|desk|board|committee) " + SAY)
ASKED = any_of(r"OTHER(?=.*\?|:)|(?:ask|hear|heard|turn) (?:\w+ ){0,2}OTHER")
CODED = (
    *((CREDITED, THIRD_PARTY), (DENIED, NOT_STATED), (OWNED, FIRM), (MENTIONED, THIRD_PARTY)),
    *((HEARSAY, NOT_STATED), (OURS, FIRM), (ASKED, THIRD_PARTY)),
)
ORDINARY = ((CREDITED, THIRD_PARTY), (HEARSAY, NOT_STATED))


def asserted_by(text: str, prose: Sequence[Span], firm: Collection[str], is_coded: bool) -> Fact:
    """By the first rule that any sentence fits. An ordinary piece speaks in the firm's voice."""
    masked = [_masked(plain(span.of(text)), firm) for span in prose]
    for rule, voice in CODED if is_coded else ORDINARY:
        for span, words in zip(prose, masked, strict=True):
            if rule.search(words):
                return Fact(voice, span)
    return Fact(NOT_STATED) if is_coded else Fact(FIRM, prose[0])


def _masked(sentence: str, firm: Collection[str]) -> str:
    """A name of one word is taken for a source only where it is plainly credited."""
    for name in reversed(list(names_in(sentence))):
        is_ours = first_word(name[0]) in firm or OUR_TITLE.fullmatch(name[0])
        mask = "it" if PRODUCT.search(name[0]) else "FIRM" if is_ours else "OTHER"
        masked = sentence[: name.start()] + mask + sentence[name.end() :]
        if mask != "OTHER" or " " in name[0] or CREDITED.search(masked) or "ource" in sentence:
            sentence = masked
    sentence = re.sub(r"^\w+", lambda x: "FIRM" if x[0].casefold() in firm else x[0], sentence)
    return BESIDE_THE_POINT.sub("", OUR_PERSON.sub("FIRM", sentence.replace("\u2019", "'")))
