"""Small windows over a screen: a message, a question, the list of keys."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from rich.cells import set_cell_size
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingsMap
from textual.containers import Vertical, VerticalScroll
from textual.screen import ModalScreen

from study.language import tr
from study.render.palette import Palette
from study.render.wrap import wrap
from study.tui.keys import Key, bindings_for
from study.tui.widgets.lines import Drawing, Lines, nothing
from study.views.layout import marked

Answer = TypeVar("Answer")
CLOSE = Key("escape", "dismiss", "close", "关闭")
CANCEL = Key("escape", "dismiss", "cancel", "取消")
_EVERYWHERE = (
    Key("ctrl+t", "", "Switch between light and dark", "切换浅色与深色"),
    Key("ctrl+q", "", "Quit; everything is already saved", "退出；所有内容都已保存"),
)


class Dialog(ModalScreen[Answer | None]):
    """A title, a body and a row of keys, each of which can be pressed or clicked."""

    DEFAULT_CSS = """
    Dialog { align: center middle; background: $background 60%; }
    Dialog > Vertical {
        width: 74; max-width: 100%; height: auto; max-height: 100%;
        padding: 0 2; border: round $primary; background: $surface;
        border-title-style: bold;
    }
    Dialog VerticalScroll {
        height: auto; max-height: 75vh; margin: 1 0; scrollbar-size-vertical: 1;
    }
    Dialog > ToastRack { margin-bottom: 2; }
    Dialog Rows { margin: 1 0; background: $surface; }
    Dialog Input { margin-bottom: 1; background: $panel; }
    """

    def __init__(self, title: str, body: Drawing, keys: Sequence[Key]) -> None:
        super().__init__()
        self._title, self._body, self._keys = title, body, keys
        self._bindings = BindingsMap.merge([BindingsMap(bindings_for(keys)), self._bindings])

    def compose(self) -> ComposeResult:
        with Vertical() as frame:
            frame.border_title = Text(self._title)
            if self._body is not nothing:
                yield VerticalScroll(Lines(self._body))
            yield from self.compose_entry()
            yield Lines(self._draw_keys)

    def compose_entry(self) -> ComposeResult:
        yield from ()

    def _draw_keys(self, width: int, palette: Palette) -> list[Text]:
        return wrap(Text("   ").join(key.button(palette) for key in self._keys), width)


class Notice(Dialog[None]):
    """Shows a message until a key closes it."""

    def __init__(self, title: str, body: Drawing) -> None:
        super().__init__(title, body, [CLOSE._replace(keys="enter space q ? escape")])


class KeyHelp(Notice):
    def __init__(self, keys: Iterable[Key]) -> None:
        def table(width: int, palette: Palette) -> list[Text]:
            bold, lines = f"bold {palette.heading}", []
            for key in (*keys, *_EVERYWHERE):
                text = str(key.explanation or tr(key.en, key.zh))
                lines += marked(set_cell_size(key.cap, 10), bold, text, max(width, 18))
            return lines

        super().__init__(tr("Keys", "按键"), table)
