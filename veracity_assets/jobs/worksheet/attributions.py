"""Attribution in an ordinary piece: a claim is the firm's unless it credits someone else.

The rules are over text whose names are masked as FIRM or OTHER.
"""

import re
from collections.abc import Collection, Sequence

from veracity_assets.documents.sentences import Span
from veracity_assets.jobs.worksheet.facts import FIRM, NOT_STATED, THIRD_PARTY, Fact
from veracity_assets.jobs.worksheet.names import (
    OUR_ROLE,
    OUR_TITLE,
    first_word,
    is_a_thing,
    names_in,
)
from veracity_assets.jobs.worksheet.paragraphs import plain
from veracity_assets.jobs.worksheet.phrases import any_of

US = rf"(?:FIRM|we|{OUR_ROLE})"
SAY = (
    r"(?:say|said|stat|report|writ|wrote|find|found|conclud|believ|think|thought|expect|forecast"
    r"|predict|project|estimat|calculat|reckon|assert|claim|maintain|argu|contend|declar|observ"
    r"|not(?=e)|comment|confirm|suggest|judg|consider|describ|call|rank|rat(?=e)|nam(?=e)|plac(?=e)"
    r"|put|show|advis|inform|learn|indicat|anticipat|told|tell|hold|held|see|announc|determin|vot"
    r"|credit|record|decid|opin(?=e)|remark|aver|certif|insist|affirm|attest|rul(?=e)|point|vouch)\w*"
)
WORDS = (
    r"(?:statement|claim|assertion|remark|words?|wording|finding|view|opinion|verdict|conclusion"
    r"|judge?ment|assessment|analysis|estimate|forecast|line|sentence|figure|position|contention"
    r"|ruling|reading|interpretation|inference|observation|determination|take|belief)s?"
)
ROLE = r"(?:chief|director|officer|head|manager|partner|founder|analyst|economist|strategist|CIO)"
RAW = (
    r"(?:data(?:base|set)?|files?|prices|pricing|inputs?|numbers|feeds?|spreadsheets?|statistics"
    r"|records|tables|series|quotes|valuations|material|ingredients|levels|constituents)"
)
SERVICE_PROVIDER = (
    r"(?:vendor|supplier|provider|auditor|printer|custodian|depositary|administrator|registrar"
    r"|trade ?mark|index|benchmark|software|platform)s?"
)

ASIDE = re.compile(r"(?<=OTHER), which (?:is|has|does)\b[^,]{1,60},")
OUR_PERSON = any_of(
    rf"OTHER,? (?:\w+ing (?:for|on behalf of) {US}|(?:our|{US}'s) (?:\w+ ){{0,3}}{ROLE}"
    rf"|(?:the |an? )?(?:\w+ ){{0,2}}{ROLE}(?: \w+){{0,3}} (?:at|of) {US}|(?:at|of) {US})",
    rf"(?:our|{US}'s) (?:\w+ ){{0,3}}{ROLE},? OTHER",
    rf"(?:(?:speaking|writing) for|on behalf of|at) {US},? OTHER",
)
WORD = r"(?!that\b)[\w'-]+ "
SPEAKING = (
    rf"OTHER(?:'s|,)? (?:(?!{US}\b|our\b|n[eo])(?:{WORD}|[\w-]+, )){{0,9}}?"
    rf"(?:{SAY}|{WORDS}) (?:{WORD}){{0,2}}that"
)
IRRELEVANT = any_of(
    r"(?:not|n't|never|rather than|nor|instead of|unlike|whatever)(?: \w+){0,3}? OTHER",
    r"(?:nobody|no[ -]one|nothing|none|without)(?: \w+){0,2} (?:at|from|of|by) OTHER",
    r"OTHER (?:\w+ ){0,2}?(?:\w+n't|not|never|disagree\w*|differs?|different|otherwise|declined)",
    r"OTHER (?:\w+ )?(?:no|nothing)(?= (?:part|role|view|opinion|say|hand|to do|comment))",
    r"(?:told|tell|client of|hosted by|reply to|joined us from|contrary to(?: \w+){0,4}) OTHER",
    rf"{RAW}(?::| (?:[\w-]+ ){{0,3}}?(?:by|from|of|with|that)) OTHER",
    r"(?:figures|numbers|definitions) (?:\w+ed|drawn|taken|bought) (?:by|from) OTHER",
    r"OTHER (?:only |merely )?(?:print|audit|typeset|distribut|host|administer|design|translat)\w+",
    r"(?:than|against|ahead of|behind|beat\w*|outperform\w*|held (?:by|with|at)) (?:the )?OTHER",
    rf"(?:not|n't|no|nor|neither|rather than)(?: \w+){{0,3}}? (?:our own|ours(?:elves)?|{US}'s)",
    rf"(?:not|n't|rather than) (?:our|{US}'s) {WORDS}|not (?:\w+ ){{0,3}}(?:by|from|of) {US}",
    r"(?:no|not|nor|any|without)(?: \w+){0,3}? (?:outside|external|independent|third.party) \w+",
)
SUPPLIER = any_of(
    rf"OTHER(?:'s|,)? (?:(?!{SAY} that|{US}\b|our\b)[\w-]+ ){{0,5}}?(?:{RAW}|{SERVICE_PROVIDER})",
    rf"{SERVICE_PROVIDER}(?::|,| is| from)? OTHER",
)
CREDITED = any_of(
    r"(?:according to|per|in the (?:\w+ )?(?:view|opinion|words|judge?ment|estimation) of"
    rf"|attribut\w+ (?:\w+ ){{0,3}}to|(?:{SAY}|provided|supplied|made|reached|drawn) by|"
    r"says|said|writes|wrote|reports|notes|quot\w+|cit\w+)"
    r" (?:[a-z-]+ ){0,4}OTHER",
    rf"OTHER(?:'s(?: \w+){{1,2}}|, [^,]{{1,60}},|,| magazine| journal| newspaper)?"
    rf" (?:\w+ly |has |have |had |also )*{SAY}",
    rf"OTHER(?:'s (?:\w+ )?{WORDS}| (?:that|which|who) {SAY})",
    rf"{WORDS}(?::| is that of| of| from) OTHER",
    SPEAKING,
)
HEARSAY = any_of(
    r"it (?:is|was|has been) (?:\w+ )?(?:said|claimed|thought|suggested|reported|believed|rumou?red"
    r"|asserted|held|understood|stated|put about)",
    r"(?:is|are) (?:\w+ly |often )?(?:said|reputed|rumou?red|thought|believed|reported|claimed) to",
    r"reportedly|reputedly|allegedly|supposedly|apparently|(?:word|rumou?r) (?:has it|is)",
    r"(?:some|many|people|they|observers|commentators)(?: \w+)? (?:say|claim|maintain|call|argue)",
    r"by (?:some|all) accounts|in circulation|(?:people|some) (?:are|have been) saying",
    r"hearsay|grapevine|chatter|gossip|doing the rounds|rumou?rs?|nameless",
    rf"some(?:one|body)\b.{{0,60}}\b{SAY} that",
    r"(?:story|saying) goes|one hears|you may (?:have )?heard?|there is talk",
)


def credited(text: str, prose: Sequence[Span], firm: Collection[str]) -> Fact:
    masked = {span: _masked(plain(span.of(text)), firm) for span in prose}
    for rule, voice in ((CREDITED, THIRD_PARTY), (HEARSAY, NOT_STATED)):
        for span, words in masked.items():
            if rule.search(words):
                return Fact(voice, span)
    return Fact(FIRM, prose[0])


def _masked(sentence: str, firm: Collection[str]) -> str:
    """Replace names with FIRM or OTHER. A one-word name is OTHER only where it is credited."""
    for name in reversed(list(names_in(sentence))):
        is_ours = first_word(name[0].rpartition(" of ")[2]) in firm or first_word(name[0]) in firm
        whose = "FIRM" if is_ours or OUR_TITLE.fullmatch(name[0]) else "OTHER"
        mask = "it" if is_a_thing(name) else whose
        masked = sentence[: name.start()] + mask + sentence[name.end() :]
        is_credited = len(CREDITED.findall(masked)) > len(CREDITED.findall(sentence))
        if mask != "OTHER" or " " in name[0] or is_credited or re.search(r"ources?:", sentence):
            sentence = masked
    sentence = re.sub(r"^\w+", lambda x: "FIRM" if x[0].casefold() in firm else x[0], sentence)
    sentence = ASIDE.sub("", OUR_PERSON.sub("FIRM", sentence.replace("\u2019", "'")))
    sentence = IRRELEVANT.sub("", sentence)
    return sentence if re.search(SPEAKING, sentence) else SUPPLIER.sub("", sentence)
