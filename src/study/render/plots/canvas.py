"""A grid of terminal cells to draw on with braille dots, two across and four up in each."""

from collections.abc import Iterable, Iterator
from itertools import cycle, groupby

from rich.text import Text

# A place on the canvas: (0, 0) is the middle of the bottom left cell, (1, 1) of the top right.
Point = tuple[float, float]

_BRAILLE = 0x2800
_DOT_BITS = ((0x40, 0x04, 0x02, 0x01), (0x80, 0x20, 0x10, 0x08))  # by column, then upwards


class Canvas:
    def __init__(self, columns: int, rows: int) -> None:
        self._columns, self._rows = columns, rows
        self._cells: dict[tuple[int, int], tuple[str, str]] = {}

    def stroke(self, points: Iterable[Point | None], dashes: str, colour: str) -> None:
        """Join the points, with a break at each None. In `dashes`, a space is a dot left out."""
        inked: dict[tuple[int, int], int] = {}
        for (x, y), dash in zip(self._path(points), cycle(dashes), strict=False):
            if dash != " ":
                cell = (x // 2, y // 4)
                inked[cell] = inked.get(cell, 0) | _DOT_BITS[x % 2][y % 4]
        # A cell has one colour, so dots kept from an earlier stroke would pass for this one's.
        self._cells |= {cell: (chr(_BRAILLE + bits), colour) for cell, bits in inked.items()}

    def mark(self, points: Iterable[Point | None], symbol: str, colour: str) -> None:
        for point in points:
            if point and _inside(point):
                x, y = self._dot(point)
                self._cells[x // 2, y // 4] = (symbol, colour)

    def line(self, row: int) -> Text:
        """One row of the canvas as text. The rows count upwards from 0."""
        cells = (self._cells.get((column, row), (" ", "")) for column in range(self._columns))
        line = Text()
        for colour, run in groupby(cells, key=lambda cell: cell[1]):
            line.append("".join(symbol for symbol, _ in run), colour)
        return line

    def _dot(self, point: Point) -> tuple[int, int]:
        x, y = point
        return int(1 + x * 2 * (self._columns - 1)), int(2 + y * 4 * (self._rows - 1))

    def _path(self, points: Iterable[Point | None]) -> Iterator[tuple[int, int]]:
        """Each dot along the way once, so that dashes are even however dense the points are."""
        previous, last_dot = None, None
        for point in points:
            if point and _inside(point) and self._dot(point) == last_dot:
                pass  # Most points of a long series add nothing, and this is the quick way past.
            elif point and (segment := _clip(previous or point, point)):
                (x0, y0), (x1, y1) = self._dot(segment[0]), self._dot(segment[1])
                length = max(abs(x1 - x0), abs(y1 - y0), 1)
                for n in range(length + 1):
                    dot = (round(x0 + (x1 - x0) * n / length), round(y0 + (y1 - y0) * n / length))
                    if dot != last_dot:
                        yield dot
                    last_dot = dot
            previous = point


def dash_sample(dashes: str) -> str:
    """A short level stroke, for a legend."""
    dots = [0 if dash == " " else _DOT_BITS[n % 2][2] for n, dash in enumerate((dashes * 8)[:8])]
    return "".join(chr(_BRAILLE + sum(dots[n : n + 2])) for n in range(0, 8, 2))


def _inside(point: Point) -> bool:
    return 0 <= point[0] <= 1 and 0 <= point[1] <= 1


def _clip(start: Point, end: Point) -> tuple[Point, Point] | None:
    """The part of a segment that lies on the canvas."""
    if _inside(start) and _inside(end):
        return start, end
    enter, leave = 0.0, 1.0
    for origin, target in zip(start, end, strict=True):
        if origin != target:
            near, far = sorted((-origin / (target - origin), (1 - origin) / (target - origin)))
            enter, leave = max(enter, near), min(leave, far)
        elif not 0 <= origin <= 1:
            return None
    if enter > leave:
        return None
    (x0, y0), (x1, y1) = start, end
    first, last = ((x0 + (x1 - x0) * t, y0 + (y1 - y0) * t) for t in (enter, leave))
    return first, last
