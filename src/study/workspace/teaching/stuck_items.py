"""What can be done about an item that keeps failing."""

from typing import NamedTuple

from study.course.model import Place
from study.course.sources import is_built_in
from study.workspace.workspace import Workspace


class WaysOut(NamedTuple):
    """Where to reread the item, and where to edit it. Resting it needs neither."""

    # As CHAPTER#SECTION. Empty if its chapter has no text.
    lesson: str
    # Where it is written, if that is in the learner's own notes.
    place: Place | None


def ways_out(workspace: Workspace, id: str) -> WaysOut:
    item, chapter = workspace.item(id), workspace.chapter(workspace.entry(id).chapter)
    section = f"#{item.section}" if chapter.section_title(item.section) else ""
    lesson = chapter.id + section if chapter.has_prose else ""
    return WaysOut(lesson, None if is_built_in(item.place.path) else item.place)
