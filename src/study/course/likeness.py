"""How a vanished card and a new one are alike, and whether that proves an edit."""

import re
from enum import IntEnum
from typing import NamedTuple

from study.course.naming import BLANK
from study.course.rewording import Change, Side, change


class Proof(IntEnum):
    NONE = 0
    POSSIBLE = 1
    EDITED = 2
    # Nothing but spelling and punctuation changed.
    TIDIED = 3


class Reduced:
    """A card for comparing. A cloze card's answer is its hidden part alone."""

    def __init__(self, question: str, answer: str) -> None:
        # The whole sentence, which sibling cloze cards share, and where the blank is in it.
        self.sentence, self.blank_at = "", 0
        if BLANK in question:
            before, _, after = _unmarked(question).partition(BLANK)
            after = after[1:] if after.startswith(("\\(", "\\:")) else after
            whole = _unmarked(answer)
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
    if question.respelt and answer.extended and not answer.altered and weight >= 6:
        return answer.kept >= 0.6
    if question.tidied:
        same_words = old.question.words == new.question.words
        return answer.respelt or (answer.kept >= 0.6 and (same_words or not answer.altered))
    if question.respelt and answer.respelt and weight >= 4:
        return True
    misspelt = question.respelt and _is_misspelling(
        old.question, new.question, question.doubtful, setting.same_spot
    )
    if misspelt and answer.tidied and weight >= 1:
        return True
    if old.sentence and new.sentence:
        return answer.tidied and _is_same_sentence(old, new, question, setting)
    if weight >= 6 and answer.respelt and setting.lone_answer:
        return not (question.swapped and question.altered)
    if not (answer.tidied and weight >= 1) or (question.altered and question.kept > 0.5):
        return False
    if question.extended or question.reordered:
        return question.kept >= 0.6 or (setting.lone_answer and (setting.same_spot or weight >= 4))
    return setting.lone_answer and not question.swapped and (setting.same_spot or weight >= 4)


def _is_misspelling(old: Side, new: Side, words: tuple[str, ...], same_spot: bool) -> bool:
    """Beside a short answer, Iran for Iraq is another card, and capitol for capital is not."""
    if any(word.title() != word and word.title() in old.text + new.text for word in words):
        return False
    return old.weight >= 2 and (same_spot or all(len(word) >= 5 for word in words))


def _is_same_sentence(old: Reduced, new: Reduced, question: Change, setting: Setting) -> bool:
    """For two cloze cards that hide the same words."""
    if question.altered or old.answer.weight < 1:
        return (
            question.extended
            and question.kept >= 0.8
            and (setting.same_spot or not question.altered)
        )
    if question.reordered or (question.extended and question.kept >= 0.6):
        return True
    same_deletions = len(old.deletions) > 1 and old.deletions == new.deletions
    return question.kept >= 0.5 and (
        same_deletions or (old.answer.weight >= 4 and setting.lone_answer)
    )


def _may_be_edit(old: Reduced, question: Change, answer: Change, setting: Setting) -> bool:
    if question.tidied:
        return True
    if answer.respelt:
        telling = old.answer.weight >= (1 if setting.lone_answer else 4)
        return telling or setting.same_spot or question.kept >= 0.6
    if setting.same_spot:
        alike = answer.kept >= 0.3 and question.kept + answer.kept >= 0.8
        return alike or (question.kept >= 0.5 and not question.swapped)
    return (
        (question.kept >= 0.5 and answer.kept >= 0.5)
        or (answer.kept >= 0.7 and old.answer.weight >= 4)
        or (question.extended and question.kept >= 0.8 and not question.altered)
    )
