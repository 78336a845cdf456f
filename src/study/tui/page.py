"""The frame that every screen shares: a title bar, a footer of keys, and help under `?`."""

from typing import Any, ClassVar, cast

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.events import ScreenResume
from textual.screen import Screen

from study.render.palette import Palette
from study.text import printable
from study.tui.base_app import BaseApp
from study.tui.keys import Key, bindings_for
from study.tui.widgets.dialog import KeyHelp
from study.tui.widgets.lines import Lines
from study.workspace.workspace import Workspace

HELP = Key("? f1", "help", "help", "帮助").help("Show these keys", "显示按键说明")
BACK = Key("q escape", "back", "back", "返回").help("Go back", "返回上一屏")
SCROLL = Key("j", "scroll(1)", "scroll", "滚动", shown="↑↓").help(
    "Scroll; also j, k, PgUp, PgDn", "滚动，也可用 j、k、PgUp、PgDn"
)
IMAGE = Key("f3", "open_image", "image", "看图").help(
    "Open an image in your system's viewer", "用系统的看图程序打开图片"
)
_SCROLL_UP = Key("k", "scroll(-1)")


class Page(Screen[Any]):
    """A screen gives `KEYS`, and `text` or `compose_body`. `available` says which keys apply."""

    KEYS: ClassVar[tuple[Key, ...]] = ()
    FOOTER_ROWS: ClassVar[int] = 1
    DEFAULT_CSS = """
    Page > #title-bar, Page > #key-bar { height: 1; padding: 0 1; background: $surface; }
    Page > #title-bar { dock: top; }
    Page > #key-bar { dock: bottom; }
    Page .sheet { height: 1fr; align-horizontal: center; }
    Page .sheet > * { max-width: 100; padding: 0 2; }
    Page > ToastRack { margin-bottom: 2; }
    Page #text { margin: 1 0; }
    Page VerticalScroll.sheet { scrollbar-size-vertical: 1; scrollbar-gutter: stable; }
    Page VerticalScroll.sheet > Lines { padding: 0 1 0 2; }
    """

    def __init_subclass__(cls, **options: Any) -> None:
        cls.BINDINGS = bindings_for((*cls.KEYS, HELP, IMAGE, _SCROLL_UP))
        super().__init_subclass__(**options)

    def __init__(self, heading: str = "") -> None:
        super().__init__()
        self._heading = heading
        self._status = ""
        self.text = Lines(id="text")
        self._title_bar = Lines(self._draw_title, id="title-bar")
        self._key_bar = Lines(self._draw_keys, id="key-bar")
        if self.FOOTER_ROWS > 1:
            self._key_bar.styles.height = "auto"

    @property
    def study(self) -> BaseApp:
        return cast(BaseApp, self.app)

    @property
    def workspace(self) -> Workspace:
        return self.study.workspace

    def reload(self) -> None:
        """Called when the screen comes to the top, and when the notes or the progress change."""

    def available(self) -> dict[str, object]:
        """Whether each action that does not always apply does so now."""
        return {}

    def check_action(self, action: str, parameters: tuple[object, ...] = ()) -> bool:
        return bool(
            self._images() if action == IMAGE.action else self.available().get(action, True)
        )

    def on_screen_resume(self, event: ScreenResume) -> None:
        # The first time, each widget has only just been styled.
        event.refresh_styles &= self.stack_updates > 0
        self.reload()

    def scroll_to_section(self, chapter: str, section: str) -> bool:
        """Returns False unless this screen shows that chapter."""
        return False

    def compose(self) -> ComposeResult:
        yield self._title_bar
        yield from self.compose_body()
        yield self._key_bar

    def compose_body(self) -> ComposeResult:
        """By default, the page is one scrolling text."""
        yield VerticalScroll(self.text, classes="sheet")

    def set_heading(self, heading: str, status: str = "") -> None:
        self._heading, self._status = heading, status
        self._title_bar.draw()

    def refresh_keys(self) -> None:
        self._key_bar.draw()

    def on_descendant_focus(self) -> None:
        self.refresh_keys()

    on_descendant_blur = on_lines_images_changed = on_descendant_focus

    def action_open_image(self) -> None:
        """The first image that has not scrolled out of the window is offered first."""
        images = self._images()
        first = next((at for at, y in enumerate(images.values()) if y > 0), len(images) - 1)
        self.study.open_image(list(images), first)

    def _images(self) -> dict[str, int]:
        """Each image that the page shows, with its row in the window."""
        showing = (lines for lines in self.query(Lines) if lines.images and lines.region)
        return {link: each.region.y + y for each in showing for link, y in each.images.items()}

    def _keys(self) -> list[Key]:
        """The image key comes second, where a narrow footer still shows it."""
        keys = *self.KEYS[:1], *[IMAGE] * bool(self._images()), *self.KEYS[1:]
        return list(filter(None, map(self._as_typed, keys)))

    def action_back(self) -> None:
        if len(self.app.screen_stack) > 1:
            self.dismiss()
        else:
            self.app.exit()

    def action_scroll(self, rows: int) -> None:
        if self.focused:
            self.focused.scroll_relative(y=rows, animate=False)

    def action_help(self) -> None:
        # Where one key has several jobs, the one that it has now is listed.
        listed: dict[str, Key] = {}
        for key in self._keys():
            if self._applies(key) or (key.keys and key.cap not in listed):
                listed[key.cap] = key
        self.app.push_screen(KeyHelp([k for k in listed.values() if k.en or k.explanation]))

    def _applies(self, key: Key) -> bool:
        return self.check_action(key.action.partition("(")[0])

    def _draw_title(self, width: int, palette: Palette) -> list[Text]:
        status = Text(f"  {printable(self._status)}", palette.muted)
        title = Text.assemble(("study", f"bold {palette.heading}"), "  ", printable(self._heading))
        title.truncate(max(width - status.cell_len, 8), overflow="ellipsis", pad=True)
        return [Text.assemble(title, status)]

    def _draw_keys(self, width: int, palette: Palette) -> list[Text]:
        help_button = (self._as_typed(HELP) or HELP).button(palette)
        room = width - help_button.cell_len
        rows = [Text()]
        for key in self._keys():
            if key.en and self._applies(key):
                button = key.button(palette).append("  ")
                if rows[-1].cell_len + button.cell_len <= room:
                    rows[-1].append(button)
                elif len(rows) < self.FOOTER_ROWS:
                    rows.append(button)
        rows[-1].truncate(room, pad=True)
        rows[-1].append(help_button)
        return rows

    def _as_typed(self, key: Key) -> Key | None:
        """Returns the key without the alternatives that the focused text box takes as typing."""
        if self.focused is None or key.priority or not key.keys:
            return key
        free = [
            name
            for name in key.keys.split()
            if not self.focused.check_consume_key(name, _character(name))
        ]
        return key._replace(keys=" ".join(free)) if free else None


def _character(name: str) -> str | None:
    return " " if name == "space" else name if len(name) == 1 else None
