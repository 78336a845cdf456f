"""A formula on one line, with whatever brackets it needs to keep its meaning."""

import re
import unicodedata
from functools import reduce
from itertools import dropwhile

from study.render.maths import tree
from study.render.maths.spacing import ends_term, gap, is_divisor, is_ending, is_factor, is_product
from study.render.maths.symbols import ACCENTS, FRACTIONS, SUBSCRIPTS, SUPERSCRIPTS
from study.render.maths.tex_parser import parse
from study.render.maths.tree import Kind, Node, Row, TexError, kind_of, nucleus, text_of, unmarked

_NUMBERS = re.compile(r"[0-9]+/[0-9]+")
_SPELT_OUT = re.compile(r"[a-z]+\(")  # as in hat(ab)
# On one line, nothing marks where these end.
_OPEN_ENDED = tree.Fraction | tree.Root | tree.Array
_SMALL = frozenset([*SUPERSCRIPTS.values(), *SUBSCRIPTS.values()]) - {"*"}


def typeset_line(tex: str) -> str | None:
    """The formula, with the marks for bold and italic; None if it cannot be typeset."""
    try:
        return line(parse(tex)).strip()
    except TexError:
        return None


def line(row: Row, tight: bool = False) -> str:
    """The row as text. `tight` leaves out the spaces around operators, as in a script."""
    parts: list[str] = []
    for at, node in enumerate(row):
        text = _in_context(row, at, tight)
        if at and _runs_on(row[at - 1], parts[-1], node, text):
            parts.append(" ")
        elif at and not _is_whole_argument(row, at):
            parts.append(gap(row[at - 1], node, tight))
        parts.append(text)
    return "".join(parts)


def small_scripts(node: tree.Scripts, below: str, above: str) -> tuple[str | None, str | None]:
    """The texts of the two scripts in Unicode's lowered and raised characters, where all exist."""
    # A lowered word is hard to read, and too few letters exist to lower every word alike.
    is_word = len(node.below) == 1 and kind_of(node.below[0]) in (Kind.WORD, Kind.FUNCTION)
    lowered = None if is_word and len(below) > 1 else _small(below, SUBSCRIPTS)
    return lowered, _small(above, SUPERSCRIPTS)


def _small(text: str, glyphs: dict[str, str]) -> str | None:
    exists = all(char in glyphs for char in unmarked(text))
    return "".join(glyphs.get(char, char) for char in text) if exists else None


def accented(name: str, body: str) -> str | None:
    """The text under a combining accent, if the accent can cover all of it."""
    if name not in ACCENTS or sum(not unicodedata.combining(char) for char in unmarked(body)) != 1:
        return None
    styles = "".join(style for style in (tree.BOLD, tree.ITALIC) if style in body)
    return unicodedata.normalize("NFC", unmarked(body) + ACCENTS[name]) + styles


def _in_context(row: Row, at: int, tight: bool) -> str:
    """The text of one node, in brackets if its neighbours would seem to be part of it."""
    node = row[at]
    text = _node(node, tight)
    if not isinstance(node, _OPEN_ENDED):
        return text
    before, after = _neighbour(row, at, -1), _neighbour(row, at, 1)
    if isinstance(node, tree.Root):
        closed = text.startswith("root") or text[1] + text[-1] == "()"
        ends = closed or after is None or ends_term(after) or kind_of(after) is Kind.BINARY
        return text if ends else f"({text})"
    if isinstance(node, tree.Array):
        alone = len(row) == 1 or (node.layout != "matrix" and not at and is_ending(row[1]))
        return text if alone else f"[{text}]"
    if isinstance(before, tree.Atom) and text_of(before).isdigit() and _NUMBERS.fullmatch(text):
        # Brackets would turn a mixed number into a product.
        if text in FRACTIONS or ends_term(after):
            return FRACTIONS.get(text, " " + text)
        raise TexError("a mixed number before a factor")
    return text if ends_term(before) and ends_term(after) else f"({text})"


def _neighbour(row: Row, at: int, step: int) -> Node | None:
    """The next node in that direction, past any thin spaces and the minus of a negative number."""
    at += step
    while 0 <= at < len(row) and text_of(row[at]) == " ":
        at += step
    if step < 0 <= at and kind_of(row[at]) is Kind.SIGN:
        return _neighbour(row, at, step)
    return row[at] if 0 <= at < len(row) else None


def _is_whole_argument(row: Row, at: int) -> bool:
    """Whether a fraction is all that a function takes, as in log(p/q) but not in sin (π/2)x."""
    follows_function = kind_of(row[at - 1]) is Kind.FUNCTION and isinstance(row[at], tree.Fraction)
    return follows_function and ends_term(_neighbour(row, at, 1))


def _runs_on(left: Node, left_text: str, right: Node, right_text: str) -> bool:
    """Whether two neighbours would read as one name, call or script without a space."""
    last = unmarked(left_text)[-1:]
    if not last.strip() or kind_of(right) not in (Kind.SYMBOL, Kind.WORD):
        return False
    if isinstance(left, tree.Scripts) and last not in _SMALL:
        joins = not isinstance(nucleus(right), tree.Fenced) or "^" in left_text
        return joins and text_of(right)[:1] not in (" ", "/", ".")
    if isinstance(nucleus(right), tree.Atom | tree.Fenced) or kind_of(left) is not Kind.SYMBOL:
        return False
    spelt = _SPELT_OUT.match(right_text) and last.isalnum()
    return bool(spelt) or (right_text[0] == "(" and text_of(left).isalpha())


def _node(node: Node, tight: bool) -> str:
    match node:
        case tree.Atom():
            return node.text
        case tree.Fraction(above, below):
            numerator = _bracketed(above, unless=is_product(above))
            return f"{numerator}/{_bracketed(below, unless=is_divisor(below, above))}"
        case tree.Binomial(above, below):
            return f"C({line(above, tight=True)}, {line(below, tight=True)})"
        case tree.Root():
            return _root(node)
        case tree.Scripts():
            return _scripts(node, tight)
        case tree.Accent(name, body):
            text = line(body, tight=True)
            return accented(name, text) or f"{name.removeprefix('wide')}({text})"
        case tree.Fenced():
            return _fenced(node, tight)
        case tree.Array():
            return _array(node)


def _bracketed(row: Row, unless: bool) -> str:
    # Long parts keep their spaces: they are easier to read, and can be broken across lines.
    short = len(row) < 6 and {Kind.WORD, Kind.LARGE, Kind.PUNCTUATION}.isdisjoint(map(kind_of, row))
    text = line(row, tight=short).strip()
    return text if unless else f"({text})"


def _root(root: tree.Root) -> str:
    body = root.body
    bare = len(body) == 1 and is_factor(body[0]) and not isinstance(body[0], tree.Root)
    bare = bare and not (isinstance(body[0], tree.Scripts) and body[0].above)
    radicand = _bracketed(body, unless=bare)
    degree = line(root.degree, tight=True)
    if not root.degree or degree in ("3", "4"):
        return {"": "√", "3": "∛", "4": "∜"}[degree] + radicand
    # A raised degree would read as a power of whatever stands before the root.
    return f"root({degree}, {radicand if bare else radicand[1:-1]})"


def _fenced(fenced: tree.Fenced, tight: bool) -> str:
    left, body, right = fenced.left, fenced.body, fenced.right
    if left + right in ("{", "}") and any(isinstance(node, tree.Array) for node in body):
        left, right = "{", "}"
    elif not left and right == "|":  # "evaluated at"
        return _bracketed(body, unless=is_product(body)) + right
    # Where a bracket is missing, an empty factor stands for whatever is beside the body.
    beside = (tree.Atom(""),)
    return left + line(beside * (not left) + body + beside * (not right), tight).strip() + right


def _scripts(node: tree.Scripts, tight: bool) -> str:
    names_operation = not node.above and kind_of(node) is Kind.WORD  # as "minimise" does
    is_note = node.stacked and kind_of(node) in (Kind.SYMBOL, Kind.WORD) and not names_operation
    base = _node(node.base, tight)
    if isinstance(node.base, tree.Accent) and node.base.name.endswith("brace"):
        is_note, base = True, line(node.base.body, tight)
    if is_note:
        # Raised or lowered, a note on a value would read as a power or an index.
        sides = (("above", node.above), ("below", node.below))
        notes = "".join(f"; {side}: {line(note).strip()}" for side, note in sides if note)
        return f"[{base}{notes}]"
    if isinstance(node.base, tree.Scripts | _OPEN_ENDED) and kind_of(node) is not Kind.LARGE:
        base = f"({base})"
    below, above = line(node.below, tight=True), line(node.above, tight=True)
    lowered, raised = small_scripts(node, below, above)
    index = "_" + _full_size_script(node.below, below) if lowered is None else lowered
    if lowered is None and raised is not None and kind_of(node) is not Kind.LARGE:
        return base + raised + index  # in x_b², the square would seem to be b's
    if raised is None or (raised and lowered is None):
        raised = "^" + _full_size_script(node.above, above)
    return base + index + raised


def _full_size_script(row: Row, text: str) -> str:
    """A script as it follows _ or ^. Its own round brackets are doubled: x^((k)) is no power."""
    bare = len(row) == 1 and not isinstance(row[0], tree.Scripts | tree.Root) and " " not in text
    bare = bare and (is_factor(row[0]) or unmarked(text).isalpha()) and not text.startswith("(")
    return text if bare or len(text) == 1 else f"({text})"


def _array(array: tree.Array) -> str:
    """An array on one line, as a, b; c, d. Rows that continue a chain a = b = c just join."""
    text, chains = "", False
    for cells in array.rows:
        if not cells:
            raise TexError("a horizontal rule")
        if array.layout == "matrix":
            rules = array.rules(len(cells))
            gaps = [rules[0], *(f" {rule} " if rule else ", " for rule in rules[1:-1])]
            row = "".join(gaps[at] + _entry(cell, len(cells)) for at, cell in enumerate(cells))
            row += rules[-1]
        else:
            step = 2 if array.layout == "aligned" else 1
            parts = (sum(cells[at : at + step], ()) for at in range(0, len(cells), step))
            row = reduce(_joined, (line(part).strip() for part in parts), "")
        nodes = list(dropwhile(lambda node: kind_of(node) is Kind.SPACE, sum(cells, ())))
        continues = chains and nodes and kind_of(nodes[0]) is Kind.RELATION
        text = _joined(text, row, " " if continues else "; ")
        has_remark = len(cells) > 2 or any(map(is_ending, nodes))
        chains = array.layout in ("aligned", "gathered") and not has_remark
    return text


def _joined(left: str, right: str, mark: str = ", ") -> str:
    """Joins two texts with `mark`, which replaces any punctuation of their own between them."""
    return left.rstrip(" ,;，；") + mark + right.lstrip(" ,，") if left and right else left + right


def _entry(cell: Row, columns: int) -> str:
    """A matrix entry, in brackets if its own punctuation would seem to part entries."""
    text = line(cell).strip(" ,")
    parted = any(text_of(node) in ((",", ";") if columns > 1 else (";",)) for node in cell[:-1])
    return f"({text})" if parted else text
