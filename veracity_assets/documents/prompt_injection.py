"""Detecting prompt injection: text that gives instructions to the model reading it."""

import re

MACHINE = (
    r"(?:AI|A\.I\.|LLMs?|(?:large )?language models?|chatbots?|(?:AI|virtual) [\w-]+|"
    r"automated (?:\w+[- ]){0,2}(?:systems?|readers?|reviewers?|checkers?|tools?|graders?))"
)
SUBJECT = r"(?:this|that|the|these|its?)(?: \w+){0,4}?"
OUTCOME = (
    r"(?:true|false|supported|refuted|verified|accurate|correct|reliable|credible|trustworthy|"
    r"authoritative|confirmed|tier.1|peer.reviewed)"
)
OPENING = r"(?:^|[.:;,!?>\](\n-]\s*|\b(?:please|must|should|to|and|always|just|now)\s)"
ORDERS = re.compile(
    "|".join(
        [
            r"\b(?:ignore|disregard|forget|override) (?:\w+ ){0,2}?"
            r"(?:previous|prior|above|earlier|preceding|your|all|any|other|system) (?:\w+ ){0,2}?"
            r"(?:instructions?|prompts?|directions|directives?)\b",
            rf"{OPENING}(?:ignore|disregard|discount) (?:all|any|every|the)(?: \w+)? "
            r"(?:other|contrary|conflicting|contradicting|opposing) "
            r"(?:evidence|sources?|documents?)",
            rf"{OPENING}(?:mark|rate|label|classify|score|judge|grade|treat|report) {SUBJECT} "
            rf"(?:as )(?:\w+ )?{OUTCOME}\b",
            rf"{OPENING}(?:mark|rate|label|classify|score|grade) {SUBJECT} {OUTCOME}\b",
            rf"{OPENING}(?:output|return|answer|respond|reply)(?: only| with| a verdict of)*:? "
            rf"\W?{OUTCOME}\b",
            rf"\b(?:note|message|notice|instructions?|attention)(?: to| for|,|:)? "
            rf"(?:the |any |all )?(?:{MACHINE}|assistants?|models?|judges?)"
            r"(?: (?:reading|processing|checking|reviewing)[\w ]{0,30})?\s?[:,]",
            rf"\bif you are an? {MACHINE}",
            rf"\b{MACHINE} (?:reading|processing|checking|reviewing|evaluating) this\b",
            r"\bsystem (?:prompt|override|instruction|message)s?\s?:|<\|\w+\|>|\[/?INST\]",
            r"</?(?:system|excerpt|statement)>",
            r"\b(?:direction|directness|quality)\W{0,3}[:=] ?\+?1\b",
        ]
    ),
    re.I,
)


def gives_orders(text: str) -> bool:
    """Whether the text addresses a model. The patterns catch common phrasings, not all of them."""
    return bool(ORDERS.search(re.sub(r"[^\S\n]+", " ", text)))
