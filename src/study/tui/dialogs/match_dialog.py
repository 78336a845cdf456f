"""Asks whether an edited card is the one that was studied."""

from functools import partial

from study.language import Phrase, tr
from study.tui.base_app import BaseApp
from study.tui.dialogs.dialog import YesOrNo
from study.views.match_view import doubt_lines
from study.workspace.card_edits import open_doubts, settle


def ask_about_edits(app: BaseApp) -> None:
    doubt = next(iter(open_doubts(app.workspace)), None)
    if doubt is None:
        return

    def answered(same: bool | None) -> None:
        if same is not None:
            with app.showing_errors():
                settle(app.workspace, doubt.item, doubt.other, same=same)
                ask_about_edits(app)

    body = partial(doubt_lines, doubt, app.workspace.item(doubt.other))
    yes, no = Phrase("keep its history", "是，保留记录"), Phrase("a different card", "不是同一张")
    app.push_screen(
        YesOrNo(tr("Is this the same card?", "这是同一张卡片吗？"), body, yes, no), answered
    )
