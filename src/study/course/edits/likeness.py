"""Whether a new card is a vanished one, edited.

One side vouches for the other. The same question may get any answer. Above the same answer, the
more the question changes, the more particular that answer has to be.
"""

import math
import re
from enum import IntEnum
from typing import NamedTuple

from study.course.edits.rewording import Change, Side, Subjects
from study.course.edits.vocabulary import IS_HAN
from study.course.naming import BLANK

# Weights of answers: "Paris", "column space", "dimension of the column space", a full explanation.
_WORD, _TERM, _PHRASE, _SENTENCE = 1, 2, 3, 5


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
        # All that the sentence hides, and what those parts weigh together.
        self.deletions: set[tuple[str, ...]] = set()
        self.hidden_weight = 0.0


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
    question, answer = Change(old.question, new.question), Change(old.answer, new.answer)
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
        proof = Proof.POSSIBLE if _may_be_edit(question, answer, setting) else Proof.NONE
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
    if old.deletions <= new.deletions or old.deletions >= new.deletions:
        weight = max(weight, min(old.hidden_weight, new.hidden_weight))
    if answer.tidied or (answer.respelt and weight >= _PHRASE):
        return not old.answer.is_verdict and weight >= _weight_needed(question, setting)
    # Both sides changed, so neither may have changed much.
    if question.tidied:
        return answer.kept >= 0.6
    asks_the_same = question.respelt or Subjects(old.question, new.question).same
    return asks_the_same and answer.extended and weight >= _PHRASE


def _weight_needed(question: Change, setting: Setting) -> float:
    """What an unchanged answer must weigh to prove that its question was only reworded."""
    old, new = question.old, question.new
    subject = Subjects(old, new)
    if question.tidied or subject.same:
        # Rain given clouds is not clouds given rain, and both may well be 0.5.
        return _WORD if subject.shuffled else 0
    if question.respelt:
        # Iran for Iraq is another card, and capitol for capital is not.
        may_be_name = subject.renamed or any(map(IS_HAN, question.doubtful))
        return _PHRASE if may_be_name or len(old.words) < 2 else _WORD
    if subject.swapped_symbols or not (setting.lone_answer or _is_slight(subject)):
        return math.inf
    if subject.denied or subject.other_symbols:
        return _SENTENCE
    if subject.extended and subject.kept >= 0.5:
        return _WORD if _is_slight(subject) else _TERM
    only_the_verb = subject.lost == old.verb and subject.gained == new.verb
    return _SENTENCE if subject.swapped and not only_the_verb else _PHRASE


def _is_slight(subject: Subjects) -> bool:
    """A word or so was added to a longer question, or dropped from it."""
    return subject.extended and subject.kept > 0.8 and not subject.renamed


def _may_be_edit(question: Change, answer: Change, setting: Setting) -> bool:
    """Whether to ask the learner."""
    weight = answer.old.weight
    if answer.respelt:
        telling = weight >= (_WORD if setting.lone_answer else _PHRASE)
        return telling or setting.same_spot or question.kept >= 0.4
    return (
        question.tidied
        or (question.extended and question.kept >= (0.5 if setting.same_spot else 0.8))
        or min(question.kept, answer.kept) >= (0.3 if setting.same_spot else 0.5)
        or (answer.kept >= 0.7 and weight >= _PHRASE)
        or (setting.same_spot and Subjects(question.old, question.new).same)
    )
