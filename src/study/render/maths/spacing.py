"""What keeps a formula's parts apart: spaces, after TeX's rules, and brackets.

A formula on one line needs brackets that it does not need in two dimensions.
"""

from itertools import pairwise

from study.render.maths import tree
from study.render.maths.tree import Kind, Node, Row, kind_of, nucleus, text_of

_ADDITIVE = ("+", "−", "±", "∓")
_DIFFERENTIALS = (tree.Atom("d"), tree.Atom("d", Kind.WORD), tree.Atom("∂"))
_SIGNS_IN_PRODUCTS = frozenset("∞∂∇∅!%°′…⋯")
_NAMES = (Kind.FUNCTION, Kind.LARGE)


def gap(left: Node, right: Node, tight: bool) -> str:
    """The space between two nodes. In `tight`, TeX's script style, operators get none."""
    before, after = kind_of(left), kind_of(right)
    if Kind.SPACE in (before, after) or text_of(left)[-1:] == " " or text_of(right)[:1] == " ":
        return ""
    if before is Kind.OPEN or after in (Kind.CLOSE, Kind.PUNCTUATION):
        return ""
    if before is Kind.PUNCTUATION:
        return "" if tight or not text_of(left).isascii() else " "
    if before is after is Kind.RELATION and left is nucleus(left):
        return ""
    for operator, kind in ((left, before), (right, after)):
        if kind in (Kind.BINARY, Kind.RELATION):
            scripted = operator is not nucleus(operator)
            return "" if tight and not scripted and not text_of(operator).isalpha() else " "
    if before is Kind.SIGN or text_of(left) == "/" or text_of(right) in ("/", ".", "!", "%", "?"):
        return ""
    bracket = isinstance(nucleus(right), tree.Fenced) or after is Kind.OPEN
    if before is Kind.FUNCTION:
        return "" if bracket and not _is_bars(right) else " "
    if before is Kind.LARGE or after in _NAMES:
        return " "
    # Upright letters would run into their neighbours, as there is no italic to part them.
    if _is_long_word(left) and not bracket:
        return " " if text_of(right).isalnum() or not text_of(right) else ""
    if _is_long_word(right):
        return " " if text_of(left).isalnum() or not text_of(left) else ""
    return " " if _is_bars(left) and _is_bars(right) else ""


def _is_long_word(node: Node) -> bool:
    return kind_of(node) is Kind.WORD and len(text_of(node)) > 1


def _is_bars(node: Node) -> bool:
    core = nucleus(node)
    return isinstance(core, tree.Fenced) and core.left in ("|", "‖") and bool(core.body)


def _without_spaces(row: Row) -> Row:
    return tuple(node for node in row if kind_of(node) is not Kind.SPACE)


def is_factor(node: Node) -> bool:
    """Whether the node reads as one thing wherever it stands."""
    core, text = nucleus(node), text_of(node)
    if isinstance(core, tree.Atom):
        is_symbol = core.kind is Kind.SYMBOL and (text[:1].isalnum() or text in _SIGNS_IN_PRODUCTS)
        return is_symbol or (core.kind is Kind.WORD and text.isalnum())
    if isinstance(core, tree.Fenced):
        return bool(core.left and core.right)
    return not isinstance(core, tree.Fraction | tree.Array) or core is not node


def is_product(row: Row) -> bool:
    """Whether the row can stand before a slash as it is."""
    nodes = _without_spaces(row)
    return bool(nodes) and all(
        is_factor(node) or (kind_of(node) is Kind.FUNCTION and _is_call(nodes[at : at + 2]))
        for at, node in enumerate(nodes)
    )


def is_divisor(below: Row, above: Row) -> bool:
    """Whether `below` can stand after a slash as it is."""
    nodes = _without_spaces(below)
    if len(nodes) == 2 and above and nodes[0] in _DIFFERENTIALS:
        # The dx of a derivative needs no brackets, but the dk of (d+1)/(dk) is a product.
        order = nodes[1].above if isinstance(nodes[1], tree.Scripts) else ()
        starts = above[0] in (nodes[0], tree.Scripts(nodes[0], above=order))
        return starts and is_factor(nodes[1]) and Kind.BINARY not in map(kind_of, above)
    if len(nodes) == 2 and text_of(nodes[1]) == "!":
        return is_factor(nodes[0])
    return (len(nodes) == 1 and is_factor(nodes[0])) or _is_call(nodes)


def ends_term(node: Node | None) -> bool:
    """Whether a fraction or a root needs no brackets to stay apart from this neighbour."""
    if node is None or is_ending(node) or text_of(node) in _ADDITIVE:
        return True
    return kind_of(node) is Kind.RELATION and text_of(node) not in (":", "mod")


def is_ending(node: Node) -> bool:
    """Whether the node ends a statement: punctuation, or the wide space before a remark."""
    return kind_of(node) is Kind.PUNCTUATION or text_of(node) == "." or text_of(node)[:2] == "  "


def _is_call(nodes: Row) -> bool:
    """Whether the nodes are a call, like P(B) or log(1+x), and no product, like n(n−1)."""
    if len(nodes) != 2 or not isinstance(nodes[1], tree.Fenced) or nodes[1].left not in ("(", "["):
        return False
    name, arguments = nodes[0], nodes[1].body
    if kind_of(name) is Kind.FUNCTION:
        return not (isinstance(name, tree.Scripts) and name.below)
    if any(is_factor(left) and is_factor(right) for left, right in pairwise(arguments)):
        return False
    return text_of(name).isalpha() and all(
        (is_factor(node) and not text_of(node)[:1].isdigit())
        or kind_of(node) in (Kind.PUNCTUATION, Kind.RELATION)
        for node in arguments
    )
