"""The first screen: what is due, how each chapter stands, and one key to begin."""

from functools import partial

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Vertical, VerticalScroll

from study.language import current_language, tr, use_language
from study.render.palette import Palette
from study.settings import choose_language
from study.tui.chapter_list import ChapterList
from study.tui.dialogs import today_dialogs
from study.tui.page import Page
from study.tui.review.letter_choice import explanation_lines
from study.tui.theme import palette_of
from study.tui.today_keys import TODAY_KEYS
from study.tui.today_lines import (
    alert_line,
    first_question_lines,
    plan_lines,
    row_keys_line,
)
from study.tui.widgets.lines import Drawing, Lines, nothing
from study.tui.widgets.rows import Rows
from study.views.layout import boxed, heading, parted, titled
from study.views.mastery_view import heading_with_legend, objective_lines
from study.views.sentences.phrases import long_date
from study.workspace.chapter_progress import items_to_practise, objectives_of
from study.workspace.notes import put_course_away
from study.workspace.teaching.focus import (
    focus_on_own_notes,
    focus_progress,
)
from study.workspace.today import Alert, alerts, is_first_start, plan_for

# The title bar and its margin, the keys under the list, and the footer.
_FRAME_ROWS = 5
_BELOW_ROWS = 5
_LEAST_ROWS = 3


class Today(Page):
    FOOTER_ROWS = 2
    KEYS = TODAY_KEYS
    DEFAULT_CSS = """
    Today .sheet > #plan { margin-top: 1; }
    Today .sheet > Rows { padding: 0 1; }
    Today .sheet > VerticalScroll {
        height: 1fr; padding: 0 1 0 2;
        scrollbar-size-vertical: 1; scrollbar-gutter: stable;
    }
    """

    def __init__(self) -> None:
        super().__init__()
        self._box: Drawing = nothing
        # The learner answered the first question with their own notes, which are yet to arrive.
        self._awaits_notes = False
        self._in_focus = ""
        self._alerts: list[Alert] = []
        self._has_notes = self._is_away = False
        self._has_functions = self._scrolls = False
        self._top = Lines(self._draw_top, id="plan")
        self._chapters = ChapterList(self.workspace)
        self._below = Lines(self._draw_below)

    def compose_body(self) -> ComposeResult:
        below = VerticalScroll(self._below, can_focus=False)
        yield Vertical(self._top, self._chapters, below, classes="sheet")

    def on_resize(self) -> None:
        rows = len(self._chapters.groups)
        shown = rows if rows <= _LEAST_ROWS else min(rows, self._room())
        self._chapters.styles.height, self._scrolls = shown, shown < rows
        self._below.draw()

    def _room(self) -> int:
        """The list leaves rows for the course's objectives or the letters. Folders need none."""
        groups, (width, height) = self._chapters.groups, self.size
        free = height - _FRAME_ROWS - len(self._draw_top(max(width - 4, 40), palette_of(self.app)))
        has_course = any(each.kind == "chapter" and each.is_of_course for each in groups)
        below = _BELOW_ROWS if has_course or not self.workspace.has_ratings() else 1
        return max(free - below, min(free, _BELOW_ROWS), _LEAST_ROWS)

    def reload(self) -> None:
        workspace = self.workspace
        workspace.catch_up()
        if self._awaits_notes and workspace.machine.notes:
            self._awaits_notes = False
            focus_on_own_notes(workspace)
        self._alerts, machine = alerts(workspace), workspace.machine
        self._has_notes, self._is_away = bool(machine.notes), machine.course_put_away
        today, focus = workspace.today(), focus_progress(workspace)
        next_chapter = ""
        if is_first_start(workspace):
            self._box = first_question_lines
        else:
            plan, streak = plan_for(workspace, today), workspace.tallies.streak(today)
            self._box = partial(plan_lines, plan, focus, streak)
            # A short window shows few chapters, so the list opens where the learner has got to.
            next_chapter = "" if self._chapters.groups else plan.next_chapter
        self._has_functions = bool(workspace.catalogue.note_code())
        self.set_heading(tr("Today", "今天"), long_date(today))
        self._chapters.reload()
        for group in self._chapters.groups:
            if next_chapter and group.is_of_course and group.title == next_chapter:
                self._chapters.point_at(group.ids[0])
        if focus and focus.chapter != self._in_focus:
            self._chapters.point_at(focus.chapter)
        self._in_focus = focus.chapter if focus else ""
        self._show_list()

    def _show_list(self) -> None:
        self.on_resize()
        self._top.draw()
        self.on_rows_cursor_moved()

    def on_rows_cursor_moved(self) -> None:
        self._below.draw()
        self.refresh_keys()

    def available(self) -> dict[str, object]:
        group = self._chapters.selected
        has_items = group and self._chapters.group_letters[self._chapters.cursor].total
        of_course = group and group.is_of_course
        return {
            "functions": self._has_functions,
            "read": group,
            "practise": has_items,
            "test": has_items and self._chapter,
            "just_this": has_items and not (of_course and self._is_away),
            "go_in": group and not self._chapter,
            "go_out": self._chapters.opened,
            "put_away": of_course and (self._has_notes or self._is_away),
        }

    @property
    def _ids(self) -> list[str]:
        """The chapters of the selected row."""
        return self._chapters.selected.ids if self._chapters.selected else []

    @property
    def _chapter(self) -> str:
        """Empty unless the selected row is a single chapter."""
        group = self._chapters.selected
        return group.ids[0] if group and group.kind == "chapter" else ""

    def action_go_in(self) -> None:
        self._chapters.go_in()
        self._show_list()

    def action_go_out(self) -> None:
        self._chapters.go_out()
        self._show_list()

    def action_just_this(self) -> None:
        chapters = set(self._ids)
        if self.workspace.queue(chapters=chapters).items:
            self.study.open("review", None, True, chapters)
        else:
            self.study.tell(
                "Nothing more is due here today. To go on anyway, press p.",
                "这里今天的任务已完成。想继续练，可以按 p。",
            )

    def action_put_away(self) -> None:
        put_course_away(self.workspace, away=not self._is_away)
        if self._is_away:
            self.study.tell("The built-in course is back.", "内置课程已恢复。")
        else:
            self.study.tell(
                "The course is put away, in the last row. Your ratings stay.",
                "内置课程已收起，放在列表最后一行。学习记录都还在。",
            )
        self.reload()

    def action_practise(self) -> None:
        self.study.open("review", items_to_practise(self.workspace, self._ids), True)

    def action_test(self) -> None:
        self.study.open("test", self._chapter)

    def action_focus_on(self) -> None:
        today_dialogs.choose_focus(self.study, self._ids, then=self.reload)

    def action_add_notes(self) -> None:
        self._awaits_notes = is_first_start(self.workspace)
        self.study.open("add")

    def action_read(self) -> None:
        if self._chapter:
            self.study.open_in_course(self._chapter)
        else:
            self.action_go_in()

    def on_rows_clicked(self, clicked: Rows.Clicked) -> None:
        if clicked.again:
            self.action_read()

    def action_exercises(self) -> None:
        today_dialogs.pick_exercise(self.study, self._chapter)

    def action_labs(self) -> None:
        today_dialogs.pick_lab(self.study, self._chapter)

    def action_functions(self) -> None:
        self.study.open("functions")

    def action_match(self) -> None:
        # Deferred: it draws Markdown, which takes about 55 ms to load.
        from study.tui.dialogs.match_dialog import ask_about_edits

        ask_about_edits(self.study)

    def action_faults(self) -> None:
        today_dialogs.show_faults(self.study)

    def action_undo(self) -> None:
        today_dialogs.offer_undo(self.study)

    def action_language(self) -> None:
        use_language("zh" if current_language() == "en" else "en")
        self.reload()
        choose_language(self.workspace.home.settings, current_language())

    def _draw_top(self, width: int, palette: Palette) -> list[Text]:
        if self._box is nothing:
            return []
        notes = [alert_line(alert, palette) for alert in self._alerts]
        begun = any(letters.seen for letters in self._chapters.letters.values())
        title = (heading_with_legend if begun else heading)(self._chapters.title, width, palette)
        return parted(boxed(self._box(width - 4, palette), width, palette.heading) + notes, [title])

    def _draw_below(self, width: int, palette: Palette) -> list[Text]:
        details, chapters = self._details(width, palette), self._chapters
        place = f"↑↓ {chapters.cursor + 1:,}/{len(chapters.groups):,}" if self._scrolls else ""
        if not (self._has_notes or self._is_away):
            return [Text(place.rjust(width), palette.muted), *details]
        due = self.workspace.tallies.count_due(self._ids, self.workspace.today())
        keys = row_keys_line(self.check_action, due, self._is_away, palette)
        if place:
            keys.append(f"   {place}", palette.muted)
        keys.align("right", width)
        return parted([keys], details)

    def _details(self, width: int, palette: Palette) -> list[Text]:
        if not self.workspace.has_ratings():
            title = tr("You give each answer a letter", "每答一题，给自己一个评级")
            return [heading(title, width, palette), *explanation_lines(width, palette)]
        chapter = self.workspace.catalogue.chapter(self._chapter) if self._chapter else None
        objectives = objectives_of(self.workspace, chapter) if chapter else []
        rows = objective_lines(objectives, self._chapters.digits, width, palette)
        return titled(tr("Its objectives", "本章目标"), rows, width, palette)
