"""Whether two runs of words differ by typos alone."""

from collections.abc import Sequence
from enum import Enum

from study.course.edits.vocabulary import DENIALS, FILLER, IS_HAN

# In a shorter Chinese text, one character more or less is a change of meaning.
_CHINESE_SENTENCE = 8


class _Typo(Enum):
    # Of the fingers: the result cannot well be another word.
    SLIP = 1
    # Perhaps another word: nitrate for nitrite.
    DOUBTFUL = 2


def doubtful_typos(before: Sequence[str], after: Sequence[str]) -> tuple[str, ...] | None:
    """The respelt words, old and new, that may be no typos. None if more than spelling changed."""
    if len(before) == len(after):
        typos = {(a, b): _typo(a, b) for a, b in zip(before, after, strict=True) if a != b}
        if all(typos.values()) and len(typos) <= 1 + len(before) // 2:
            return tuple(word for pair in typos if typos[pair] is _Typo.DOUBTFUL for word in pair)
    return _chinese_slip(before, after) if len(before) >= _CHINESE_SENTENCE else None


def _common_start(one: Sequence[str], other: Sequence[str]) -> int:
    differences = (index for index, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differences, min(len(one), len(other)))


def _typo(one: str, other: str) -> _Typo | None:
    short, long = sorted((one, other), key=len)
    if len(long) < 3 or not (one + other).isalpha():
        return _Typo.DOUBTFUL if _sound_alike(one, other) else None
    at = _common_start(short, long)
    if len(short) == len(long):
        if short[at + 2 :] == long[at + 2 :] and short[at : at + 2] == long[at : at + 2][::-1]:
            return _Typo.SLIP if len(long) > 3 or {one, other} & FILLER else _Typo.DOUBTFUL
        return _Typo.DOUBTFUL if short[at + 1 :] == long[at + 1 :] else None
    if short[at:] != long[at + 1 :]:
        return None
    # A letter at either end often makes another word: atypical, gatos. So does the i of viii.
    doubled = at > 0 and long[at] == long[at - 1] != "i"
    inside = 0 < at < len(short) and len(long) > 5
    return _Typo.SLIP if len(long) > 3 and (doubled or inside) else _Typo.DOUBTFUL


def _chinese_slip(before: Sequence[str], after: Sequence[str]) -> tuple[str, ...] | None:
    """The character that was dropped or added, or the two that changed places."""
    start = _common_start(before, after)
    end = _common_start(before[start:][::-1], after[start:][::-1])
    one, other = before[start : len(before) - end], after[start : len(after) - end]
    both = (*one, *other)
    is_slip = len(both) == 1 or (len(both) == 4 and one == other[::-1])
    return both if is_slip and all(IS_HAN(each) and each not in DENIALS for each in both) else None


def _sound_alike(one: str, other: str) -> bool:
    """Chinese typos are homophones, and GB 2312 lists its common characters by their sound."""
    if not (IS_HAN(one) and IS_HAN(other)):
        return False
    codes = [each.encode("gb2312", "replace") for each in (one, other)]
    if not all(b"\xb0" <= code < b"\xd8" for code in codes):
        return False
    first, second = (row * 94 + cell for row, cell in codes)
    return abs(first - second) <= 20
