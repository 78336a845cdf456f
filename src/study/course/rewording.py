"""What became of a question or an answer: typos mended, words added, one thing put for another."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from study.course.naming import BLANK

_HAN = "\u3040-\u30ff\u3400-\u9fff"
_IS_HAN = re.compile(f"[{_HAN}]")
_WORD = re.compile(rf"[{_HAN}]|\d++(?:\.\d++)?|[^\W\d{_HAN}]++|\S")
# Emphasis and the punctuation of sentences. Elsewhere, as in `a?b` or 2**3, marks carry meaning.
_DECORATION = re.compile(
    r"""[，。？！；：、“”‘’《》\u2060$`"] | (?<=[\w)`$*\]\0])[.,;:?]++(?=\s|$)
      | ['’]s\b | 哪[里个座些种位]
      | (?<![A-Za-z0-9*])\*{1,2}+(?=\S) | (?<=[^\s*])\*{1,2}+(?![A-Za-z0-9(])""",
    re.VERBOSE,
)
_FILLER = {"a", "an", "the", "is", "are", "be", "does", "do", "of", "what", "which", "please"}
_FILLER |= {"it", "its", "this", "that", "called", "name", *"的是了吗呢请什么哪个这叫"}
_DENIALS = {"not", "no", "never", "non", "t", "without", "except", *"不没非无未"}
_VERDICTS = _DENIALS | {"yes", "true", "false", "right", "wrong", *"是否对错会能有"}
# Only so many words of each side are compared, which bounds the time for a pair.
_COMPARED = 400
_GAP = "\0"
# Two kinds of typo: one that may well be another word, and a slip of the fingers.
_MISSPELLING, _SLIP = 1, 2


class Side:
    """A question or an answer, reduced to the words that carry its meaning."""

    def __init__(self, text: str) -> None:
        self.text = text
        plain = unicodedata.normalize("NFKC", _DECORATION.sub(" ", text.replace(BLANK, _GAP)))
        # A letter by itself is a symbol, and X is not x.
        self.all_words = [word.lower() if len(word) > 1 else word for word in _WORD.findall(plain)]
        words = [word for word in self.all_words if word not in _FILLER]
        self.words = tuple(words or self.all_words or [text])

    @cached_property
    def weight(self) -> float:
        """How much it says, in words. Names and numbers say little: many cards share them."""
        letters = [word for word in self.words if word.isalpha() and word not in _VERDICTS]
        han = sum(1 for word in letters if _IS_HAN.match(word))
        weight = han / 2 + sum(1 for word in letters if len(word) > 1)
        if not han and sum(word[0].islower() for word in self.text.split() if len(word) > 3) == 0:
            return min(weight, 1)
        return weight / 2 if self.words[0] in _VERDICTS else weight


class Change(NamedTuple):
    """What became of one side."""

    # The share of words that both have, from 0 to 1, counting misspelt ones.
    kept: float
    # Nothing changed but slips that cannot well be other words.
    tidied: bool = False
    # Nothing changed but single letters: mended typos, or nitrate for nitrite.
    respelt: bool = False
    # The respelt words, old and new, that may be no typos.
    doubtful: tuple[str, ...] = ()
    # Words were only added, or only removed.
    extended: bool = False
    reordered: bool = False
    # One stretch was put for another, as when a card is written on the pattern of another.
    swapped: bool = False
    # A number, a sign or a "not" came or went.
    altered: bool = False


def change(old: Side, new: Side) -> Change:
    if old.words == new.words:
        return Change(1, tidied=True, respelt=True, extended=True)
    if respelt := _respelling(old.words, new.words) or _respelling(old.all_words, new.all_words):
        return respelt
    before, after = old.words[:_COMPARED], new.words[:_COMPARED]
    counts = Counter(before)
    counts.subtract(after)
    lost = sum(count for count in counts.values() if count > 0)
    shared = len(before) - lost
    gained = len(after) - shared
    kept = 2 * shared / (len(before) + len(after))
    start = _common_start(before, after)
    end = _common_start(before[start:][::-1], after[start:][::-1])
    one_stretch = shared == start + end or min(len(before), len(after)) - start - end <= 2
    changed = (word for word, count in counts.items() if count and word not in "()")
    stretches = before[start : len(before) - end], after[start : len(after) - end]
    if len(before) in range(8, _COMPARED) and _is_chinese_slip(*stretches):
        return Change(
            1, respelt=True, doubtful=stretches[0] + stretches[1], extended=lost != gained
        )
    return Change(
        kept,
        extended=bool(lost) != bool(gained),
        reordered=not lost and not gained and before != after,
        swapped=bool(lost and gained and shared) and (one_stretch or kept >= 0.6),
        altered=any(word in _DENIALS or not word.isalpha() for word in changed),
    )


def _common_start(one: Sequence[str], other: Sequence[str]) -> int:
    differences = (index for index, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differences, min(len(one), len(other)))


def _respelling(before: Sequence[str], after: Sequence[str]) -> Change | None:
    """The change, if typos are all the difference."""
    if len(before) != len(after):
        return None
    typos = {(a, b): _typo(a, b) for a, b in zip(before, after, strict=True) if a != b}
    if not all(typos.values()) or len(typos) > 1 + len(before) // 2:
        return None
    doubtful = tuple(word for pair, kind in typos.items() if kind != _SLIP for word in pair)
    return Change(1, tidied=not doubtful, respelt=True, doubtful=doubtful, swapped=bool(doubtful))


def _typo(one: str, other: str) -> int:
    short, long = sorted((one, other), key=len)
    if len(long) < 3 or not (one + other).isalpha():
        return _MISSPELLING if _sound_alike(one, other) else 0
    at = _common_start(short, long)
    if len(short) == len(long):
        if short[at + 2 :] == long[at + 2 :] and short[at : at + 2] == long[at : at + 2][::-1]:
            return _SLIP if len(long) > 3 or {one, other} & _FILLER else _MISSPELLING
        return _MISSPELLING if short[at + 1 :] == long[at + 1 :] else 0
    if short[at:] != long[at + 1 :]:
        return 0
    # A letter at either end often makes another word: atypical, gatos. So does the i of viii.
    doubled = at > 0 and long[at] == long[at - 1] != "i"
    inside = 0 < at < len(short) and len(long) > 5
    return _SLIP if len(long) > 3 and (doubled or inside) else _MISSPELLING


def _is_chinese_slip(one: tuple[str, ...], other: tuple[str, ...]) -> bool:
    """Whether a character was dropped or added, or two changed places."""
    both = one + other
    return (len(both) == 1 or (len(both) == 4 and one == other[::-1])) and all(
        _IS_HAN.match(each) and each not in _DENIALS for each in both
    )


def _sound_alike(one: str, other: str) -> bool:
    """Chinese typos are homophones, and GB 2312 lists its common characters by their sound."""
    if not (_IS_HAN.match(one) and _IS_HAN.match(other)):
        return False
    codes = [each.encode("gb2312", "replace") for each in (one, other)]
    if not all(b"\xb0" <= code < b"\xd8" for code in codes):
        return False
    first, second = (row * 94 + cell for row, cell in codes)
    return abs(first - second) <= 20
