"""A formula in two dimensions."""

from typing import NamedTuple

from study.render.maths.boxes import Box, beside, bracket, flat, padded, stacked
from study.render.maths.one_line import accented, line, small
from study.render.maths.spacing import gap
from study.render.maths.symbols import SUBSCRIPTS, SUPERSCRIPTS
from study.render.maths.tree import (
    Accent,
    Atom,
    Binomial,
    Brace,
    Fenced,
    Fraction,
    Grid,
    Group,
    Kind,
    Node,
    Root,
    Row,
    Scripts,
    kind_of,
    nucleus,
    text_of,
)

_BLANK = flat("")
_WIDE_ACCENTS = {"hat": "^", "tilde": "~", "vec": "→", "overrightarrow": "→"}


class Piece(NamedTuple):
    """Part of a row, with the space before it and the cost, if any, of breaking the line there."""

    box: Box
    space: str = ""
    cost: int | None = None


def draw(row: Row) -> Box:
    return joined(pieces(row))


def joined(parts: list[Piece]) -> Box:
    return beside([box for part in parts for box in (flat(part.space), part.box)])


def pieces(row: Row) -> list[Piece]:
    parts: list[Piece] = []
    for at, node in enumerate(row):
        first, *rest = _fenced(node) if isinstance(node, Fenced) else [Piece(_node(node))]
        if at:
            left = row[at - 1]
            space = gap(left, node, tight=False)
            if not space and _needs_air(left, parts[-1].box, node, first.box):
                space = " "
            first = Piece(first.box, space, _break_cost(left, node))
        parts += [first, *rest]
    return parts


def _needs_air(left: Node, left_box: Box, right: Node, right_box: Box) -> bool:
    """A fraction's bar must not run into a minus sign, nor limits into a tall neighbour."""
    if Kind.SPACE in (kind_of(left), kind_of(right)):
        return False
    if isinstance(left, Fraction | Root) and kind_of(right) is not Kind.PUNCTUATION:
        return left_box.height > 1
    tall = left_box.height > 1 and right_box.height > 1
    return isinstance(right, Fraction) or (tall and kind_of(left) is Kind.FUNCTION)


def _break_cost(left: Node, right: Node) -> int | None:
    before, after = kind_of(left), kind_of(right)
    if after in (Kind.SPACE, Kind.PUNCTUATION):
        return None
    if before is Kind.SPACE and len(text_of(left)) > 1:
        return 0
    if before is Kind.PUNCTUATION:
        return 1
    if after is Kind.RELATION and before is not Kind.RELATION:
        return 1 if text_of(right) in "⇒⇔" else 2
    if after is Kind.BINARY:
        return 3 if text_of(right) in "+−±" else 4
    return None


def _is_tall(node: Node) -> bool:
    """Whether brackets around the node must grow. A script alone does not make them."""
    core = nucleus(node)
    if isinstance(core, Fenced | Group | Accent | Root):
        return any(map(_is_tall, core.body))
    return kind_of(core) is Kind.LARGE or not isinstance(core, Atom)


def _fenced(fenced: Fenced) -> list[Piece]:
    inner = pieces(fenced.body)
    body = joined(inner) if _is_tall(fenced) else _BLANK
    air = (
        " " if body.height > 1 and any(isinstance(n, Grid | Fraction) for n in fenced.body) else ""
    )
    # A line breaks inside brackets only when it cannot outside them.
    inner = [part if part.cost is None else part._replace(cost=part.cost + 5) for part in inner]
    if inner and fenced.left:
        inner[0] = inner[0]._replace(space=air)
    right = Piece(bracket(fenced.right, body), air if fenced.right else "")
    return [Piece(bracket(fenced.left, body)), *inner, right]


def _node(node: Node) -> Box:
    match node:
        case Atom():
            return flat(node.text)
        case Group():
            return draw(node.body)
        case Fraction():
            above, below = draw(node.above), draw(node.below)
            width = max(above.width, below.width, 1)
            nested = any(isinstance(nucleus(part), Fraction) for part in node.above + node.below)
            return stacked([above, flat("─" * (width + 2 * (nested or width > 1))), below], main=1)
        case Binomial():
            body = stacked([draw(node.above), _BLANK, draw(node.below)], main=1)
            return beside([bracket("(", body), body, bracket(")", body)])
        case Root():
            return _root(node)
        case Scripts():
            return _scripts(node)
        case Accent():
            return _accent(node)
        case Brace():
            body = draw(node.body)
            left, point, right = "╰┬╯" if node.under else "╭┴╮"
            brace = flat(left + point.center(body.width - 2, "─") + right)
            return stacked([body, brace], main=0) if node.under else stacked([brace, body], main=1)
        case Fenced():
            return joined(_fenced(node))
        case Grid():
            return _grid(node)


def _root(root: Root) -> Box:
    body = draw(root.body)
    degree = line(root.degree, tight=True)
    if body.height == 1:
        sign, roof = flat("√"), "_"
    else:
        sign, roof = Box((" │",) * (body.height - 1) + ("╲│",), 2, body.baseline), "─"
    corner = flat(degree + " " * (not degree) if body.height == 1 else degree + "┌")
    return beside(
        [stacked([corner, sign], 1, "r"), stacked([flat(roof * body.width), body], main=1)]
    )


def _accent(accent: Accent) -> Box:
    body = draw(accent.body)
    if body.height == 1 and (text := accented(accent.name, body.rows[0])):
        return flat(text)
    if accent.name == "underline":
        return stacked([body, flat("‾" * body.width)], main=0)
    if accent.name in ("bar", "overline"):
        return stacked([flat("_" * body.width), body], main=1)
    if mark := _WIDE_ACCENTS.get(accent.name.removeprefix("wide")):
        return stacked([flat(mark), body], main=1)
    return flat(line((accent,)))


def _scripts(node: Scripts) -> Box:
    base = _node(node.base)
    if node.stacked or isinstance(node.base, Brace) or getattr(node.base, "limits", False):
        over, under = _limit(node.above), _limit(node.below)
        return stacked([*over, base, *under], main=len(over))
    if text_of(node) == "∫":
        base = bracket("∫", Box(("",) * 3, 0, 1))
    if isinstance(node.base, Fraction | Root | Scripts) and node.above:
        base = beside([bracket("(", base), base, bracket(")", base)])
    below, above = line(node.below, tight=True), line(node.above, tight=True)
    lowered = small(node.below, below, SUBSCRIPTS)
    raised = small(node.above, above, SUPERSCRIPTS)
    if base.height == 1 or (isinstance(node.base, Fenced) and not _is_tall(node.base)):
        column = [above if raised is None else "", (lowered or "") + (raised or "")]
        column.append(below if lowered is None else "")
        boxes = [flat(text) for at, text in enumerate(column) if text or at == 1]
        return beside([base, stacked(boxes, main=int(bool(column[0])), align="l")])
    if text_of(node) == "∫":
        raised = lowered = None
    rows = [flat(raised or above), *[_BLANK] * (base.height - 2), flat(lowered or below)]
    scripts = stacked(rows, align="l")._replace(baseline=base.baseline)
    if above and base.baseline == 0 and not raised:  # full-size, it must leave the baseline
        scripts = stacked([rows[0], _BLANK, *rows[1:]], main=1, align="l")
    if below and base.baseline == base.height - 1 and not lowered:
        scripts = stacked([*rows[:-1], _BLANK, rows[-1]], main=base.baseline, align="l")
    return beside([base, scripts])


def _limit(row: Row) -> list[Box]:
    if len(row) == 1 and isinstance(row[0], Grid):
        return [flat(line(sum(cells, ()), tight=True)) for cells in row[0].rows]
    return [flat(line(row, tight=True))] if row else []


def _grid(grid: Grid) -> Box:
    table = [[draw(cell) for cell in cells] for cells in grid.rows]
    widths = [
        max(boxes[column].width for boxes in table if column < len(boxes))
        for column in range(max(map(len, table)))
    ]
    rows = []
    for boxes in table:
        parts = []
        for column, box in enumerate(boxes):
            if column:
                space = (1 if column % 2 else 4) if grid.layout == "aligned" else 2
                parts.append(flat(" " * (space + (grid.layout == "cases"))))
            parts.append(padded(box, widths[column], grid.columns[column % len(grid.columns)]))
        rows.append(beside(parts))
    # Two rows in brackets take three, so that there is a middle one for the rest of the formula.
    airy = any(row.height > 1 for row in rows) or (
        grid.layout in ("cases", "matrix") and len(rows) == 2
    )
    return spaced(rows, airy)


def spaced(lines: list[Box], airy: bool) -> Box:
    """The lines flush left, with an empty one between them if `airy`."""
    if airy:
        lines = [box for each in lines for box in (_BLANK, each)][1:]
    return stacked(lines, main=0 if len(lines) == 1 else None, align="l")
