"""The ways in which English credits a claim, over text whose names are masked as FIRM or OTHER."""

import re

from veracity_assets.worksheet.phrases import any_of

US = (
    r"(?:FIRM|we|(?:the|this|your) (?:(?:investment|fund|fund's|portfolio|asset|management) )?"
    r"(?:firm|manager|issuer|house(?= (?:view|\w+s\b))|company|advis[eo]r))"
)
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
SOURCE = r"(?:source|author|speaker|attribution|byline|origin|provenance|originator|signature)s?"
WORK = r"(?:stud(?:y|ies)|survey|research|paper|article|newsletter|bulletin|review|commentary)"
ROLE = r"(?:chief|director|officer|head|manager|partner|founder|analyst|economist|strategist|CIO)"
RAW = (
    r"(?:data(?:base|set)?|files?|prices|pricing|inputs?|numbers|feeds?|spreadsheets?|statistics"
    r"|records|tables|series|quotes|valuations|material|ingredients|levels|constituents)"
)
SERVANT = (
    r"(?:vendor|supplier|provider|auditor|printer|custodian|depositary|administrator|registrar"
    r"|trade ?mark|index|benchmark|software|platform)s?"
)

OUR_TITLE = re.compile(
    r"(?:Investment |Fund )?(?:Advis[eo]r|Manager|Firm|Company|Board|Committee|Issuer)"
)
ONE_OF_MANY = re.compile(r"\b(?:an?|any|every) (?:[a-z]+-[a-z]+ |\w+al )$")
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
BESIDE_THE_POINT = any_of(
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
    rf"OTHER(?:'s|,)? (?:(?!{SAY} that|{US}\b|our\b)[\w-]+ ){{0,5}}?(?:{RAW}|{SERVANT})",
    rf"{SERVANT}(?::|,| is| from)? OTHER",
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
OWNED = any_of(
    rf"(?:our|{US}'s) own|ourselves|(?:are|is) (?:ours|{US}'s)|house view|in-house",
    rf"{US} (?:\w+ly |hereby |has |have |itself |ourselves )*(?!quot|cit){SAY} that",
    rf"(?:our|{US}'s) {WORDS}|{WORDS} (?:\w+ ){{0,3}}(?:by|to|with|from|of|is) {US}|ours is",
    rf"(?:{WORDS}|calculations?|commentary|responsibility)(?::| (?:\w+ ){{0,5}}(?:by|with)) {US}",
    rf"(?:made|drawn|reached|authored|written|signed(?: off)?) by {US}",
    rf"{US} (?:still |also )?(?:believe|think|maintain|argue|contend|say)s?(?! so)|says {US}",
    r"internal (?:analysis|research|estimates?)|^management \w+s that",
    r"its own (?:name|account|authority|behalf|voice)|stands? behind",
)
INSISTED = any_of(rf"(?:is|was|it's) (?:{US}|us)(?: alone)?,? (?:who|that|which)")
MENTIONED = any_of(
    rf"OTHER.*(?:{SAY}|{WORDS}|{SOURCE}|{WORK}|publish\w+|has it|reprint\w*"
    r"|permission|point\w* out)",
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
    rf"(?:unable to|cannot|can't) (?:say|identify|trace|name) (?:\w+ )?(?:{SOURCE}|where|who)",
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
OURS = any_of(US + r"|our|ours|(?-i:us)|(?-i:I)|the (?:\w+ )?(?:team|desk|board|committee) " + SAY)
ASKED = any_of(r"OTHER(?=.*\?|[:,)]|\W*$)|(?:ask|hear|heard|turn) (?:\w+ ){0,2}OTHER")
