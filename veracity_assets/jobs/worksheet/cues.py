"""Whether a text has the words and the details that a checklist asks of a kind or a note."""

import re
from collections.abc import Callable, Collection
from functools import cache, lru_cache

from veracity_assets.documents.date_mentions import dates_in
from veracity_assets.documents.sentences import sentence_spans
from veracity_assets.jobs.worksheet.checklist import Cues
from veracity_assets.jobs.worksheet.names import PRODUCT, first_word, names_in
from veracity_assets.jobs.worksheet.periods import names_a_period
from veracity_assets.search.terms import stems

NEEDS: dict[str, Callable[[str], bool]] = {
    "name": lambda text: any(names_in(text)),
    "date": lambda text: any("year" in found.readings[0] for found in dates_in(text)),
    "period": names_a_period,
    "number": lambda text: bool(re.search(r"\d|\bper ?cent\b", text)),
}


def meets(text: str, cues: Cues) -> bool:
    """Whether one sentence has a word from each list, and none has a word of `unless`.

    Words inside names do not count, nor do negated words of `unless`, as in "without exception".
    """
    if cues.needs and not NEEDS[cues.needs](text):
        return False
    sentences = _stemmed(text)
    affirmed = (re.sub(r" (?:without|no|not a|rather than a) \w+", "", text) for text in sentences)
    if cues.unless and any(map(_any_of(cues.unless).search, affirmed)):
        return False
    return any(all(_any_of(words).search(line) for words in cues.words) for line in sentences)


def without_names(text: str, firm: Collection[str]) -> str:
    """Lower-case the firm's and its products' names, so that they do not count as named sources."""
    for name in reversed(list(names_in(text))):
        is_ours = first_word(name[0]) in firm or PRODUCT.search(name[0])
        if is_ours and not re.search(r"(?i)sources?\W*$", text[: name.start()]):
            text = text[: name.start()] + name[0].lower() + text[name.end() :]
    return text


@lru_cache(maxsize=1000)
def _stemmed(text: str) -> list[str]:
    for name in [name[0] for name in names_in(text) if " " in name[0] and name.start()]:
        text = text.replace(name, "")
    text = re.sub(r"n['\u2019]t\b", " not", text)
    return [f" {' '.join(stems(span.of(text)))} " for span in sentence_spans(text)]


@cache
def _any_of(words: str) -> re.Pattern[str]:
    """Match any of these words by stem. `left_out` matches the phrase "left out"."""
    forms = (" ".join(stems(word.replace("_", " "))) for word in words.split())
    return re.compile(rf" (?:{'|'.join(filter(None, forms))}) ")
