"""Where a formula on one line needs brackets that its two-dimensional form does without."""

from study.render.maths.tree import (
    Atom,
    Brace,
    Fenced,
    Fraction,
    Group,
    Kind,
    Node,
    Row,
    Scripts,
    kind_of,
    nucleus,
    text_of,
)

_ADDITIVE = ("+", "−", "±", "∓")


def solid(row: Row) -> Row:
    """The row without its spaces."""
    return tuple(node for node in row if kind_of(node) is not Kind.SPACE)


def is_factor(node: Node) -> bool:
    """Whether the node reads as one thing wherever it stands."""
    core = nucleus(node)
    if isinstance(core, Atom):
        if core.kind is Kind.WORD:
            return text_of(core).isalnum()
        return core.kind is Kind.SYMBOL and core.text not in ("/", "|", "‖", "¬")
    if isinstance(core, Fenced):
        return bool(core.left and core.right)
    return not isinstance(core, Fraction | Brace | Group) or core is not node


def is_product(row: Row) -> bool:
    """Whether the row can stand before a slash as it is."""
    nodes = solid(row)
    return bool(nodes) and all(
        is_factor(node) or (kind_of(node) is Kind.FUNCTION and _is_call(nodes[at : at + 2]))
        for at, node in enumerate(nodes)
    )


def is_divisor(below: Row, above: Row) -> bool:
    """Whether `below` can stand after a slash as it is."""
    nodes = solid(below)
    if len(nodes) == 2 and above and text_of(nodes[0]) == text_of(above[0]) in ("d", "∂"):
        return is_factor(nodes[1])
    if len(nodes) == 2 and text_of(nodes[1]) == "!":
        return is_factor(nodes[0])
    return (len(nodes) == 1 and is_factor(nodes[0])) or _is_call(nodes)


def parts_terms(node: Node | None) -> bool:
    """Whether a fraction or a root plainly ends at this neighbour."""
    if node is None or text_of(node) == ".":
        return True
    kind = kind_of(node)
    if kind is Kind.SPACE:
        return len(text_of(node)) > 1
    if kind is Kind.RELATION:
        return text_of(node) not in (":", "mod")
    return kind in (Kind.PUNCTUATION, Kind.OPEN, Kind.CLOSE) or text_of(node) in _ADDITIVE


def _is_call(nodes: Row) -> bool:
    """P(B) and log(1+x) are calls; n(n−1) is a product."""
    if len(nodes) != 2 or not isinstance(nodes[1], Fenced) or nodes[1].left not in ("(", "["):
        return False
    name, arguments = nodes[0], nodes[1].body
    if kind_of(name) is Kind.FUNCTION:
        return not (isinstance(name, Scripts) and name.below)
    return text_of(name).isalpha() and all(
        (is_factor(node) and not text_of(node)[:1].isdigit())
        or kind_of(node) in (Kind.PUNCTUATION, Kind.RELATION)
        for node in arguments
    )
