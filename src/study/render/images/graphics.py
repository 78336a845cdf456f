"""Tells how the terminal draws images, if it does.

It goes by the environment. Asking the terminal would cost every start a round trip, since the
answer has to be read before the app takes over the keyboard.
"""

import os
import struct
import sys
from collections.abc import Mapping
from contextlib import suppress
from typing import Literal, NamedTuple

Protocol = Literal["kitty", "sixel"]

_SIXEL_PROGRAMS = ("iTerm.app", "WezTerm", "mintty")
_SIXEL_TERMINALS = ("foot", "mlterm", "contour")
_FIRST_KONSOLE_WITH_SIXEL = "220400"
# Windows Terminal scales an image as if its cells had this size, whatever its font.
_USUAL_CELL = 10, 20


class Graphics(NamedTuple):
    protocol: Protocol
    # In pixels.
    cell_width: int
    cell_height: int
    # The window's height in cells.
    rows: int


def graphics() -> Graphics | None:
    protocol = protocol_in(os.environ)
    if protocol is None or not (output := sys.__stdout__) or not output.isatty():
        return None
    columns, rows = os.get_terminal_size(output.fileno())
    width = height = 0
    if sys.platform != "win32":
        # Deferred: Windows has neither.
        import fcntl
        import termios

        with suppress(OSError):
            size = fcntl.ioctl(output.fileno(), termios.TIOCGWINSZ, bytes(8))
            width, height = struct.unpack("4H", size)[2:]
    cell = width // (columns or 1), height // (rows or 1)
    if all(cell):
        return Graphics(protocol, *cell, rows)
    is_sure = "WT_SESSION" in os.environ or "STUDY_IMAGES" in os.environ or protocol == "kitty"
    return Graphics(protocol, *_USUAL_CELL, rows) if is_sure else None


def protocol_in(environment: Mapping[str, str]) -> Protocol | None:
    """The terminal's image protocol. STUDY_IMAGES overrides it with kitty, sixel or none."""
    terminal, program = environment.get("TERM", ""), environment.get("TERM_PROGRAM")
    if chosen := environment.get("STUDY_IMAGES", "").lower():
        return "kitty" if chosen == "kitty" else "sixel" if chosen == "sixel" else None
    # A multiplexer inherits the variables of a terminal whose images it does not pass on.
    if terminal.startswith(("tmux", "screen")) or environment.keys() & {"TMUX", "ZELLIJ"}:
        return None
    if terminal in ("xterm-kitty", "xterm-ghostty"):
        return "kitty"
    if program:
        return "sixel" if program in _SIXEL_PROGRAMS else None
    is_konsole = environment.get("KONSOLE_VERSION", "") >= _FIRST_KONSOLE_WITH_SIXEL
    has_sixel = is_konsole or terminal.startswith(_SIXEL_TERMINALS) or "WT_SESSION" in environment
    return "sixel" if has_sixel else None
