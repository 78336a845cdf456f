"""Asks whether an edited card is the one that the learner studied."""

from functools import partial

from study.language import tr
from study.tui.base_app import BaseApp
from study.tui.keys import Key
from study.tui.widgets.dialog import Dialog
from study.views.match_view import match_lines
from study.workspace.card_edits import MatchQuestion, match_questions, question_to_take_back, settle
from study.workspace.workspace import Workspace

_FOR_ONE = (
    Key("y", "answer(True, False)", "same", "是同一张"),
    Key("n", "answer(False, False)", "different", "不是同一张"),
)
_FOR_ALL = (
    Key("*", "answer(True, True)", "all the same", "全都是"),
    Key("-", "answer(False, True)", "all different", "全都不是"),
)
_LATER = Key("escape", "dismiss", "later", "以后再说")


class MatchDialog(Dialog[bool]):
    """Dismissed with the answer once it is recorded, or with None if the question is left open."""

    def __init__(self, workspace: Workspace, question: MatchQuestion) -> None:
        answers = _FOR_ONE + _FOR_ALL if len(question.alike) > 1 else _FOR_ONE
        title = tr("Is this the same card?", "这是同一张卡片吗？")
        super().__init__(title, partial(match_lines, question), [*answers, _LATER])
        self._workspace, self._alike = workspace, question.alike

    def action_answer(self, same: bool, for_all: bool) -> None:
        settle(self._workspace, self._alike if for_all else self._alike[:1], same=same)
        self.dismiss(same)


def ask_about_edits(app: BaseApp) -> None:
    """Goes through the open questions, until one is left for later."""

    def answered(same: bool | None) -> None:
        if same is not None:
            ask_about_edits(app)

    if question := next(match_questions(app.workspace), None):
        app.push_screen(MatchDialog(app.workspace, question), answered)


def question_for_key(app: BaseApp, id: str) -> MatchQuestion | None:
    """What `=` asks about a card: its open question, or else whether to take a match back."""
    question = next(match_questions(app.workspace, id), None)
    question = question or question_to_take_back(app.workspace, id)
    if question is None:
        app.tell("This card's history is all its own.", "这张卡片的学习记录都是它自己的。")
    return question
