"""A sentence's citations, and the numbers by which a source's chunks may be cited."""

import re

CHUNK = r"(?:passage|document|doc|source|context|chunk|excerpt|snippet|reference|ref\.?|result)s?"
NUMBERS = r"#?\d{1,3}(?:(?:, ?|,? and | ?[-\u2013&] ?)#?\d{1,3}){0,9}(?![\d%]|[.,]\d{3})"
NUMBERED = re.compile(
    rf" ?\[\^?(?:{CHUNK}[ _:]{{0,2}})?{NUMBERS}\^?\](?:\([^()\s]*\))?"
    rf"| ?\((?:(?:see|from|per|source:|ref:) )?(?:{CHUNK} ?{NUMBERS}(?:[,;]? (?:and )?)?)+\)"
    rf"|(?P<in_words>\b(?:passage|document|source|excerpt|snippet|chunk)s?) {NUMBERS}",
    re.I,
)
AUTHOR = r"[A-Z][\w'-]+(?: et al\.?| (?:and|&) [A-Z][\w'-]+),? ?|[A-Z][A-Za-z'-]+(?:, )?"
WORK = rf"(?:{AUTHOR})(?:19|20)\d\d[a-z]?(?:,? (?:pages?|pp?\.) ?[\d\u2013-]+)?"
NAMED = re.compile(
    rf" ?\u3010[^\u3011]{{0,100}}\u3011| ?\({WORK}(?:[;,] {WORK}){{0,9}}\)"
    r"| ?[(\[](?i:sources?:|citation:|cite:)? ?[\w./:-]{1,100}\.(?:pdf|md|txt|html?|docx?|csv)"
    r"(?:,? (?:pages?|pp?\.) ?[\d-]+)?[)\]]"
    r"| ?[(\[](?i:sources?|citation|cite): ?(?:[^\s()\[\]]{1,100}|[A-Z][\w .,'-]{1,60})[)\]]"
    r"| ?\((?:pages?|pp?\.) ?[\d\u2013-]+\)"
)
LINK = re.compile(r"\[([^][]{0,200})\]\(([^()\s]{1,500})\)")
REFERENCE = re.compile(
    r"[-*\s]*(?:\[\^?\d+\]:?|\d+\.)? ?[\w./-]+\.(?:pdf|md|txt|html?|docx?|csv)\s*"
)
"""A line in a list of sources."""
ADDRESS = re.compile(r"(?<!\d\]\()https?://[^\s<>()\"`]+(?<![.,;:!?*])")
LABEL = re.compile(
    rf"^[ \t]*(?:\[(?:{CHUNK} ?)?(\d{{1,3}})\]:?|{CHUNK} ?(\d{{1,3}}):)", re.I | re.M
)
"""What a prompt puts before each chunk, as in "[2]" or "Passage 2:"."""


def links_in(sentence: str) -> list[str]:
    """The addresses that it sends a reader to, other than a citation's."""
    return ADDRESS.findall(sentence)


def without_citations(sentence: str) -> tuple[str, list[int]]:
    """The sentence's own words, and the numbers that it cites."""
    cited: list[int] = []

    def taken_out(found: re.Match[str]) -> str:
        for low, high in re.findall(r"(\d+)(?: ?[-\u2013] ?(\d+))?", found[0].partition("](")[0]):
            cited.extend(range(int(low), int(high or low) + 1))
        return f"the {found['in_words'].lower()}" if found["in_words"] else ""

    words = LINK.sub(r"\1", NAMED.sub("", NUMBERED.sub(taken_out, sentence)))
    return re.sub(r"(?i)\b(the) the\b", r"\1", words), sorted(set(cited))
