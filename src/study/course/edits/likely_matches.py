"""Finds the cards that may be an edit of one that is gone, for the learner to decide on."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from study.course.edits.assignment import parts_kept
from study.course.edits.comparison import (
    CardText,
    Words,
    changed_words,
    comparable_pairs,
    similarity,
)


def likely_matches(
    old: Sequence[CardText], new: Sequence[CardText], allowed: Callable[[int, int], bool]
) -> Iterator[tuple[int, int, float]]:
    """The positions of an old and a new card, and how alike they are. Each card comes once."""
    scored = []
    for left, right in comparable_pairs(old, new):
        was, now = old[left], new[right]
        question, answer = (
            similarity(was.question, now.question),
            similarity(was.answer, now.answer),
        )
        kept = parts_kept(was, now)
        # A number, or a bare yes or no, is the answer to too many questions to mean anything.
        telling_answer = answer > 0.7 and len("".join(was.answer)) > 3
        if (kept or telling_answer or question + answer > 0.85) and allowed(left, right):
            scored.append((-(question + answer + kept), left, right))
    lefts, rights = set(), set()
    for score, left, right in sorted(scored):
        if left not in lefts and right not in rights:
            lefts.add(left)
            rights.add(right)
            yield left, right, -score


class EditKind(NamedTuple):
    """The words that several edits all remove and add; or else, which sides an edit keeps."""

    removed: Words = ()
    added: Words = ()
    keeps_question: bool = False
    keeps_answer: bool = False


def kinds_of(old: Sequence[CardText], new: Sequence[CardText]) -> Iterator[EditKind]:
    """The kind of each edit, from the old and the new card at one position."""
    changes = list(map(changed_words, old, new))
    repeats = Counter(changes)
    for change, was, now in zip(changes, old, new, strict=True):
        if repeats[change] > 1 and any(change):
            yield EditKind(*change)
        else:
            yield EditKind((), (), was.question == now.question, was.answer == now.answer)
