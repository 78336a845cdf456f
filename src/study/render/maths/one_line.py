"""A formula on one line, with whatever brackets it needs to keep its meaning."""

import unicodedata

from study.render.maths.grouping import is_divisor, is_factor, is_product, parts_terms, solid
from study.render.maths.spacing import gap
from study.render.maths.symbols import ACCENTS, SUBSCRIPTS, SUPERSCRIPTS
from study.render.maths.tex_parser import parse
from study.render.maths.tree import (
    BOLD,
    ITALIC,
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
    unmarked,
)

_VULGAR = {
    unicodedata.normalize("NFKD", glyph).replace("⁄", "/"): glyph for glyph in "½⅓⅔¼¾⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞"
}
_SMALL = frozenset([*SUPERSCRIPTS.values(), *SUBSCRIPTS.values()]) - {"*"}


def typeset_line(tex: str) -> str | None:
    """The formula, with the marks for bold and italic; None if it cannot be typeset."""
    row = parse(tex)
    return None if row is None else line(row).strip()


def line(row: Row, tight: bool = False) -> str:
    parts: list[str] = []
    for at, node in enumerate(row):
        text = _in_context(row, at, tight)
        if at:
            left = row[at - 1]
            if kind_of(left) is Kind.FUNCTION and isinstance(nucleus(node), Fraction):
                space = ""
            else:
                space = gap(left, node, tight)
            parts.append(space or (" " if _runs_on(left, parts[-1], node) else ""))
        parts.append(text)
    return "".join(parts)


def small(row: Row, script: str, glyphs: dict[str, str]) -> str | None:
    """`script`, the text of `row`, in Unicode's raised or lowered characters, if all exist."""
    # A lowered word is hard to read, and too few letters exist to lower every word alike.
    if glyphs is SUBSCRIPTS and len(script) > 1 and _is_name(row):
        return None
    if not all(char in glyphs for char in unmarked(script)):
        return None
    return "".join(glyphs.get(char, char) for char in script)


def accented(name: str, body: str) -> str | None:
    """The text under a combining accent, if the accent can cover all of it."""
    mark = ACCENTS[name]
    letters = [char for char in unmarked(body) if not unicodedata.combining(char)]
    if len(letters) == 1:
        marks = "".join(style for style in (BOLD, ITALIC) if style in body)
        return unicodedata.normalize("NFC", unmarked(body) + mark) + marks
    return None


def _in_context(row: Row, at: int, tight: bool) -> str:
    node = row[at]
    text = _node(node, tight)
    if isinstance(node, Atom):
        return text
    before, after = _neighbour(row, at, -1), _neighbour(row, at, 1)
    if isinstance(node, Fraction):
        if isinstance(before, Atom) and before.text.isdigit() and text in _VULGAR:
            return _VULGAR[text]  # brackets would turn the mixed number 2½ into a product
        return text if parts_terms(before) and parts_terms(after) else f"({text})"
    if isinstance(node, Root) and not text.endswith(")") and after is not None:
        ends = parts_terms(after) or kind_of(after) is Kind.BINARY
        return text if ends else f"({text})"
    if isinstance(node, Grid) and node.layout == "matrix" and len(row) > 1:
        return f"[{text}]"
    return text


def _neighbour(row: Row, at: int, step: int) -> Node | None:
    """The next node in that direction, past any thin spaces."""
    at += step
    while 0 <= at < len(row) and text_of(row[at]) == " ":
        at += step
    return row[at] if 0 <= at < len(row) else None


def _runs_on(left: Node, text: str, right: Node) -> bool:
    """Whether `right` would read as part of the script before it."""
    if not isinstance(left, Scripts) or unmarked(text)[-1:] in ("", " ", *_SMALL):
        return False
    if kind_of(right) not in (Kind.SYMBOL, Kind.WORD) or text_of(right)[:1] in (" ", "/", "."):
        return False
    return not isinstance(nucleus(right), Fenced) or "^" in text


def _node(node: Node, tight: bool) -> str:
    match node:
        case Atom():
            return node.text
        case Group() | Brace():
            return line(node.body, tight)
        case Fraction(above, below):
            numerator = _bracketed(above, unless=is_product(above))
            return f"{numerator}/{_bracketed(below, unless=is_divisor(below, above))}"
        case Binomial(above, below):
            return f"C({line(above, tight=True)}, {line(below, tight=True)})"
        case Root():
            return _root(node)
        case Scripts():
            return _scripts(node, tight)
        case Accent(name, body):
            text = line(body, tight=True)
            return accented(name, text) or f"{name.removeprefix('wide')}({text})"
        case Fenced():
            return _fenced(node, tight)
        case Grid():
            return _grid(node)


def _bracketed(row: Row, unless: bool) -> str:
    # Long parts keep their spaces: they are easier to read, and can be broken across lines.
    text = line(row, tight=len(row) < 6 and all(map(_is_slight, row))).strip()
    return text if unless else f"({text})"


def _is_slight(node: Node) -> bool:
    return kind_of(node) not in (Kind.WORD, Kind.LARGE, Kind.PUNCTUATION)


def _root(root: Root) -> str:
    body = root.body
    bare = len(body) == 1 and is_factor(body[0]) and not isinstance(body[0], Root)
    bare = bare and not (isinstance(body[0], Scripts) and body[0].above)
    radicand = _bracketed(body, unless=bare)
    if not root.degree:
        return f"√{radicand}"
    degree = line(root.degree, tight=True)
    if degree in ("3", "4"):
        return ("∛" if degree == "3" else "∜") + radicand
    # A raised degree would read as a power of whatever stands before the root.
    return f"root({degree}, {radicand if bare else radicand[1:-1]})"


def _fenced(fenced: Fenced, tight: bool) -> str:
    left, body, right = fenced
    text = line(body, tight).strip()
    if left == "{" and not right:
        right = "}"
    if not left and right == "|" and not is_product(body):
        text = f"({text})"
    return left + text + right


def _scripts(node: Scripts, tight: bool) -> str:
    base = _node(node.base, tight)
    inner = node.base.body if isinstance(node.base, Group) else (node.base,)
    compound = isinstance(node.base, Brace) or (len(inner) > 1 and not is_product(inner))
    if compound or (inner and isinstance(inner[-1], Scripts | Fraction | Root | Grid)):
        base = f"({base})"
    below, above = line(node.below, tight=True), line(node.above, tight=True)
    lowered = small(node.below, below, SUBSCRIPTS)
    raised = small(node.above, above, SUPERSCRIPTS)
    if lowered is None:
        below = "_" + _spelt_script(node.below, below)
        if raised is not None and kind_of(node) is not Kind.LARGE:
            return base + raised + below  # in x_b², the square would seem to be b's
        return base + below + (above and "^" + _spelt_script(node.above, above))
    return base + lowered + ("^" + _spelt_script(node.above, above) if raised is None else raised)


def _spelt_script(row: Row, text: str) -> str:
    nodes = solid(row)
    lone = len(nodes) == 1 and isinstance(nodes[0], Atom | Accent | Fenced) and " " not in text
    return text if lone else f"({text})"


def _is_name(row: Row) -> bool:
    return len(row) == 1 and kind_of(row[0]) in (Kind.WORD, Kind.FUNCTION)


def _grid(grid: Grid) -> str:
    text = ""
    for cells in grid.rows:
        if grid.layout == "matrix":
            row = ", ".join(line(cell).strip() for cell in cells)
        elif grid.layout == "cases":
            row = ", ".join(line(cell).strip(" ,;，；") for cell in cells if cell)
        else:
            pairs = (sum(cells[at : at + 2], ()) for at in range(0, len(cells), 2))
            row = ", ".join(line(pair).strip() for pair in pairs if pair)
        first = next((node for cell in cells for node in solid(cell)), Atom(""))
        continues = grid.layout in ("aligned", "gathered") and (
            kind_of(first) in (Kind.RELATION, Kind.BINARY) or text.endswith((",", ";"))
        )
        text += (" " if continues else "; ") + row if text else row
    return text
