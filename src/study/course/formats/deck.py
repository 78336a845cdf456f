"""Reads Markdown as a chapter: a hashcards or repeater deck, or prose with cards among it."""

import re
from collections.abc import Sequence
from copy import copy
from math import inf

from msgspec import Struct
from msgspec.structs import replace

from study.course.calculations.formulas import proven
from study.course.calculations.syntax import BadArithmetic
from study.course.chapter_builder import ChapterBuilder
from study.course.code.function_exercises import with_functions
from study.course.conversion.clozes import ANKI_CLOZE, add_anki_clozes, add_clozes_in_prose
from study.course.conversion.question_headings import cards_from_titles
from study.course.conversion.rewriting import rewritten
from study.course.conversion.wiki_markup import CLUES, from_any_note
from study.course.markdown.answer_parts import AnswerParts, answer_parts
from study.course.markdown.blocks import Block, FoundCard, read_blocks
from study.course.markdown.cloze import BadCloze, cloze_cards
from study.course.markdown.front_matter import Whole, front_matter
from study.course.markdown.lexer import LineKind
from study.course.markdown.naming import slug
from study.course.model import Chapter, Objective
from study.course.notes_file import NotesFile

SUFFIXES = (".md", ".markdown", ".txt")
PRIORITY = 1

# "C: the inverse of the penalty" explains a parameter. Only brackets make it a card.
_CARD = re.compile(
    r"^(?:[QqＱｑ] ?[:：]|[CcＣ] ?[:：][^\n\[]*+\[[^\n\]]++\])|[?？] ?::|\{\{c\d++::", re.MULTILINE
)
_MORE = re.compile(r"\n(?:More|更多) ?[:：]")
_WORD_PAIR = r"[^\t\n]*::[^\t\n]*"


class _DeckSettings(Struct):
    id: str = ""
    title: str = ""
    # What hashcards calls the title.
    name: str = ""
    order: Whole = 0
    prerequisites: tuple[str, ...] = ()
    objectives: tuple[Objective, ...] = ()
    core: tuple[str, ...] = ()
    short_cards: bool = False


def recognises(file: NotesFile) -> bool:
    """Plain text is a deck if it has a card, or if most of its lines are word::meaning."""
    return file.suffix != ".txt" or bool(_CARD.search(file.text)) or file.mostly(_WORD_PAIR)


def read(file: NotesFile) -> Chapter:
    chapter = with_functions(file, read_markdown(file))
    is_wiki = any(clue in file.text for clue in CLUES)
    return rewritten(chapter, from_any_note) if is_wiki else chapter


def read_markdown(
    file: NotesFile, name: str = "", *, found: Sequence[FoundCard] = (), one_liners: bool = True
) -> Chapter:
    """`name` stands in for the file's own name as the default id and title.

    `found` are the cards that the file has in another tool's syntax.
    """
    settings, start = front_matter(file, _DeckSettings)
    draft = ChapterBuilder(file)
    declared = settings.title or settings.name
    titled = cards_from_titles(file, start, found, is_deck=bool(found or _CARD.search(file.text)))
    title = add_blocks(draft, start, declared, [*found, *titled.cards], one_liners=one_liners)
    chapter = draft.chapter(title or declared or name)
    return replace(
        chapter,
        id=draft.checked_id(settings.id, 1) if settings.id else slug(name or file.stem),
        order=settings.order,
        prerequisites=settings.prerequisites,
        objectives=settings.objectives,
        core=settings.core,
        short_cards=settings.short_cards,
        questions_offered=titled.questions_offered,
        topics_offered=titled.topics_offered,
    )


def add_blocks(
    draft: ChapterBuilder,
    start: int = 0,
    declared: str | None = "",
    found: Sequence[FoundCard] = (),
    *,
    one_liners: bool = True,
) -> str:
    """Adds the draft's file from offset `start` on, and returns the title that opens it, if any.

    A heading that differs from a `declared` title opens a section. With None, every heading does.
    """
    title = ""
    waiting = sorted(found, key=lambda card: card.line)[::-1]
    lexed = draft.file
    if found:
        lexed = copy(lexed)
        lexed.settled = {line for card in found for line in range(card.line, card.last_line + 1)}
    for index, block in enumerate(read_blocks(lexed, start, one_liners=one_liners)):
        if waiting:
            _add_found(draft, waiting, block.line)
        if block.kind is LineKind.PROSE:
            draft.add_prose(add_clozes_in_prose(draft, block.text, block.line))
        elif block.kind is not LineKind.HEADING:
            _add_cards(draft, block)
        elif index == 0 and block.level == 1 and declared in ("", block.text):
            title = draft.split_id(block.text, block.line)[0]
        else:
            draft.open_section(block.text, block.level, block.line)
    _add_found(draft, waiting, inf)
    return title


def _add_found(draft: ChapterBuilder, waiting: list[FoundCard], before: float) -> None:
    """Adds the cards above a line. They are taken from the end of the list."""
    while waiting and waiting[-1].line < before:
        card = waiting.pop()
        draft.add_card(card.question, card.answer, (), card.line, wording=card.wording)


def _add_cards(draft: ChapterBuilder, entry: Block) -> None:
    text, explicit_id = draft.split_id(entry.text, entry.line)
    hints, tags = tuple(entry.hints), entry.tags
    if entry.kind is LineKind.QUESTION:
        parts = _parts(draft, entry)
        draft.add_card(text, entry.answer, hints, entry.line, explicit_id, parts=parts, tags=tags)
        return
    if ANKI_CLOZE.search(text):
        text, *more = _MORE.split(text, maxsplit=1)
        add_anki_clozes(draft, text, entry.line, hints, "".join(more).strip(), explicit_id, tags)
        return
    try:
        cards = cloze_cards(text)
    except BadCloze as error:
        draft.file.report(entry.line, *error.args)
        draft.add_prose(f"C: {entry.text}")
        return
    if explicit_id and len(cards) > 1:
        draft.file.report(
            entry.line,
            f"The id {explicit_id} is not used: an id names one card, and this makes several.",
            f"id {explicit_id} 未采用：一个 id 只对应一张卡片，而这里有多个空。",
        )
        explicit_id = None
    for (question, answer), wording in cards:
        draft.add_card(
            question, answer, hints, entry.line, explicit_id, wording, tags=tags, cloze=text
        )


def _parts(draft: ChapterBuilder, entry: Block) -> AnswerParts | None:
    """A card whose formula does not work is kept as it was written, and goes unchecked."""
    parts = answer_parts(entry.answer)
    try:
        if parts and parts.formula:
            proven(parts.formula)
    except BadArithmetic as error:
        draft.file.report(
            entry.line,
            f"Answers to this card are not checked, since its formula cannot be used: {error}.",
            f"此卡片的公式无法使用，不会核对作答：{error}。",
        )
        return None
    return parts
