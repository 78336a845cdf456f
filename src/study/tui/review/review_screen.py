"""The sitting: card after card, with each lesson and exercise opening over it."""

from collections.abc import Collection, Sequence
from functools import partial
from pathlib import Path

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Center, Vertical, VerticalScroll

from study.course.model import Card, Exercise
from study.language import tr
from study.progress.events import Letter
from study.render.markdown.title import plain_line
from study.render.palette import Palette
from study.tui.page import Page
from study.tui.review import answer_lines, card_lines, letter_choice
from study.tui.review.answer_box import AnswerBox
from study.tui.review.review_keys import CARD_KEYS
from study.tui.widgets.lines import Drawing, Lines, nothing
from study.views.layout import progress_bar
from study.views.sentences.phrases import about_minutes
from study.workspace.card_edits import MatchQuestion, open_matches
from study.workspace.card_session import CardSession
from study.workspace.item_session import LetterOffer
from study.workspace.sitting import Sitting, Turn


class Review(Page):
    KEYS = CARD_KEYS
    AUTO_FOCUS = ""
    DEFAULT_CSS = """
    Review #strip { height: 2; padding: 0 1; }
    Review #question { margin-bottom: 1; }
    Review .sheet > #box { height: auto; padding: 0 1 0 2; }
    Review #choices { max-width: 100; padding: 0 2; }
    """

    def __init__(
        self,
        chosen: Sitting | Sequence[str] | None = None,
        taught: bool = False,
        chapters: Collection[str] | None = None,
    ) -> None:
        super().__init__()
        self._sitting = (
            chosen
            if isinstance(chosen, Sitting)
            else Sitting(self.workspace, chosen, taught=taught, chapters=chapters)
        )
        self._turn: Turn | None = None
        self._card: CardSession | None = None
        # A lesson, an exercise or a question about an edit is open over this screen.
        self._covered = False
        # On a first run Today explains the letters, but `study review` does not open Today.
        self._explain = not self.app.screen_stack and not self.workspace.has_ratings()
        self._strip = Lines(self._draw_strip, id="strip")
        self._question, self._answer = Lines(id="question"), Lines(id="answer")
        self._choices = Lines(id="choices")
        self._more, self._box = Lines(id="more"), AnswerBox()
        self._box_row = Vertical(self._box, id="box")
        self._sheet = VerticalScroll(
            self._question, self._box_row, self._answer, self._more, classes="sheet"
        )

    def compose_body(self) -> ComposeResult:
        yield self._strip
        yield self._sheet
        yield Center(self._choices)

    def on_mount(self) -> None:
        self.watch(self._sheet, "show_vertical_scrollbar", self.refresh_keys, init=False)
        self._next()

    def reload(self) -> None:
        if self._covered:
            return
        turn = self._sitting.turn()
        if turn and self._turn and turn.item.id == self._turn.item.id:
            edited, self._turn = turn.item != self._turn.item, turn
            if edited and self._card and isinstance(turn.item, Card):
                self._card.take_edit(turn.item)
                self._show()
        elif turn or self._turn:
            self._next()

    def available(self) -> dict[str, object]:
        card, turn = self._card, self._turn
        asking, answered = card and not card.revealed, card and card.revealed
        return {
            "answer": asking and not self._box.text,
            "submit": asking and self._box.text,
            "reveal": asking,
            "typing": asking,
            "clear": asking and self._box.text,
            "back": not (asking and self._box.text),
            "finish": turn is None,
            "unfold": card and card.can_unfold,
            "read_on": self._sheet.max_scroll_y and not (card and card.can_unfold),
            "hint": card and card.has_hint,
            "rate": answered,
            "tick": card and answered and card.posed.points,
            "read": turn and turn.has_prose and card and card.may_read,
            "undo": self._sitting.can_undo and not (asking and self._box.text),
            "edit": turn and turn.own and answered,
            "match": turn and turn.own and answered,
            "skip": turn and not (asking and self._box.text),
            "suspend": answered,
        }

    def on_text_area_changed(self) -> None:
        if self._card and not self._card.revealed:
            self._card.set_typed(self._box.text)
            self._answer.draw()
            self.refresh_keys()
            if self._box.text:
                self._sheet.scroll_end(animate=False)

    def action_reveal(self) -> None:
        if self._card:
            self._card.set_typed(self._box.text)
            self._card.reveal()
            self._show()
            self.call_after_refresh(self._bring_into_view, self._answer)

    action_answer = action_submit = action_reveal

    def action_clear(self) -> None:
        self._box.clear()

    def action_tick(self, number: int) -> None:
        if self._card:
            self._card.tick(number)
            self._show()

    def action_unfold(self) -> None:
        if self._card:
            self._card.unfold()
            self._show()
            self.call_after_refresh(self._bring_into_view, self._more)

    def action_read_on(self) -> None:
        self.action_scroll(5)

    def action_scroll(self, rows: int) -> None:
        self._sheet.scroll_relative(y=rows, animate=False)

    action_finish = Page.action_back

    def action_hint(self) -> None:
        if self._card:
            self._card.open_hints(self._card.hints_open + 1)
            self._show()
            self._sheet.scroll_end(animate=False)

    def action_rate(self, letter: Letter) -> None:
        if self._turn and self._card:
            self._sitting.rate(self._turn, self._card, letter)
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
        if self._turn and self._card:
            self._card.open_section()
            self.study.read_about(self._turn.item.id)

    def action_edit(self) -> None:
        if self._turn:
            place = self._turn.item.place
            self.study.edit_outside(Path(place.path), place.line)
            self.workspace.refresh()
            if open_matches(self.workspace):
                # Deferred, here and below: it takes 2 ms to load, and few sittings meet an edit.
                from study.tui.dialogs.match_dialog import ask_about_edits

                ask_about_edits(self.study)
            else:
                self.reload()

    def action_match(self) -> None:
        from study.tui.dialogs.match_dialog import question_for_key

        if self._turn and (question := question_for_key(self.study, self._turn.item.id)):
            self._ask(question)

    def _ask(self, question: MatchQuestion) -> None:
        def answered(same: bool | None) -> None:
            self._covered = False
            if same is False and self._turn:
                self._sitting.keep_as_new(self._turn)
            if same is not None or not self._card:
                self._next()

        self._covered = True
        self.study.open("match", self.workspace, question, then=answered)

    def _next(self) -> None:
        # Cleared first: if the next card cannot be read, the last must not be rated twice.
        self._card = None
        if stuck := self._sitting.newly_stuck():
            self._covered = True
            self._strip.draw()
            self.study.open("stuck", stuck.item, then=partial(self._after_offer, stuck))
            return
        self._turn = turn = self._sitting.turn()
        lesson = turn and self._sitting.lesson_before(turn)
        self._strip.draw()
        self._sheet.scroll_home(animate=False, immediate=True)
        left = tr(f"{self._sitting.left:,} left", f"还剩 {self._sitting.left:,} 项")
        status = f"{left} · {about_minutes(self._sitting.minutes_left)}" if turn else ""
        self.set_heading(plain_line(turn.chapter) if turn else tr("Summary", "小结"), status)
        question = None if lesson else turn and self._sitting.question_before(turn)
        if turn and isinstance(turn.item, Card) and not (lesson or question):
            self._card = CardSession(
                self.workspace, turn.item, closed_book=self._sitting.closed_book
            )
            self._box.load_text(self._sitting.typed_before_undo(turn))
            self._box.move_cursor(self._box.document.end)
            self._show()
            return
        self._offer_box(False)
        for lines in (self._question, self._answer, self._more, self._choices):
            lines.draw(nothing)
        self.refresh_keys()
        if lesson:
            self._covered = True
            screen = "lesson" if lesson.sections else "lesson lab"
            self.study.open(screen, self._sitting, lesson, then=self._uncovered)
        elif question:
            self._ask(question)
        elif turn:
            self._covered = True
            from_notes = isinstance(turn.item, Exercise) and turn.item.functions
            self.study.open(
                "function" if from_notes else "exercise",
                self._sitting,
                turn,
                then=self._uncovered,
            )
        else:
            self._question.draw(self.ending())

    def ending(self) -> Drawing:
        # Deferred, both: they take about 3 ms to load, which the first card need not wait for.
        from study.views.summary_view import summary_lines
        from study.workspace.assessment.summary import summary_of

        return partial(summary_lines, summary_of(self._sitting))

    def action_back(self) -> None:
        """Inside the app, a sitting that is left part-way still ends on its summary."""
        if self._turn and self._sitting.letters and len(self.app.screen_stack) > 1:
            self._sitting.stop()
            self._next()
        else:
            super().action_back()

    def _after_offer(self, turn: Turn, is_resting: bool | None) -> None:
        if is_resting:
            self._sitting.skip(turn)
        self._uncovered(False)

    def _uncovered(self, ends_sitting: bool) -> None:
        self._covered = False
        if ends_sitting:
            self.action_back()
        else:
            self._next()

    def _show(self) -> None:
        assert self._turn and self._card
        card = self._card
        self._question.draw(partial(card_lines.question_lines, self._turn, card))
        if card.revealed:
            self._answer.draw(partial(answer_lines.answer_lines, card))
            self._more.draw(partial(answer_lines.more_lines, card))
            self._choices.draw(partial(self._draw_choices, card.offer()))
        else:
            self._box.placeholder = answer_lines.invitation(card)
            self._answer.draw(partial(answer_lines.under_box_lines, card))
            self._more.draw(nothing)
            self._choices.draw(nothing)
        self._offer_box(not card.revealed)
        self.refresh_keys()

    def _offer_box(self, asking: bool) -> None:
        # While the box shows, nothing else can take the focus, not even by a click.
        self._box_row.display, self._sheet.can_focus = asking, not asking
        self.set_focus(self._box if asking else self._sheet, scroll_visible=False)

    def _bring_into_view(self, lines: Lines) -> None:
        """Scrolls to show as much of these lines as fits, keeping the first in view."""
        self._sheet.scroll_to(y=lines.virtual_region.y, animate=False)

    def _draw_choices(self, offer: LetterOffer, width: int, palette: Palette) -> list[Text]:
        rows = self.app.size.height
        lines = letter_choice.choice_lines(offer, rows, width, palette)
        explain = self._explain and rows >= 24
        return lines + letter_choice.explanation_lines(width, palette) if explain else lines

    def _draw_strip(self, width: int, palette: Palette) -> list[Text]:
        last = card_lines.last_step_text(self._sitting, palette)
        done = self._sitting.letters.total()
        share = done / (done + self._sitting.left + self._sitting.left_over or 1)
        return [Text.assemble(progress_bar(share, width - last.cell_len, palette), last)]
