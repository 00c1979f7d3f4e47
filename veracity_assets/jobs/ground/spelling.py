"""One spelling for times, dates, losses and ticks, to compare a text with its source."""

import calendar
import re

from veracity_assets.documents.plain_text import plain

TIME = r"(?<![\d:.])([01]?\d|2[0-3]):([0-5]?\d)(?::[0-5]\d)?(?![\d:])"
HOURS = re.compile(rf"{TIME}(?: ?[-\u2013] ?| to | and ){TIME}(?! ?[ap]\.?m\b)", re.I)
CLOCK = re.compile(
    r"(?<![\d:.])([01]?\d|2[0-3]):([0-5]\d)(?::[0-5]\d)?(?![\d:])(?: ?([ap])(?:m\b|\.m\.))?", re.I
)
ISO_DATE = re.compile(r"\b(\d{4})-(0[1-9]|1[0-2])-([0-3]\d)(?:T(?=\d)|\b)")
IN_BRACKETS = re.compile(
    r"\((\d[\d,.]*)\)(?=%| (?:[mb]illion|thousand)\b)|(?<=[$\u00a3\u20ac])\((\d[\d,.]*)\)"
)
MARKS = {
    re.compile(r"(?<=: )(?:[\u2713\u2714\u2705]\ufe0f?|true)(?=[;.]|$)", re.I): "yes",
    re.compile(r"(?<=: )(?:[\u2715-\u2718\u274c]\ufe0f?|false)(?=[;.]|$)", re.I): "no",
}
STARS = re.compile(r"(?:[\u2b50\u2605]\ufe0f?){2,}")


def as_read(sentence: str) -> str:
    """Without markup. 18:00 is "6 pm", 2024-03-05 is "5 March 2024", and (3.1)% is -3.1%."""
    words = IN_BRACKETS.sub(lambda x: f"-{x[1] or x[2]}", plain(sentence))
    for marks, word in MARKS.items():
        words = marks.sub(word, words)
    words = STARS.sub(lambda x: f"{len(x[0].replace(chr(0xFE0F), ''))} stars", words)
    words = re.sub(r"([$\u00a3\u20ac])-(?=\d)", r"-\1", words)
    words = ISO_DATE.sub(
        lambda x: f"{int(x[3])} {calendar.month_name[int(x[2])]} {x[1]}{' ' * ('T' in x[0])}", words
    )
    words = re.sub(r"(?i)(?<=\d):0(?= ?[ap]\.?m)", ":00", words)
    words = HOURS.sub(_hours, words)
    return CLOCK.sub(lambda x: _clock(int(x[1]), int(x[2]), x[3]) or x[0], words)


def _hours(found: re.Match[str]) -> str:
    """Where either end is on the 24-hour clock, so is the other."""
    opens, _, closes, _ = parts = [*map(int, found.groups())]
    if 0 < opens <= 12 and 0 < closes <= 12:
        return found[0]
    return " to ".join(f"{_clock(h, m, 'ap'[h >= 12])}" for h, m in (parts[:2], parts[2:]))


def _clock(hour: int, minute: int, half: str | None) -> str | None:
    """None for a time that could be in either half of the day."""
    if not half and hour <= 12:
        return None
    return f"{hour % 12 or 12}{f':{minute:02}' * bool(minute)} {(half or 'p').lower()}m"
