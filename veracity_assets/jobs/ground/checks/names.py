"""Checking that the source contains a sentence's names and quotations."""

import re
from collections.abc import Iterator

from veracity_assets.jobs.ground.checks.clauses import FUNCTION_WORDS, lexicon
from veracity_assets.jobs.ground.checks.objection import Objection
from veracity_assets.jobs.ground.checks.reading import Reading, as_run
from veracity_assets.search.terms import terms

TOKEN = re.compile(r"(?:[A-Z]\.){2,}|[^\W\d_]\w*(?:-(?:[A-Z\d]\w*))*")
TITLES = lexicon("mr mrs ms dr prof sir st jr sr inc ltd co corp plc llc usd eur gbp")
ENDINGS = ("n", "an", "ian", "ese", "ish", "i", "ic", "er", "ern")
"""Suffixes that turn a place name into a demonym, as in Japan and Japanese."""
ALIASES = [
    [f" {name} " for name in group.split(", ")]
    for group in (
        "us, usa, united states, america, american, americans",
        "uk, united kingdom, britain, british, briton, britons",
        "eu, european union",
        "france, french",
        "netherlands, holland, dutch",
        "switzerland, swiss",
        "spain, spanish",
        "ireland, irish",
        "wales, welsh",
        "england, english",
        "scotland, scottish, scots",
        "denmark, danish",
        "finland, finnish",
        "poland, polish",
        "sweden, swedish",
        "norway, norwegian",
        "greece, greek",
        "portugal, portuguese",
        "thailand, thai",
        "philippines, philippine, filipino",
        "turkey, turkish, turkiye",
        "germany, german, germans",
        "un, united nations",
        "gop, republican, republicans",
        "tory, tories, conservative, conservatives",
        "covid, covid 19, coronavirus",
        "ceo, chief executive",
    )
]
QUOTED = re.compile(r"\"([^\"]+)\"|\u00ab([^\u00bb]+)\u00bb|(?<![\w,.])'(\w.*?[\w.,!?])'(?!\w)")
ABBREVIATION = re.compile(r"[A-Z]{2}\.?|[A-Z][a-z]{1,4}\.|[A-Z][^aiou\W]{1,3}")
OMISSION = re.compile(r"\.\.\.|\[[^\]]*\]|[,.] ")
"""A source may put "she said" at any comma or full stop."""
LABEL = re.compile(r"(?:^|(?<=[:,] ))(?:[A-Z][\w-]+ (?:(?:and|of|&) )?){0,3}[A-Z][\w-]+: ")
"""Its capitals say nothing."""


def check_names(claim: Reading, evidence: Reading, source: Reading) -> Iterator[Objection]:
    for name in _names(claim, evidence):
        whole = " ".join(name)
        lacking = [word for word in name if not _has(source, word)]
        is_respelled = as_run(whole).replace(" ", "") in source.words
        if lacking and not is_respelled and not _is_short_for(whole, source):
            code = "NAME_NOT_IN_SOURCE" if lacking == name else "NAME_INCOMPLETE"
            yield Objection(code, f'"{whole}"')


def check_quotations(claim: Reading, evidence: Reading, source: Reading) -> Iterator[Objection]:
    for found in QUOTED.finditer(claim.text):
        quoted = found[found.lastindex or 1]
        runs = map(as_run, OMISSION.split(quoted) if " " in quoted else [])
        if any(run.strip() and run not in source.run_of_words for run in runs):
            yield Objection("QUOTATION_ALTERED", found[0])


def _names(claim: Reading, evidence: Reading) -> Iterator[list[str]]:
    """Runs of capitalised words, other than dates and units."""
    text = claim.text
    figures = [(x.start, x.end) for x in claim.dates] + [(x.start, x.end) for x in claim.quantities]
    tokens = list(TOKEN.finditer(text))
    plain = [token[0] for token in tokens if token[0].lower() not in FUNCTION_WORDS]
    if len(plain) > 3 and all(word[0].isupper() for word in plain):
        return  # a heading, whose capitals say nothing
    labels = {at for found in LABEL.finditer(text) for at in range(*found.span())}
    tokens = [x for x in tokens if x.start() not in labels or not x[0].istitle()]
    name: list[str] = []
    for at, token in enumerate(tokens):
        word = token[0]
        is_name = word != word.lower() and len(word) > 1 and word.lower() not in TITLES
        is_name &= word.isupper() or word.lower() not in FUNCTION_WORDS
        is_name &= not re.match(r"\. (?:\d|[a-z])", text[token.end() : token.end() + 3])  # "Fig. 2"
        is_name &= not any(start <= token.start() < end for start, end in figures)
        if (
            is_name
            and word.istitle()
            and re.search(r'(?:^\W*|[:.?!] |")$', text[: token.start()][-20:])
        ):
            is_name = _opens_with_a_name(tokens[at : at + 3], evidence)
        if name and not (is_name and text[tokens[at - 1].end() : token.start()] == " "):
            yield name
            name = []
        name += [word] * is_name
    if name:
        yield name


def _opens_with_a_name(tokens: list[re.Match[str]], evidence: Reading) -> bool:
    """A first word is always capitalised. It is a name only if the evidence has a name there."""
    after = [re.escape(token[0]) for token in tokens[1:]]
    if not after or tokens[0][0].endswith(("ed", "ing", "ly")):
        return False
    if tokens[1][0][0].isupper() and tokens[1].start() == tokens[0].end() + 1:
        return not re.search(r"(?:s|ed|ly|ing|er)$", tokens[0][0]) and bool(
            re.search(rf"[A-Z][a-z]+ {after[0]}\b", evidence.text)
        )
    return bool(re.search(rf"[a-z,] [A-Z][a-z]+\W+{r'.{1,2}'.join(after)}\b", evidence.text))


def _has(source: Reading, word: str) -> bool:
    run = as_run(word)
    if " " in (bare := run.strip()):
        forms = (bare, bare.removesuffix("s"), f"{bare}s")
        return any(
            f" {x} " in source.run_of_words or x.replace(" ", "") in source.words for x in forms
        )
    if source.terms.issuperset(terms(bare) or [bare]) or not source.words.isdisjoint(
        _demonyms(bare)
    ):
        return True
    if _is_abbreviated(word, source):
        return True
    aliases = (alias for group in ALIASES if run in group for alias in group)
    return any(alias in source.run_of_words for alias in aliases) or _is_short_for(word, source)


def _is_abbreviated(word: str, source: Reading) -> bool:
    """Whether the source has "Sen." for Senator, "Rd" for Road or "NV" for Nevada."""

    def is_short_for(short: str, long: str) -> bool:
        return len(short) < len(long) and bool(re.match(".*".join(short), long, re.I))

    capitalised = (x for x in source.capitalised if x[0] == word[0])
    return any(
        (ABBREVIATION.fullmatch(x) and is_short_for(x.rstrip("."), word)) for x in capitalised
    )


def _demonyms(word: str) -> set[str]:
    """Related place names and demonyms: Russia for Russians, and Chinese for China."""
    word = word.removesuffix("s")
    roots = {word.removesuffix(ending) for ending in ENDINGS if word.endswith(ending)}
    places = {root + vowel for root in roots for vowel in ("", "a", "e", "o", "y")}
    peoples = {root + ending for root in (word, word.rstrip("aeoy")) for ending in ENDINGS}
    forms = {form for form in places | peoples if len(form) > 3}
    return {word, *forms, *(f"{form}s" for form in forms)}


def _is_short_for(name: str, source: Reading) -> bool:
    """Whether the source has the name's acronym, or spells out a name that is an acronym."""
    run = as_run(name)
    if any(run in group and any(x in source.run_of_words for x in group) for group in ALIASES):
        return True
    if len(spelled := name.split()) > 1:
        return bool(re.search(rf"\b{'[.]?'.join(word[0] for word in spelled)}\b", source.text))
    letters = name.replace(".", "").removesuffix("s")
    if not (letters.isupper() and letters.isalpha()):
        return False
    gap = r"[a-z']*[ -](?:(?:of|and|for|the|on|per) ){0,2}"
    flags = re.I if len(letters) > 2 else 0
    return bool(re.search(rf"\b{gap.join(letters)}", source.text, flags))
