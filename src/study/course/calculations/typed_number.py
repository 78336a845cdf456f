"""A number as a learner types it, on any keyboard."""

import re
import unicodedata
from fractions import Fraction
from typing import NamedTuple

from study.course.calculations.arithmetic import NUMERAL, BadArithmetic, Number, evaluate

MAX_TYPED = 200

_RAISED = re.compile("[⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾]+")
_VULGAR = re.compile("([0-9]*) ?([¼-¾⅐-⅞])")
_MIXED = re.compile(r"^(-?)([0-9]+) +([0-9]+/[0-9]+)$")
_SYMBOLS = str.maketrans(
    dict.fromkeys("−–—‐‑", "-")
    | dict.fromkeys("×·⋅∙∗", "*")
    | dict.fromkeys("÷⁄∕:∶、", "/")
    | dict.fromkeys("[{【", "(")
    | dict.fromkeys("]}】", ")")
    | {"。": ".", "≈": "=", "~": "=", "$": "", "π": " pi ", "√": " sqrt ", "σ": " sigmoid "}
)
_TIMES_TEN = re.compile(r"^([-+]?[0-9.]+) *[*x] *10 *\^ *\(?([-+]?[0-9]+)\)?$")
# log2(8) has a base, and log2 is log 2.
_WORD = re.compile(
    rf"{NUMERAL}|(log(?:10|2)(?= *\(| +[0-9.])|sigmoid|logit|sqrt|exp|abs|min|max|log|ln|pi)"
)
_GROUPED = re.compile(r"[1-9][0-9]{0,2}(?:(?:,[0-9]{3}){2,}|(?:,[0-9]{3})+(?=\.))(?![0-9])")
_TWO_READINGS = re.compile(r"(?<![0-9])([1-9][0-9]{0,2}),([0-9]{3})(?![0-9])")
_DECIMAL_COMMA = re.compile(r"(?<=[0-9]),(?=[0-9])")
_PLAIN = re.compile(r"[-+]? *([0-9]*)\.?([0-9]*)(?:e([-+]?[0-9]+))? *(%?)")
_CONDITION = re.compile("[<>!]|or|and|not")
_ROUNDED_PART = re.compile(r"[0-9]*\.[0-9]+")


class Typed(NamedTuple):
    value: Number
    # For a plain decimal: what its last digit is worth, and its count of significant digits.
    unit: Fraction | None = None
    digits: int = 0


def read_typed(text: str) -> Typed:
    """Raises BadArithmetic. A formula's `digits` are those of the longest decimal in it."""
    if len(text) > MAX_TYPED:
        raise BadArithmetic("it is too long", "输入过长")
    text = _as_ascii(text)
    if _CONDITION.search(text):
        raise BadArithmetic("it is not one number", "这不是一个数")
    value = evaluate(_WORD.sub(lambda word: f" {word[0]} ", text), {})
    if plain := _PLAIN.fullmatch(text):
        whole, decimals, exponent, percent = plain.groups()
        unit = Fraction(10) ** (int(exponent or 0) - len(decimals) - 2 * len(percent))
        return Typed(value, unit, _significant(whole + decimals))
    return Typed(value, None, max(map(_significant, _ROUNDED_PART.findall(text)), default=0))


def _significant(numeral: str) -> int:
    return len(numeral.replace(".", "").lstrip("0"))


def _as_ascii(text: str) -> str:
    # Before NFKC, which would make 22 of 2² and 11/2 of 1½.
    text = _VULGAR.sub(lambda part: f"({part[1] or 0}+{part[2]})", text)
    text = _RAISED.sub(lambda raised: f"^({raised[0]})", text)
    text = unicodedata.normalize("NFKC", text).lower().translate(_SYMBOLS)
    text = re.split("(?<![<>!])=", text)[-1].strip().removeprefix("约").rstrip(".").strip()
    text = _TIMES_TEN.sub(r"\1e\2", _MIXED.sub(r"\1(\2+\3)", text))
    return text if "min" in text or "max" in text else _without_commas(text)


def _without_commas(text: str) -> str:
    text = _GROUPED.sub(lambda number: number[0].replace(",", ""), text)
    if unclear := _TWO_READINGS.search(text):
        whole, rest = unclear.groups()
        raise BadArithmetic(
            f"{unclear[0]} could be {whole}{rest} or {whole}.{rest}",
            f"{unclear[0]} 可能是 {whole}{rest}，也可能是 {whole}.{rest}",
        )
    return _DECIMAL_COMMA.sub(".", text)
