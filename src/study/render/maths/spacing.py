"""The space between two neighbours in a formula, after TeX's rules."""

from study.render.maths.tree import Fenced, Kind, Node, kind_of, nucleus, text_of

_NAMES = (Kind.FUNCTION, Kind.LARGE)


def gap(left: Node, right: Node, tight: bool) -> str:
    """`tight` is TeX's script style, in which operators have no space around them."""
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
    if before is Kind.SIGN or "/" in (text_of(left), text_of(right)):
        return ""
    if text_of(right) in (".", "!", "%", "?"):
        return ""
    bracket = isinstance(nucleus(right), Fenced) or after is Kind.OPEN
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
    return isinstance(core, Fenced) and core.left in ("|", "‖") and bool(core.body)
