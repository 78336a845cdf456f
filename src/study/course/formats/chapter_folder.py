"""Reads a chapter folder: the chapter's text with its calculations, exercises and labs."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Annotated, TypeVar

from msgspec import Meta, Struct
from msgspec.structs import replace

from study.course.calculations.calculations_file import with_calculations
from study.course.calculations.placeholders import PLACEHOLDER
from study.course.formats import deck
from study.course.formats.foreign_syntax import report_foreign_syntax
from study.course.markdown.blocks import HeadingBlock, ProseBlock, TaggedBlock, read_blocks
from study.course.markdown.front_matter import front_matter
from study.course.markdown.lexer import LineKind
from study.course.model import Card, Chapter, Exercise, Fault, Item, LabFile, Place, Reflection
from study.course.naming import slug, title_of
from study.course.notes_file import NotesFile, Refusal
from study.course.sources import Source, is_ignored, natural_order, why_unreadable
from study.language import LANGUAGES, Language, tr
from study.text import printable

Part = TypeVar("Part")


class _TaskFileSettings(Struct):
    section: str | None = None
    minutes: Annotated[int, Meta(ge=1, le=1000)] = 10
    order: int = 0


class _TaskFile(Struct):
    """The parsed Markdown file of an exercise or a lab."""

    settings: _TaskFileSettings
    title: str
    text: str
    hints: tuple[str, ...]
    reflection: Reflection | None


def read_folder(source: Source, language: Language, faults: list[Fault]) -> Chapter:
    folder = Path(source.path)
    file = NotesFile(_in_language(folder, "chapter", language), faults)
    chapter = deck.read(file, name=printable(folder.name))
    report_foreign_syntax(file, chapter.items)
    cards = list(chapter.items)
    if (tables := folder / "calculations.toml").exists():
        try:
            toml, bilingual = NotesFile(tables, faults), bool(source.languages)
            cards = list(with_calculations(cards, toml, language, bilingual=bilingual))
        except Refusal as refusal:
            faults.append(refusal.fault)
    cards = [card for card in cards if _can_be_asked(card, file)]
    exercises = _each_in(folder / "exercises", "task", _exercise, language, faults)
    in_order = [exercise for _, exercise in sorted(exercises, key=lambda pair: pair[0])]
    return replace(
        chapter,
        items=_teaching_order(chapter, [*cards, *in_order]),
        labs=_teaching_order(
            chapter, list(_each_in(folder / "labs", "lab", _lab, language, faults))
        ),
        folder=source.path,
    )


def _in_language(folder: Path, stem: str, language: Language) -> Path:
    """The file in this language, or else the one with no language, or else any."""
    names = [f"{stem}.{language}.md", f"{stem}.md", *(f"{stem}.{each}.md" for each in LANGUAGES)]
    return next((folder / name for name in names if (folder / name).exists()), folder / names[1])


def _can_be_asked(card: Item, file: NotesFile) -> bool:
    if not (isinstance(card, Card) and card.named and card.calculation is None):
        return True
    placeholder = PLACEHOLDER.search(card.question)
    # With spaces, as in 1 << n >> 2, these are shifts.
    if not placeholder or placeholder[1] != placeholder[1].strip():
        return True
    file.report(
        card.place.line,
        tr(
            f"This card is not taken: {placeholder[0]} needs [{card.id}] in calculations.toml.",
            f"此卡片未收录：{placeholder[0]} 需要 calculations.toml 中的 [{card.id}] 表。",
        ),
    )
    return False


_Placed = TypeVar("_Placed", bound=Item | LabFile)


def _teaching_order(chapter: Chapter, parts: list[_Placed]) -> tuple[_Placed, ...]:
    positions = {section.id: index for index, section in enumerate(chapter.sections)}

    def position(part: _Placed) -> int:
        return positions.get(part.section or "", -1 if isinstance(part, Card) else len(positions))

    return tuple(sorted(parts, key=position))


def _each_in(
    parent: Path,
    stem: str,
    read: Callable[[Path, NotesFile], Part],
    language: Language,
    faults: list[Fault],
) -> Iterator[Part]:
    """One part from each folder in `parent`. A faulty one does not stop the others."""
    folders = [each for each in parent.iterdir() if each.is_dir()] if parent.is_dir() else []
    for folder in sorted(folders, key=lambda each: natural_order(each.name)):
        if is_ignored(folder.name) or folder.name.startswith("_"):
            continue
        try:
            if (usable := slug(printable(folder.name))) != folder.name:
                raise Refusal(
                    Place(printable(str(folder))),
                    tr(
                        f"The folder's name is its id: rename it to {usable}.",
                        f"文件夹名就是 id，请改名为 {usable}。",
                    ),
                )
            yield read(folder, NotesFile(_in_language(folder, stem, language), faults))
        except Refusal as refusal:
            faults.append(refusal.fault)
        except OSError as error:
            faults.append(Fault(Place(str(folder)), why_unreadable(error)))


def _exercise(folder: Path, file: NotesFile) -> tuple[int, Exercise]:
    task = _task_file(file)
    scripts = ("starter.py", "reference.py", "checks.py")
    graded = any((folder / name).exists() for name in scripts)
    if graded:
        _require(folder, *scripts)
    return task.settings.order, Exercise(
        folder.name,
        task.title or folder.name,
        task.text,
        Place(file.path, 1),
        task.hints,
        task.settings.section,
        task.settings.minutes,
        str(folder) if graded else None,
        task.reflection,
        named=True,
    )


def _lab(folder: Path, file: NotesFile) -> LabFile:
    task = _task_file(file)
    _require(folder, "lab.py")
    if task.reflection is None:
        raise file.refusal(
            0,
            tr(
                "A lab needs a Q: that asks for a prediction, and an A: with what happens.",
                "实验需要用 Q: 请学习者预测，并用 A: 说明实际结果。",
            ),
        )
    return LabFile(
        folder.name,
        task.title or folder.name,
        task.text,
        task.reflection,
        str(folder / "lab.py"),
        task.settings.section,
        file.path,
    )


def _require(folder: Path, *names: str) -> None:
    if missing := ", ".join(name for name in names if not (folder / name).is_file()):
        raise Refusal(
            Place(str(folder)),
            tr(f"This is not taken: it lacks {missing}.", f"未收录：缺少 {missing}。"),
        )


def _task_file(file: NotesFile) -> _TaskFile:
    settings, start = front_matter(file, _TaskFileSettings)
    title, paragraphs, hints, reflection = "", [], [], None
    for index, block in enumerate(read_blocks(file, start, task=True)):
        match block:
            case HeadingBlock(level=1) if index == 0:
                title = title_of(block.text)
            case HeadingBlock():
                paragraphs.append(f"{'#' * block.level} {block.text}")
            case ProseBlock():
                paragraphs.append(block.text)
            case TaggedBlock(tag=LineKind.HINT):
                hints.append(block.text)
            case TaggedBlock() if (
                reflection is None and block.text and block.answer and not block.hints
            ):
                reflection = Reflection(block.text, block.answer)
            case _:
                file.report(
                    block.line,
                    tr(
                        "This is not taken: the file may have one Q: with its A:, after any hints.",
                        "未收录：此文件只能有一组 Q: 和 A:，且须写在提示之后。",
                    ),
                )
    return _TaskFile(
        settings, title, "\n\n".join(paragraphs), tuple(filter(None, hints)), reflection
    )
