"""Reads a chapter folder: the chapter's text with its calculations, exercises and labs."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from study.course.calculations.calculations_file import with_calculations
from study.course.calculations.placeholders import PLACEHOLDER
from study.course.chapter_builder import teaching_order
from study.course.formats import deck
from study.course.markdown.blocks import read_blocks
from study.course.markdown.front_matter import front_matter
from study.course.markdown.lexer import LineKind
from study.course.markdown.naming import slug, title_of
from study.course.model import Card, Chapter, Exercise, Fault, Item, LabFile, Place, Reflection
from study.course.notes_file import NotesFile, Refusal, noting_refusal
from study.course.sources import Source, is_ignored, natural_order
from study.language import LANGUAGES, Language
from study.text import printable


class _TaskFileSettings(Struct):
    section: str | None = None
    minutes: Annotated[int, Meta(ge=1, le=1000)] = 10
    order: int = 0
    project: bool = False


def read_folder(source: Source, language: Language, faults: list[Fault]) -> Chapter:
    folder = Path(source.path)
    file = NotesFile(_in_language(folder, "chapter", language), faults)
    chapter = deck.read_markdown(file, name=printable(folder.name))
    cards = list(chapter.items)
    if (tables := folder / "calculations.toml").exists():
        with noting_refusal(tables, faults):
            cards = list(with_calculations(cards, NotesFile(tables, faults), language, source))
    cards = [card for card in cards if _can_be_asked(card, file)]
    exercises: list[tuple[int, Exercise]] = []
    for each in _folders_in(folder / "exercises", faults):
        with noting_refusal(each, faults):
            exercises.append(_exercise(NotesFile(_in_language(each, "task", language), faults)))
    exercises.sort(key=lambda pair: pair[0])
    labs = []
    for each in _folders_in(folder / "labs", faults):
        with noting_refusal(each, faults):
            labs.append(_lab(NotesFile(_in_language(each, "lab", language), faults)))
    items = teaching_order(chapter, [*cards, *(exercise for _, exercise in exercises)])
    return replace(chapter, items=items, labs=teaching_order(chapter, labs), folder=source.path)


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
        f"This card is not taken: {placeholder[0]} needs [{card.id}] in calculations.toml.",
        f"此卡片未收录：{placeholder[0]} 需要 calculations.toml 中的 [{card.id}] 表。",
    )
    return False


def _folders_in(parent: Path, faults: list[Fault]) -> Iterator[Path]:
    """The folder of each exercise or lab in `parent`. One whose name is no id is reported."""
    folders = [each for each in parent.iterdir() if each.is_dir()] if parent.is_dir() else []
    for folder in sorted(folders, key=lambda each: natural_order(each.name)):
        if is_ignored(folder.name) or folder.name.startswith("_"):
            continue
        if (usable := slug(printable(folder.name))) == folder.name:
            yield folder
        else:
            faults.append(
                Place(printable(str(folder))).fault(
                    f"The folder's name is its id: rename it to {usable}.",
                    f"文件夹名就是 id，请改名为 {usable}。",
                )
            )


def _exercise(file: NotesFile) -> tuple[int, Exercise]:
    order, exercise = _task(file)
    folder, scripts = Path(file.path).parent, ("starter.py", "reference.py", "checks.py")
    if any((folder / name).exists() for name in scripts):
        _require(folder, *scripts)
        exercise = replace(exercise, folder=str(folder))
    return order, exercise


def _lab(file: NotesFile) -> LabFile:
    _, task = _task(file)
    folder = Path(file.path).parent
    _require(folder, "lab.py")
    if task.reflection is None:
        raise file.refusal(
            0,
            "A lab needs a Q: that asks for a prediction, and an A: with what happens.",
            "实验需要用 Q: 请学习者预测，并用 A: 说明实际结果。",
        )
    script = str(folder / "lab.py")
    return LabFile(task.id, task.title, task.task, task.reflection, script, task.section, file.path)


def _require(folder: Path, *names: str) -> None:
    if missing := ", ".join(name for name in names if not (folder / name).is_file()):
        place = Place(str(folder))
        raise Refusal(
            place.fault(f"This is not taken: it lacks {missing}.", f"未收录：缺少 {missing}。")
        )


def _task(file: NotesFile) -> tuple[int, Exercise]:
    """The `order` and the text of an exercise's Markdown file. A lab's has the same form."""
    settings, start = front_matter(file, _TaskFileSettings)
    title, paragraphs, hints, reflection = "", [], [], None
    for index, block in enumerate(read_blocks(file, start, task=True)):
        if block.level == 1 and index == 0:
            title = title_of(block.text)
        elif block.kind is LineKind.HEADING:
            paragraphs.append(f"{'#' * block.level} {block.text}")
        elif block.kind is LineKind.PROSE:
            paragraphs.append(block.text)
        elif block.kind is LineKind.HINT:
            hints.append(block.text)
        elif reflection is None and block.text and block.answer and not block.hints:
            reflection = Reflection(block.text, block.answer)
        else:
            file.report(
                block.line,
                "This is not taken: the file may have one Q: with its A:, after any hints.",
                "未收录：此文件只能有一组 Q: 和 A:，且须写在提示之后。",
            )
    name = Path(file.path).parent.name
    return settings.order, Exercise(
        name,
        title or name,
        "\n\n".join(paragraphs),
        Place(file.path, 1),
        tuple(filter(None, hints)),
        settings.section,
        settings.minutes,
        reflection=reflection,
        named=True,
        project=settings.project,
    )
