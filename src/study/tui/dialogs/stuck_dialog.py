"""Offers an item that keeps failing its lesson, an edit or a rest."""

from pathlib import Path
from typing import cast

from study.course.model import Card, Item
from study.language import tr
from study.render.markdown.title import plain_line
from study.tui.base_app import BaseApp
from study.tui.dialogs.match_dialog import ask_about_edits
from study.tui.keys import Key
from study.tui.widgets.dialog import Dialog
from study.tui.widgets.lines import plain
from study.views.sentences.phrases import comes_back
from study.workspace import ratings
from study.workspace.card_edits import open_matches
from study.workspace.own_cards.drafts import Draft
from study.workspace.teaching.stuck_items import ways_out


class StuckDialog(Dialog[bool]):
    """It stays open under the lesson and the editor, and closes with True after a rest."""

    def __init__(self, item: Item) -> None:
        self._study, self._item = cast(BaseApp, self.app), item
        self._ways = ways = ways_out(self._study.workspace, item.id)
        reword = Key("+", "new_card", "card in my words", "自己写张卡片")
        days = ratings.REST_DAYS
        keys = [
            Key("o", "edit", "edit it", "修改") if ways.place else reword,
            Key("z", "rest", f"rest {days} days", f"搁置 {days} 天"),
            Key("enter space escape", "dismiss", "go on", "继续"),
        ]
        if ways.lesson:
            keys.insert(0, Key("r", "read", "reread", "重读讲解"))
        advice = tr(
            "Asking again will do less than a fresh look, a smaller question or some days away.",
            "与其反复问，不如重新读一遍、把问题拆小，或者先放几天。",
        )
        # A card is still in view behind the dialog, and an exercise is not.
        text = plain(advice if isinstance(item, Card) else f"{plain_line(item.title)}\n\n{advice}")
        super().__init__(tr("This keeps slipping", "这一项总是记不住"), text, keys)

    def action_read(self) -> None:
        self._study.read_about(self._item.id)

    def action_edit(self) -> None:
        if place := self._ways.place:
            self._study.edit_outside(Path(place.path), place.line)
            self._study.workspace.refresh()
            if open_matches(self._study.workspace):
                ask_about_edits(self._study)

    def action_new_card(self) -> None:
        """The course's files are not the learner's to edit, so they word a card of their own."""
        item, draft = self._item, Draft()
        if isinstance(item, Card) and not item.calculation:
            draft = Draft(item.question, item.answer)
        self._study.open("new card", draft)

    def action_rest(self) -> None:
        workspace = self._study.workspace
        # An edit may have changed its id.
        day = ratings.rest(workspace, workspace.entry(self._item.id).id)
        self._study.tell(tr("At rest: ", "已搁置，") + comes_back(day, workspace.today()))
        self.dismiss(True)
