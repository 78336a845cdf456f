"""Dialogs that ask for something: a line of text, or one row of a list."""

from collections.abc import Sequence

from rich.text import Text
from textual.app import ComposeResult
from textual.widgets import Input

from study.language import Phrase
from study.tui.keys import Key
from study.tui.widgets.dialog import CANCEL, Dialog
from study.tui.widgets.lines import Drawing, nothing
from study.tui.widgets.rows import Rows
from study.views.layout import fitted

_OPEN = Phrase("open", "打开")


class Ask(Dialog[str]):
    """Asks for one line of text."""

    AUTO_FOCUS = "Input"

    def __init__(self, title: str, body: Drawing, accept: Phrase, value: str = "") -> None:
        super().__init__(title, body, [Key("enter", "accept", accept.en, accept.zh), CANCEL])
        self.entry = Input(value, compact=True)

    def compose_entry(self) -> ComposeResult:
        yield self.entry

    def on_input_submitted(self) -> None:
        self.action_accept()

    def action_accept(self) -> None:
        self.dismiss(self.entry.value.strip() or None)


class Pick(Dialog[str]):
    """Picks one of some rows, each given with the value that it stands for. A heading has None."""

    def __init__(
        self,
        title: str,
        rows: Sequence[tuple[Text, str | None]],
        first: int = 0,
        accept: Phrase = _OPEN,
    ) -> None:
        keys = Key("enter", "pick", accept.en, accept.zh), CANCEL._replace(keys="escape q")
        super().__init__(title, nothing, keys)
        self._values = [value for _, value in rows]
        headings = {index for index, value in enumerate(self._values) if value is None}
        self._rows = Rows(
            lambda at, width, _: fitted(rows[at][0], width), len(rows), first, headings
        )

    def on_resize(self) -> None:
        # The frame would size itself by the full list, if `max-height` did the cutting.
        self._rows.styles.height = max(min(len(self._values), self.size.height - 7), 1)

    def compose_entry(self) -> ComposeResult:
        yield self._rows

    def action_pick(self) -> None:
        self.dismiss(self._values[self._rows.cursor] if self._values else None)

    on_rows_clicked = action_pick
