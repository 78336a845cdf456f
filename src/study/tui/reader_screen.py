"""Reading a chapter, with its contents, search and labs a key away. It keeps its place."""

from bisect import bisect_right
from contextlib import suppress

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal, VerticalScroll

from study.course.model import Chapter
from study.errors import StudyError
from study.language import Phrase, tr
from study.render.markdown.title import plain_line
from study.render.palette import Palette
from study.tui.keys import NEW_CARD, Key
from study.tui.page import BACK, SCROLL, Page
from study.tui.teaching.reading_place import ReadingPlace
from study.tui.theme import palette_of
from study.tui.widgets.lines import Lines, nothing
from study.tui.widgets.prompts import Ask, Pick
from study.tui.widgets.rows import Rows
from study.views.chapter_view import Unfolding, opening_lines, section_lines
from study.views.layout import fitted, highlight
from study.workspace.chapter_progress import chapter_page, items_to_practise
from study.workspace.own_cards.drafts import draft_from_section
from study.workspace.teaching.lessons import record_reading

_CONTENTS_FROM_COLUMNS = 120


class Reader(Page):
    AUTO_FOCUS = "VerticalScroll"
    KEYS = (
        BACK._replace(keys="q escape r"),
        Key("t", "contents", "contents", "目录").help(
            "Sections, labs and exercises", "小节、实验和练习"
        ),
        Key("/", "search", "search", "搜索").help("Search this chapter", "在本章中搜索"),
        Key("n", "next_match", "next", "下一处").help("The next match", "下一处匹配"),
        Key("l", "lab", "lab", "实验").help("Open this section's lab", "打开本节的实验"),
        Key("p", "practise", "practise", "加练").help(
            "Be asked this section's cards", "加练本节的卡片"
        ),
        NEW_CARD,
        Key("v", "unfold", "unfold", "展开").help("Unfold the solution", "展开参考实现"),
        Key("] right", "step(1)", "next section", "下一节"),
        Key("[ left", "step(-1)").help("previous section", "上一节"),
        Key("space", "turn_page").help("next page", "下一页"),
        SCROLL._replace(en="", zh=""),
    )
    DEFAULT_CSS = """
    Reader Rows { width: 34; padding: 1 0 0 1; background: $surface; }
    Reader .sheet > Lines { max-width: 92; }
    """

    def __init__(self, chapter: Chapter, section: str = "") -> None:
        super().__init__(plain_line(chapter.title))
        self.chapter_id = chapter.id
        self._page = chapter_page(self.workspace, chapter)
        self._unfold: Unfolding = lambda _: tr("press v", "按 v")
        self._sections = [section for section in chapter.sections if section.title]
        # The line at which each titled section starts, at the present width.
        self._starts: list[int] = []
        # Looking up a section leaves the place where the learner was reading alone.
        self._keeps_place = not section
        kept = self.workspace.machine.reading_places.get(chapter.id)
        self._place = ReadingPlace((section, 0) if section else kept)
        self._query = ""
        self._matches: list[int] = []
        self._match = 0
        self._text = Lines(self._draw)
        self._sheet = VerticalScroll(self._text, classes="sheet")
        self._contents = Rows(
            lambda at, width, palette: fitted(self._title(at, palette), width), len(self._sections)
        )
        self._contents.can_focus = False

    def compose_body(self) -> ComposeResult:
        yield Horizontal(self._contents, self._sheet)

    def on_mount(self) -> None:
        self.watch(self._sheet, "scroll_y", self._show_place, init=False)

    def on_resize(self) -> None:
        self._contents.display = self.size.width >= _CONTENTS_FROM_COLUMNS and bool(self._sections)
        self.call_after_refresh(self.go_to, self._place.section, self._place.share)

    def on_unmount(self) -> None:
        if self._keeps_place:
            self._place.keep(self.workspace, self.chapter_id)

    def available(self) -> dict[str, object]:
        return {
            "next_match": self._matches,
            "unfold": self._unfold and any(each.folded for each in self._sections),
            "lab": self._page.chapter.labs,
            "practise": self._page.has_items,
        }

    def scroll_to_section(self, chapter: str, section: str) -> bool:
        if chapter == self.chapter_id:
            self.go_to(section)
        return chapter == self.chapter_id

    def go_to(self, section: str, share: float = 0) -> None:
        self._text.lines()
        self._go_to_line(self._place.line_of(section, share))
        self._show_place()

    def _go_to_line(self, line: int) -> None:
        self._sheet.scroll_to(y=line, animate=False, immediate=True)

    @property
    def _here(self) -> int:
        """The index of the section at the top of the window; -1 above the first."""
        return bisect_right(self._starts, self._sheet.scroll_y + 2) - 1

    @property
    def _section(self) -> str:
        return self._sections[self._here].id if self._here >= 0 else ""

    def _note_what_is_read(self) -> None:
        """A section counts as read once each of its lines has been in the window."""
        whole = self._place.look_at(int(self._sheet.scroll_y), self._sheet.size.height)
        if not self._page.read.issuperset(whole):
            self._page.read.update(whole)
            with suppress(StudyError):  # Reading goes on where nothing can be written.
                record_reading(self.workspace, self.chapter_id, whole)

    def _show_place(self) -> None:
        here = self._here
        self._note_what_is_read()
        self._contents.place_cursor(here)
        status = f"{here + 1}/{len(self._sections)}" if here >= 0 else ""
        if self._section in self._page.read:
            status = f"{tr('✓ read', '✓ 已读')} · {status}"
        if self._matches:
            status = f"“{self._query}” {self._match + 1}/{len(self._matches)}"
        elif self._query:
            status = tr(f"“{self._query}” is not here", f"没有找到“{self._query}”")
        self.set_heading(plain_line(self._page.chapter.title), status)

    def on_rows_clicked(self) -> None:
        self.go_to(self._sections[self._contents.cursor].id)

    def action_step(self, by: int) -> None:
        index = min(self._here + by, len(self._sections) - 1)
        self.go_to(self._sections[index].id if index >= 0 else "")

    def action_unfold(self) -> None:
        self._unfold = None
        self._text.draw()
        self.refresh_keys()

    def action_turn_page(self) -> None:
        self._go_to_line(int(self._sheet.scroll_y) + self._sheet.size.height - 2)

    def action_contents(self) -> None:
        catalogue, chapter = self.workspace.catalogue, self._page.chapter
        exercises = [e for e in catalogue.entries(catalogue.exercises()) if e.chapter == chapter.id]
        palette, sections = palette_of(self.app), enumerate(self._sections)
        rows = [(self._title(at, palette), f"{chapter.id}#{s.id}") for at, s in sections]
        for kind, targets in (
            (tr("Lab", "实验"), [(lab.title, lab.id) for lab in chapter.labs]),
            (tr("Exercise", "练习"), [(entry.title, entry.id) for entry in exercises]),
            (tr("Read first", "前置"), self._page.prerequisites),
        ):
            label = (f"  {kind}  ", "dim")
            rows += [(Text.assemble(label, plain_line(title)), id) for title, id in targets if id]
        contents = Pick(tr("Contents", "目录"), rows, max(self._here, 0))
        self.app.push_screen(contents, self.study.open_in_course)

    def action_lab(self) -> None:
        labs = self._page.chapter.labs
        if lab := next((lab for lab in labs if lab.section == self._section), None):
            self.study.once_trusted(lab.script, lambda: self.study.open("lab", lab))
        else:
            rows = [(Text(plain_line(lab.title)), lab.id) for lab in labs]
            self.app.push_screen(Pick(tr("Labs", "实验"), rows), self.study.open_in_course)

    def action_practise(self) -> None:
        items = items_to_practise(self.workspace, [self.chapter_id], self._section)
        self.study.open("review", items)

    def action_new_card(self) -> None:
        self.study.open("new card", draft_from_section(self._page.chapter, self._section))

    def action_search(self) -> None:
        find = Phrase("find", "查找")
        self.app.push_screen(Ask(tr("Search", "搜索"), nothing, find, self._query), self._find)

    def _find(self, query: str | None) -> None:
        self._query = query or ""
        self._text.draw()
        self._text.lines()
        self._match = bisect_right(self._matches, self._sheet.scroll_y - 1) - 1
        self.refresh_keys()
        if self._matches:
            self.action_next_match()
        self._show_place()

    def action_next_match(self) -> None:
        self._match = (self._match + 1) % len(self._matches)
        self._go_to_line(self._matches[self._match] - 2)
        self._show_place()

    def _draw(self, width: int, palette: Palette) -> list[Text]:
        lines = [Text(), *opening_lines(self._page, width, palette)]
        self._starts, spans = [], {}
        for section in self._page.chapter.sections:
            if drawn := section_lines(self._page.chapter, self._unfold, section, width, palette):
                lines.append(Text())
                if section.title:
                    self._starts.append(len(lines))
                spans[section.id] = range(len(lines), len(lines) + len(drawn))
                lines += drawn
        self._place.lay_out(spans)
        self._matches = highlight(lines, self._query, f"reverse {palette.warning}")
        # Room for the last section to reach the top of the window.
        last = len(lines) - (self._starts[-1] if self._starts else 0)
        return lines + [Text()] * max(self.size.height - last - 3, 1)

    def _title(self, index: int, palette: Palette) -> Text:
        section = self._sections[index]
        tick = ("✓ " if section.id in self._page.read else "  ", palette.good)
        return Text.assemble(tick, "  " * max(section.level - 2, 0), plain_line(section.title))
