"""Compares two wordings of a card by their words alone, never by their meaning."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import pairwise
from sys import intern

from msgspec import Struct

from study.course.edits.rare_features import RareFeatures
from study.patterns import regex

Words = tuple[str, ...]

_HAN = "\u3040-\u30ff\u3400-\u9fff"
_WORD = regex(rf"[{_HAN}]|\d++(?:\.\d++)?|[^\W\d_{_HAN}]++|\S")
_BOLD = regex(r"\*\*(.+?)\*\*")
# The punctuation of sentences. Beside a number or a symbol, as in 5! or x[1, 2], it has meaning.
_PUNCTUATION = regex(rf"""(?x)[，。？！；：、“”‘’\u2060$`"] | [.?]++\s*+\Z | (?<=[{_HAN}])[.,;:?!]++
      | (?:(?<=[^\W\d]{{2}})|(?<=[$`"”]))[.,;:?!]++(?!\S)
      | (?<=[a-z]{{2}})[-'](?=[a-z]{{2}}|s\b)""")
# Cards are compared only if they share something that few others have, which keeps the work in
# proportion to their number.
_FEW_CARDS = 16
_RAREST_FEATURES = 4


class CardText(Struct, frozen=True, gc=False):
    """A card's words, without punctuation. `own_id` is empty unless the notes give it one."""

    question: Words
    answer: Words
    own_id: str = ""


def card_text(question: str, answer: str, own_id: str = "") -> CardText:
    return CardText(_words(question), _words(answer), own_id)


def _words(text: str) -> Words:
    words = _WORD.findall(_PUNCTUATION.sub(" ", _BOLD.sub(r"\1", text)))
    # A letter by itself is a symbol, and X is not x. All cards share one copy of each word.
    return tuple([intern(word.lower() if len(word) > 1 else word) for word in words]) or (text,)


def parts_kept(old: CardText, new: CardText) -> int:
    """How many of the id, the question and the answer are the same, but for typos.

    Many cards share an answer, so that counts only under a similar question.
    """
    same_id = old.own_id == new.own_id != ""
    question = same_but_for_typos(old.question, new.question)
    answer = same_but_for_typos(old.answer, new.answer) and (
        question or same_id or similarity(old.question, new.question) >= 0.4
    )
    return same_id + question + answer


def same_but_for_typos(old: Words, new: Words) -> bool:
    if len(old) != len(new):
        return False
    return all(one == other or _is_typo(one, other) for one, other in zip(old, new, strict=True))


def _is_typo(one: str, other: str) -> bool:
    """Two neighbouring letters are swapped, or one is missing or wrong well inside the word.

    Near either end, one letter often makes another word: ethyl and methyl, nitrate and nitrite.
    """
    short, long = sorted((one, other), key=len)
    if not (one + other).isalpha():
        return False
    at = next((at for at, letter in enumerate(short) if letter != long[at]), len(short))
    if len(short) < len(long):
        return len(long) >= 5 and 0 < at < len(short) and short[at:] == long[at + 1 :]
    swapped = short[:at] + short[at : at + 2][::-1] + short[at + 2 :]
    inside = 3 <= at < len(long) - 3
    return (len(long) >= 3 and swapped == long) or (inside and short[at + 1 :] == long[at + 1 :])


def similarity(old: Words, new: Words) -> float:
    """The share of words and of pairs of words that both have, from 0 to 1."""
    one, other = ({*words, *pairwise(("", *words, ""))} for words in (old, new))
    return 2 * len(one & other) / (len(one) + len(other))


def changed_words(old: CardText, new: CardText) -> tuple[Words, Words]:
    """The words that an edit removed, and those that it added."""
    before, after = Counter(old.question + old.answer), Counter(new.question + new.answer)
    return tuple(before - after), tuple(after - before)


def comparable_pairs(
    old: Iterable[CardText], new: Sequence[CardText]
) -> Iterator[tuple[int, CardText, int]]:
    """An old card after its position, and that of a new one with its id, side or rare phrase.

    It holds one old card at a time.
    """
    rare = RareFeatures(map(_features, new), _FEW_CARDS)
    for position, card in enumerate(old):
        rarest = sorted(rare.holders(_features(card)), key=len)[:_RAREST_FEATURES]
        others = set[int]().union(*rarest, *rare.holders(map(hash, _whole_parts(card))))
        yield from ((position, card, other) for other in sorted(others))


def _whole_parts(card: CardText) -> list[Hashable]:
    return [("Q", card.question), ("A", card.answer), *[("id", card.own_id)] * bool(card.own_id)]


def _features(card: CardText) -> list[int]:
    words = card.question + card.answer
    numbers = tuple(filter(str.isdigit, words))
    return list(dict.fromkeys(map(hash, [*_whole_parts(card), numbers, *words, *pairwise(words)])))


def likely_matches(
    old: Iterable[CardText], new: Sequence[CardText], allowed: Callable[[int, int], bool]
) -> Iterator[tuple[int, int, float]]:
    """The positions of an old card and its likely edit, with a score. Each card comes once."""
    scored = []
    for left, was, right in comparable_pairs(old, new):
        now = new[right]
        question = similarity(was.question, now.question)
        answer = similarity(was.answer, now.answer)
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


class EditKind(Struct, frozen=True):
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
