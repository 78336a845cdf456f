"""Adding and removing the learner's own notes, and putting the built-in course away."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from study.course.model import Fault
from study.course.sources import BUILT_IN, CHAPTER_FILES, find_sources
from study.errors import StudyError
from study.index.catalogue import ChapterEntry, NoteCode
from study.language import counted, tr
from study.ticker import Ticker, silent
from study.workspace.workspace import Workspace

_MANY_TOPICS = 10


class ChapterContents(NamedTuple):
    heading: ChapterEntry
    cards: int
    # Apart from the functions, which are exercises too once the learner has agreed.
    exercises: int
    functions: int


def root_of(path: Path) -> Path:
    root = Path(os.path.realpath(os.path.expanduser(path)))
    return root.parent if root.name in CHAPTER_FILES else root


def no_notes(path: Path, faults: list[Fault]) -> StudyError:
    nothing = tr(
        f"{path} holds no notes: study reads Markdown, text, CSV, TSV, HTML, notebooks, "
        "and Python files that define a function.",
        f"{path} 里没有笔记：study 能读取 Markdown、纯文本、CSV、TSV、HTML、Jupyter 笔记本，"
        "以及定义了函数的 Python 文件。",
    )
    return StudyError("\n".join(map(str, faults)) or nothing)


def add_notes(
    workspace: Workspace, path: Path, tick: Ticker = silent
) -> tuple[list[ChapterContents], list[Fault]]:
    """What was found at the path, and what was not taken."""
    root = root_of(path)
    sources, faults = find_sources(root)
    if not sources:
        raise no_notes(root, faults)
    with workspace.log.transaction():
        earlier = workspace.machine.notes
        is_new = not any(root.is_relative_to(added) for added in (str(BUILT_IN), *earlier))
        if is_new:
            workspace.remember(notes=(*earlier, str(root)))
    try:
        workspace.refresh(tick)
        faults += faults_under(workspace, root)
        code = {note.chapter: note for note in workspace.catalogue.note_code()}
        contents = [
            _contents(workspace, heading, code.get(heading.id))
            for heading in workspace.catalogue.headings()
            if Path(heading.path).is_relative_to(root)
        ]
        if not contents:
            raise no_notes(root, faults)
    except BaseException:
        if is_new:
            with workspace.log.transaction():
                others = tuple(added for added in workspace.machine.notes if added != str(root))
                workspace.remember(notes=others)
        raise
    return contents, faults


def _contents(
    workspace: Workspace, heading: ChapterEntry, code: NoteCode | None
) -> ChapterContents:
    cards, exercises = workspace.catalogue.counts(heading.id)
    functions, practised = (code.functions, code.practised) if code else (0, False)
    return ChapterContents(heading, cards, exercises - functions * practised, functions)


def topic_lines(workspace: Workspace, root: Path) -> dict[str, tuple[int, ...]]:
    """The lines, in each file, of the titles that the second choice would make cards of.

    It follows the first choice, unless the notes have many topics and nothing else to study.
    """
    headings = [h for h in workspace.catalogue.headings() if Path(h.path).is_relative_to(root)]
    if not any(map(root.is_relative_to, workspace.machine.questions_in)):
        if any(any(workspace.catalogue.counts(heading.id)) for heading in headings):
            return {}
        chapters = [workspace.chapter(heading.id) for heading in headings]
        topics = sum(len(each.topics_offered) for each in chapters)
        if topics < _MANY_TOPICS or any(each.questions_offered for each in chapters):
            return {}
    return {h.path: lines for h in headings if (lines := workspace.chapter(h.id).topics_offered)}


def titles_offer(workspace: Workspace, root: Path, *, topics: bool) -> str:
    """What to tell of the questions, or topics, that are not cards yet. Empty if there are none."""
    chapters = map(workspace.chapter, _chapters_under(workspace, root))
    lines = topic_lines(workspace, root).values() if topics else ()
    counts = list(map(len, lines)) if topics else [each.questions_offered for each in chapters]
    total, files = sum(counts), sum(map(bool, counts))
    if not total:
        return ""
    where = tr(f"in {counted(files, 'file', '个文件')}", f"在 {files:,} 个文件中")
    if topics:
        return tr(
            f"Left out {counted(total, 'title', '个标题')} with no clear question, {where}. "
            "In interview notes these are often questions too. In a tutorial they are the names "
            "of sections, and make poor cards.",
            f"{where}还有 {total:,} 个标题没有明确提问。在面试笔记里，它们往往也是题目；"
            "在教程里则只是小节名，不适合做成卡片。",
        )
    return tr(
        f"Found {counted(total, 'question', '个问题')} written as headings or bold lines, {where}. "
        "Each can be a card, with the text below it as its answer.",
        f"{where}找到 {total:,} 个写成标题或粗体的问题。可以把它们做成卡片，下方的文字就是答案。",
    )


def take_titles(workspace: Workspace, root: Path, tick: Ticker = silent, *, topics: bool) -> int:
    """Makes cards of the questions, and of the topics too if asked. Returns how many it added.

    That holds from now on, also in files that come later.
    """

    def cards() -> int:
        return sum(workspace.catalogue.counts(id)[0] for id in _chapters_under(workspace, root))

    before = cards()
    with workspace.log.transaction():
        machine = workspace.machine
        with_topics = (*_outside(root, machine.topics_in), str(root))
        workspace.remember(
            questions_in=(*_outside(root, machine.questions_in), str(root)),
            topics_in=with_topics if topics else machine.topics_in,
        )
    workspace.refresh(tick)
    return cards() - before


def _chapters_under(workspace: Workspace, root: Path) -> list[str]:
    return [h.id for h in workspace.catalogue.headings() if Path(h.path).is_relative_to(root)]


def _outside(root: Path, paths: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(path for path in paths if not Path(path).is_relative_to(root))


def remove_notes(workspace: Workspace, path: Path) -> Path:
    with workspace.log.transaction():
        root, machine = root_of(path), workspace.machine
        kept = tuple(added for added in machine.notes if not Path(added).is_relative_to(root))
        if kept == machine.notes:
            added = "\n".join(machine.notes) or tr("(none)", "（无）")
            raise StudyError(
                f"{root} is not among the added paths, which are:\n{added}",
                f"{root} 不在已添加的路径中。已添加的有：\n{added}",
            )
        known = (*machine.trusted, *machine.trusted_notes, *machine.declined_notes)
        gone = {path for path in known if Path(path).is_relative_to(root)}
        workspace.remember(
            notes=kept,
            questions_in=_outside(root, machine.questions_in),
            topics_in=_outside(root, machine.topics_in),
            trusted=tuple(path for path in machine.trusted if path not in gone),
            trusted_notes={k: code for k, code in machine.trusted_notes.items() if k not in gone},
            declined_notes=tuple(path for path in machine.declined_notes if path not in gone),
        )
        return root


def put_course_away(workspace: Workspace, *, away: bool) -> None:
    """Or brings it back. The log is not touched, so ratings and suspensions stay as they are."""
    workspace.remember(course_put_away=away)
    workspace.refresh()


def faults_under(workspace: Workspace, root: Path | None = None) -> list[Fault]:
    """What was not taken from the notes at a path, or from all of them."""
    faults = workspace.catalogue.faults()
    for repeat, taken in workspace.catalogue.repeats():
        faults.append(repeat.place.repeats(taken.place, repeat.id * repeat.named))
    return [f for f in faults if root is None or Path(f.place.path).is_relative_to(root)]


def chapters_named(workspace: Workspace, names: Iterable[str]) -> set[str]:
    """An id comes before a file of the same name, which can be written as ./NAME."""
    headings, ids = workspace.catalogue.headings(), set()
    for name in names:
        path = Path(os.path.abspath(os.path.expanduser(name)))
        is_path = name and os.path.exists(path)
        if any(each.id == name.casefold() for each in headings) or not is_path:
            ids.add(workspace.chapter(name).id)
            continue
        under = _chapters_at(path, headings)
        if not under:
            raise StudyError(
                f"{name} holds none of your notes. To study it, run: study add {name}",
                f"{name} 里没有已添加的笔记。想学习它，请运行：study add {name}",
            )
        ids |= under
    return ids


def _chapters_at(path: Path, headings: Sequence[ChapterEntry]) -> set[str]:
    """Those at or under the path, or else the chapter whose folder holds it as one of its parts."""
    # A link within the notes is known by its own name, and an added path by where it leads.
    places = [path, root_of(path), *(root_of(up) / path.relative_to(up) for up in path.parents)]
    starts = tuple({os.path.join(place, "") for place in places})
    ends = {each.id: each.path + os.sep for each in headings}
    under = {id for id, end in ends.items() if end.startswith(starts)}
    return under or {id for id, end in ends.items() if any(s.startswith(end) for s in starts)}
