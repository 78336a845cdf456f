"""What can be done about an item that keeps failing."""

from typing import NamedTuple

from study.course.model import Place
from study.course.sources import is_built_in
from study.workspace.workspace import Workspace


class WaysOut(NamedTuple):
    """A rest is always open too."""

    # As CHAPTER#SECTION. Empty if its chapter has no text.
    lesson: str
    # Where it is written, if that is in the learner's own notes.
    place: Place | None


def ways_out(workspace: Workspace, id: str) -> WaysOut:
    item, chapter = workspace.item(id), workspace.chapter(workspace.entry(id).chapter)
    section = f"#{item.section}" if chapter.section_title(item.section) else ""
    is_own = not is_built_in(item.place.path)
    return WaysOut((chapter.id + section) * chapter.has_prose, item.place if is_own else None)
