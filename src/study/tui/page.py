"""The frame that every screen shares: a title bar, a footer of keys, and help under `?`."""

from typing import Any, ClassVar

from rich.style import Style
from rich.text import Text
from textual.app import ComposeResult
from textual.screen import Screen

from study.language import Phrase
from study.render.palette import Palette
from study.text import printable
from study.tui.keys import Key, bindings_for
from study.tui.prose import Lines

HELP = Key("? f1", "help", Phrase("help", "帮助"), Phrase("Show these keys", "显示按键说明"))
BACK = Key("q escape", "back", Phrase("back", "返回"), Phrase("Go back", "返回上一屏"))


class Page(Screen[None]):
    """Give `KEYS` and `compose_body`. A key leaves the footer while `check_action` denies it."""

    KEYS: ClassVar[tuple[Key, ...]] = ()
    DEFAULT_CSS = """
    Page > #title-bar, Page > #key-bar { height: 1; padding: 0 1; background: $surface; }
    Page > #title-bar { dock: top; }
    Page > #key-bar { dock: bottom; }
    """

    def __init_subclass__(cls, **options: Any) -> None:
        cls.BINDINGS = bindings_for((*cls.KEYS, HELP))
        super().__init_subclass__(**options)

    def __init__(self, heading: str = "") -> None:
        super().__init__()
        self._heading = heading
        self._status = ""
        self._title_bar = Lines(self._draw_title, id="title-bar")
        self._key_bar = Lines(self._draw_keys, id="key-bar")

    def compose(self) -> ComposeResult:
        yield self._title_bar
        yield from self.compose_body()
        yield self._key_bar

    def compose_body(self) -> ComposeResult:
        raise NotImplementedError

    def set_heading(self, heading: str, status: str = "") -> None:
        self._heading, self._status = heading, status
        self._title_bar.draw()

    def refresh_keys(self) -> None:
        self._key_bar.draw()

    def on_descendant_focus(self) -> None:
        self.refresh_keys()

    def on_descendant_blur(self) -> None:
        self.refresh_keys()

    def action_back(self) -> None:
        if len(self.app.screen_stack) > 2:
            self.app.pop_screen()
        else:
            self.app.exit()

    def action_help(self) -> None:
        from study.tui.dialogs import Help

        self.app.push_screen(Help(self.KEYS))

    def _draw_title(self, width: int, palette: Palette) -> list[Text]:
        status = Text(f"  {printable(self._status)}", palette.muted)
        title = Text.assemble(("study", f"bold {palette.heading}"), "  ", printable(self._heading))
        title.truncate(max(width - status.cell_len, 8), overflow="ellipsis", pad=True)
        return [Text.assemble(title, status)]

    def _draw_keys(self, width: int, palette: Palette) -> list[Text]:
        help_cap = _cap(self._as_typed(HELP) or HELP, palette)
        room = width - help_cap.cell_len
        bar = Text()
        for key in filter(None, map(self._as_typed, self.KEYS)):
            if key.in_footer and self.check_action(key.action.partition("(")[0], ()):
                cap = _cap(key, palette)
                if bar.cell_len + cap.cell_len + 2 <= room:
                    bar.append(cap).append("  ")
        bar.truncate(room, pad=True)
        return [bar.append(help_cap)]

    def _as_typed(self, key: Key) -> Key | None:
        """The key, less those of its forms that the focused text box would swallow."""
        if self.focused is None or key.priority:
            return key
        free = [
            name
            for name in key.keys.split()
            if not self.focused.check_consume_key(name, _character(name))
        ]
        return key._replace(keys=" ".join(free)) if free else None


def _character(name: str) -> str | None:
    return " " if name == "space" else name if len(name) == 1 else None


def _cap(key: Key, palette: Palette) -> Text:
    cap = Text.assemble((key.cap, f"bold {palette.heading}"), f" {key.label}")
    cap.stylize(Style(meta={"action": key.action}))
    return cap
