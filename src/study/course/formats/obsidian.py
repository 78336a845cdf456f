"""Reads an Obsidian note, with the cards that the Spaced Repetition plugin finds in it."""

import re
from collections.abc import Iterator
from fnmatch import fnmatch
from pathlib import Path
from typing import NamedTuple

from study.course.code.function_exercises import with_functions
from study.course.conversion.clozes import cloze_sides
from study.course.conversion.obsidian_settings import (
    PluginSettings,
    cloze_in,
    cloze_patterns,
    settings_in,
)
from study.course.conversion.rewriting import rewritten
from study.course.conversion.wiki_markup import from_vault, replaced
from study.course.formats.deck import read_markdown
from study.course.markdown.blocks import FoundCard
from study.course.markdown.cloze import BadCloze
from study.course.markdown.front_matter import FRONT_MATTER
from study.course.markdown.lexer import LineKind, find_marks
from study.course.markdown.one_line_cards import is_metadata, separators_in, settle_pairs
from study.course.markdown.spans import block_masked, masked, without_comments
from study.course.model import Chapter
from study.course.notes_file import NotesFile
from study.course.sources import OBSIDIAN_DATAVIEW, OBSIDIAN_PLUGIN, OBSIDIAN_VAULT

SUFFIXES = (".md", ".markdown")
PRIORITY = 2

_SCHEDULE = "<!--SR:"
_LISTED_TAGS = re.compile(r"^tags?:(.*+(?:\n[ \t]*+- .*+)*+)", re.MULTILINE | re.IGNORECASE)
_TAG = re.compile(r"(?<![^\s*_])#([^\s!-,.:-@\[-^`{-~\0，。]++)")
_ONLY_TAGS = re.compile(r"(?:\s*+#[^\s#]++)++\s*+")
_HEADING = re.compile(r"\A#{1,6} ")
_OWN_TAG = re.compile(r"[Qq] ?[:：](?!:)|C ?[:：](?!:).*\]")
_OWN_QUESTION = re.compile(r"^[QC] ?[:：]", re.MULTILINE)
_FIELD = re.compile(r"^([\w >*+/-]++)(?<! ):: ?", re.MULTILINE)
# As in a diary's `sleep:: 7`.
_TALLY = re.compile(r":: [\d.]*+ *+$", re.MULTILINE)
_WORD_LIST = 12
_OWN_ANSWER = re.compile(r"[Aa] ?[:：](?!:)")
_ANKI_CLOZE = re.compile(r"\{\{c\d++::")
_QUESTION_MARK_LINE = re.compile(r"\n\?\??[ \t]*+\n")
_BULLET = re.compile(r"\A[-*+] ")
_SCHEDULE_CALLOUT = re.compile(r"^> \[!sr\|card-metadata\].*+(?:\n>.*+)*+", re.MULTILINE)


class _Line(NamedTuple):
    """A line, or several that a block of code, a formula or a comment holds together."""

    number: int
    text: str
    # The same, with code, maths and comments masked.
    prose: str


def recognises(file: NotesFile) -> bool:
    if OBSIDIAN_VAULT in file.companions or _SCHEDULE in file.text:
        return True
    if "flashcards" in file.text and _is_deck(file, PluginSettings()):
        return True
    return bool(_QUESTION_MARK_LINE.search(file.text)) and not _OWN_QUESTION.search(file.text)


def read(file: NotesFile) -> Chapter:
    settings = _settings(file)
    is_deck, has_plugin = _is_deck(file, settings), OBSIDIAN_PLUGIN in file.companions
    # Without the plugin's settings its tags are unknown, but it has left its marks.
    is_deck = is_deck or (not has_plugin and _SCHEDULE in file.text)
    scan = _Scan(file, settings, is_deck)
    cards = list(scan.cards()) if is_deck or _QUESTION_MARK_LINE.search(file.text) else []
    if OBSIDIAN_VAULT in file.companions and not is_deck and (cards or _SCHEDULE in file.text):
        line = cards[0].line if cards else file.text.partition(_SCHEDULE)[0].count("\n") + 1
        tag = "".join(settings.flashcard_tags[:1])
        file.report(
            line,
            f"Obsidian's cards in this note are not taken, since it is in no deck. Tag it {tag}.",
            f"这篇笔记不属于任何卡组，其中的 Obsidian 卡片未收录。请给它加上 {tag} 标签。",
        )
        cards, scan = [], _Scan(file, settings, is_deck)
    text = "\n".join(scan.rest)
    has_fields = OBSIDIAN_DATAVIEW in file.companions and not is_deck
    prose = file.excerpt(_with_plain_fields(file, text) if has_fields else text, 0)
    chapter = with_functions(prose, read_markdown(prose, found=cards, one_liners=not is_deck))

    def shown(text: str) -> str:
        def tag(found: re.Match[str]) -> str:
            return "" if _is_among(found[1], settings.flashcard_tags) else found[0]

        return from_vault(replaced(without_comments(text), _TAG, tag))

    return rewritten(chapter, shown)


def _with_plain_fields(file: NotesFile, text: str) -> str:
    """Dataview's `key:: value` is no card, so it loses a colon. A long list of them is words."""
    if "::" not in text or _OWN_QUESTION.search(text) or len(_FIELD.findall(text)) >= _WORD_LIST:
        return text
    # Only the lines that would be cards in any other note are worth a message.
    marks = find_marks(file.excerpt(text, 0, quiet=True), 0)
    settle_pairs(text, marks)
    prose = masked(text)
    file.report_lines(
        [
            it.line
            for it in marks
            if it.kind is LineKind.ONE_LINE_CARD
            and _FIELD.match(prose, it.start)
            and not _TALLY.match(prose, it.end)
        ],
        "These lines are read as Dataview's fields. If they are cards, tag the note #flashcards",
        "以下各行被当作 Dataview 字段。如果它们是卡片，请给笔记加上 #flashcards 标签",
    )
    return replaced(text, _FIELD, lambda field: f"{field[1]}: ")


def _settings(file: NotesFile) -> PluginSettings:
    try:
        return settings_in(file.companion_text(OBSIDIAN_PLUGIN) or "{}")
    except ValueError as error:
        file.report_companion(
            OBSIDIAN_PLUGIN,
            f"These settings cannot be read ({error}), so the plugin's defaults are used.",
            f"无法读取这些设置（{error}），已改用插件的默认设置。",
        )
        return PluginSettings()


def _is_deck(file: NotesFile, settings: PluginSettings) -> bool:
    if vault := file.companions.get(OBSIDIAN_VAULT):
        path = Path(file.path).relative_to(Path(vault).parent).as_posix()
        for ignored in filter(None, settings.note_folders_to_ignore):
            if path.startswith(ignored) or fnmatch(path, ignored.removeprefix("**/")):
                return False
    tags = _TAG.findall(block_masked(file.text)) if "#" in file.text else []
    if front := FRONT_MATTER.match(file.text):
        tags += re.findall(r"[^\s,\[\]\"'#]++", " ".join(_LISTED_TAGS.findall(front[2])))
    if any(_is_among(tag, settings.flashcard_tags_to_ignore) for tag in tags):
        return False
    is_tagged = any(_is_among(tag, settings.flashcard_tags) for tag in tags)
    return is_tagged or settings.convert_folders_to_decks


def _is_among(tag: str, tags: tuple[str, ...]) -> bool:
    """A tag such as #flashcards/algebra counts as #flashcards."""
    return any(f"{tag}/".lower().startswith(f"{each.lstrip('#')}/".lower()) for each in tags)


class _Scan:
    """Finds the cards. `rest` is then the note's lines, with those of questions blanked out."""

    def __init__(self, file: NotesFile, settings: PluginSettings, is_deck: bool) -> None:
        self._file, self._settings, self._is_deck = file, settings, is_deck
        self._text = _SCHEDULE_CALLOUT.sub(lambda it: "\n" * it[0].count("\n"), file.text)
        self._patterns = cloze_patterns(settings) if is_deck else []
        self._dividers = (
            settings.multiline_card_separator,
            settings.multiline_reversed_card_separator,
        )
        self.rest = self._text.split("\n")

    def cards(self) -> Iterator[FoundCard]:
        for passage in self._passages():
            if _has_own_card(passage):
                continue
            front: list[_Line] = []
            back: list[_Line] = []
            for line in passage:
                yield from (pair := self._one_line(line) if self._is_deck else [])
                if back or (front and self._is_divider(line)):
                    back.append(line)
                elif pair:
                    yield from self._cloze(front)
                    front = []
                else:
                    front.append(line)
            yield from self._several_lines(front, back) if back else self._cloze(front)

    def _passages(self) -> Iterator[list[_Line]]:
        """An empty line ends a passage, unless a card is open and the vault has an end marker."""
        marker = self._settings.multiline_card_end_marker
        passage: list[_Line] = []
        is_open = False
        for line in self._lines():
            content = line.prose.strip()
            if (content == marker) if content else not (marker and is_open):
                yield passage
                self._remove([line] if content else [])
                passage, is_open = [], False
                continue
            passage.append(line)
            is_open = is_open or self._is_divider(line)
            is_open = is_open or bool(marker and any(p.search(content) for p in self._patterns))
        yield passage

    def _lines(self) -> Iterator[_Line]:
        front = FRONT_MATTER.match(self._text)
        text = self._text[front.end() :] if front else self._text
        number, position = front[0].count("\n") + 1 if front else 1, 0
        for prose in block_masked(text).split("\n"):
            written = text[position : position + len(prose)]
            yield _Line(number, written, prose)
            number, position = number + written.count("\n") + 1, position + len(prose) + 1

    def _is_divider(self, line: _Line) -> bool:
        return bool(content := line.prose.strip()) and content in self._dividers

    def _one_line(self, line: _Line) -> list[FoundCard]:
        plain = self._settings.single_line_card_separator
        both_ways = self._settings.single_line_reversed_card_separator
        marks = sorted((plain, both_ways), key=len, reverse=True)
        mark = next((each for each in marks if each and each in line.prose), None)
        if not mark or self._is_divider(line) or _ANKI_CLOZE.search(line.prose):
            return []
        at = separators_in(line.prose)[0].start() if mark == "::" else line.prose.index(mark)
        question = _BULLET.sub("", line.text[:at]).strip()
        if is_metadata(line.text) or not question:
            return []
        self._remove([line])
        return _pair([line], question, line.text[at + len(mark) :].strip(), mark != plain)

    def _several_lines(self, front: list[_Line], back: list[_Line]) -> list[FoundCard]:
        front = _without_headings(front)
        self._remove(front + back)
        question, answer = (_joined(side) for side in (front, back[1:]))
        both_ways = back[0].prose.strip() != self._dividers[0]
        return _pair(front + back, _HEADING.sub("", question), answer, both_ways)

    def _cloze(self, lines: list[_Line]) -> Iterator[FoundCard]:
        marked = [line for line in lines if any(p.search(line.prose) for p in self._patterns)]
        if not marked:
            return
        lines = _without_headings(lines, marked[0])
        text, first = _joined(lines), lines[0].number
        try:
            cloze = cloze_in(text, block_masked(text), self._patterns)
            for question, answer in cloze_sides(cloze).values() if cloze else ():
                yield FoundCard(first, lines[-1].number, question, answer)
        except BadCloze as error:
            self._file.report(first, *error.args)

    def _remove(self, lines: list[_Line]) -> None:
        for line in lines:
            count = line.text.count("\n") + 1
            self.rest[line.number - 1 : line.number - 1 + count] = [""] * count


def _has_own_card(passage: list[_Line]) -> bool:
    """Whether it has Q: and A:, or C:, which are read as in any other Markdown."""
    tags = {line.prose[0].upper() for line in passage if _OWN_TAG.match(line.prose)}
    return "C" in tags or bool(tags and any(_OWN_ANSWER.match(line.prose) for line in passage))


def _without_headings(lines: list[_Line], needed: _Line | None = None) -> list[_Line]:
    """Headings, rules and tags right above a card stay in the note, unless they are all it asks."""
    for at, line in enumerate(lines):
        is_text = line.prose.strip("-% ") and not _ONLY_TAGS.fullmatch(line.prose)
        if line is needed or (is_text and not _HEADING.match(line.prose)):
            return lines[at:]
    return lines[max((at for at, it in enumerate(lines) if _HEADING.match(it.prose)), default=0) :]


def _joined(lines: list[_Line]) -> str:
    """Obsidian keeps the ends of lines, as two spaces do in Markdown."""
    text = "  \n".join(without_comments(line.text).rstrip() for line in lines)
    return text.strip().removesuffix("\n---").strip()


def _pair(lines: list[_Line], question: str, answer: str, both_ways: bool) -> list[FoundCard]:
    first, last = lines[0].number, lines[-1].number
    sides = [(question, answer), (answer, question)][: 1 + (both_ways and bool(answer))]
    return [FoundCard(first, last, *each) for each in sides]
