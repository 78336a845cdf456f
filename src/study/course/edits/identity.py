"""Which cards that vanished from the notes were really edited into which new ones."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import pairwise, product
from typing import NamedTuple

from msgspec import Struct

from study.course.edits.likeness import Proof, Reduced, Setting, weigh

# Cards are compared only if they share something that at most so many others have, and only for
# the few rarest such things. That keeps the work in proportion to the number of cards.
_CROWD = 6
_RAREST = 3
_WORDS_INDEXED = 40


class Wording(Struct, frozen=True):
    """Equal spots, unless empty, say that one card stands exactly where the other stood."""

    id: str
    question: str
    answer: str
    spot: str = ""


class Matches(Struct, frozen=True):
    """Pairs of a gone id and an arrived id. No id appears twice."""

    sure: list[tuple[str, str]]
    unclear: list[tuple[str, str]]


# The positions of a gone card and an arrived one.
_Pair = tuple[int, int]


class _Evidence(NamedTuple):
    proof: Proof
    same_spot: bool
    score: float


class _Cards:
    """One side of the comparison."""

    def __init__(self, wordings: Sequence[Wording]) -> None:
        self.wordings = list({wording.id: wording for wording in wordings}.values())
        self.reduced = [Reduced(wording.question, wording.answer) for wording in self.wordings]
        self.questions = Counter(card.asked for card in self.reduced)
        self.answers = Counter(card.answer.words for card in self.reduced)
        sentences = defaultdict(list)
        for card in self.reduced:
            if card.sentence:
                sentences[card.sentence].append(card)
        for siblings in sentences.values():
            siblings.sort(key=lambda card: card.blank_at)
            deletions = [card.answer.words for card in siblings]
            # That several parts all stayed the same says more than their words do.
            weight = sum(card.answer.weight + 1 for card in siblings) - 1
            parts, totals, seen = set(deletions), Counter(deletions), Counter[tuple[str, ...]]()
            for card, hidden in zip(siblings, deletions, strict=True):
                card.deletions, card.hidden_weight = parts, weight
                card.twin = seen[hidden], totals[hidden]
                seen[hidden] += 1

    def whole_parts(self, index: int) -> list[Hashable]:
        card, spot = self.reduced[index], self.wordings[index].spot
        question, answer = card.question.words, card.answer.words
        parts: list[Hashable] = [("q", question), ("a", answer), (question, answer)]
        return [*parts, spot, (spot, answer, card.twin)] if spot else parts

    def phrases(self, index: int) -> Iterable[Hashable]:
        card = self.reduced[index]
        words = card.question.words[:_WORDS_INDEXED] + card.answer.words[:_WORDS_INDEXED]
        return dict.fromkeys([*words, *map(" ".join, pairwise(words))])


def match_edits(gone: Sequence[Wording], arrived: Sequence[Wording]) -> Matches:
    """Two different cards are never sure. What may be an edit but is not certain is unclear."""
    if not gone or not arrived:
        return Matches([], [])
    old, new = _Cards(gone), _Cards(arrived)
    everyone = range(len(old.reduced)), range(len(new.reduced))
    evidence = _weighed(old, new, _sharing(everyone, old.whole_parts, new.whole_parts, limit=5))
    rest = _unmatched(everyone, _certain(evidence))
    alike = _sharing(rest, old.phrases, new.phrases, limit=_RAREST)
    evidence |= _weighed(old, new, (pair for pair in alike if pair not in evidence))
    sure = _certain(evidence)
    sure += _siblings(old, new, sure, _unmatched(everyone, sure))
    unclear = _best_remaining(evidence, _unmatched(everyone, sure))

    def ids(pairs: list[_Pair]) -> list[tuple[str, str]]:
        return [(old.wordings[left].id, new.wordings[right].id) for left, right in sorted(pairs)]

    return Matches(ids(sure), ids(unclear))


_Sides = tuple[Sequence[int], Sequence[int]]
_Features = Callable[[int], Iterable[Hashable]]


def _unmatched(sides: _Sides, pairs: list[_Pair]) -> _Sides:
    lefts, rights = {left for left, _ in pairs}, {right for _, right in pairs}
    return [i for i in sides[0] if i not in lefts], [i for i in sides[1] if i not in rights]


def _sharing(sides: _Sides, of_old: _Features, of_new: _Features, limit: int) -> Iterator[_Pair]:
    holders: defaultdict[Hashable, list[int]] = defaultdict(list)
    for right in sides[1] if sides[0] else ():
        for feature in of_new(right):
            holders[feature].append(right)
    for left in sides[0] if holders else ():
        groups = sorted(filter(None, map(holders.get, of_old(left))), key=len)[:limit]
        rights = {right for group in groups if len(group) <= _CROWD for right in group}
        yield from product([left], sorted(rights))


def _weighed(old: _Cards, new: _Cards, pairs: Iterable[_Pair]) -> dict[_Pair, _Evidence]:
    evidence = {}
    for left, right in pairs:
        was, now = old.reduced[left], new.reduced[right]
        setting = Setting(
            same_spot=old.wordings[left].spot == new.wordings[right].spot != "",
            lone_question=old.questions[was.asked] == new.questions[now.asked] == 1,
            lone_answer=old.answers[was.answer.words] == new.answers[now.answer.words] == 1,
        )
        proof, score = weigh(was, now, setting)
        if proof:
            evidence[left, right] = _Evidence(proof, setting.same_spot, score)
    return evidence


def _certain(evidence: dict[_Pair, _Evidence]) -> list[_Pair]:
    """The proven pairs in which neither card has an equally good rival."""
    proven = {pair: each[:2] for pair, each in evidence.items() if each.proof >= Proof.EDITED}
    claims = defaultdict(list)
    for pair, strength in proven.items():
        for card in enumerate(pair):
            claims[card].append(strength)
    winning = {
        card: max(strengths)
        for card, strengths in claims.items()
        if strengths.count(max(strengths)) == 1
    }
    return [
        pair
        for pair, strength in proven.items()
        if all(winning.get(card) == strength for card in enumerate(pair))
    ]


def _siblings(old: _Cards, new: _Cards, sure: list[_Pair], rest: _Sides) -> list[_Pair]:
    """Once one cloze card shows what became of its sentence, its siblings follow it there."""
    links = {(old.reduced[left].sentence, new.reduced[right].sentence) for left, right in sure}
    olds, news = Counter(was for was, _ in links), Counter(now for _, now in links)
    became = {was: now for was, now in links if was and now and olds[was] == news[now] == 1}
    waiting = {
        (card.sentence, card.answer.words, card.twin): right
        for right in rest[1]
        if (card := new.reduced[right]).sentence
    }
    return [
        (left, waiting.pop(key))
        for left in rest[0]
        if (card := old.reduced[left]).sentence in became
        and (key := (became[card.sentence], card.answer.words, card.twin)) in waiting
    ]


def _best_remaining(evidence: dict[_Pair, _Evidence], rest: _Sides) -> list[_Pair]:
    lefts, rights = map(set, rest)
    pairs = []
    for left, right in sorted(evidence, key=lambda pair: -evidence[pair].score):
        if left in lefts and right in rights:
            lefts.remove(left)
            rights.remove(right)
            pairs.append((left, right))
    return pairs
