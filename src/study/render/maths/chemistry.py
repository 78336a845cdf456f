r"""Rewrites mhchem's `\ce{2H2 + O2 -> 2H2O}` and `\pu{8.3 J mol-1}` as ordinary TeX."""

import re

from study.patterns import regex
from study.render.maths.symbols import COMMANDS, pairs
from study.render.maths.tokens import Tokens
from study.render.maths.tree import Kind, TexError

_CALL = regex(r"\\(ce|pu)\s*(?=\{)")
_ARROWS = pairs(r"""
    <=>> \xrightleftharpoons <<=> \xrightleftharpoons <=> \xrightleftharpoons ⇌ \xrightleftharpoons
    <--> \xrightleftarrows <-> \xleftrightarrow -> \xrightarrow → \xrightarrow ⟶ \xrightarrow
    <- \xleftarrow
""")
_ARROW = regex("|".join(_ARROWS))
# No glyph has one harpoon longer, so a label says which side such an equilibrium favours.
_FAVOURED = {"<=>>": r"\ \rightarrow", "<<=>": r"\ \leftarrow"}
_LABEL = regex(r"\[((?:[^\[\]]|\[[^\[\]]*\])*+)\]")
_BONDS = pairs("- - 1 - = = 2 = # ≡ 3 ≡ ~ ┄ ... ⋯ .... ⋯ -> → <- ←")
_PHASE_ARROW = regex(r"(?:(v|\(v\))|\^|\(\^\))(?=[\s,;.)\]]|$)")
_AMOUNT = regex(r"\(([0-9]+)/([0-9]+)\)|([0-9]+)/([0-9]+)|[0-9]+(?:[.,][0-9]+)?")
_OPEN_BOND = regex(r"-(?=[A-Z(\[])")
_DIGITS = regex("[0-9]+")
_STATE = regex(r"_\{\s*(?:\\text\s*\{)?(\((?:aq|[slg])\))\s*\}+")
_CHARGE = regex(r"\++|-+(?=[\s_},;\]/]|$|\([a-z]+\))")
_SIGNED_INDEX = regex(r"[+-]?[0-9]+")
_MATHS = regex(r"\$([^$]*)\$")
_CALL_IN_SCRIPT = regex(r"\\[a-zA-Z]+\{[^{}]*\}")
_SPACE = regex(r"\s+")
_RADICAL = regex(r"(?<![0-9])\.|\.(?![0-9])")
_TAKES_CHEMISTRY = ("\\frac", "\\overset", "\\underset", "\\underbrace")
_QUANTITY = regex(r"(?:([+-]?[0-9][0-9.,]*)(?:[eE]([+-]?[0-9]+))?)?")
_UNIT_PART = regex(
    r"(?P<degrees>\^?o(?=[CF]\b))|(?P<kept>\\[a-zA-Z]+(?:\{[^{}]*\})*|\\.|[_^]\{[^{}]*\})"
    r"|(?P<name>[^\W\d_]+)(?P<power>-?[0-9]+)?|\^\(?(?P<raised>-?[0-9]+)\)?"
    r"|(?P<times>\s*(?:\*|(?<![0-9])\.|\.(?=[^\W\d]))\s*)|\s+"
)


def without_chemistry(tex: str) -> str:
    while call := _CALL.search(tex):
        tokens = Tokens(tex[call.end() :])
        body = tokens.verbatim().strip()
        plain = _equation(body) if call[1] == "ce" else _quantity(body)
        # Braces would keep an & from the environment around it.
        plain = f" {plain} " if "&" in plain or "\\\\" in plain else f"{{{plain}}}"
        tex = tex[: call.start()] + plain + tokens.rest()
    return tex


def _equation(source: str, depth: int = 0) -> str:
    """The equation as TeX. A digit or a sign right after a formula is its index or charge."""
    if depth > 10:
        raise TexError("nested too deeply")
    tokens, in_formula = Tokens(source.replace("–", "-").replace("−", "-")), False
    parts: list[str] = []
    is_fragment = False  # as -CO- is, whose last dash is a bond and no charge
    while tokens.rest():
        if tokens.take_match(_SPACE):
            part, in_formula, is_fragment = "\\ ", False, False
        elif arrow := tokens.take_match(_ARROW):
            labels = [tokens.take_match(_LABEL) for _ in range(2)]
            above, below = (
                _equation(each[1].strip(), depth + 1) if each else "" for each in labels
            )
            above += _FAVOURED.get(arrow[0], "")
            part, in_formula = f"{_ARROWS[arrow[0]]}[{{{below}}}]{{{above}}}", False
        elif not in_formula and (phase := tokens.take_match(_PHASE_ARROW)):
            part = "\\text{↓}" if phase[1] else "\\text{↑}"
        elif not in_formula and (amount := tokens.take_match(_AMOUNT)):
            numbers = [each for each in amount.groups() if each]
            part = "\\frac{{{}}}{{{}}}".format(*numbers) if numbers else amount[0]
            part = part.replace(",", "{,}")
        elif (is_fragment or not in_formula) and tokens.take_match(_OPEN_BOND):
            part, in_formula, is_fragment = "\\text{-}", False, True
        elif is_fragment and tokens.take_if("-"):
            part, in_formula = "\\text{-}", False
        elif state := tokens.take_match(_STATE):
            part = state[1]
        elif scripts := _scripts(tokens, in_formula):
            part = "{}" * (not in_formula or parts[-1].startswith(("^", "_"))) + scripts
            in_formula = not tokens.rest()[:1].isdigit()
        else:
            part, in_formula = _symbol(tokens, in_formula, depth)
        parts.append(part)
    return "".join(parts).replace("\\ &", "&")


def _scripts(tokens: Tokens, in_formula: bool) -> str:
    """The index and the charge that come next, in either order."""
    below = above = ""
    while True:
        sign = tokens.rest()[:1]
        if sign == "_" and not below and not _STATE.match(tokens.rest()):
            tokens.take()
            index = tokens.take_match(_SIGNED_INDEX)
            below = index[0] if index else _script(tokens)
        elif sign == "^" and not above:
            tokens.take()
            digits = tokens.take_match(_DIGITS)
            above = digits[0] if digits else _RADICAL.sub(r"\\bullet ", _script(tokens))
        elif in_formula and not below and (digits := tokens.take_match(_DIGITS)):
            below = digits[0]
        elif in_formula and not _ARROW.match(tokens.rest()) and (it := tokens.take_match(_CHARGE)):
            above += it[0]
        elif above.isdigit() and sign == "-" and not _ARROW.match(tokens.rest()):
            above += tokens.take()
        else:
            scripts = f"_{{{below}}}" * bool(below) + f"^{{{above}}}" * bool(above)
            return scripts.replace("$", "")


def _script(tokens: Tokens) -> str:
    found = tokens.take_match(_MATHS) or tokens.take_match(_CALL_IN_SCRIPT)
    return found[0] if found else tokens.verbatim()


def _symbol(tokens: Tokens, in_formula: bool, depth: int) -> tuple[str, bool]:
    """The TeX for what comes next, and whether an index or a charge could follow it."""
    if maths := tokens.take_match(_MATHS):
        return f"{{{maths[1]}}}", True
    if tokens.peek() == "{":
        return f"\\text{{{tokens.verbatim()}}}", True
    token = tokens.take()
    if token == "\\bond":
        if (bond := tokens.verbatim()) not in _BONDS:
            raise TexError("unknown bond")
        return f"\\text{{{_BONDS[bond]}}}", False
    if token == "#" or (in_formula and token in ("-", "=")):
        return f"\\text{{{_BONDS[token]}}}", False
    if token in ("*", ".", "·", "•"):
        return "\\text{·}", False
    if token[:1] == "\\" and token[1:].isalpha():
        is_arrow = token.startswith("\\x") and token != "\\xi"
        tokens.take_match(_SPACE)
        label = tokens.take_match(_LABEL) if is_arrow or "color" in token else None
        command = token + (f"[{_equation(label[1], depth + 1)}]" if label else "")
        while tokens.rest().startswith("{"):
            argument = tokens.verbatim()
            if is_arrow or token in _TAKES_CHEMISTRY:
                argument = _equation(argument, depth + 1)
            command += f"{{{argument}}}"
        is_operator = token[1:] in COMMANDS and COMMANDS[token[1:]].kind is not Kind.SYMBOL
        return f"{command} ", not (is_arrow or is_operator or token == "\\frac")
    return token, token.isalpha() or token in (")", "]", "\\}", "'")


def _quantity(source: str) -> str:
    found = _QUANTITY.match(source)
    assert found
    number = (found[1] or "").replace(",", "{,}")
    number += f"\\times10^{{{found[2].lstrip('+')}}}" if found[2] else ""
    units = source[found.end() :].split("//", 1)
    above, *below = (_UNIT_PART.sub(_unit_part, part.strip()) for part in units)
    unit = f"\\frac{{{above}}}{{{below[0]}}}" if below else above
    return number + "\\ " * bool(number and unit[:1] not in ("", "^")) + unit


def _unit_part(found: re.Match[str]) -> str:
    power = found["power"] or found["raised"]
    if found["name"] or power:
        return f"\\text{{{found['name']}}}" * bool(found["name"]) + f"^{{{power}}}" * bool(power)
    if found["kept"]:
        return f"{found['kept']} "
    return "°" if found["degrees"] else "\\text{·}" if found["times"] else "\\ "
