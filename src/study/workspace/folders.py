"""Groups chapters by folder, one level at a time, so that thousands of files make a short list."""

import os
from collections.abc import Container, Sequence
from typing import Literal, NamedTuple

from study.course.sources import BUILT_IN
from study.index.catalogue import ChapterEntry

_COURSE = str(BUILT_IN)


class Group(NamedTuple):
    """A row of the list. Files with no items share one, and so does a course that is put away."""

    kind: Literal["chapter", "folder", "reading", "put away"]
    # A folder's path ends with a separator. The row of files to read has its folder's path.
    path: str
    title: str
    chapters: Sequence[ChapterEntry]

    @property
    def key(self) -> tuple[str, str]:
        """Stays the same while files come and go."""
        return self.kind, self.path

    @property
    def ids(self) -> list[str]:
        return [chapter.id for chapter in self.chapters]

    @property
    def is_of_course(self) -> bool:
        return self.chapters[0].root == _COURSE


def top_groups(
    chapters: Sequence[ChapterEntry], with_items: Container[str], *, course_put_away: bool
) -> list[Group]:
    """The course's chapters, then the added paths. A folder that would stand alone is opened."""
    course = [each for each in chapters if each.root == _COURSE]
    own = _grouped([each for each in chapters if each.root != _COURSE], "", with_items)
    if not course_put_away:
        return [*map(_alone, course), *own]
    if len(own) == 1 and own[0].kind == "folder":
        own = groups_in(own[0], with_items)
    return [*own, Group("put away", _COURSE, "", course)] if course else own


def groups_in(group: Group, with_items: Container[str]) -> list[Group]:
    """What a group shows when it is opened."""
    if group.kind == "put away":
        return list(map(_alone, group.chapters))
    if any(chapter.id in with_items for chapter in group.chapters):
        return _grouped(group.chapters, group.path, with_items)
    groups = _by_folder(group.chapters, group.path)
    return groups_in(groups[0], ()) if [each.kind for each in groups] == ["folder"] else groups


def _grouped(
    chapters: Sequence[ChapterEntry], inside: str, with_items: Container[str]
) -> list[Group]:
    """Files and folders with nothing to ask go together into one last group."""
    shown: list[Group] = []
    to_read: list[ChapterEntry] = []
    for group in _by_folder(chapters, inside):
        if any(chapter.id in with_items for chapter in group.chapters):
            shown.append(group)
        else:
            to_read += group.chapters
    return [*shown, Group("reading", inside, "", to_read)] if to_read else shown


def _by_folder(chapters: Sequence[ChapterEntry], inside: str) -> list[Group]:
    """Paths are handled as text, since `Path` would take longer than the rest of the screen."""
    members: dict[str, list[ChapterEntry]] = {}
    for chapter in chapters:
        path = chapter.path
        if inside:
            end = path.find(os.sep, len(inside))
        else:
            # Files that were added one by one share the folder that they are in.
            end = path.rfind(os.sep) if path == chapter.root else len(chapter.root.rstrip(os.sep))
        members.setdefault(path if end < 0 else path[: end + 1], []).append(chapter)
    return [
        _folder(path, each, inside) if len(each) > 1 else _alone(each[0])
        for path, each in members.items()
    ]


def _folder(path: str, chapters: Sequence[ChapterEntry], inside: str) -> Group:
    """A folder that holds only another is passed through, and the title names both."""
    # What the first and the last in sorted order share, all of them share.
    paths = [os.path.dirname(extreme(each.path for each in chapters)) for extreme in (min, max)]
    deepest = os.path.join(os.path.commonpath(paths), "")
    start = len(inside) or path.rfind(os.sep, 0, -1) + 1
    return Group("folder", deepest, deepest[start:], chapters)


def _alone(chapter: ChapterEntry) -> Group:
    return Group("chapter", chapter.path, chapter.title, [chapter])
