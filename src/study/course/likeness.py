"""How a vanished card and a new one are alike, and whether that proves an edit."""

import re
import unicodedata
from collections import Counter
from enum import IntEnum
from functools import cached_property
from os.path import commonprefix
from typing import NamedTuple

from study.course.naming import BLANK

_HAN = "\u3040-\u30ff\u3400-\u9fff"
_IS_HAN = re.compile(f"[{_HAN}]")
_WORD = re.compile(rf"[{_HAN}]|\d++(?:\.\d++)?|[^\W\d{_HAN}]++|\S")
# Emphasis and the punctuation of sentences. Elsewhere, as in `a?b` or 2**3, marks carry meaning.
_DECORATION = re.compile(
    r"""[，。？！；：、“”‘’《》\u2060$`"] | (?<=[\w)`$*\]])[.,;:?]++(?=\s|$) | ['’]s\b
      | (?<![A-Za-z0-9*])\*{1,2}+(?=\S) | (?<=[^\s*])\*{1,2}+(?![A-Za-z0-9(])""",
    re.VERBOSE,
)
_FILLER = frozenset(
    "a an the is are be does do of what which s please it its this that called name "
    "的 是 了 吗 呢 请 什 么 哪 个 这 叫".split()
)
_DENIALS = frozenset("not no never non t without except 不 没 非 无 未".split())
_VERDICTS = _DENIALS | frozenset(
    "yes true false none always right wrong 是 否 对 错 会 能 有".split()
)
# Only so many words of each side are compared, which bounds the time for a pair.
_COMPARED = 400
_GAP = "\0"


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
        words = [word.lower() if len(word) > 1 else word for word in _WORD.findall(plain)]
        self.words = tuple([word for word in words if word not in _FILLER] or words or [text])

    @cached_property
    def weight(self) -> float:
        """How much it says, in words. Names, numbers and signs say little: many cards share them."""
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
    # One stretch was put for another, as when a card is written on the pattern of another.
    swapped: bool = False
    # A number, a sign or a "not" came or went.
    altered: bool = False


def change(old: Side, new: Side) -> Change:
    if old.words == new.words:
        return Change(1, tidied=True, respelt=True, extended=True)
    before, after = old.words[:_COMPARED], new.words[:_COMPARED]
    if len(before) == len(after) < _COMPARED:
        typos = [_typo(a, b) for a, b in zip(before, after, strict=True) if a != b]
        if all(typos) and len(typos) <= 1 + len(before) // 2:
            return Change(1, tidied=min(typos) == 2, respelt=True)
    lost, gained = set(before) - set(after), set(after) - set(before)
    start = len(commonprefix([before, after]))
    end = len(commonprefix([before[start:][::-1], after[start:][::-1]]))
    stretches = len(before) - start - end, len(after) - start - end
    shared = (Counter(before) & Counter(after)).total()
    kept = 2 * shared / (len(before) + len(after))
    reordered = not lost and not gained
    return Change(
        kept,
        extended=not (lost and gained) and not reordered,
        swapped=reordered
        or (
            bool(lost and gained)
            and shared > 0
            and (shared == start + end or min(stretches) <= 2 or kept >= 0.6)
        ),
        altered=any(
            word in _DENIALS or not word.isalpha() for word in (lost | gained) - {"(", ")"}
        ),
    )


def _typo(one: str, other: str) -> int:
    """2 for a slip of the fingers, 1 for another change of one letter, else 0."""
    short, long = sorted((one, other), key=len)
    if len(long) < 3 or not (one + other).isalpha():
        return 0
    at = len(commonprefix([short, long]))
    if len(short) == len(long):
        if short[at + 2 :] == long[at + 2 :] and short[at : at + 2] == long[at : at + 2][::-1]:
            return 2 if len(long) > 3 and short[at + 1 :] != long[at + 1 :] else 1
        return int(short[at + 1 :] == long[at + 1 :])
    if short[at:] != long[at + 1 :]:
        return 0
    # A letter at either end often makes another word: atypical, gatos. So does the i of viii.
    doubled = at > 0 and long[at] == long[at - 1] != "i"
    return 2 if len(long) > 3 and (doubled or (0 < at < len(short) and len(long) > 5)) else 1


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
    if old.sentence and new.sentence:
        return answer.tidied and _is_same_sentence(question, weight, setting)
    if weight >= 6 and answer.respelt and setting.lone_answer:
        return not (question.swapped and question.altered)
    if not (answer.tidied and weight >= 1) or (question.altered and question.kept > 0.5):
        return False
    if question.respelt:
        return weight >= 2 or old.question.weight >= 2
    if question.extended:
        return question.kept >= 0.6 or (setting.lone_answer and (setting.same_spot or weight >= 4))
    return setting.lone_answer and not question.swapped and (setting.same_spot or weight >= 4)


def _is_same_sentence(question: Change, weight: float, setting: Setting) -> bool:
    if question.altered:
        return question.extended and question.kept >= 0.8 and setting.same_spot
    if weight < 1:
        return question.extended and question.kept >= 0.8
    return (
        question.respelt
        or (question.extended and question.kept >= 0.6)
        or question.kept >= 0.85
        or (weight >= 4 and setting.lone_answer and question.kept >= 0.5)
    )


def _may_be_edit(old: Reduced, question: Change, answer: Change, setting: Setting) -> bool:
    if question.tidied:
        return True
    if answer.respelt:
        telling = old.answer.weight >= 1 and setting.lone_answer
        return telling or setting.same_spot or question.kept >= 0.6
    if setting.same_spot:
        return answer.kept >= 0.3 or (question.kept >= 0.5 and not question.swapped)
    return (
        (question.kept >= 0.5 and answer.kept >= 0.5)
        or (answer.kept >= 0.7 and old.answer.weight >= 4)
        or (question.extended and question.kept >= 0.8 and not question.altered)
    )
