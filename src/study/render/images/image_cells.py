"""Lets a picture pass for text until it reaches the terminal.

Each row of a picture is a run of one private-use character. Lines can then be laid out, scrolled
and covered as usual, and the last step before the terminal swaps each run for its drawing.
"""

import re
from pathlib import Path

from rich.cells import cell_len

from study.render.images.graphics import graphics

_FIRST, _MOST_ROWS = 0x100000, 30_000
_RUN = re.compile("([\U00100000-\U00107fff])\\1*")
_MOVE = re.compile(r"(\x1b\[(\d+);(\d+)H)")
_ESCAPE = re.compile(r"\x1b\[[\d;?]*[a-zA-Z]|\x1b\].*?\x1b\\")
# By its character: a row's width in cells, and what draws it left of the cursor.
_rows: dict[str, tuple[int, str]] = {}
_characters: dict[tuple[int, str], str] = {}
# By row of the screen, the last column of the picture that kitty shows there.
_on_screen: dict[str, int] = {}


def picture_lines(path: Path, width: int) -> list[str]:
    """The lines that stand for the picture, or none if it cannot be drawn here."""
    if (terminal := graphics()) is None or len(_rows) > _MOST_ROWS:
        return []
    # Deferred: Pillow takes 30 ms to load, and most notes have no image.
    from study.render.images.picture import picture_rows

    columns, codes = picture_rows(path, width, terminal)
    for code in codes:
        _rows[_characters.setdefault((columns, code), chr(_FIRST + len(_rows)))] = columns, code
    return [_characters[columns, code] * columns for code in codes]


def with_pictures(output: str) -> str:
    """Puts in the codes that draw pictures. A row that a dialog partly covers stays blank."""

    def drawn(run: re.Match[str]) -> str:
        columns, code = _rows.get(run[1], (0, ""))
        if not columns:
            return run[0]
        return " " * len(run[0]) + (code if len(run[0]) == columns else "")

    return _RUN.sub(drawn, output)


def screen_with_pictures(output: str) -> str:
    """Puts pictures into a screen's output, and has kitty delete those that are written over."""
    parts = _MOVE.split(output)
    written = [with_pictures(parts[0])]
    for move, row, column, line in zip(*(parts[at::4] for at in range(1, 5)), strict=True):
        plain, drawn = _ESCAPE.sub("", line), with_pictures(line)
        if plain.strip("\n") and int(column) <= _on_screen.get(row, 0):
            del _on_screen[row]
            written.append(f"\x1b_Ga=d,d=Y,y={row},q=2\x1b\\")
        if "\x1b_G" in drawn and (run := _RUN.search(plain)):
            _on_screen[row] = int(column) + cell_len(plain[: run.end()]) - 1
        written += [move, drawn]
    return "".join(written)
