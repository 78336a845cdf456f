"""What became of a question or an answer: typos mended, words added, one thing put for another."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import cached_property

from study.course.edits.typos import doubtful_typos
from study.course.edits.vocabulary import (
    ASKING,
    ASKING_PHRASE,
    DENIALS,
    FILLER,
    HAN,
    IS_HAN,
    JOINING,
    SHARED_OPENING,
    VERDICTS,
)
from study.course.naming import BLANK

_WORD = re.compile(rf"《[^《》]++》|[{HAN}]|\d++(?:\.\d++)?|[^\W\d{HAN}]++|\S")
# Emphasis and the punctuation of sentences. Elsewhere, as in `a?b` or 2**3, marks carry meaning.
_DECORATION = re.compile(
    r"""[，。？！；：、“”‘’\u2060$`"] | (?<=[\w)`$*\]"”\0])[.,;:?]++(?=\s|$)
      | ['’]s\b | (?<=s)'(?=\s) | 哪一?[里个座些种位条] | 是不是 | 是否 | (?<=[a-z]{2})-(?=[a-z]{2})
      | (?<![A-Za-z0-9*])\*{1,2}+(?=\S) | (?<=[^\s*])\*{1,2}+(?![A-Za-z0-9(])""",
    re.VERBOSE,
)
_ARTICLE = re.compile(r"^A(?= [a-z\[*])(?! (?:is|and|or)\b)")
_LAST_VERB = re.compile(r"What (?:does|do|did) .* ([a-z]+)\??")
_QUOTED = re.compile(r'`[^`]++`|"[^"]++"|“[^“”]++”|\$[^$]++\$')
_NAME = re.compile(r"(?<=[\w,] )[A-Z][A-Za-z]++|^[A-Z][a-z]++(?=['’]s)")
_LOWER_CASE_WORD = re.compile(r"(?<![\w\\])[a-z]{4}")
_ENDING = re.compile(r"(?<=[a-z]{3})(?:i[sz])?(?:ing|ed|es|e|(?<!s)s)$")
_GAP = "\0"


def _split(text: str) -> list[str]:
    plain = unicodedata.normalize("NFKC", _DECORATION.sub(" ", text.replace(BLANK, _GAP)))
    # A letter by itself is a symbol, and X is not x.
    return [word.lower() if len(word) > 1 else word for word in _WORD.findall(plain)]


def _stem(word: str) -> str:
    return _ENDING.sub("", word)


def _is_symbol(word: str) -> bool:
    return not word.isalpha() or (len(word) == 1 and not IS_HAN(word))


_ASKING = set(map(_stem, ASKING))
_LITTLE = set(map(_stem, JOINING))


class Side:
    """A question or an answer, reduced to the words that carry its meaning."""

    def __init__(self, text: str) -> None:
        self.text = _ARTICLE.sub("a", text)
        self.all_words = _split(self.text)
        words = [word for word in self.all_words if word not in FILLER]
        self.words = tuple(words or self.all_words or [text])

    @cached_property
    def is_verdict(self) -> bool:
        return VERDICTS.issuperset(self.words)

    @cached_property
    def weight(self) -> float:
        """How particular it is, in words. Many cards share a number, a name or a short formula."""
        telling = [word for word in self.words if word not in JOINING and not self.is_verdict]
        han = sum(1 for word in telling if IS_HAN(word))
        symbols = sum(1 for word in telling if _is_symbol(word) and word not in "(){}")
        words = sum(1 for word in telling if not _is_symbol(word)) - han
        if symbols > words + han:
            return (symbols + words) / 2 if symbols + words >= 10 else 0
        is_name = "·" in self.text if han else not _LOWER_CASE_WORD.search(self.text)
        weight = words + han / 2
        if is_name:
            return min(weight, 1)
        return weight / 2 if SHARED_OPENING.match(self.text) else weight

    @cached_property
    def stems(self) -> set[str]:
        return set(map(_stem, self.words))

    @cached_property
    def subject(self) -> list[str]:
        """What a question is about: its stems, without the ways of asking."""
        quoted = set(_split(" ".join(_QUOTED.findall(self.text)))) - set("(){}\\")
        words = _split(ASKING_PHRASE.sub(" ", self.text))
        return [
            _stem(word)
            for word in words
            if word in quoted
            or not (word in FILLER or word in (_GAP, "\\") or _stem(word) in _ASKING)
        ]

    @cached_property
    def names(self) -> set[str]:
        return {_stem(name.lower()) for name in _NAME.findall(self.text)}

    @cached_property
    def verb(self) -> set[str]:
        """The last word of "What does the rule yield?", if the question has that form."""
        asked = _LAST_VERB.fullmatch(self.text)
        return {_stem(asked[1])} if asked else set()


class Change:
    """What became of one side, word for word."""

    def __init__(self, old: Side, new: Side) -> None:
        self.old, self.new = old, new
        doubtful = doubtful_typos(old.words, new.words)
        if doubtful is None:
            doubtful = doubtful_typos(old.all_words, new.all_words)
        # Nothing changed but single letters: mended typos, or nitrate for nitrite.
        self.respelt = doubtful is not None
        # Nothing changed but slips that cannot well be other words.
        self.tidied = doubtful == ()
        self.doubtful = doubtful or ()
        before, after = Counter(old.words), Counter(new.words)
        lost, gained = before - after, after - before
        # The share of words that both have, from 0 to 1.
        self.kept = 1 if self.respelt else _share((before & after).total(), lost, gained)
        # Words were only added, or only removed, and none of them was a "not".
        self.extended = not (lost and gained) and DENIALS.isdisjoint(lost + gained)


class Subjects:
    """What became of what a question is about."""

    def __init__(self, old: Side, new: Side) -> None:
        self.lost, self.gained = set(old.subject) - new.stems, set(new.subject) - old.stems
        changed = self.lost | self.gained
        shared = (set(old.subject) | set(new.subject)) - changed
        self.kept = _share(len(shared), self.lost, self.gained)
        self.swapped = bool(self.lost and self.gained)
        shorter, longer = (old, new) if self.gained else (new, old)
        # Nothing else came or went, not even a way of asking: 美国 for 中国 adds no word.
        self.extended = not self.swapped and all(
            word.isascii() and word in _LITTLE for word in shorter.stems - longer.stems
        )
        self.shuffled = old.subject != new.subject and sorted(old.all_words) == sorted(
            new.all_words
        )
        self.denied = not DENIALS.isdisjoint(changed)
        self.renamed = not changed.isdisjoint(old.names | new.names)
        # P(A|B) is not P(B|A), and L1 is not L2.
        symbols = [list(filter(_is_symbol, side.subject)) for side in (old, new)]
        self.other_symbols = symbols[0] != symbols[1]
        self.swapped_symbols = self.other_symbols and all(symbols)
        self.same = bool(shared) and not changed and not self.other_symbols


def _share(shared: int, lost: Iterable[str], gained: Iterable[str]) -> float:
    return 2 * shared / (2 * shared + len([*lost, *gained])) if shared else 0
