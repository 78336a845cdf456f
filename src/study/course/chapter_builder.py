"""Collects a chapter's sections and cards, whatever the format of its file."""

import re
from collections import Counter
from typing import TypeVar

from msgspec.structs import replace

from study.course.markdown.answer_parts import AnswerParts
from study.course.markdown.naming import slug, title_of
from study.course.model import Card, Chapter, Item, LabFile, Section, fingerprint
from study.course.notes_file import NotesFile

MAX_PARTS = 250_000
# Every deletion of a cloze card repeats its sentence, so cards can far outgrow their file.
MAX_CARD_CHARACTERS = 200_000_000
OPENING = "opening"

_Part = TypeVar("_Part", bound=Item | LabFile)
_EXPLICIT_ID = re.compile(r"\{#([^{}\s]++)\}[^\S\n]*+$")


class ChapterBuilder:
    def __init__(self, file: NotesFile) -> None:
        self.file = file
        # By id and wording. Cards that only share an id all stay, and the index picks one.
        self._items: dict[str, Item] = {}
        self._characters = 0
        # Each section, with its paragraphs so far. The first is the text before any heading.
        self._sections: list[tuple[Section, list[str]]] = [(Section(OPENING, "", 1, "", 1), [])]
        self._section_ids = Counter([OPENING])

    @property
    def section(self) -> str | None:
        """The id of the section being read, if there is anything of it to show."""
        section, paragraphs = self._sections[-1]
        return section.id if section.title or paragraphs else None

    def split_id(self, text: str, line: int) -> tuple[str, str | None]:
        """The text without the {#id} at the end of its first line, and that id."""
        if "{#" not in text:
            return text, None
        first, newline, rest = text.partition("\n")
        if not (written := _EXPLICIT_ID.search(first)):
            return text, None
        bare = first[: written.start()].rstrip() + newline + rest
        return bare.strip(), self.checked_id(written[1], line)

    def checked_id(self, written: str, line: int) -> str:
        usable = slug(written)
        if usable != written:
            self.file.report(
                line,
                f"Ids have small letters, digits and hyphens: {written} is read as {usable}.",
                f"id 只能含小写字母、数字和连字符：{written} 已按 {usable} 读取。",
            )
        return usable

    def open_section(self, heading: str, level: int, line: int, *, folded: bool = False) -> None:
        heading, explicit = self.split_id(heading, line)
        title = title_of(heading)
        name = section_id = explicit or slug(title)
        if explicit and explicit != OPENING and explicit in self._section_ids:
            self.file.report(
                line, f"Another section has the id {explicit}.", f"已有小节使用 id {explicit}。"
            )
        while section_id in self._section_ids:
            self._section_ids[name] += 1
            section_id = f"{name}-{self._section_ids[name]}"
        self._section_ids[section_id] = 1
        section = Section(section_id, title, level, "", self.file.place(line).line, folded)
        self._sections.append((section, []))
        self._check_size(line)

    def add_prose(self, text: str) -> None:
        if text:
            self._sections[-1][1].append(text)

    def add_opening(self, text: str) -> None:
        self._sections[0][1].append(text)

    def add_card(
        self,
        question: str,
        answer: str,
        hints: tuple[str, ...],
        line: int,
        explicit_id: str | None = None,
        wording: tuple[str, str] | None = None,
        *,
        in_section: bool = True,
        parts: AnswerParts | None = None,
        tags: tuple[str, ...] = (),
        cloze: str = "",
    ) -> None:
        if not question or not answer:
            en, zh = ("answer", "答案") if question else ("question", "问题")
            self.file.report(
                line, f"This card is not taken: its {en} is empty.", f"此卡片未收录：{zh}为空。"
            )
            return
        self._characters += len(question) + len(answer)
        wording = None if wording == (question, answer) else wording
        worded = fingerprint(*(wording or (question, answer)))
        card = Card(
            explicit_id or worded,
            title_of(question) or "…",
            question,
            answer,
            self.file.place(line),
            hints,
            self.section if in_section else None,
            named=explicit_id is not None,
            wording=wording,
            tags=tags,
            cloze=cloze,
        )
        if parts:
            # The whole text still identifies the card, as it did before answers had parts.
            card = replace(card, wording=wording or (question, answer), **parts._asdict())
        self.add_item(card, worded)

    def add_item(self, item: Item, worded: str = "") -> None:
        first = self._items.setdefault(item.id + worded, item)
        if first is not item:
            self.file.report(
                item.place.line,
                f"This repeats the card at line {first.place.line}, and is taken once.",
                f"与第 {first.place.line} 行的卡片重复，只收录一次。",
            )
        self._check_size(item.place.line)

    def chapter(self, title: str = "") -> Chapter:
        sections = tuple(
            replace(section, text="\n\n".join(text))
            for section, text in self._sections
            if section.title or text
        )
        return Chapter(
            slug(self.file.stem),
            title_of(title) or self.file.stem,
            self.file.path,
            sections=sections,
            items=tuple(self._items.values()),
        )

    def _check_size(self, line: int) -> None:
        parts = len(self._items) + len(self._sections) - 1
        if parts > MAX_PARTS or self._characters > MAX_CARD_CHARACTERS:
            raise self.file.refusal(
                line,
                f"A file may hold {MAX_PARTS:,} cards and sections, with "
                f"{MAX_CARD_CHARACTERS:,} characters in its cards: split this one.",
                f"一个文件最多含 {MAX_PARTS:,} 个卡片和小节，"
                f"卡片合计不超过 {MAX_CARD_CHARACTERS:,} 个字符，请拆分。",
            )


def teaching_order(chapter: Chapter, parts: list[_Part]) -> tuple[_Part, ...]:
    """By section. Of the parts that are in none, cards come first and the others last."""
    positions = {section.id: index for index, section in enumerate(chapter.sections)}

    def position(part: _Part) -> int:
        return positions.get(part.section or "", -1 if isinstance(part, Card) else len(positions))

    return tuple(sorted(parts, key=position))
