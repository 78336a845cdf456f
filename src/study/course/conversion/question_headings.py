"""Finds the questions in notes that have no cards: headings, bold lines and items of lists."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from msgspec.structs import replace

from study.course.conversion.inline_html import lines_without_html
from study.course.conversion.question_titles import (
    ANSWER_LABEL,
    ASKS,
    BOLD,
    ENDS_ASKING,
    ITEM,
    Title,
    may_have_questions,
    prose_of,
    titles_in,
)
from study.course.markdown.blocks import FoundCard
from study.course.markdown.spans import without_comments

_BOLD_THROUGHOUT = re.compile(
    r"\A\s*+(?:<br ?/?>\s*+)?<b>(?= *+\n)(.*?)(?:</b>\s*+(?=</details>)|\Z)", re.DOTALL
)
_BACK_TO_TOP = re.compile(
    r"^[^\w\n\[]*+\[[^\[\]\n]*+\]\((?:#|(?<=[Tt]op\]\())[^()\n]*+\)[^\w\n]*+$", re.MULTILINE
)
_OPENING_LABEL = re.compile(
    rf"\A(?:(?:[\s#>*_]|<p>)*+(?:{ANSWER_LABEL}|A\.[*_]*+\s(?!(?s:.*)\n\W*+B\.))){{1,2}}",
    re.I | re.M,
)
_LABEL_LINE = re.compile(rf"\n[ #>*_]*+(?!A[*_ ]*+[:：]){ANSWER_LABEL}", re.I | re.M)
_ONLY_CLOSES_BOLD = re.compile(r"[^*\n]++\*\*(?:\n|$)")
_CHOICE = re.compile(r"^\W*+(?:[Bb2][.)、:： ]|\[[ x]\])", re.MULTILINE)
_FOLD = re.compile(r"\A\s*+<details[^<>]*+>(?:\s*+<summary>[^<>?？]{0,12}+</summary>)?")
_PLACEHOLDER = re.compile(r"\W*+(?:TODO|TBD|待补充|待完善|参考资料)\W*+$", re.IGNORECASE)
_ONLY_POINTS_AWAY = re.compile(r"\W*+(?:(?:参考\w*+|References?)\W*+$|$|.*https?://)")
_EMPTY_ITEM = re.compile(r"(?:\d++\.)?")
_NEXT_BULLET = re.compile(r" *+\n(?: *+\n)*+( *+)[-*+] ")
_ASKING_BULLET = re.compile(r" *+(?:[-*+]|\d++\.) .*[?？][^\w?？]*+$")
_ONLY_PICTURES = re.compile(r"(?:!\[[^\]]*+\]\([^)]*+\)\s*+)++")
_OWN_CARD = re.compile(r"\n[QC] ?[:：]")
_ONE_CARD = re.compile(r"\s*+((?:[^\n]++\n)++)\s*+(?:(?=<details)|-{3,}+\n)")
_ASKING_LINE = re.compile(r"^.*[?？][^\w\n?？]*+$", re.MULTILINE)
_POINTS_AT_CODE = re.compile(
    r"\b(?:below|following|this) (?:\w++ )?(?:code|snippet|program|expression)|code below"
    r"|(?:[以如]下|下[面列]|这段).{0,6}(?:代码|程序)",
    re.IGNORECASE,
)
_OPENING_CODE = re.compile(r"(?P<block>```.*+\n(?:(?!```).*+\n)*+```) *+\n\s*+(?=\S)")
# This is looked for in code too, where a stray fence may have put it.
_ASKING_HEADING = re.compile(r"\s*+#{2,6} .*[?？][^\w?？]*+$")
# Prose asks now and then too. So many items that ask are a list of questions.
_LIST = 3
_LONGEST_QUESTION = 3000
# In bytes, which weigh Chinese and English alike. More prose below a question already answers it.
_LONGEST_SETTING = 600


class Questions(NamedTuple):
    cards: list[FoundCard]
    # The lines of all titles that ask. Wherever it stands, each must be a card or be reported.
    asking: set[int]
    # The other lines outside the cards that may be questions too.
    doubtful: set[int]


def count_questions(text: str, start: int) -> int:
    is_likely = may_have_questions(text)
    cards = questions_in(text, start).cards if is_likely else _file_as_card(text, start)
    return sum(bool(card.answer) for card in cards)


def questions_in(text: str, start: int) -> Questions:
    """The questions from offset `start` on. A title with nothing below it has an empty answer."""
    prose = prose_of(text)
    titles = titles_in(text, prose, start)
    with_peers = _with_peers(titles)
    spans = list(_spans(with_peers, len(text)))
    if (
        sum(title.level >= ITEM and bool(prose[title.end : end].strip()) for title, end in spans)
        < _LIST
    ):
        kept = [title for title in titles if title.level < ITEM or title.is_labelled]
        spans = list(_spans(_with_peers(kept), len(text)))
    cards, covered = [], set[int]()
    parents, section_ends = _outline(titles)
    unanswered = _ends_of_bare_lists(titles)
    for title, end in spans:
        card = _card(title, text, prose, end)
        if _OWN_CARD.search(prose, title.end, end):
            covered.update(range(title.line, card.last_line + 1))
        elif title.level < ITEM or (
            title.line not in unanswered and _answers_item(title, card.answer, text)
        ):
            if title.level < BOLD and _ONLY_PICTURES.fullmatch(card.answer):
                card.answer = _answer(text[title.end : section_ends.get(title.line)])
            if title.lacks_subject and title.line in parents:
                card = _quoting(card, parents[title.line])
            cards += [card, *_follow_ups(title, titles, text, prose, end)]
            covered.update(range(title.line, card.last_line + 1))
    certain = {
        title.line
        for title in titles
        if title.level < ITEM
        and (title.asks or title.text.lower().startswith(("what ", "why ")))
        and not title.names_section
    }
    certain.update(n for n, line in enumerate(text.split("\n"), 1) if _ASKING_HEADING.match(line))
    if not cards and (cards := _file_as_card(text, start)):
        return Questions(cards, certain, set())
    asking = {title.line for title in with_peers if title.is_question}
    asking.update(n for n, line in enumerate(prose.split("\n"), 1) if _ASKING_LINE.match(line))
    # A numbered or folded title, or one beside the questions, may name a topic that is asked about.
    levels = {title.level for title, _ in spans}
    topics = {
        title.line
        for title in titles
        if title.may_ask
        and (title.level in levels or title.is_folded or (title.is_listed and title.level < BOLD))
    }
    covered.update(title.line for title in titles if title.names_section)
    doubtful = (asking | topics) - covered
    return Questions(cards, certain, doubtful if cards or len(doubtful) >= _LIST else set())


def _ends_of_bare_lists(titles: list[Title]) -> set[int]:
    """The text below a list of questions without answers is no answer to the last of them."""
    runs = (list(run) for level, run in groupby(titles, lambda title: title.level) if level >= ITEM)
    return {
        run[-1].line
        for run in runs
        if len(run) >= _LIST and not any(item.has_text for item in run[-_LIST:-1])
    }


def _answers_item(item: Title, answer: str, text: str) -> bool:
    """In an outline, what follows an item is more questions, or the next item of an outer list."""
    below = _NEXT_BULLET.match(text, item.end)
    if _EMPTY_ITEM.fullmatch(answer) or (below and ITEM + len(below[1]) < item.level):
        return False
    lines = [line for line in answer.split("\n") if line.strip()]
    return 2 * sum(bool(_ASKING_BULLET.match(line)) for line in lines) <= len(lines)


def _outline(titles: list[Title]) -> tuple[dict[int, Title], dict[int, int]]:
    """By line: the heading that each title stands under, and where each heading's section ends."""
    parents, ends, above = {}, {}, list[Title]()
    for title in titles:
        while above and above[-1].level >= title.level:
            ends[above.pop().line] = title.start
        if above:
            parents[title.line] = above[-1]
        if title.level < BOLD:
            above.append(title)
    return parents, ends


def _quoting(card: FoundCard, parent: Title) -> FoundCard:
    return replace(card, question=f"{card.question}\n\n> ↑ {' '.join(parent.text.split())}")


def _follow_ups(
    parent: Title, titles: list[Title], text: str, prose: str, end: int
) -> Iterator[FoundCard]:
    """A title within an answer is a card too if it ends with ?. It quotes what it follows up."""
    first, last = (
        bisect(titles, at, key=lambda title: title.start) for at in (parent.start, end - 1)
    )
    within = [
        title._replace(asks=bool(ENDS_ASKING.search(title.text)), is_labelled=False)
        for title in titles[first:last]
        if title.level < ITEM
    ]
    for title, stop in _spans(within, end):
        if (card := _card(title, text, prose, stop)).answer:
            yield _quoting(card, parent)
        yield from _follow_ups(title, within, text, prose, stop)


def _with_peers(titles: list[Title]) -> list[Title]:
    """Where most titles of a kind are questions, all of them are."""

    def kind(title: Title) -> tuple[int, bool, int]:
        # Bold lines and items are also what ordinary lists are made of, section by section.
        is_local = title.level >= BOLD and not title.is_folded
        return title.level, title.is_listed, title.section if is_local else 0

    uses = Counter(title.text for title in titles)
    asking = Counter(kind(title) for title in titles if title.asks)
    naming = Counter(kind(title) for title in titles if title.may_ask and not title.asks)

    def is_peer(title: Title) -> bool:
        is_part = title.level >= BOLD or uses[title.text] > 1  # as "Example" is of many answers
        if not title.is_listed and (is_part or asking[kind(title)] < _LIST):
            return False
        return title.may_ask and asking[kind(title)] > naming[kind(title)]

    return [title._replace(is_peer=True) if is_peer(title) else title for title in titles]


def _spans(titles: list[Title], length: int) -> Iterator[tuple[Title, int]]:
    """Each question, and where its answer ends. A lesser title is part of the answer."""
    asking: Title | None = None
    for title in titles:
        if asking and _ends(asking, title):
            # A question right above another is only the name of their section.
            if title.level <= asking.level or asking.has_text:
                yield asking, title.start
            asking = None
        if not asking and title.is_question:
            asking = title
    if asking:
        yield asking, length


def _ends(question: Title, title: Title) -> bool:
    if title.is_labelled and not question.is_labelled:
        # As the opening of an answer, 问题： states a problem.
        is_problem = title.level >= ITEM and not title.number and title.text.endswith("。")
        return question.has_text or not (is_problem and ENDS_ASKING.search(question.text))
    # A topic only names the section of the questions below it.
    is_topic = not (question.asks or question.is_listed) or question.names_section
    if title.asks and title.level < ITEM and is_topic:
        return True
    if title.level >= ITEM:
        return title.level <= question.level and title.is_listed >= question.is_listed
    if title.level >= BOLD:
        is_peer = title.level <= question.level and title.is_listed >= question.is_listed
        return title.is_question and is_peer
    is_next = title.is_question and title.is_listed >= question.is_listed
    return title.level <= question.level or is_next


def _card(title: Title, text: str, prose: str, end: int) -> FoundCard:
    """What stands above an `Answer:` line, such as code or choices, is part of the question."""
    label = _LABEL_LINE.search(prose, title.end, end)
    cut = label.start() if label and label.start() - title.end < _LONGEST_QUESTION else title.end
    if not (answer := _answer(text[cut:end])):
        cut, answer = title.end, _answer(text[title.end : end])
    if title.number and title.level >= BOLD and answer.startswith(f"{title.number + 1}. "):
        answer = ""  # It is the next question of a list without answers.
    question = f"{title.text}\n\n{_answer(text[title.end : cut])}".strip()
    wording = question, answer
    # The wording identifies the card. What follows changes only how it is shown.
    above = prose[title.end : cut].replace("\0", "")
    points_at_code = _POINTS_AT_CODE.search(title.text)
    is_explained = len(above.encode()) > _LONGEST_SETTING and not _CHOICE.search(above)
    if answer and is_explained and ASKS.search(title.text) and not points_at_code:
        question, answer = title.text, _answer(text[title.end : end])
    elif points_at_code and question == title.text and (code := _OPENING_CODE.match(answer)):
        question, answer = f"{question}\n\n{code['block']}", answer[code.end() :]
    elif _ONLY_CLOSES_BOLD.match(answer):
        answer = f"**{answer}"  # The label took the opening marks with it.
    last = title.line + text.count("\n", title.start, end - 1)
    return FoundCard(title.line, last, question, answer, wording)


def _answer(body: str) -> str:
    body = _BOLD_THROUGHOUT.sub(r"\1", _FOLD.sub("", without_comments(body)))
    body = _BACK_TO_TOP.sub("", lines_without_html(_OPENING_LABEL.sub("", body)))
    lines = body.strip("\n").split("\n")
    while lines and not lines[-1].strip(" \t-*_"):
        lines.pop()
    if lines and _PLACEHOLDER.match(lines[0]) and all(map(_ONLY_POINTS_AWAY.match, lines[1:])):
        return ""
    margin = min((len(line) - len(line.lstrip()) for line in lines if line.strip()), default=0)
    return "\n".join(line[margin:] for line in lines).strip()


def _file_as_card(text: str, start: int) -> list[FoundCard]:
    """A file that opens with a question, above a rule or a folded answer, is one card."""
    found = _ONE_CARD.match(text, start)
    if not found or not ASKS.search(found[1]) or _OWN_CARD.search(f"\n{text}"):
        return []
    line, question = text.count("\n", 0, found.start(1)) + 1, text[slice(*found.span(1))]
    return [FoundCard(line, text.count("\n") + 1, question.strip(), _answer(text[found.end() :]))]
