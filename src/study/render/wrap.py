"""Wraps styled text by the Unicode line-breaking rules (UAX 14), as far as prose needs them."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from itertools import pairwise

from rich.cells import cell_len
from rich.style import Style
from rich.text import Span, Text

from study.patterns import regex

# A span in this style, such as a formula, is broken only if it is wider than a whole line.
KEEP_TOGETHER = Style(meta={"keep_together": True})


@cache
def _break_class(char: str) -> str:
    """The character's class, as one letter, so that the rules can be regular expressions.

    space; `m` combining mark; `g` glue; `z` zero-width space; `o` and `c` opening and closing
    punctuation, `O` and `C` where Chinese uses them; `q` straight quote; `I` ideograph;
    `h` hyphen; `a` letter; `x` anything else.
    """
    for members, name in (
        (" ", " "),
        ("\u00a0\u202f\u2060\u200d\u2011", "g"),
        ("\u200b", "z"),
        (",.;:!?%‰°′″℃", "c"),
        ("，。、；：！？．％…—～・々ーぁぃぅぇぉっゃゅょァィゥェォッャュョ", "C"),
        ("￥＄", "O"),
        ("\"'", "q"),
        ("-–", "h"),
    ):
        if char in members:
            return name
    category = unicodedata.category(char)
    wide = unicodedata.east_asian_width(char) in "WF"
    if category[0] == "M" or not cell_len(char):
        return "m"
    if category in ("Ps", "Pi"):
        return "O" if wide else "o"
    if category in ("Pe", "Pf"):
        return "C" if wide else "c"
    return "I" if wide else "a" if category[0] == "L" else "x"


# Each match ends at a place where a line may break.
_BREAK = regex(
    r"""
    (?P<never> [oO][ ]++ | [ ]++(?=[mcC]) )  # spaces after an opening or before a closing mark
    | [ ]++
    | z (?![ mcC])
    | [IC] m*+ (?![ mgcCq])                  # after Chinese
    | [^ oOgqm] m*+ (?=[IO]|oI)              # before Chinese
    | (?<=aa) h (?=aa)                       # within a hyphenated word
    """,
    re.VERBOSE,
)
_RELATION = regex(r"[=≈≠<>≤≥≡∼∝→←⇒⇔∈,;] +")
_OPERATOR = regex(r"[=≈≠<>≤≥≡∼∝→←⇒⇔∈,;+−±×·∪∩∧∨|] +")
_SLASH = regex(r"[/+−=&](?=[\w(])")
# Within a word: sparing punctuation, then only glue, then only accents.
_FORCED = (
    regex(r"[^oOg ](?![ mgcC])| ++(?![mcC])"),
    regex(r"[^g](?![ mg])"),
    regex(r".(?!m)"),
)


def wrap(line: Text, width: int) -> list[Text]:
    """The text as lines of at most `width` cells. A newline in it always starts a line."""
    width = max(width, 1)
    if "\t" in line.plain:
        line = line.copy()
        line.expand_tabs(4)
    plain = line.plain
    if width == 1:  # nothing wide fits, and U+FE0F would widen the character before it
        plain = plain.replace("\ufe0f", "\ufe0e")
        plain = "".join(char if cell_len(char) < 2 else "…" for char in plain)
    cuts = [at for bounds in _Breaker(plain, line.spans, width).lines() for at in bounds]
    spans = [span for span in line.spans if span.style is not KEEP_TOGETHER]
    # Every other part is the space between two lines.
    return Text(plain, line.style, spans=spans).divide(cuts)[1::2]


def widest_word(text: Text) -> int:
    """The least width at which no word or formula has to be broken."""
    plain = text.plain.replace("\n", " ")
    breaks = _Breaker(plain, text.spans, 0).between_words(0, len(plain))
    return max(cell_len(plain[a:b].strip(" ")) for a, b in pairwise([0, *breaks, len(plain)]))


def stack(groups: Iterable[list[Text]], spaced: bool = True) -> list[Text]:
    """The groups' lines in order, with a blank line between two groups if `spaced`."""
    lines: list[Text] = []
    for group in filter(None, groups):
        lines += [Text(), *group] if lines and spaced else group
    return lines


class _Breaker:
    def __init__(self, plain: str, spans: list[Span], width: int) -> None:
        self.plain = plain
        self.width = width
        self.classes = "".join(map(_break_class, plain))
        kept = [span for span in spans if span.style is KEEP_TOGETHER]
        self.inside = {at for span in kept for at in range(span.start + 1, span.end)}
        # From the best places to break to the worst. A rule applies only to what is still too wide.
        self.rules: list[Callable[[int, int], list[int]]] = [
            self.between_words,
            partial(self.at_operators, _RELATION, deepest=0),
            partial(self.at_operators, _OPERATOR, deepest=0),
            partial(self.at_operators, _OPERATOR, deepest=1),
            self.allowed,
            partial(_match_ends, _SLASH, plain),
            *(partial(_match_ends, pattern, self.classes) for pattern in _FORCED),
        ]

    def lines(self) -> Iterator[tuple[int, int]]:
        start = 0
        for paragraph in self.plain.split("\n"):
            yield from self.filled(start, start + len(paragraph))
            start += len(paragraph) + 1

    def filled(self, start: int, end: int) -> Iterator[tuple[int, int]]:
        first = last = start
        used = 0
        for at, stop, cells in self.units(start, end, 0):
            used += at - last  # the spaces before this unit
            if used + cells > self.width:
                if last > first:
                    yield first, last
                first, used = at, 0
            last = stop
            used += cells
        yield first, last

    def units(self, start: int, end: int, rule: int) -> Iterator[tuple[int, int, int]]:
        """The stretches that stay whole, without the spaces around them, and their widths."""
        stretch = self.plain[start:end]
        text = stretch.strip(" ")
        if not text:
            return
        start += len(stretch) - len(stretch.lstrip(" "))
        end = start + len(text)
        cells = cell_len(text)
        if cells <= self.width or rule == len(self.rules):
            yield start, end, cells
            return
        breaks = [at for at in self.rules[rule](start, end) if at < end]
        for left, right in pairwise([start, *breaks, end]):
            yield from self.units(left, right, rule + 1)

    def allowed(self, start: int, end: int) -> list[int]:
        return [m.end() for m in _BREAK.finditer(self.classes, start, end) if not m.lastgroup]

    def between_words(self, start: int, end: int) -> list[int]:
        return [at for at in self.allowed(start, end) if at not in self.inside]

    def at_operators(self, signs: re.Pattern[str], start: int, end: int, deepest: int) -> list[int]:
        """The places after the operators that lie within at most `deepest` brackets."""
        breaks, depth, done = [], 0, start
        for found in signs.finditer(self.plain, start, end):
            passed = self.classes[done : found.start()]
            depth += passed.count("o") - sum(map(self.plain[done : found.start()].count, ")]}⟩"))
            done = found.start()
            if depth <= deepest and self.classes[found.end() : found.end() + 1] not in "mcC":
                breaks.append(found.end())
        return breaks


def _match_ends(pattern: re.Pattern[str], text: str, start: int, end: int) -> list[int]:
    return [found.end() for found in pattern.finditer(text, start, end)]
