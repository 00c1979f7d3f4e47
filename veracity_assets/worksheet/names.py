"""The proper names in a sentence."""

import re
from collections.abc import Iterator

from veracity_assets.documents.date_mentions import MONTH

CAPITALISED = r"[A-Z\u00c0-\u00de](?:[^\W_]|[-&](?=[A-Z])|['\u2019](?=[A-Z]))*"
NAME = re.compile(rf"(?<![\w-]){CAPITALISED}(?:(?: | & | of (?!{MONTH})){CAPITALISED})*")
COMMON = re.compile(
    rf"(?:{MONTH}|(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)days?|Christmas|Easter|[QH][1-4]|FY\d*|[A-Z]"
    r"|UK|US|USA|EU|GBP|USD|EUR|ISA|NAV|ESG|ETF|Europe(?:an)?|Asian?|American?|British|Britain"
    r"|United (?:Kingdom|States)|English|Irish|Ireland|London|Japan(?:ese)?|Canad(?:a|ian)|Nordic"
    r"|Class \w+|No(?=\.)|Monte Carlo|Co|Ltd|Inc|North American?|The|An|In|On|At|As|By|For|Per|So|If|It|We|Our|This|That|These|Those|See"
    r"|From|With|Both|Although|While|When|Where|What|Source|According|Neither|Only|Here|There)\b ?"
)
PRODUCT = re.compile(
    r"\b(?:Funds?|Portfolios?|Trust|Strategy|Index|Composite|Class|Shares?|Plan|Programm?e?|Account"
    r"|Mandate|Equity|Equities|Bonds?|Income|Growth|Sector|Model|ETF)(?: [IVX]+)?$"
)
SAYS = re.compile(
    r"(?:'s|\u2019s|, an? \w+|, \d|,? \(| (?:has |had )?\w+(?:s|ed) that\b| said| ranks)"
)


def first_word(name: str) -> str:
    """Which is what a firm's short name, its full name and its products' share."""
    return name.split()[0].casefold()


def names_in(sentence: str) -> Iterator[re.Match[str]]:
    """A lone word that opens a sentence or a field has its capital anyway."""
    at = 0
    while found := NAME.search(sentence, at):
        if common := COMMON.match(sentence, found.start()):
            at = common.end()
            continue
        at = found.end()
        opens = re.search(r"(?:^|[.!?\"\u201c]\s*)$", sentence[: found.start()])
        is_code = re.match(r"-\d", sentence[at:]) or (sentence[at : at + 1] == ":" and opens)
        if not is_code and (" " in found[0] or not opens or SAYS.match(sentence, at)):
            yield found
