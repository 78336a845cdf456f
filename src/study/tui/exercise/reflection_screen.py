"""Asks for the learner's own explanation after a pass, and then shows the reference one."""

from pathlib import Path

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.widgets import TextArea

from study.language import tr
from study.render.markdown.document import render
from study.render.markdown.title import plain_line
from study.render.palette import Palette
from study.tui.keys import Key
from study.tui.page import SCROLL, Page
from study.tui.review.answer_lines import point_lines
from study.tui.review.review_keys import TICK_KEYS
from study.views.layout import paragraph, parted, titled
from study.workspace.exercise_session import ExerciseSession


class ReflectionScreen(Page):
    AUTO_FOCUS = "TextArea"
    KEYS = (
        Key("ctrl+s", "compare", "keep and compare", "保存并对照"),
        Key("enter", "go_on", "choose a letter", "去评级"),
        *TICK_KEYS,
        Key("space", "read_on").help("Turn the page, and at the end go on", "翻页，到底后继续"),
        SCROLL,
        Key("escape q", "back", "back", "返回"),
    )
    DEFAULT_CSS = "ReflectionScreen TextArea { height: 1fr; min-height: 5; padding: 0 1; }"

    def __init__(self, session: ExerciseSession) -> None:
        assert session.item.reflection
        super().__init__(plain_line(session.item.title))
        self._session, self._reflection = session, session.item.reflection
        self._explanation = session.explanation
        self.text.draw(self._draw)
        placeholder = tr("In your own words…", "用你自己的话写……")
        if session.item.project:
            placeholder += tr(
                " Esc shows the report, and keeps your text.", "按 Esc 可回看报告，草稿会保留。"
            )
        self._own = TextArea(self._explanation.draft, placeholder=placeholder)
        self._sheet = VerticalScroll(self.text, self._own, classes="sheet")

    def compose_body(self) -> ComposeResult:
        yield self._sheet

    def on_mount(self) -> None:
        # The answer to a written task is the explanation, so it is not asked for again.
        if not self._session.item.is_code:
            self.action_compare()

    def available(self) -> dict[str, object]:
        compared = self._explanation.compared
        return {
            "compare": not compared,
            "go_on": compared,
            "read_on": compared,
            "tick": compared and self._session.points,
        }

    def on_text_area_changed(self) -> None:
        if not self._explanation.compared:
            with self.study.showing_errors():
                self._explanation.save_draft(self._own.text)

    def action_compare(self) -> None:
        self._explanation.finish_draft(self._own.text)
        self._explanation.compared, self._own.display = True, False
        self.set_focus(self._sheet)
        self.text.draw()

    def action_tick(self, number: int) -> None:
        if self._explanation.compared:
            self._session.tick(number)
            self.text.draw()

    def action_read_on(self) -> None:
        if self._sheet.scroll_y < self._sheet.max_scroll_y:
            self.action_scroll(max(self._sheet.size.height - 2, 1))
        else:
            self.action_back()

    def action_back(self) -> None:
        self._explanation.finish_draft(self._own.text)
        super().action_back()

    action_go_on = action_back

    def _draw(self, width: int, palette: Palette) -> list[Text]:
        question = render(self._reflection.question, width, palette)
        if not self._explanation.compared:
            return question
        own, session = self._own.text.strip(), self._session
        reference, base = self._explanation.reference, Path(session.item.place.path).parent
        yours = paragraph(own, width) if own else []
        theirs = render(reference.answer, width, palette, base)
        return parted(
            question,
            titled(tr("You wrote", "你写的"), yours, width, palette),
            titled(tr("The reference explanation", "参考解释"), theirs, width, palette),
            point_lines(reference.points, session.ticked, base, width, palette),
        )
