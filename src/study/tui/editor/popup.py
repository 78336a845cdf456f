"""Lays out the signature and the list of names beside the cursor, inside the editor."""

from rich.cells import cell_len
from rich.style import Style
from rich.text import Text
from textual.geometry import Offset, Size

from study.render.palette import Palette
from study.tui.editor.offer import Offer

_MOST_NAMES = 6


def popup_rows(
    offer: Offer, names: list[str], chosen: int, word_at: Offset, size: Size, palette: Palette
) -> dict[int, tuple[int, Text]]:
    """Maps each row that the pop-up covers to its first column and its text."""
    signature = [_signature(offer, size.width, palette)] if offer.function else []
    below = size.height - word_at.y - 1
    downwards = below >= min(len(signature) + min(len(names), _MOST_NAMES), word_at.y)
    room = min((below if downwards else word_at.y) - len(signature), _MOST_NAMES)
    listed = _name_list(names, chosen, room, palette)
    lines = [*signature, *listed] if downwards else [*listed, *signature]
    rows = {}
    for y, line in enumerate(lines, word_at.y + 1 if downwards else word_at.y - len(lines)):
        line.truncate(size.width, overflow="ellipsis")
        rows[y] = (max(min(word_at.x - 1, size.width - line.cell_len), 0), line)
    return rows


def _name_list(names: list[str], chosen: int, room: int, palette: Palette) -> list[Text]:
    first = max(chosen - room + 1, 0)
    shown = names[first : first + max(room, 0)]
    width = max(map(cell_len, shown), default=0)
    lines = []
    for index, name in enumerate(shown, first):
        more = index == first + room - 1 < len(names) - 1
        note = "tab" if index == chosen else "↓" if more else ""
        line = Text(f" {name}{' ' * (width - cell_len(name))}  {note:>3} ")
        line.stylize(f"reverse {palette.heading}" if index == chosen else "")
        line.stylize(Style(meta={"completion": name}))
        lines.append(line)
    return lines


def _signature(offer: Offer, width: int, palette: Palette) -> Text:
    """Leaves out the first parameters if the current one would not fit after them."""
    current = offer.current or 0
    parts = [Text(parameter) for parameter in offer.parameters]
    if offer.current is not None:
        parts[current].stylize(f"bold underline {palette.heading}")
    for first in range(current + 1):
        start = Text(f" {offer.function}({'…, ' if first else ''}")
        if (start + Text(", ").join(parts[first : current + 1])).cell_len < width:
            break
    return Text.assemble(start, Text(", ").join(parts[first:]), ") ")
