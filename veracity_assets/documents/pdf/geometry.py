"""Words and lines with their place on a page, in points from its top left corner."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from statistics import median_high
from typing import Self, TypeVar

R = TypeVar("R", bound="Rect")


@dataclass(eq=False)
class Rect:
    left: float
    top: float
    right: float
    bottom: float

    @property
    def edges(self) -> tuple[float, float, float, float]:
        return self.left, self.top, self.right, self.bottom

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def centre(self) -> float:
        return (self.left + self.right) / 2

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2

    def shared_width(self, other: "Rect") -> float:
        """Negative by the gap between them, if neither is over the other."""
        return min(self.right, other.right) - max(self.left, other.left)

    def holds(self, other: "Rect") -> bool:
        """Whether the other's centre is inside."""
        return self.left < other.centre < self.right and self.top < other.middle < self.bottom

    def is_level_with(self, other: "Rect") -> bool:
        shared = min(self.bottom, other.bottom) - max(self.top, other.top)
        return shared > 0.6 * min(self.height, other.height)


@dataclass(eq=False)
class Word(Rect):
    text: str
    is_bold: bool = False


@dataclass(eq=False)
class Line(Rect):
    """Words drawn side by side with no wide gap: a line of a paragraph, or of a table's cell."""

    words: Sequence[Word] = field(repr=False)
    order: int
    """Its place in the order of drawing, which in most tables goes row by row."""
    page: int
    turns: int
    """Quarter turns that make it upright. Its edges are those after turning."""
    text: str
    is_bold: bool

    @classmethod
    def of(cls, words: Sequence[Word], order: int, page: int, turns: int = 0) -> Self:
        top = median_high(word.top for word in words for _ in word.text)
        bottom = median_high(word.bottom for word in words for _ in word.text)
        text, is_bold = " ".join(x.text for x in words), words[0].is_bold and words[-1].is_bold
        return cls(
            words[0].left, top, words[-1].right, bottom, words, order, page, turns, text, is_bold
        )

    def having(self, words: Sequence[Word]) -> Self:
        return self.of(words, self.order, self.page, self.turns)


def around(rects: Iterable[Rect]) -> Rect:
    lefts, tops, rights, bottoms = zip(*(rect.edges for rect in rects), strict=True)
    return Rect(min(lefts), min(tops), max(rights), max(bottoms))


def turned(rect: Rect, turns: int) -> Rect:
    """Rotated anticlockwise about the page's corner."""
    for _ in range(turns % 4):
        rect = Rect(rect.top, -rect.right, rect.bottom, -rect.left)
    return rect


def levels(lines: Iterable[R]) -> list[list[R]]:
    """The lines that stand side by side, from top to bottom and from left to right."""
    found: list[list[R]] = []
    for line in sorted(lines, key=lambda line: line.middle):
        if found and line.is_level_with(found[-1][0]):
            found[-1].append(line)
        else:
            found.append([line])
    return [sorted(level, key=lambda line: line.left) for level in found]
