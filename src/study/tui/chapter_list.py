"""Today's list of chapters and folders. It shows one folder at a time."""

import os

from rich.text import Text

from study.language import counted, tr
from study.progress.mastery import Mastery, letters_together
from study.render.markdown.title import plain_line
from study.render.palette import Palette
from study.tui.widgets.rows import Rows
from study.views.layout import fitted
from study.views.mastery_view import mastery_row
from study.workspace.folders import Group, groups_in, top_groups
from study.workspace.workspace import Workspace


class ChapterList(Rows):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(self._draw_group)
        self._workspace = workspace
        # Only for the chapters that have items.
        self.letters: dict[str, Mastery] = {}
        self.groups: list[Group] = []
        # The groups that were opened to reach these, the outermost first.
        self.opened: list[Group] = []
        # The width of the largest count.
        self.digits = 2
        self._top_groups: list[Group] = []
        # The counts of letters in each group.
        self.group_letters: list[Mastery] = []
        # Filled as rows come into view, since a folder may hold thousands.
        self._mastery: dict[int, Mastery] = {}

    @property
    def selected(self) -> Group | None:
        return self.groups[self.cursor] if self.groups else None

    @property
    def title(self) -> str:
        names = [name_of(group).removesuffix(os.sep) for group in self.opened]
        names = ["…", *names[-2:]] if len(names) > 2 else [tr("Chapters", "章节"), *names]
        return " › ".join(names)

    def reload(self) -> None:
        """Stays in the same folder and on the same row, as far as those are still there."""
        workspace = self._workspace
        chapters = workspace.catalogue.headings()
        self.letters = workspace.tallies.letters_by_chapter()
        put_away = bool(workspace.catalogue.put_away())
        self._top_groups = top_groups(chapters, self.letters, course_put_away=put_away)
        self._go_to(self.opened, self.selected, self.cursor)

    def go_in(self) -> None:
        if self.selected:
            self._go_to([*self.opened, self.selected], None)

    def go_out(self) -> None:
        self._go_to(self.opened[:-1], self.opened[-1])

    def point_at(self, chapter: str) -> None:
        """Puts the cursor on the row that holds the chapter, if one does."""
        holding = (at for at, group in enumerate(self.groups) if chapter in group.ids)
        self.place_cursor(next(holding, self.cursor))

    def _go_to(self, way: list[Group], selected: Group | None, cursor: int = 0) -> None:
        groups, self.opened = self._top_groups, []
        for step in way:
            if not (group := next((each for each in groups if each.key == step.key), None)):
                break
            self.opened.append(group)
            groups = groups_in(group, self.letters)
        self.groups, self._mastery = groups, {}
        self.group_letters = [letters_together(map(self.letters.get, each.ids)) for each in groups]
        self.digits = len(str(max([10, *(letters.seen for letters in self.group_letters)])))
        same = (at for at, each in enumerate(groups) if selected and each.key == selected.key)
        self.cursor = next(same, cursor)
        self.show(len(groups))

    def _draw_group(self, index: int, width: int, palette: Palette) -> Text:
        workspace, group = self._workspace, self.groups[index]
        if group.kind in ("reading", "put away"):
            return fitted(f"▸ {name_of(group)}", width, palette.muted)
        if index not in self._mastery:
            self._mastery[index] = workspace.tallies.with_recall(
                group.ids, self.group_letters[index], workspace.today(), workspace.rules().memory
            )
        title = f"▸ {name_of(group)}" if group.kind == "folder" else name_of(group)
        return mastery_row(title, self._mastery[index], self.digits, width, palette)


def name_of(group: Group) -> str:
    if group.kind == "reading":
        files = counted(len(group.chapters), "file", "个文件")
        return tr(f"{files} with no cards", f"{files}（没有卡片）")
    if group.kind == "put away":
        return tr("The built-in course, put away", "内置课程（已收起）")
    return group.title if group.kind == "folder" else plain_line(group.title)
