"""The sitting: card after card, with each exercise opening over it."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from msgspec.structs import replace
from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import Center, VerticalScroll

from study.course.calculations.posing import pose
from study.course.model import Card
from study.language import tr
from study.progress.events import Letter
from study.render.markdown.title import plain_line
from study.render.palette import Palette
from study.tui.dialogs.match_dialog import ask_about_edits
from study.tui.page import Page
from study.tui.review import card_lines, letter_choice
from study.tui.review.review_keys import CARD_KEYS
from study.tui.widgets.lines import Drawing, Lines, nothing
from study.views.phrases import about_minutes, outlook
from study.views.text_layout import parted, progress_bar
from study.workspace import ratings
from study.workspace.card_edits import open_matches
from study.workspace.card_session import Recall
from study.workspace.sitting import Sitting, Turn


class Review(Page):
    KEYS = CARD_KEYS
    DEFAULT_CSS = """
    Review #strip { height: 2; padding: 0 1; }
    Review #answer { margin-top: 1; }
    Review #choices { max-width: 100; padding: 0 2; }
    """

    def __init__(self, chosen: Sequence[str] | None = None) -> None:
        super().__init__()
        self._workspace = self.study.workspace
        self._sitting = Sitting(self._workspace, chosen)
        self._turn: Turn | None = None
        self._recall: Recall | None = None
        self._in_exercise = False
        # Today explains the letters on a first run, unless it was passed by.
        self._explain = len(self.app.screen_stack) < 2 and not self._workspace.has_ratings()
        self._strip = Lines(self._draw_strip, id="strip")
        self._question, self._answer = Lines(id="question"), Lines(id="answer")
        self._choices = Lines(id="choices")
        self._sheet = VerticalScroll(self._question, self._answer, classes="sheet")

    def compose_body(self) -> ComposeResult:
        yield self._strip
        yield self._sheet
        yield Center(self._choices)

    def on_mount(self) -> None:
        self.watch(self._sheet, "show_vertical_scrollbar", self.refresh_keys, init=False)
        self._next()

    def on_screen_resume(self) -> None:
        self.reload()

    def reload(self) -> None:
        if self._in_exercise:
            return
        turn = self._sitting.turn()
        if turn and self._turn and turn.item.id == self._turn.item.id:
            edited, self._turn = turn.item != self._turn.item, turn
            if edited and self._recall and isinstance(turn.item, Card):
                self._show(
                    replace(self._recall, posed=pose(turn.item, turn.entry.standing.reviews))
                )
        elif turn or self._turn:
            self._next()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        recall, turn = self._recall, self._turn
        typing = bool(recall and recall.takes_number and recall.typed)
        available = {
            "answer": recall and not recall.revealed and not typing,
            "check": typing,
            "finish": turn is None,
            "scroll": self._sheet.max_scroll_y,
            "hint": recall and recall.has_hint,
            "rate": recall and recall.revealed,
            "read": turn and turn.has_prose and not typing,
            "undo": self._sitting.can_undo and not typing,
            "edit": turn and turn.own and not typing,
            "skip": turn and not typing,
            "suspend": turn and not typing,
        }
        return bool(available.get(action, True))

    def on_key(self, event: events.Key) -> None:
        character = event.character if event.is_printable else None
        if typed := self._recall and self._recall.after_key(event.key, character):
            self._show(typed)
            event.stop()

    def on_paste(self, event: events.Paste) -> None:
        if self._recall and self._recall.takes_number:
            self._show(self._recall.with_typed(self._recall.typed + " ".join(event.text.split())))

    def action_answer(self) -> None:
        if self._recall:
            self._show(self._recall.answered())

    action_check = action_answer

    def action_finish(self) -> None:
        self.action_back()

    def action_hint(self) -> None:
        if self._recall:
            self._show(replace(self._recall, hints=self._recall.hints + 1))

    def action_rate(self, letter: Letter) -> None:
        if self._turn:
            self._sitting.rate(self._turn, letter)
            self._explain = False
            self._next()

    def action_undo(self) -> None:
        self._sitting.undo()
        self._next()

    def action_skip(self) -> None:
        if self._turn:
            self._sitting.skip(self._turn)
            self._next()

    def action_suspend(self) -> None:
        if self._turn:
            self._sitting.suspend(self._turn)
            self._next()

    def action_read(self) -> None:
        if self._turn and self._recall:
            if not self._recall.revealed and self._turn.entry.standing.rating in ("A", "B"):
                self._recall = replace(self._recall, reread=True)
            self.study.read_about(self._turn.item.id)

    def action_edit(self) -> None:
        if self._turn:
            place = self._turn.item.place
            self.study.edit_outside(Path(place.path), place.line)
            self._workspace.refresh()
            if open_matches(self._workspace):
                ask_about_edits(self.study)
            else:
                self.reload()

    def _next(self) -> None:
        # Cleared first: if the next card cannot be read, the last must not be rated twice.
        self._recall = None
        self._turn = turn = self._sitting.turn()
        self._strip.draw()
        self._sheet.scroll_home(animate=False, immediate=True)
        left = tr(f"{self._sitting.left:,} left", f"还剩 {self._sitting.left:,} 项")
        status = f"{left} · {about_minutes(self._sitting.minutes_left)}" if turn else ""
        self.set_heading(plain_line(turn.chapter) if turn else "", status)
        if turn and isinstance(turn.item, Card):
            self._show(Recall(pose(turn.item, turn.entry.standing.reviews)))
            return
        for lines in (self._question, self._answer, self._choices):
            lines.draw(nothing)
        self.refresh_keys()
        if turn:
            self._open_exercise(turn)
        else:
            today = self._workspace.today()
            ahead = outlook(self._workspace.tallies.forecast(today), today)
            self._question.draw(partial(card_lines.summary_lines, self._sitting.letters, ahead))

    def _open_exercise(self, turn: Turn) -> None:
        def closed(ends_sitting: bool) -> None:
            self._in_exercise = False
            if ends_sitting:
                self.action_back()
            else:
                self._next()

        self._in_exercise = True
        self.study.open("exercise", self._sitting, turn, then=closed)

    def _show(self, recall: Recall) -> None:
        assert self._turn
        turn, self._recall = self._turn, recall
        base = Path(turn.item.place.path).parent
        self._question.draw(partial(self._draw_question, turn, recall, base))
        self._answer.draw(partial(card_lines.answer_lines, recall, base))
        self._choices.draw(self._choices_for(turn, recall) if recall.revealed else nothing)
        self.refresh_keys()
        if recall.revealed:
            self.call_after_refresh(self._scroll_to_answer)
        elif recall.hints or recall.typed:
            self._sheet.scroll_end(animate=False)

    def _scroll_to_answer(self) -> None:
        """As far as shows all of it, but never past its first line."""
        self._sheet.scroll_to(y=len(self._question.lines()) + 1, animate=False)

    def _choices_for(self, turn: Turn, recall: Recall) -> Drawing:
        days = ratings.next_days(self._workspace, turn.item, practice=turn.practice)
        choice = letter_choice.Choice(days, recall.effort.suggested, self._workspace.today())

        def drawing(width: int, palette: Palette) -> list[Text]:
            rows = self.app.size.height
            lines = letter_choice.choice_lines(choice, rows, width, palette)
            explain = self._explain and rows >= 24
            return lines + letter_choice.explanation_lines(width, palette) if explain else lines

        return drawing

    def _draw_question(
        self, turn: Turn, recall: Recall, base: Path, width: int, palette: Palette
    ) -> list[Text]:
        return parted(
            card_lines.caption_lines(turn, width, palette),
            card_lines.question_lines(recall, base, width, palette),
        )

    def _draw_strip(self, width: int, palette: Palette) -> list[Text]:
        receipt = card_lines.receipt(self._sitting.last, self._workspace.today(), palette)
        done = self._sitting.letters.total()
        share = done / (done + self._sitting.left or 1)
        return [Text.assemble(progress_bar(share, width - receipt.cell_len, palette), receipt)]
