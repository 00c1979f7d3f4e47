"""English, as the templates are written, and its translations."""

import re
import tomllib
from datetime import date
from functools import cache, partial
from pathlib import Path

LANGUAGES = {"en": "English", "fr": "Fran\u00e7ais"}
FRENCH_MARKS = str.maketrans({".": ",", ",": "\u202f"})
PLACEHOLDER = re.compile(r"\\\{(\w+)\\\}")
MONTHS = (
    "January February March April May June July August September October November December".split()  # noqa: SIM905
)


def preferred(accept_language: str) -> str:
    """Browsers list their languages in order."""
    wanted = (part.strip()[:2].lower() for part in accept_language.split(","))
    return next((code for code in wanted if code in LANGUAGES), "en")


class Language:
    """Everything here gives plain text, which a template then escapes."""

    def __init__(self, code: str) -> None:
        self.code = code
        path = Path(__file__).with_name(f"{code}.toml")
        stated = tomllib.loads(path.read_text("utf-8")) if code != "en" else {}
        self.phrases: dict[str, str] = stated.get("phrases", {})
        self.words: dict[str, str] = stated.get("words", {})
        self._stored = [
            (re.compile(PLACEHOLDER.sub(r"(?P<\1>.{1,300}?)", re.escape(old)) + r"(?!\S)"), new)
            for old, new in stated.get("stored", {}).items()
        ]

    def say(self, phrase: str, **values: object) -> str:
        return self.phrases.get(phrase, phrase).format(**values)

    def count(self, number: int, one: str, several: str) -> str:
        is_one = number == 1 or (number == 0 and self.code == "fr")
        return self.say(one if is_one else several, n=self.number(number, ","))

    def word(self, name: str) -> str:
        """A value of a column, such as `leans_supported`."""
        return self.words.get(name, name.replace("_", " "))

    def stored(self, text: str) -> str:
        """Sentences that a run wrote in English. A model's or an editor's stay as they are."""
        for pattern, new in self._stored:
            text = pattern.sub(partial(self._filled, new), text)
        return text

    def number(self, value: float | None, form: str = ".2f") -> str:
        text = "\u2013" if value is None else format(value, form).replace("-", "\u2212")
        return text.translate(FRENCH_MARKS).replace("%", "\u202f%") if self.code == "fr" else text

    def chance(self, p: float | None) -> str:
        """Rounding never makes it a certainty."""
        if p is not None and not 0.005 < p < 0.995:
            return f"{'<' if p < 0.5 else '>'}\u202f{self.number(0.01 if p < 0.5 else 0.99, '.0%')}"
        return self.number(p, ".0%")

    def day(self, when: date | str) -> str:
        own = date.fromisoformat(str(when)[:10])
        return f"{own.day} {self.word(MONTHS[own.month - 1])} {own.year}"

    def _filled(self, sentence: str, found: re.Match[str]) -> str:
        def translated(name: str) -> str:
            if name == "words":
                return re.sub(r"[a-z_]+", lambda word: self.word(word[0]), found[name])
            return found[name].translate(FRENCH_MARKS) if name.startswith("number") else found[name]

        return sentence.format(**{name: translated(name) for name in found.groupdict()})


language = cache(Language)
