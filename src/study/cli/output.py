"""Writing to the terminal or a pipe: text, drawn lines, JSON and progress bars."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click
import msgspec

from study.cli.click_translation import flag
from study.language import tr
from study.patterns import regex
from study.render.palette import TERMINAL, Palette
from study.text import has_picture, printable
from study.ticker import Ticker

if TYPE_CHECKING:
    from rich.text import Text

# JSON leaves these unescaped, and a terminal would act on them.
_STEERING = regex("[\\x7f-\\x9f]")
_ERASE_LINE = "\r\x1b[K"
_WIDEST = 100
_BAR_AFTER_SECONDS = 0.3
_BAR_CELLS = 24

json_option = flag("--json", "Print JSON for a script.", "输出供脚本使用的 JSON。", name="as_json")


def at_terminal() -> bool:
    """Whether there is someone to ask."""
    return sys.stdin.isatty() and sys.stdout.isatty()


def _window() -> os.terminal_size:
    """What `shutil.get_terminal_size` gives, without the 3 ms that shutil takes to load."""
    try:
        size = os.get_terminal_size()
    except OSError:
        size = os.terminal_size((0, 0))
    return os.terminal_size(
        (_number_in("COLUMNS") or size.columns or 80, _number_in("LINES") or size.lines or 24)
    )


def _number_in(variable: str) -> int:
    value = os.environ.get(variable, "")
    return int(value) if value.isdecimal() else 0


def columns() -> int:
    return max(_window().columns, 20)


def in_colour() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR")


def say(text: str = "", zh: str = "") -> None:
    """Prints the text, or `zh` if that is given and the language is Chinese."""
    click.echo(printable(tr(text, zh or text)))


def remark(text: str, zh: str = "") -> None:
    """Like `say`, but on standard error: for the person, not for a script that reads the output."""
    click.echo(printable(tr(text, zh or text)), err=True)


def print_json(value: object) -> None:
    text = msgspec.json.encode(value).decode()
    click.echo(_STEERING.sub(lambda found: f"\\u{ord(found[0]):04x}", text))


def show(
    drawing: Callable[[int, Palette], "list[Text]"], *, paged: bool = False, spare_rows: int = 0
) -> None:
    """With `spare_rows`, only as much is shown as leaves that many rows of the window free."""
    lines = drawing(min(columns(), _WIDEST), TERMINAL)
    if spare_rows and sys.stdout.isatty():
        del lines[max(_window().lines - spare_rows, 5) :]
    rows = _window().lines
    paged = paged and at_terminal() and len(lines) >= rows
    if paged or not in_colour():  # A pager draws no pictures.
        lines = [line for line in lines if not has_picture(line.plain)]
    text = _coloured(lines) if in_colour() else "\n".join(line.plain.rstrip() for line in lines)
    if has_picture(text):
        # Deferred: most output has no picture.
        from study.render.images.image_cells import with_pictures

        text = with_pictures(text)
    if not paged:
        click.echo(text)
    elif sys.platform == "win32" and not os.environ.get("PAGER"):
        # Windows's pager, `more`, would read the text in the console's code page.
        _page(text.split("\n"), max(rows - 1, 1))
    else:
        # Left to decide, Click tells `less` to show colours, and strips them for other pagers.
        click.echo_via_pager(text, color=None if in_colour() else False)


def _page(lines: list[str], rows: int) -> None:
    for start in range(0, len(lines), rows):
        if start:
            click.echo(tr("Space: more · q: quit", "空格：继续 · q：退出"), nl=False)
            key = click.getchar()
            click.echo(_ERASE_LINE, nl=False)
            if key.lower() in ("q", "\x1b"):
                return
        click.echo("\n".join(lines[start : start + rows]))


def _coloured(lines: "list[Text]") -> str:
    # Deferred, both: Rich takes 37 ms to load, and plain output and JSON do without it.
    from rich.console import Console
    from rich.style import Style

    console = Console(soft_wrap=True)
    with console.capture() as captured:
        for line in lines:
            # Links within the course lead nowhere outside the app.
            line.spans = [
                span._replace(style=span.style.update_link())
                if isinstance(span.style, Style) and (span.style.link or "").startswith("study:")
                else span
                for span in line.spans
            ]
            console.print(line)
    return captured.get().removesuffix("\n")


@contextmanager
def progress_bar(en: str, zh: str) -> Iterator[Ticker]:
    """A bar on standard error, once the work has gone on long enough to need one."""
    next_drawing, drawn = time.monotonic() + _BAR_AFTER_SECONDS, False

    def tick(done: int, total: int) -> None:
        nonlocal next_drawing, drawn
        if time.monotonic() >= next_drawing and sys.stderr.isatty():
            next_drawing, drawn = time.monotonic() + 0.1, True
            share = min(done / (total or 1), 1)
            bar = ("━" * round(share * _BAR_CELLS)).ljust(_BAR_CELLS, "·")
            click.echo(f"\r{tr(en, zh)} {bar} {share:4.0%}", nl=False, err=True)

    try:
        yield tick
    finally:
        if drawn:
            click.echo(_ERASE_LINE, nl=False, err=True)
