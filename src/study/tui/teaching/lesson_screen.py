"""The text of a lesson, as a step of a sitting. It closes with True to end the sitting."""

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import VerticalScroll

from study.language import counted, tr
from study.render.markdown.title import plain_line
from study.render.palette import Palette
from study.tui.keys import NEW_CARD, Key
from study.tui.page import SCROLL, Page
from study.tui.teaching.reading_place import ReadingPlace
from study.tui.widgets.lines import Lines
from study.views.chapter_view import section_lines
from study.views.layout import paragraph, progress_bar
from study.workspace.own_cards.drafts import draft_from_section
from study.workspace.sitting import Sitting
from study.workspace.teaching.lessons import Lesson

SKIP_LESSON = Key("n ctrl+n", "skip", "skip lesson", "跳过讲解").help(
    "Go straight to the questions; the reader still has the text",
    "直接开始提问；以后仍可在阅读页读到",
)
LEAVE = Key("q escape", "back", "quit", "退出").help(
    "Leave; the lesson waits for you", "结束本轮；下次从这里继续"
)


class LessonScreen(Page):
    AUTO_FOCUS = "VerticalScroll"
    KEYS = (
        Key("space enter", "turn_page", "read on", "往下读").help("The next page", "下一页"),
        # Not Space: one press too many would show the next card's answer.
        Key("enter", "go_on", "go on", "继续").help(
            "Go on to the lab or the questions", "进入实验或提问"
        ),
        SCROLL,
        SKIP_LESSON,
        NEW_CARD,
        Key("u", "undo", "undo", "撤销").help("Take back the last rating", "撤销上一次评级"),
        LEAVE,
    )
    DEFAULT_CSS = """
    LessonScreen #strip { height: 1; padding: 0 1; }
    LessonScreen .sheet > Lines { max-width: 92; }
    """

    def __init__(self, sitting: Sitting, lesson: Lesson) -> None:
        super().__init__(plain_line(lesson.chapter.title))
        self._sitting, self._lesson = sitting, lesson
        self._place = ReadingPlace(self.workspace.machine.reading_places.get(lesson.chapter.id))
        self._strip, self._text = Lines(self._draw_strip, id="strip"), Lines(self._draw)
        self._sheet = VerticalScroll(self._text, classes="sheet")
        self._is_unfinished = True

    def compose_body(self) -> ComposeResult:
        yield self._strip
        yield self._sheet

    def on_mount(self) -> None:
        self.watch(self._sheet, "scroll_y", self._show_place, init=False)

    def on_resize(self) -> None:
        self.call_after_refresh(self._go_to, self._place.section, self._place.share)

    def _go_to(self, section: str, share: float) -> None:
        self._text.lines()
        line = self._place.line_of(section, share)
        self._sheet.scroll_to(y=line if line > 2 else 0, animate=False, immediate=True)
        self._show_place()

    def on_unmount(self) -> None:
        if self._is_unfinished and self._place.section:
            self._place.keep(self.workspace, self._lesson.chapter.id)

    def _show_place(self) -> None:
        self._place.look_at(int(self._sheet.scroll_y), self._sheet.size.height)
        self._strip.draw()
        self.refresh_keys()

    def available(self) -> dict[str, object]:
        # Until the text is laid out, nothing says that its end is in view.
        at_end = self._text.size.height and self._sheet.scroll_y >= self._sheet.max_scroll_y
        return {"turn_page": not at_end, "go_on": at_end, "undo": self._sitting.can_undo}

    def action_turn_page(self) -> None:
        rows = max(self._sheet.size.height - 2, 1)
        self._sheet.scroll_relative(y=rows, animate=False, immediate=True)

    def action_go_on(self) -> None:
        self._sitting.finish_reading(self._lesson)
        self._close()

    def action_skip(self) -> None:
        self._sitting.skip_lesson(self._lesson)
        self._close()

    def action_new_card(self) -> None:
        section = self._place.section or self._lesson.sections[0].id
        self.study.open("new card", draft_from_section(self._lesson.chapter, section))

    def action_undo(self) -> None:
        self._sitting.undo()
        self.dismiss(False)

    def action_back(self) -> None:
        self.dismiss(True)

    def _close(self) -> None:
        self._is_unfinished = False
        self.dismiss(False)

    def _draw_strip(self, width: int, palette: Palette) -> list[Text]:
        sheet = self._sheet
        share = min((sheet.scroll_y + sheet.size.height) / (sheet.virtual_size.height or 1), 1)
        return [progress_bar(share, width, palette)]

    def _draw(self, width: int, palette: Palette) -> list[Text]:
        lesson, spans = self._lesson, {}
        minutes = counted(max(round(lesson.reading_minutes), 1), "minute", "分钟")
        caption = tr(f"New lesson · about {minutes} to read", f"新的一节 · 约 {minutes}读完")
        lines = [Text(), *paragraph(caption, width, palette.muted)]
        for section in lesson.sections:
            drawn = section_lines(lesson.chapter, None, section, width, palette)
            spans[section.id] = range(len(lines) + 1, len(lines) + 1 + len(drawn))
            lines += [Text(), *drawn]
        self._place.lay_out(spans)
        go_on = Key("enter", "go_on", "Now the questions", "开始提问")
        if lesson.labs:
            go_on = go_on._replace(en="Now try it in the lab", zh="到实验里试一试")
        return [*lines, Text(), go_on.button(palette), Text()]
