"""Choosing the chapter that new material comes from, and how far the learner is with it."""

from datetime import date
from typing import NamedTuple

from study.errors import StudyError
from study.index.catalogue import ChapterEntry
from study.progress.days import Day
from study.progress.events import Focus, after_all
from study.progress.scheduling.deadline import Reach, WorkLeft, reach
from study.workspace.workspace import Workspace


class Outlook(NamedTuple):
    """The date to know the chapter by, the work left, and whether there is time for it."""

    day: Day
    work: WorkLeft
    reach: Reach


class FocusProgress(NamedTuple):
    chapter: str
    title: str
    # How many items the core has, and how many of them were never rated.
    core: int
    core_left: int
    # Some item of the chapter is still to come as new.
    has_new: bool
    # None without a date to know it by.
    outlook: Outlook | None


def set_focus(workspace: Workspace, chapter: str, by: date | None = None) -> None:
    id = workspace.chapter(chapter).id
    if not workspace.tallies.has_items(id):
        raise StudyError(
            f"{id} has no cards or exercises to focus on. `study read {id}` shows its text.",
            f"{id} 没有卡片或练习，无法设为主攻章节。可用 `study read {id}` 阅读。",
        )
    if id in workspace.catalogue.put_away():
        raise StudyError(
            f"{id} is in the course that you put away. First run: study add --course",
            f"{id} 属于已收起的内置课程。请先运行：study add --course",
        )
    _record(workspace, id, by)


def chapters_to_focus_on(workspace: Workspace) -> list[ChapterEntry]:
    """Those that have items and are not put away."""
    open_to = workspace.tallies.letters_by_chapter().keys() - workspace.catalogue.put_away()
    return [chapter for chapter in workspace.catalogue.headings() if chapter.id in open_to]


def not_begun_before(workspace: Workspace, chapter: str) -> list[str]:
    """The titles of the chapter's prerequisites in which nothing was rated."""
    letters = workspace.tallies.letters_by_chapter()
    first = [id for id in workspace.chapter(chapter).prerequisites if id in letters]
    return [workspace.catalogue.title_of(id) for id in first if not letters[id].seen]


def end_focus(workspace: Workspace) -> None:
    _record(workspace, "", None)


def _record(workspace: Workspace, chapter: str, by: date | None) -> None:
    held = workspace.focus()
    if (chapter, by) != ((held.chapter, held.by) if held else ("", None)):
        at = after_all(workspace.log.every(Focus))
        workspace.log.append(Focus.new("", at, chapter=chapter, by=by))


def focus_on_own_notes(workspace: Workspace) -> None:
    """Puts the first chapter of the learner's notes in focus, if one has something to ask."""
    added = workspace.machine.notes
    for heading in workspace.catalogue.headings():
        if heading.root in added and workspace.tallies.has_items(heading.id):
            return set_focus(workspace, heading.id)
    return None


def focus_progress(workspace: Workspace) -> FocusProgress | None:
    """None without a focus, or if its chapter is put away or only on another machine."""
    focus = workspace.focus()
    if not (chapter := focus and workspace.catalogue.chapter(focus.chapter)):
        return None
    if chapter.id in workspace.catalogue.put_away():
        return None
    core = [
        entry.standing
        for entry in workspace.catalogue.entries(chapter.core)
        if entry.chapter == chapter.id and not entry.standing.suspended
    ]
    left = sum(standing.rating is None for standing in core)
    has_new = workspace.tallies.has_items(chapter.id, unrated=True)
    return FocusProgress(chapter.id, chapter.title, len(core), left, has_new, _outlook(workspace))


def _outlook(workspace: Workspace) -> Outlook | None:
    """None if there is no date, or if it has passed."""
    deadline, today = workspace.deadline(), workspace.today()
    if not deadline or deadline.day < today:
        return None
    candidates = workspace.index.candidates
    work = candidates.work_left(deadline, today)
    found = reach(work, candidates.done_on(today), deadline.day - today, workspace.settings)
    return Outlook(deadline.day, work, found)
