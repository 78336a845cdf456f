"""Makes cards of the titles in a note, as far as the learner has agreed to that.

A title gets points for each sign that it is a question. With enough of them it is one of the
"questions". The other titles, and the questions whose answers are in doubt, are "topics", which
the learner is asked about separately.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from itertools import zip_longest
from typing import NamedTuple

from study.course.conversion.question_answers import (
    card_of,
    end_of_container,
    file_as_card,
    has_answer_label,
    is_doubtful,
    points_at_code,
)
from study.course.conversion.question_titles import BOLD, ITEM, SUMMARY, Title, prose_of, titles_in
from study.course.conversion.question_wording import ends_asking, is_about_the_notes
from study.course.markdown.blocks import FoundCard
from study.course.notes_file import NotesFile

# Prose uses bold type too, and lists even more, so those need more points than a heading.
_NEEDED_BY_HEADING, _NEEDED_BY_BOLD, _NEEDED_BY_ITEM = 2, 3, 5
_SERIES = 3
_FEW, _MOST_STEPS = 5, 12
_PROJECT_FILE = re.compile(r"README|CONTRIBUTING|[A-Z]++_[A-Z]")
_OWN_CARD = re.compile(r"\n[QC] ?[:：]")
# This is looked for in code too, where a stray fence may have put it.
_ASKING_HEADING = re.compile(r"\s*+#{2,6} .*[?？][^\w?？]*+$")


class TitleCards(NamedTuple):
    cards: Sequence[FoundCard] = ()
    # What there would be besides, if the learner agreed: how many questions, and the topics' lines.
    questions_offered: int = 0
    topics_offered: tuple[int, ...] = ()


def cards_from_titles(
    file: NotesFile, start: int, found: Sequence[FoundCard], *, is_deck: bool
) -> TitleCards:
    """Reads from offset `start` on. A title above a card, such as one of `found`, makes none."""
    if is_deck and not file.takes_questions:
        return TitleCards()
    note = _Note(file, start, {card.line for card in found})
    questions, doubtful = note.questions()
    if questions and not file.takes_questions:
        return TitleCards(questions_offered=len(questions))
    covered = {line for it in questions + doubtful for line in range(it.line, it.last_line + 1)}
    topics = doubtful + (note.topics(covered) if covered or not is_deck else [])
    offers = tuple(sorted(card.line for card in topics))
    if not file.takes_questions:
        return TitleCards(topics_offered=offers)
    asking = note.asking_lines(covered, in_prose=bool(covered) or not is_deck)
    file.report_lines(
        sorted(asking - {card.line for card in (*found, *questions, *topics)}),
        "These may be questions, and are not taken. Each needs to be a heading that ends with ?, "
        "with its answer below",
        "以下各行可能是问题，但未收录。问题须写成以问号结尾的标题，且下方有答案",
    )
    if file.takes_topics:
        return TitleCards(questions + topics)
    file.report_lines(
        [card.line for card in doubtful],
        "These questions are not taken, since their answers look unfinished or misplaced. "
        "`study add --topics` takes them",
        "以下问题的答案似乎不完整或位置不对，未收录。可用 `study add --topics` 收录",
    )
    return TitleCards(questions, topics_offered=offers)


class _Note:
    def __init__(self, file: NotesFile, start: int, other_cards: set[int]) -> None:
        text = file.text
        self._text, self._start, self._prose = text, start, prose_of(text)
        self._other_cards = other_cards
        self.titles = titles_in(text, self._prose, start)
        pairs = list(zip_longest(self.titles, self.titles[1:]))
        self._next_start = {title: later.start if later else len(text) for title, later in pairs}
        tight = {it for it, later in pairs if later and it.level == later.level >= BOLD}
        bare = {title for title in tight if not self._has_text(title)}
        lists = _lists_of(self.titles)
        self._in_series = _where_common(lists, lambda title: title.asks, 3 / 4)
        self._in_bare_list = _where_common(lists, bare.__contains__, 1 / 2, least=2)
        self._in_puzzles = _where_common(lists, points_at_code, 1 / 3)
        self._questions = set(filter(self._is_question, self.titles))
        # A few sections of a project's README or CONTRIBUTING ask about that project.
        sections = {it for it in self._questions - set(self.titles[:1]) if not it.is_listed}
        sections = {it for it in sections if it.level <= 2 or "README" not in file.stem}
        is_few = len(sections) <= _FEW and 3 * len(self._questions) < len(self.titles)
        if is_few and _PROJECT_FILE.match(file.stem):
            self._questions -= sections

    def questions(self) -> tuple[list[FoundCard], list[FoundCard]]:
        """The sure cards and the doubtful ones. An answer may hold more, but not as its items."""
        cards, doubtful, answered_to = {}, set(), 0
        for at, title in enumerate(self.titles):
            is_part = not title.text if title.label else title.level >= ITEM
            is_inner = is_part and title.line <= answered_to
            card = self._card(at) if title in self._questions and not is_inner else None
            if card and card.question and card.answer:
                cards[title], answered_to = card, max(answered_to, card.last_line)
                if is_doubtful(title, card, title in self._in_bare_list):
                    doubtful.add(card.line)
        asked = self._in_context(cards)
        # A learner could not tell which of its many answers a repeated "Why?" wants.
        uses = Counter(card.question for card in asked)
        asked = [card for card in asked if uses[card.question] < _SERIES]
        sure = [card for card in asked if card.line not in doubtful]
        rest = [card for card in asked if card.line in doubtful]
        return sure or file_as_card(self._text, self._start), rest

    def topics(self, covered: set[int]) -> list[FoundCard]:
        """The other titles that have text below them, outside the `covered` lines."""
        cards, answered_to = {}, 0
        for at, title in enumerate(self.titles):
            is_topic = title.is_heading or title.is_listed or title.asks
            is_free = title.line not in covered and title.line > answered_to
            if is_topic and is_free and title not in self._questions:
                card = None if is_about_the_notes(title.text) else self._card(at)
                if card and card.question and card.answer:
                    cards[title], answered_to = card, card.last_line
        return self._in_context(cards)

    def asking_lines(self, covered: set[int], *, in_prose: bool) -> set[int]:
        """The titles that ask, wherever they are, and other such lines outside `covered`."""
        written, prose = self._text.split("\n"), self._prose.split("\n")
        sure = {it.line for it in self.titles if it.asks and it.text and it.level < ITEM}
        sure.update(title.line for title in self._questions if title.level < BOLD)
        sure.update(n for n, line in enumerate(written, 1) if _ASKING_HEADING.match(line))
        others = {title.line for title in self.titles if title.asks or title in self._questions}
        others.update(n for n, line in enumerate(prose, 1) if ends_asking(line))
        # A table of contents repeats the questions.
        others = {line for line in others - covered if "](#" not in written[line - 1]}
        return sure | others if in_prose and (covered or len(others) >= _SERIES) else sure

    def _is_question(self, title: Title) -> bool:
        in_series = title in self._in_series
        points = title.points + in_series + (title.is_listed and (in_series or title.asks))
        points += 2 * has_answer_label(title, self._prose, self._next_start[title])
        # Bold type also stresses a statement, or leads in to a list.
        points -= title.level >= BOLD and title.text.endswith(("。", ":", "："))
        needed = _NEEDED_BY_BOLD if title.level >= BOLD else _NEEDED_BY_HEADING
        needed = _NEEDED_BY_ITEM if title.level >= ITEM and not title.label else needed
        return points >= needed and not is_about_the_notes(title.text)

    def _card(self, at: int) -> FoundCard | None:
        """None if there are cards in another syntax below the title."""
        title = self.titles[at]
        later = (self.titles[each] for each in range(at + 1, len(self.titles)))
        ends = (it for it in later if self._ends(title, it) and not self._is_folded(title, it))
        end = next((it.start for it in ends), len(self._text))
        end = end_of_container(title, self._text, self._prose, end)
        card = card_of(title, self._text, self._prose, end, is_puzzle=title in self._in_puzzles)
        is_free = self._other_cards.isdisjoint(range(card.line, card.last_line + 1))
        return card if is_free and not _OWN_CARD.search(self._prose, title.end, end) else None

    def _ends(self, title: Title, later: Title) -> bool:
        """Whether the later title is no part of the title's answer."""
        if later.level <= min(title.level, SUMMARY):
            return True
        is_question, is_peer = later in self._questions, later.is_listed >= title.is_listed
        if title not in self._questions:
            return is_question or (is_peer and later.level <= max(title.level, SUMMARY))
        is_next = title.number and 0 < (later.number or 0) - title.number <= 1 + is_question
        if later.level > title.level:
            # People slip in the level of a question, or put a whole series under a first one.
            is_alike = later.level < ITEM and is_peer and later in self._in_series
            is_alike = is_next or (is_alike and (title.is_listed or title.level > 1))
            is_labelled = later.label and (later.text or later.number)
            is_apart = is_labelled or (is_alike and not 0 < title.depth < later.depth)
            may_ask = is_question or (later.is_heading and (later.number or 0) > _MOST_STEPS)
            return bool(is_apart and may_ask and self._has_text(title))
        if is_question or later.asks or later.level >= ITEM:
            return is_peer or bool(later.label)
        if title.is_listed or title in self._in_series:
            return bool(is_next)
        # One bold title among others ends at the next, unless its answer has not begun.
        above = self._text[title.end : later.start].strip()
        return bool(above) and not (later.is_listed or above[-1] in ":：" or above[:2] == "**")

    def _is_folded(self, title: Title, later: Title) -> bool:
        """Whether the later title only names a part of what is folded away below the title."""
        span = title.end, later.end
        is_open = self._prose.rfind("<details", *span) > self._prose.rfind("</details", *span)
        return (
            is_open
            and title.is_heading
            and title in self._questions
            and later not in self._questions
        )

    def _has_text(self, title: Title) -> bool:
        return bool(self._text[title.end : self._next_start[title]].strip())

    def _in_context(self, cards: dict[Title, FoundCard]) -> list[FoundCard]:
        """Each quotes the title above it, but for the note's own, which a review shows anyway."""
        above: list[Title] = []
        for title in self.titles:
            while above and (
                above[-1].level >= title.level
                or (above[-1] in cards and cards[above[-1]].last_line < title.line)
            ):
                above.pop()
            parent = above[-1] if above else None
            if parent and parent.text and title in cards:
                is_shown = parent is self.titles[0] and parent.level <= 1
                if not (is_shown or is_about_the_notes(parent.text)):
                    cards[title].question += f"\n\n> ↑ {' '.join(parent.text.split())}"
            if title.is_heading or title in cards:
                above.append(title)
        return list(cards.values())


def _lists_of(titles: list[Title]) -> list[list[Title]]:
    """Groups the titles that are written alike and stand under the same heading."""
    lists, above = defaultdict(list), list[Title]()
    for title in titles:
        while above and above[-1].level >= title.level:
            above.pop()
        # A bold line such as "Example:" leads in to a part of an answer.
        if title.is_heading or title.asks or not title.text.endswith((":", "：")):
            lists[above[-1] if above else None, title.level, title.is_listed].append(title)
        if title.is_heading:
            above.append(title)
    return list(lists.values())


def _where_common(
    lists: list[list[Title]], sign: Callable[[Title], bool], share: float, least: int = _SERIES
) -> set[Title]:
    """All the titles of each list in which at least that share and number have the sign."""
    common = (each for each in lists if sum(map(sign, each)) >= max(least, share * len(each)))
    return {title for each in common for title in each}
