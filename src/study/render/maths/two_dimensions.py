"""A formula in two dimensions, broken where a typesetter would if it is wider than the screen."""

from itertools import zip_longest
from typing import NamedTuple

from study.render.maths import tree
from study.render.maths.boxes import Box, beside, bracket, flat, padded, stacked
from study.render.maths.one_line import accented, line, small_scripts
from study.render.maths.spacing import gap, is_ending
from study.render.maths.symbols import COMMANDS
from study.render.maths.tex_parser import parse
from study.render.maths.tree import Kind, Node, Row, TexError, kind_of, nucleus, text_of

_BLANK = flat("")
_INDENT = 2
# What is drawn over a wide body: the left end, the middle, the right end, and the filling.
_WIDE_ACCENTS = {
    **dict.fromkeys(("bar", "overline"), ("", "", "", "_")),
    **dict.fromkeys(("hat", "widehat"), ("", "╱╲", "", "_")),
    **dict.fromkeys(("tilde", "widetilde"), ("", "", "", "~")),
    **dict.fromkeys(("vec", "overrightarrow"), ("", "", "→", "─")),
    "overbrace": ("╭", "┴", "╮", "─"),
    "underbrace": ("╰", "┬", "╯", "─"),
    "underline": ("", "", "", "‾"),
}


class _Piece(NamedTuple):
    """Part of a row, with the space before it and the cost, if any, of breaking the line there."""

    box: Box
    space: str = ""
    cost: int | None = None


def typeset_display(tex: str, width: int) -> Box | None:
    """The formula in two dimensions; None if it cannot be typeset, or not within `width`."""
    try:
        row = parse(tex)
        whole = _draw(row)  # scripts are on one line, which cannot hold everything
    except TexError:
        return None
    if whole.width <= width:
        return whole
    room = width - _INDENT
    lines = [_indented(run) for each in _equations(row) for run in _runs(_pieces(each), room)]
    if any(box.height > 1 for box in lines):
        lines = [box for each in lines for box in (_BLANK, each)][1:]
    broken = stacked(lines, align="l")
    return broken if broken.width <= width else None


def _equations(row: Row) -> list[Row]:
    """Splits aligned equations into separate rows, so that each can break by itself."""
    array = row[0]
    alone = all(map(is_ending, row[1:2]))
    if not (alone and isinstance(array, tree.Array) and array.layout in ("aligned", "gathered")):
        return [row]
    if () in array.rows:  # a rule belongs to the whole
        return [row]
    equations: list[Row] = [()] * len(array.rows)
    for at, cells in enumerate(array.rows):
        for column, cell in enumerate(cells):
            equations[at] += (COMMANDS["quad"], *cell) if column and column % 2 == 0 else cell
    equations[-1] += row[1:]
    return equations


def _indented(run: list[_Piece]) -> Box:
    """Draws a line, indented if it carries on from an operator and starts no new statement."""
    indent = _INDENT if (run[0].cost or 0) > 1 else 0
    return beside([flat(" " * indent), _joined(_trimmed(run))])


def _runs(parts: list[_Piece], width: int) -> list[list[_Piece]]:
    """Breaks at the cheapest places, and at costlier ones only within what is still too wide."""
    costs = [part.cost for part in parts[1:] if part.cost is not None]
    if not costs or _width(parts) <= width:
        return [parts] if parts else []
    cheapest = min(costs)
    starts = [0, *(at for at, part in enumerate(parts) if at and part.cost == cheapest)]
    runs: list[list[_Piece]] = []
    was_broken = False
    for start, end in zip(starts, [*starts[1:], len(parts)], strict=True):
        first, *rest = _runs(parts[start:end], width)
        # Two statements share a line only if both are whole.
        apart = was_broken or (bool(rest) and cheapest <= 1)
        if runs and not apart and _width(runs[-1] + first) <= width:
            first = runs.pop() + first
        runs += [first, *rest]
        was_broken = bool(rest)
    return runs


def _trimmed(run: list[_Piece]) -> list[_Piece]:
    run = [run[0]._replace(space=""), *run[1:]]
    while len(run) > 1 and not "".join(run[-1].box.rows).strip():
        run.pop()
    return run


def _width(run: list[_Piece]) -> int:
    return sum(len(part.space) + part.box.width for part in _trimmed(run))


def _draw(row: Row) -> Box:
    return _joined(_pieces(row))


def _joined(parts: list[_Piece]) -> Box:
    return beside([box for part in parts for box in (flat(part.space), part.box)])


def _pieces(row: Row) -> list[_Piece]:
    parts: list[_Piece] = []
    for at, node in enumerate(row):
        first, *rest = _fenced(node) if isinstance(node, tree.Fenced) else [_Piece(_node(node))]
        if at:
            left = row[at - 1]
            space = gap(left, node, tight=False)
            if not space and _needs_space(left, parts[-1].box, node, first.box):
                space = " "
            first = _Piece(first.box, space, _break_cost(left, node))
        parts += [first, *rest]
    return parts


def _needs_space(left: Node, left_box: Box, right: Node, right_box: Box) -> bool:
    """Whether a bar, a root's degree or a label would run into its neighbour without a space."""
    if Kind.SPACE in (kind_of(left), kind_of(right)):
        return False
    if isinstance(left, tree.Fraction | tree.Root) and kind_of(right) is not Kind.PUNCTUATION:
        return left_box.height > 1
    tall = left_box.height > 1 and right_box.height > 1
    labelled = kind_of(left) is Kind.FUNCTION or isinstance(nucleus(left), tree.Accent)
    has_degree = isinstance(right, tree.Root) and bool(right.degree)
    return isinstance(right, tree.Fraction) or has_degree or (tall and labelled)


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
    if isinstance(core, tree.Fenced | tree.Accent | tree.Root):
        return any(map(_is_tall, core.body))
    return kind_of(core) is Kind.LARGE or not isinstance(core, tree.Atom)


def _fenced(fenced: tree.Fenced) -> list[_Piece]:
    inner = _pieces(fenced.body)
    body = _joined(inner) if _is_tall(fenced) else _BLANK
    roomy = body.height > 1 and any(isinstance(n, tree.Array | tree.Fraction) for n in fenced.body)
    padding = " " if roomy else ""
    # A line breaks inside brackets only when it cannot outside them.
    inner = [part if part.cost is None else part._replace(cost=part.cost + 5) for part in inner]
    if inner and fenced.left:
        inner[0] = inner[0]._replace(space=padding)
    right = _Piece(bracket(fenced.right, body), padding if fenced.right else "")
    return [_Piece(bracket(fenced.left, body)), *inner, right]


def _node(node: Node) -> Box:
    match node:
        case tree.Atom():
            return flat(node.text)
        case tree.Fraction():
            above, below = _draw(node.above), _draw(node.below)
            width = max(above.width, below.width, 1)
            nested = any(isinstance(nucleus(n), tree.Fraction) for n in node.above + node.below)
            return stacked([above, flat("─" * (width + 2 * (nested or width > 1))), below], main=1)
        case tree.Binomial():
            body = stacked([_draw(node.above), _BLANK, _draw(node.below)], main=1)
            return beside([bracket("(", body), body, bracket(")", body)])
        case tree.Root():
            return _root(node)
        case tree.Scripts():
            return _scripts(node)
        case tree.Accent():
            return _accent(node)
        case tree.Fenced():
            return _joined(_fenced(node))
        case tree.Array():
            return _array(node)


def _root(root: tree.Root) -> Box:
    body = _draw(root.body)
    degree = line(root.degree, tight=True)
    if body.height == 1:
        sign, roof = flat("√"), "_"
    else:
        sign, roof = Box((" │",) * (body.height - 1) + ("╲│",), 2, body.baseline), "─"
    corner = flat(degree + " " * (not degree) if body.height == 1 else degree + "┌")
    roofed = stacked([flat(roof * body.width), body], main=1)
    return beside([stacked([corner, sign], main=1, align="r"), roofed])


def _accent(accent: tree.Accent) -> Box:
    body = _draw(accent.body)
    if body.height == 1 and (text := accented(accent.name, body.rows[0])):
        return flat(text)
    if accent.name == "boxed":
        rule = "─" * body.width
        rows = (f"┌{rule}┐", *(f"│{row}│" for row in body.rows), f"└{rule}┘")
        return Box(rows, body.width + 2, body.baseline + 1)
    if accent.name not in _WIDE_ACCENTS:
        return flat(line((accent,)))
    left, middle, right, filling = _WIDE_ACCENTS[accent.name]
    mark = flat(left + middle.center(body.width - len(left + right), filling) + right)
    return stacked([body, mark], 0) if accent.name.startswith("under") else stacked([mark, body], 1)


def _scripts(node: tree.Scripts) -> Box:
    base = _node(node.base)
    braced = isinstance(node.base, tree.Accent) and node.base.name.endswith("brace")
    if node.stacked or braced or getattr(node.base, "limits", False):
        over, under = _limit(node.above), _limit(node.below)
        return stacked([*over, base, *under], main=len(over))
    if text_of(node) == "∫":
        base = bracket("∫", Box(("",) * 3, 0, 1))
    if isinstance(node.base, tree.Fraction | tree.Root | tree.Scripts) and node.above:
        base = beside([bracket("(", base), base, bracket(")", base)])
    below, above = line(node.below, tight=True), line(node.above, tight=True)
    lowered, raised = small_scripts(node, below, above)
    if base.height == 1 or (isinstance(node.base, tree.Fenced) and not _is_tall(node.base)):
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
    if len(row) == 1 and isinstance(row[0], tree.Array) and all(len(r) == 1 for r in row[0].rows):
        return [flat(line(cells[0], tight=True)) for cells in row[0].rows]
    return [flat(line(row, tight=True))] if row else []


def _array(array: tree.Array) -> Box:
    table = [[_draw(cell) for cell in cells] for cells in array.rows]
    widths = [max(box.width for box in column) for column in zip_longest(*table, fillvalue=_BLANK)]
    # Two rows in brackets take three, so that there is a middle one for the rest of the formula.
    two_rows = array.layout in ("cases", "matrix") and len(table) == 2
    if all(table) and (two_rows or any(box.height > 1 for boxes in table for box in boxes)):
        table = [row for boxes in table for row in ([_BLANK], boxes)][1:]
    rows = [_array_row(array, boxes, widths) for boxes in table]
    return stacked(rows, main=0 if len(rows) == 1 else None)


def _array_row(array: tree.Array, boxes: list[Box], widths: list[int]) -> Box:
    """One row with the vertical rules through it. With no boxes, it is a horizontal rule."""
    aligns, whole, parts = array.columns.replace("|", ""), beside(boxes), []
    for column, rule in enumerate(array.rules(len(widths))):
        space = {"aligned": 1 if column % 2 else 4, "cases": 3}.get(array.layout, 2)
        between = f" {'│' * len(rule)} " if rule else " " * space * (0 < column < len(widths))
        parts.append(Box((between,) * whole.height, len(between), whole.baseline))
        if column < len(widths):
            box = boxes[column] if column < len(boxes) else _BLANK
            parts.append(padded(box, widths[column], aligns[column % len(aligns)]))
    row = beside(parts)
    # The rule is heavy, or it would look like the bar of a fraction.
    return row if boxes else flat(row.rows[0].replace(" ", "━").replace("│", "┿"))
