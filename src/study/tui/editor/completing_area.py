"""A code area that offers names and signatures in a pop-up, and never waits for them."""

import re
from functools import partial
from typing import cast

from rich.cells import cell_len
from rich.style import Style
from rich.text import Text
from textual import events
from textual.geometry import Offset, Region
from textual.strip import Strip

from study.tui.base_app import BaseApp
from study.tui.editor.code_area import CodeArea
from study.tui.editor.completion_process import CodeAround, CompletionProcess
from study.tui.editor.offer import Offer
from study.tui.editor.popup import popup_rows
from study.tui.theme import palette_of
from study.tui.widgets.lines import strip_of

_SHORTEST_WORD = 2


class CompletingArea(CodeArea):
    """The pop-up is painted over the text, since moving a widget would lay out the whole screen."""

    _process: CompletionProcess | None = None
    # The place and the word that the latest key left. The pop-up is closed while this is None.
    _typing: tuple[CodeAround, str] | None = None
    _offer = Offer()
    # The name that the learner has moved to with the arrows.
    _chosen: int | None = None
    _rows: dict[int, tuple[int, Text]]

    def on_focus(self) -> None:
        if self.language and not self._process:
            cache = cast(BaseApp, self.app).workspace.home.cache
            self._process = CompletionProcess(cache, partial(self.call_later, self._receive))

    def on_blur(self) -> None:
        self._close()

    def on_unmount(self) -> None:
        if self._process:
            self._process.close()

    def _at_cursor(self) -> tuple[CodeAround, str]:
        before, after = self.split_at(self.cursor_location)
        word = re.split(r"\W", before.rpartition("\n")[2])[-1]
        return (before.removesuffix(word), after), word

    @property
    def _names(self) -> list[str]:
        if not self._typing:
            return []
        (before, after), word = self._typing
        names = self._offer.matching(word)
        if names == [word] or re.match(r"\w", after):
            return []
        if before.endswith("."):
            return sorted(names, key=len) if word else names
        return [] if len(word) < _SHORTEST_WORD or word in names else names

    def on_key(self, event: events.Key) -> None:
        names = self._names
        if event.key == "escape" and (names or self._offer.function):
            self._close()
        elif event.key in ("up", "down") and names:
            self._chosen = ((self._chosen or 0) + (1 if event.key == "down" else -1)) % len(names)
            self.refresh()
        elif event.key == "enter" and names and self._chosen is not None:
            self._accept(names[self._chosen])
        else:
            if event.is_printable or (self._typing and event.key in ("backspace", "enter")):
                self._chosen = None
                self.call_later(self._ask)
            else:
                self._close()
            return
        event.prevent_default()
        event.stop()

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if (name := event.style.meta.get("completion")) in self._names:
            self._accept(name)
            event.prevent_default()
        else:
            self._close()

    def action_indent(self) -> None:
        if names := self._names:
            self._accept(names[self._chosen or 0])
        else:
            super().action_indent()

    def on_text_area_changed(self) -> None:
        self.call_later(self._close_if_moved)

    def _close_if_moved(self) -> None:
        if self._typing and self._typing != self._at_cursor():
            self._close()

    def _accept(self, name: str) -> None:
        self.insert(name.removeprefix(self._at_cursor()[1]))
        self._offer = self._offer._replace(names=())
        self._chosen = None
        self._ask()

    def _ask(self) -> None:
        if self._process:
            earlier, self._typing = self._typing, self._at_cursor()
            if not earlier or earlier[0] != self._typing[0]:
                # An open call's signature stays until the answer comes, or it would flicker.
                call_ended = self._typing[0][0].endswith(")")
                self._offer = Offer() if call_ended else self._offer._replace(names=())
                self._process.ask(self._typing[0])
            self.refresh()

    def _receive(self, place: CodeAround, offer: Offer) -> None:
        if self._typing and self._typing[0] == place:
            shown, self._offer = self._offer.function, offer
            if shown or offer.function or self._names:
                self.refresh()

    def _close(self) -> None:
        if self._typing:
            self._typing, self._offer, self._chosen = None, Offer(), None
            self.refresh()

    def render_lines(self, crop: Region) -> list[Strip]:
        self._rows = {}
        cursor = self.cursor_screen_offset - self.content_region.offset
        if self._typing and 0 <= cursor.y < self.size.height:
            word_at = cursor - Offset(cell_len(self._typing[1]), 0)
            size, palette = self.scrollable_content_region.size, palette_of(self.app)
            self._rows = popup_rows(
                self._offer, self._names, self._chosen or 0, word_at, size, palette
            )
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        line = super().render_line(y)
        if y not in self._rows:
            return line
        x, text = self._rows[y]
        style = self.rich_style + Style(bgcolor=self.app.current_theme.panel)
        popup = strip_of(text, self, style).crop(0, text.cell_len)
        return Strip.join([line.crop(0, x), popup, line.crop(x + text.cell_len)])
