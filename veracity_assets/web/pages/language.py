"""Translating pages. Templates are written in English, and the folder `fr` has the French."""

import io
import re
from datetime import date
from functools import cache, partial
from operator import attrgetter
from pathlib import Path

from babel import Locale, negotiate_locale
from babel.dates import format_date
from babel.messages import Catalog, mofile, pofile
from babel.numbers import get_decimal_symbol, get_group_symbol
from babel.support import Translations

LANGUAGES = {code: str(Locale(code).display_name).capitalize() for code in ("en", "fr")}
PLURAL = {"en": "n != 1", "fr": "n > 1"}
PLACEHOLDER = re.compile(r"\\\{(\w+)\\\}")
CHANGE = re.compile(r"(\w+)( .+?)?: (.*) \u2192 (.*)")
"""A setting or a fact that changed, such as `dial scale: 2.0 → 3.0`."""
FIELD = re.compile(r"^(?:(?:query|body)\.)?(\w+)(?:\.\d+)?(:)|`(\w+)`")
"""Where a refusal names a field: at its start, as in `body.words: ...`, or in backticks."""


def preferred(accept_language: str) -> str:
    """The first language of an Accept-Language header that the pages have, or else English."""
    wanted = [part.strip()[:2].lower() for part in accept_language.split(",")]
    return negotiate_locale(wanted, LANGUAGES, aliases={}) or "en"


def catalogue(code: str) -> Catalog:
    """All of its folder's files together. English has none."""
    messages = Catalog(code)
    # Babel gives French a third form, for millions, which the files do not have.
    messages.mime_headers = [("Plural-Forms", f"nplurals=2; plural=({PLURAL[code]});")]
    for path in sorted(Path(__file__).with_name(code).glob("*.po")):
        with path.open("rb") as file:
            for message in filter(attrgetter("id"), pofile.read_po(file, abort_invalid=True)):
                messages[message.id] = message
    return messages


class Language:
    """Every method returns plain text, which the template then escapes."""

    def __init__(self, code: str) -> None:
        messages, compiled = catalogue(code), io.BytesIO()
        mofile.write_mo(compiled, messages)
        self._translations = Translations(io.BytesIO(compiled.getvalue()))
        self._locale = Locale(code)
        self._separators = str.maketrans(".,", get_decimal_symbol(code) + get_group_symbol(code))
        stored = {str(x.id): str(x.string) for x in messages if x.context == "stored"}
        longest_first = sorted(stored, key=lambda x: -len(re.sub(r"\{\w+\}", "", x)))
        self._stored = [(_pattern(x), stored[x]) for x in longest_first]
        self._is_english = code == "en"

    def say(self, phrase: str, **values: object) -> str:
        return self._translations.gettext(phrase).format(**values)

    def count(self, number: int, singular: str, plural: str) -> str:
        phrase = self._translations.ngettext(singular, plural, number)
        return phrase.format(n=self.number(number, ","))

    def word(self, name: str) -> str:
        """Translate a column's value, such as `leans_supported`."""
        return str(self._translations.pgettext("word", name)).replace("_", " ")

    def stored(self, text: str) -> str:
        """Translate the sentences that a run stores. A model's or an editor's stay as they are."""
        for pattern, translation in self._stored:
            text = pattern.sub(partial(self._fill, translation), text)
        return text

    def refusal(self, text: str) -> str:
        """Translate why a request was refused, and the names of the fields that it gives."""
        return FIELD.sub(self._field, self.stored(text))

    def cause(self, text: str) -> str:
        """Translate why a row of a comparison changed."""
        if self._is_english or not (change := CHANGE.fullmatch(text)):
            return self.stored(text)
        kind, name, *values = change.groups("")
        what = self.word(kind) + name.removesuffix(" of the dataset")
        before, after = (
            "\u2013" if x in ("none", "None") else self._translations.pgettext("word", x)
            for x in values
        )
        return self.say("{what}: {before} \u2192 {after}", what=what, before=before, after=after)

    def number(self, value: float | None, form: str = ".2f") -> str:
        """`form` is a Python format, such as `,` or `.0%`."""
        text = "\u2013" if value is None else format(value, form).replace("-", "\u2212")
        percent = self._locale.percent_formats[None].suffix[0]
        return text.translate(self._separators).replace("%", percent)

    def chance(self, p: float | None) -> str:
        """A probability as a percentage, never rounded to 0% or 100%."""
        if p is not None and not 0.005 < p < 0.995:
            return f"{'<' if p < 0.5 else '>'}\u202f{self.number(0.01 if p < 0.5 else 0.99, '.0%')}"
        return self.number(p, ".0%")

    def day(self, when: date | str) -> str:
        return format_date(date.fromisoformat(str(when)[:10]), "d MMMM y", self._locale)

    def _field(self, match: re.Match[str]) -> str:
        name = match[1] or match[3]
        if (label := self._translations.pgettext("field", name)) == name:
            return match[0]
        return self.say("“{name}”:" if match[2] else "“{name}”", name=label)

    def _fill(self, translation: str, match: re.Match[str]) -> str:
        values = match.groupdict()
        for name, value in values.items():
            if name.startswith("words"):
                values[name] = re.sub(r"[a-z_]+", lambda word: self.word(word[0]), value)
            elif name.startswith("number"):
                values[name] = value.translate(self._separators)
        return translation.format(**values)


def _pattern(sentence: str) -> re.Pattern[str]:
    """Matches the sentence with any text in place of each `{name}`."""
    return re.compile(PLACEHOLDER.sub(r"(?P<\1>.{1,300}?)", re.escape(sentence)) + r"(?!\S)")


language = cache(Language)
