"""Judges the number or the formula that a learner types, on any keyboard."""

import math
import re
from fractions import Fraction
from typing import NamedTuple

from study.course.calculations.arithmetic import Number, evaluate
from study.course.calculations.posing import Posed, same_value
from study.course.calculations.spelling import plain_signs
from study.course.calculations.syntax import NUMERAL, BadArithmetic
from study.course.model import Judgement
from study.language import tr
from study.patterns import regex

MAX_TYPED = 200

_MIXED = regex(r"^(-?)([0-9]+) +([0-9]+/[0-9]+)$")
_SYMBOLS = str.maketrans(
    dict.fromkeys(":∶", "/")
    | dict.fromkeys("[{", "(")
    | dict.fromkeys("]}", ")")
    | {"·": "*", "~": "=", "π": " pi ", "σ": " sigmoid "}
)
_TIMES_TEN = regex(r"^([-+]?[0-9.]+) *[*x] *10 *\^ *\(?([-+]?[0-9]+)\)?$")
# log2(8) has a base, and log2 is log 2.
_WORD = regex(
    rf"{NUMERAL}|(log(?:10|2)(?= *\(| +[0-9.])|sigmoid|logit|sqrt|exp|abs|min|max|log|ln|pi)"
)
_GROUPED = regex(r"[1-9][0-9]{0,2}(?:(?:,[0-9]{3}){2,}|(?:,[0-9]{3})+(?=\.))(?![0-9])")
_TWO_READINGS = regex(r"(?<![0-9])([1-9][0-9]{0,2}),([0-9]{3})(?![0-9])")
_DECIMAL_COMMA = regex(r"(?<=[0-9]),(?=[0-9])")
_PLAIN = regex(r"[-+]? *([0-9]*)\.?([0-9]*)(?:e([-+]?[0-9]+))? *(%?)")
_CONDITION = regex("[<>!]|or|and|not")
_ROUNDED_PART = regex(r"[0-9]*\.[0-9]+")


class _TypedNumber(NamedTuple):
    value: Number
    # For a plain decimal: what its last digit is worth, and its count of significant digits.
    unit: Fraction | None = None
    digits: int = 0


def judge(posed: Posed, typed: str) -> Judgement:
    if posed.formula:
        # Deferred: it takes 3 ms to load, which showing a card would wait for.
        from study.course.calculations.formula_judging import judge_formula

        return judge_formula(posed.formula, typed)
    value = posed.value
    if value is None:
        message = tr(
            "This card's answer is not a number or a formula.", "这张卡片的答案不是数值或公式。"
        )
        return Judgement("unreadable", message)
    try:
        number = _read_typed(typed)
    except BadArithmetic as error:
        message = tr(
            f"That cannot be read: {error}. Try a form like -0.5, 2/3, 66.7% or ln 2.",
            f"无法读取：{error}。可以写成 -0.5、2/3、66.7% 或 ln 2 这样的形式。",
        )
        return Judgement("unreadable", message)
    slips = [slip for slip in posed.slips if _stands_for(number, slip.value)]
    if same_value(number.value, value) or (_stands_for(number, value) and not slips):
        return Judgement("right", tr("Right.", "正确。"))
    if slips and not _stands_for(number, value):
        # Where two slips give the same number, there is no telling which was made.
        messages = dict.fromkeys(slip.message for slip in slips)
        return Judgement("slip", tr(" Or else: ", "也可能是：").join(messages))
    if _stands_for(number, -value):
        message = tr("The size is right, but the sign is reversed.", "大小对了，但符号反了。")
        return Judgement("slip", message)
    return Judgement("wrong", _how_wrong(number, value))


def _how_wrong(number: _TypedNumber, value: Number) -> str:
    units = _units_off(number, value)
    if units <= Fraction(1, 2) and (number.digits > 1 or (number.unit or 1) < 1):
        return tr(
            "That is too rough to count: give more digits, or the exact value.",
            "精度不够，请多写几位，或给出精确值。",
        )
    if units <= 2 and _is_precise(number):
        return tr("Close, but the last digit is off.", "很接近，但最后一位不对。")
    return tr("That is not the answer.", "答案不对。")


def _stands_for(number: _TypedNumber, value: Number) -> bool:
    """Whether the number is the value, exactly or rounded to enough digits."""
    if same_value(number.value, value):
        return True
    if number.unit is None:
        # A formula over rounded parts, like 0.693 / 2, is as good as those parts.
        error = abs(Fraction(number.value) - Fraction(value))
        return number.digits >= 3 and error <= abs(Fraction(value)) / 10**number.digits
    return _is_precise(number) and _units_off(number, value) <= Fraction(1, 2)


def _is_precise(number: _TypedNumber) -> bool:
    """Three significant digits, or two that reach the hundredths: 0.67, but not 2.7 or 0.05."""
    return number.digits >= 3 or (number.digits == 2 and -1 < number.value < 1)


def _units_off(number: _TypedNumber, value: Number) -> Number:
    """The error, counted in the last digit that was typed."""
    if number.unit is None:
        return math.inf
    return abs(Fraction(number.value) - Fraction(value)) / number.unit


def _read_typed(text: str) -> _TypedNumber:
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
        return _TypedNumber(value, unit, _significant(whole + decimals))
    return _TypedNumber(value, None, max(map(_significant, _ROUNDED_PART.findall(text)), default=0))


def _significant(numeral: str) -> int:
    return len(numeral.replace(".", "").lstrip("0"))


def _as_ascii(text: str) -> str:
    text = plain_signs(text).lower().translate(_SYMBOLS)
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
