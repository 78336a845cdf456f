"""Chooses the day's new items, and their order: the chapter in focus, then each course by turns."""

from collections.abc import Container, Sequence
from itertools import chain, islice, takewhile, zip_longest

from msgspec import Struct

# The id and kind of each unrated item, in teaching order.
Course = Sequence[tuple[str, str]]


class Unrated(Struct, frozen=True):
    """The items that were never rated. The lists may stop where no more could fit in a day."""

    courses: Sequence[Course]
    # The chapter in focus, with its core first. It is in none of the courses.
    focus: Course = ()


def new_items(unrated: Unrated, cards: int, exercises: int, without: Container[str]) -> list[str]:
    """At most so many cards and exercises. The courses get the room that the focus leaves."""
    room, chosen = {"card": cards, "exercise": exercises}, []
    for courses in ([unrated.focus], unrated.courses):
        left = [[each for each in course if each[0] not in without] for course in courses]
        for id, kind in _shared(left, room["card"], room["exercise"]):
            chosen.append(id)
            room[kind] -= 1
    return chosen


def _shared(courses: Sequence[Course], most_cards: int, most_exercises: int) -> Course:
    """Takes cards from the courses by turns, and then exercises.

    Each course stops at its first card that does not fit, so no exercise comes before its cards.
    """
    cards = _by_turns(courses, "card", most_cards)
    reached = [
        list(takewhile(lambda each: each[1] != "card" or each[0] in cards, course))
        for course in courses
    ]
    taken = cards | _by_turns(reached, "exercise", most_exercises)
    return [each for course in reached for each in course if each[0] in taken]


def _by_turns(courses: Sequence[Course], kind: str, most: int) -> set[str]:
    of_kind = ([item for item, its_kind in course if its_kind == kind] for course in courses)
    return set(islice(filter(None, chain(*zip_longest(*of_kind))), most))
