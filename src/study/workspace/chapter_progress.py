"""How far the learner is with a chapter: its objectives, what was read, and what to practise."""

from collections.abc import Sequence

from msgspec import Struct

from study.course.model import Chapter
from study.progress.mastery import (
    Mastery,
    mastery_on,
)
from study.workspace.teaching.lessons import sections_read
from study.workspace.workspace import Workspace


class ObjectiveMastery(Struct, frozen=True):
    text: str
    items: tuple[str, ...]
    mastery: Mastery


class ChapterPage(Struct, frozen=True):
    chapter: Chapter
    objectives: list[ObjectiveMastery]
    # Each title comes with its chapter's id, if that chapter is here.
    prerequisites: Sequence[tuple[str, str | None]]
    has_items: bool
    # The ids of the sections that were read.
    read: set[str]


def objectives_of(workspace: Workspace, chapter: Chapter) -> list[ObjectiveMastery]:
    if not chapter.objectives:
        return []
    today, memory, objectives = workspace.today(), workspace.rules().memory, []
    for objective in chapter.objectives:
        standings = [entry.standing for entry in workspace.catalogue.entries(objective.items)]
        mastery = mastery_on(today, standings, memory)
        objectives.append(ObjectiveMastery(objective.text, objective.items, mastery))
    return objectives


def chapter_page(workspace: Workspace, chapter: Chapter) -> ChapterPage:
    titles = {heading.id: heading.title for heading in workspace.catalogue.headings()}
    first = [(titles[id], id) if id in titles else (id, None) for id in chapter.prerequisites]
    has_items, read = workspace.tallies.has_items(chapter.id), sections_read(workspace, chapter.id)
    return ChapterPage(chapter, objectives_of(workspace, chapter), first, has_items, read)


def items_to_practise(
    workspace: Workspace, chapters: Sequence[str], section: str | None = None
) -> list[str]:
    """The chapters' items that are not suspended: only the section's, if it has any."""
    items = [item for id in chapters for item in workspace.index.candidates.in_chapter(id)]
    if section is None:
        return items
    return [item for item in items if workspace.item(item).section == section] or items
