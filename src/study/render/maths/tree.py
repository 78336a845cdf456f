"""A formula's structure, which both the one-line and the two-dimensional form are drawn from."""

from __future__ import annotations

from enum import Enum, auto
from typing import NamedTuple, TypeAlias

# Typeset text is plain `str`. As if it were a combining accent, one of these invisible marks
# follows each character that is to be bold or italic.
BOLD = "\u2063"
ITALIC = "\u2064"


def unmarked(text: str) -> str:
    return text.replace(BOLD, "").replace(ITALIC, "")


class TexError(ValueError):
    """The formula cannot be typeset faithfully."""


class Kind(Enum):
    """The part that a node plays, which decides the space and brackets around it."""

    SYMBOL = auto()
    WORD = auto()  # \text{loss}
    FUNCTION = auto()  # \log
    LARGE = auto()  # \sum
    BINARY = auto()
    SIGN = auto()  # the minus of -x
    RELATION = auto()
    PUNCTUATION = auto()
    OPEN = auto()
    CLOSE = auto()
    SPACE = auto()


class Atom(NamedTuple):
    text: str
    kind: Kind = Kind.SYMBOL
    limits: bool = False  # in display, scripts go above and below


class Group(NamedTuple):
    body: Row


class Fraction(NamedTuple):
    above: Row
    below: Row


class Binomial(NamedTuple):
    above: Row
    below: Row


class Root(NamedTuple):
    body: Row
    degree: Row


class Scripts(NamedTuple):
    base: Node
    below: Row = ()
    above: Row = ()
    stacked: bool = False  # \overset, \underset


class Accent(NamedTuple):
    name: str
    body: Row


class Brace(NamedTuple):
    body: Row
    under: bool


class Fenced(NamedTuple):
    left: str
    body: Row
    right: str


class Grid(NamedTuple):
    rows: tuple[tuple[Row, ...], ...]
    layout: str  # matrix, cases, aligned or gathered
    columns: str = "c"  # l, c or r for each column, repeated as needed


Node: TypeAlias = (
    Atom | Group | Fraction | Binomial | Root | Scripts | Accent | Brace | Fenced | Grid
)
Row: TypeAlias = tuple[Node, ...]


def nucleus(node: Node) -> Node:
    """The node without its scripts."""
    while isinstance(node, Scripts):
        node = node.base
    return node


def kind_of(node: Node) -> Kind:
    core = nucleus(node)
    return core.kind if isinstance(core, Atom) else Kind.SYMBOL


def text_of(node: Node) -> str:
    """The characters of an atom, with or without scripts; empty for anything else."""
    core = nucleus(node)
    return unmarked(core.text) if isinstance(core, Atom) else ""
