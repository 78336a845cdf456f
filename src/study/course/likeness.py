"""How a vanished card and a new one are alike, and whether that proves an edit."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from enum import IntEnum
from functools import cached_property
from itertools import starmap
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


class Proof(IntEnum):
    NONE = 0
    POSSIBLE = 1
    EDITED = 2
    # Nothing but spelling and punctuation changed.
    TIDIED = 3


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


class Reduced:
    """A card for comparing. A cloze card's answer is its hidden part alone."""

    def __init__(self, question: str, answer: str) -> None:
        # The whole sentence, which sibling cloze cards share, and where the blank is in it.
        self.sentence, self.blank_at = "", 0
        if BLANK in question:
            before, _, after = _unmarked(question).partition(BLANK)
            whole, after = (
                _unmarked(answer),
                after.removeprefix("\\") if after[1:2] in "(:" else after,
            )
            if whole.startswith(before) and whole.endswith(after):
                answer = whole[len(before) : len(whole) - len(after)].strip("[]")
                self.sentence = re.sub(r"[\[\]]", "", whole)
                self.blank_at = len(before)
        self.question, self.answer = Side(question), Side(answer)
        self.asked = "".join(question.split()).rstrip("?？.。:：")
        # Which of a sentence's equal hidden parts this is, and of how many.
        self.twin = (0, 1)
        # All that the sentence hides, in order.
        self.deletions: list[tuple[str, ...]] = []


def _unmarked(text: str) -> str:
    return text.replace("**", "").replace("\u2060", "")


class Change(NamedTuple):
    """What became of one side."""

    # The share of words that both have, from 0 to 1, counting misspelt ones.
    kept: float
    # Nothing changed but slips that cannot well be other words.
    tidied: bool = False
    # Nothing changed but single letters: mended typos, or nitrate for nitrite.
    respelt: bool = False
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
    if typo := _typos(old.words, new.words) or _typos(old.all_words, new.all_words):
        return Change(1, tidied=typo == _SLIP, respelt=True, swapped=typo != _SLIP)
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


def _typos(before: Sequence[str], after: Sequence[str]) -> int:
    """The least certain of the typos that are all the difference, or 0 if there is more."""
    if len(before) != len(after):
        return 0
    differing = [(a, b) for a, b in zip(before, after, strict=True) if a != b]
    return (
        min(starmap(_typo, differing), default=0) if len(differing) <= 1 + len(before) // 2 else 0
    )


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


def _sound_alike(one: str, other: str) -> bool:
    """Chinese typos are homophones, and GB 2312 lists its common characters by their sound."""
    if not (_IS_HAN.match(one) and _IS_HAN.match(other)):
        return False
    codes = [each.encode("gb2312", "replace") for each in (one, other)]
    if not all(b"\xb0" <= code < b"\xd8" for code in codes):
        return False
    first, second = (row * 94 + cell for row, cell in codes)
    return abs(first - second) <= 20


class Setting(NamedTuple):
    """What is known of a pair from the other cards."""

    same_spot: bool
    # No other card on either side has this question, or this answer.
    lone_question: bool
    lone_answer: bool


def weigh(old: Reduced, new: Reduced, setting: Setting) -> tuple[Proof, float]:
    """The proof that `new` is `old` edited, and a score to rank pairs with equal proof."""
    question, answer = change(old.question, new.question), change(old.answer, new.answer)
    if old.sentence and old.sentence == new.sentence and old.asked != new.asked:
        # Siblings, unless the brackets were moved to take in more or less.
        near = abs(old.blank_at - new.blank_at) < max(len(old.answer.text), len(new.answer.text))
        proof = Proof.POSSIBLE if near and answer.kept else Proof.NONE
    elif old.twin != new.twin and old.answer.words == new.answer.words:
        proof = Proof.POSSIBLE if old.twin[1] != new.twin[1] and question.kept > 0.5 else Proof.NONE
    elif question.tidied and answer.tidied and _enough_for_typos(old, new):
        proof = Proof.TIDIED
    elif _is_edit(old, new, question, answer, setting):
        proof = Proof.EDITED
    else:
        proof = Proof.POSSIBLE if _may_be_edit(old, question, answer, setting) else Proof.NONE
    return proof, question.kept + answer.kept + setting.same_spot / 2


def _enough_for_typos(old: Reduced, new: Reduced) -> bool:
    """In a card of one word a side, one letter may be all that tells two cards apart."""
    unchanged = old.question.words == new.question.words or old.answer.words == new.answer.words
    return unchanged or len(old.question.words) + len(old.answer.words) > 2


def _is_edit(
    old: Reduced, new: Reduced, question: Change, answer: Change, setting: Setting
) -> bool:
    if old.asked == new.asked:
        return setting.lone_question or answer.respelt or setting.same_spot
    weight = min(old.answer.weight, new.answer.weight)
    if question.tidied:
        same_words = old.question.words == new.question.words
        return answer.respelt or (answer.kept >= 0.6 and (same_words or not answer.altered))
    if question.respelt and answer.respelt and weight >= 4:
        return True
    if old.sentence and new.sentence:
        same_deletions = len(old.deletions) > 1 and old.deletions == new.deletions
        return answer.tidied and _is_same_sentence(
            question, weight, same_deletions or (weight >= 4 and setting.lone_answer), setting
        )
    if weight >= 6 and answer.respelt and setting.lone_answer:
        return not (question.swapped and question.altered)
    if not (answer.tidied and weight >= 1) or (question.altered and question.kept > 0.5):
        return False
    if question.respelt:
        return weight >= 2 or old.question.weight >= 2
    if question.extended or question.reordered:
        return question.kept >= 0.6 or (setting.lone_answer and (setting.same_spot or weight >= 4))
    return setting.lone_answer and not question.swapped and (setting.same_spot or weight >= 4)


def _is_same_sentence(question: Change, weight: float, telling: bool, setting: Setting) -> bool:
    """`telling` says that what the sentence hides would hardly be hidden in another."""
    if question.altered:
        return question.extended and question.kept >= 0.8 and setting.same_spot
    if weight < 1:
        return question.extended and question.kept >= 0.8
    return (
        question.respelt
        or question.reordered
        or (question.extended and question.kept >= 0.6)
        or question.kept >= 0.85
        or (telling and question.kept >= 0.5)
    )


def _may_be_edit(old: Reduced, question: Change, answer: Change, setting: Setting) -> bool:
    if question.tidied:
        return True
    if answer.respelt:
        telling = old.answer.weight >= (1 if setting.lone_answer else 4)
        return telling or setting.same_spot or question.kept >= 0.6
    if setting.same_spot:
        return answer.kept >= 0.3 or (question.kept >= 0.5 and not question.swapped)
    return (
        (question.kept >= 0.5 and answer.kept >= 0.5)
        or (answer.kept >= 0.7 and old.answer.weight >= 4)
        or (question.extended and question.kept >= 0.8 and not question.altered)
    )
