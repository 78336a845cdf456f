"""All cards and exercises, with search and each one's history."""

from pathlib import Path

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Container, VerticalScroll
from textual.widgets import Input

from study.course.calculations.posing import pose
from study.course.model import Card
from study.index.catalogue import Entry
from study.language import counted, tr
from study.render.markdown.document import render
from study.render.markdown.title import plain_line
from study.render.palette import Palette
from study.tui.dialogs.match_dialog import MatchDialog, question_for_key
from study.tui.keys import Key
from study.tui.page import BACK, Page
from study.tui.review.review_keys import MATCH, READ
from study.tui.widgets.lines import Lines
from study.tui.widgets.rows import Rows
from study.views.history_view import history_lines
from study.views.layout import fitted, heading, paragraph, parted
from study.views.mastery_view import entry_row
from study.views.sentences.phrases import kind_name
from study.workspace import ratings

_TYPING_PAUSE_SECONDS = 0.12


class Browser(Page):
    # It is opened by the key for searching, so what is typed next must not run keys.
    AUTO_FOCUS = "Input"
    KEYS = (
        Key("enter", "study", "study", "学习").help("Be asked this one now", "现在就练这一项"),
        Key("/", "search", "search", "搜索").help(
            "Search questions, answers and ids", "搜索问题、答案和 id"
        ),
        Key("space", "answer", "answer", "答案").help("Show or hide answers", "显示或隐藏答案"),
        READ,
        Key("x", "suspend", "suspend", "暂停/恢复").help("Suspend it, or resume it", "暂停或恢复"),
        Key("down enter", "to_list", "to the list", "进入列表"),
        BACK,
        MATCH,
        Key("tab", "app.focus_next").help(
            "Move to the details, to scroll them", "切换到详情以便滚动"
        ),
    )
    DEFAULT_CSS = """
    Browser Input { margin: 1 2; background: $surface; }
    Browser Rows { height: 1fr; padding: 0 1; }
    Browser VerticalScroll {
        height: 1fr; padding: 0 2; border-top: solid $panel; scrollbar-size-vertical: 1;
    }
    Browser.wide Container { layout: horizontal; }
    Browser.wide VerticalScroll { border-top: none; border-left: solid $panel; }
    """

    def __init__(self) -> None:
        super().__init__()
        self.HORIZONTAL_BREAKPOINTS = [(0, "narrow"), (120, "wide")]
        self._ids: list[str] = []
        self._shows_answers = False
        self._query = Input(placeholder=tr("Words to search for", "输入要搜索的词"), compact=True)
        self._rows = Rows(self._draw_row)
        self._details = Lines(self._draw_details)
        self._today, self._memory = self.workspace.today(), self.workspace.rules().memory

    def compose_body(self) -> ComposeResult:
        yield self._query
        yield Container(self._rows, VerticalScroll(self._details))

    def reload(self) -> None:
        self.workspace.catch_up()
        self._ids = self.workspace.catalogue.search(self._query.value)
        self.set_heading(tr("Browse", "浏览"), counted(len(self._ids), "item", "项"))
        self._rows.show(len(self._ids))
        self._details.draw()
        self.refresh_keys()

    def available(self) -> dict[str, object]:
        typing = self.focused is self._query
        on_item = dict.fromkeys(("study", "answer", "read", "suspend"), not typing and self._ids)
        return on_item | {"to_list": typing, "search": not typing}

    def on_descendant_focus(self) -> None:
        self.refresh_keys()

    def on_input_changed(self, changed: Input.Changed) -> None:
        def search() -> None:
            if changed.value == self._query.value:
                self._rows.place_cursor(0)
                self.reload()

        self.set_timer(_TYPING_PAUSE_SECONDS, search)

    def action_to_list(self) -> None:
        self.reload()
        self.set_focus(self._rows)

    on_input_submitted = action_to_list

    def on_rows_cursor_moved(self) -> None:
        self._details.draw()

    def _entry(self, index: int) -> Entry | None:
        return self.workspace.catalogue.entry(self._ids[index]) if index < len(self._ids) else None

    def action_back(self) -> None:
        if self._query.has_focus and self._query.value:
            self._rows.focus()
        else:
            super().action_back()

    def action_search(self) -> None:
        self.set_focus(self._query)

    def action_answer(self) -> None:
        self._shows_answers = not self._shows_answers
        self._details.draw()

    def action_study(self) -> None:
        if entry := self._entry(self._rows.cursor):
            self.study.open("review", [entry.id])

    def on_rows_clicked(self, clicked: Rows.Clicked) -> None:
        if clicked.again:
            self.action_study()

    def action_read(self) -> None:
        if entry := self._entry(self._rows.cursor):
            self.study.read_about(entry.id)

    def action_suspend(self) -> None:
        if entry := self._entry(self._rows.cursor):
            ratings.suspend(self.workspace, [entry.id], suspended=not entry.standing.suspended)
            self.reload()

    def action_match(self) -> None:
        entry = self._entry(self._rows.cursor)
        if entry and (question := question_for_key(self.study, entry.id)):
            self.app.push_screen(MatchDialog(self.workspace, question))

    def _draw_row(self, index: int, width: int, palette: Palette) -> Text:
        entry = self._entry(index)
        if entry is None:
            return Text()
        title = Text(plain_line(entry.title), palette.muted if entry.standing.suspended else "")
        if entry.kind == "exercise":
            title = Text.assemble((f"{kind_name(entry.kind)} ", palette.code), title)
        return entry_row(entry, title, self._today, self._memory, width, palette)

    def _draw_details(self, width: int, palette: Palette) -> list[Text]:
        entry = self._entry(self._rows.cursor)
        if entry is None:
            return paragraph(tr("Nothing matches.", "没有匹配的条目。"), width, palette.muted)
        item = self.workspace.item(entry.id)
        text = item.title
        if isinstance(item, Card):
            posed = pose(item, entry.standing.reviews)
            text = posed.question
            if self._shows_answers:
                text += f"\n\n---\n\n{posed.full_answer}"
        where = f"{plain_line(self.workspace.catalogue.title_of(entry.chapter))} · {entry.id}"
        return parted(
            [
                fitted(where, width, palette.muted),
                *render(text, width, palette, Path(item.place.path).parent),
            ],
            [
                heading(tr("History", "记录"), width, palette),
                *history_lines(self.workspace.history(entry.id), width, palette),
            ],
        )
