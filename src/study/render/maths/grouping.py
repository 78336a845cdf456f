"""Decides where a formula on one line needs brackets that it does not need in two dimensions."""

from itertools import pairwise

from study.render.maths import tree
from study.render.maths.tree import Kind, Node, Row, kind_of, nucleus, text_of

_ADDITIVE = ("+", "−", "±", "∓")
_DIFFERENTIALS = (tree.Atom("d"), tree.Atom("d", Kind.WORD), tree.Atom("∂"))
_SIGNS_IN_PRODUCTS = frozenset("∞∂∇∅!%°′…⋯")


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
