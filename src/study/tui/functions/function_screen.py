"""An exercise from the notes: the wait for it, and the keys that the course's exercises lack."""

from collections.abc import Callable

from rich.text import Text
from textual.screen import Screen

from study.course.model import Exercise
from study.errors import StudyError
from study.language import Phrase, tr
from study.progress.events import Acceptance
from study.render.markdown.title import plain_line
from study.render.palette import Palette
from study.tui.exercise import panes
from study.tui.exercise.background_run import BackgroundRun
from study.tui.exercise.exercise_keys import EXERCISE_KEYS
from study.tui.exercise.exercise_screen import ExerciseScreen
from study.tui.functions.consent_dialogs import ask_consent
from study.tui.keys import Key
from study.tui.page import Page
from study.tui.review.review_keys import LEAVE, SKIP
from study.tui.widgets.lines import plain
from study.tui.widgets.prompts import Ask
from study.views.layout import marked, parted
from study.views.sentences.function_phrases import call_outcome
from study.workspace.function_session import FunctionSession
from study.workspace.sitting import Sitting, Turn

_OWN_KEYS = (
    Key("=", "accept", "mine is right too", "我的写法也对").help(
        "Count your solution as a pass, now and later", "把你的写法算作通过，今后也算"
    ),
    Key("=", "take_back").help("Take back an accepted solution", "撤回对某种写法的认可"),
    Key("(", "call", "example call", "调用示例").help(
        "Give an example call, so that it can be graded", "给出一个调用示例，以便批改"
    ),
    Key("y", "foreign").help("See code from another machine", "查看来自其他机器的代码"),
)


def screen_for(sitting: Sitting, turn: Turn) -> Screen[bool]:
    assert isinstance(turn.item, Exercise)
    session = FunctionSession(sitting.workspace, turn.item)
    return (FunctionScreen if session.preparation else WaitingScreen)(sitting, turn, session)


class WaitingScreen(Page):
    """Shows the task until the exercise is prepared. It then closes, and is opened as itself."""

    KEYS = (Key("enter", "prepare", "try again", "重试"), SKIP, LEAVE)

    def __init__(self, sitting: Sitting, turn: Turn, session: FunctionSession) -> None:
        super().__init__(plain_line(turn.item.title))
        self._sitting, self._turn, self._session = sitting, turn, session
        self._run = BackgroundRun(self)

    def on_mount(self) -> None:
        self.action_prepare()

    def on_unmount(self) -> None:
        self._run.grader.close()

    def available(self) -> dict[str, object]:
        return {"prepare": not self._run.running}

    def reload(self) -> None:
        if self._session.preparation and self.is_active:
            self.dismiss(False)

    def action_prepare(self) -> None:
        with self.study.showing_errors():
            self._session.take_edits()
        if self._session.noted.program.agreed:
            self._run.start(self._session.prepare, self._ended)
            self._say(tr("Preparing this exercise from your notes…", "正在根据笔记准备这个练习……"))
        else:
            self._say(tr("Its code has changed, and was not run.", "它的代码有改动，尚未运行。"))
            ask_consent(self.study, [self._session.noted.program], self.action_prepare)

    def _ended(self, error: str | None) -> None:
        self._say(error or "")
        self.reload()

    def _say(self, text: str) -> None:
        def draw(width: int, palette: Palette) -> list[Text]:
            task = panes.task_lines(self._session, "", width, palette)
            return parted(marked("▎ ", palette.warning, text, width, "bold"), task)

        self.text.draw(draw)
        self.refresh_keys()

    def action_skip(self) -> None:
        self._sitting.skip(self._turn)
        self.dismiss(False)

    def action_back(self) -> None:
        self.dismiss(True)


class FunctionScreen(ExerciseScreen):
    KEYS = (*EXERCISE_KEYS[:6], *_OWN_KEYS, *EXERCISE_KEYS[6:])
    CSS_PATH = "../exercise/exercise.tcss"
    _session: FunctionSession

    def available(self) -> dict[str, object]:
        session, is_current = self._session, not self._result.notes["report"]
        has_failed = session.report and not session.report.passed
        return super().available() | {
            "accept": session.can_accept and is_current,
            "take_back": session.snippets(Acceptance),
            "call": has_failed or (session.preparation and session.preparation.wants_call),
            "foreign": session.noted.foreign,
        }

    def _once_trusted(self, then: Callable[[], object]) -> None:
        self._session.take_edits()
        if (program := self._session.noted.program).agreed:
            then()
        else:
            ask_consent(self.study, [program], lambda: self._once_trusted(then))

    def action_keep(self) -> None:
        self._editor.save()
        self._session.keep_for_comparing(self._session.work.read())
        self._result.notes["report"] = ""
        self.action_show("report")

    def action_accept(self) -> None:
        self._session.accept()
        self.action_show("report")

    def action_take_back(self) -> None:
        def take_back() -> None:
            self._session.take_back(Acceptance)
            self.action_show("report")

        title = tr("Stop accepting this solution?", "撤回对这种写法的认可吗？")
        yes, no = Phrase("take it back", "撤回"), Phrase("keep it", "保留")
        self.study.confirm(title, self._session.snippets(Acceptance)[-1], yes, no, take_back)

    def action_call(self, earlier: str = "", complaint: str = "") -> None:
        session, names = self._session, " / ".join(self._exercise.functions)

        def typed(call: str | None) -> None:
            if not call:
                return
            try:
                session.keep_call(call)
            except StudyError as error:
                self.action_call(call, str(error))
            else:
                self._prepare_again(lambda: call_outcome(session.preparation))

        advice = tr(
            f"Type one call of {names} on ordinary inputs. You may use NumPy as np. "
            "Other inputs are made by varying yours.",
            f"用普通的输入写一个 {names} 的调用，可以用 np 表示 NumPy。其余输入会由它变化得到。",
        )
        title, keep = tr("An example call", "调用示例"), Phrase("keep it", "保存")
        self.app.push_screen(Ask(title, plain(complaint or advice), keep, earlier), typed)

    def action_foreign(self) -> None:
        def agreed() -> None:
            self._session.trust_foreign()
            self._prepare_again(lambda: tr("It is used from now on.", "已启用。"))

        title = tr("Run this code from another machine?", "运行来自其他机器的这段代码吗？")
        yes, no = Phrase("run it", "允许运行"), Phrase("do not", "不运行")
        self.study.confirm(title, "\n\n".join(self._session.noted.foreign), yes, no, agreed)

    def _prepare_again(self, outcome: Callable[[], str]) -> None:
        self._once_trusted(lambda: self._result.prepare(self._session.prepare, outcome))
