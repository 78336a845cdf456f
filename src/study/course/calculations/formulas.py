"""A formula card's symbols, the random values that they take, and the right answer for each."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from random import Random
from typing import NamedTuple

from study.course.calculations.arrays import NumberArray, entrywise, number
from study.course.calculations.formula_values import FUNCTIONS, SignMeanings, Values, value_of
from study.course.calculations.spelling import lone_symbols, raw_tokens, resolved, symbol_name
from study.course.calculations.syntax import BadArithmetic, Node, UnknownName, parse
from study.course.model import Formula

MAX_LENGTH = 300
MAX_SYMBOLS = 30
TRIALS = 24
TOLERANCE = 1e-7
_MAX_DRAWS = 300
_WITHOUT = "without "
# No two axes are equally long in one draw, so that a missing transpose cannot fit by accident.
_SIZES = (2, 3, 4, 5, 6)
_DECLARATION = re.compile(r"([^:=]+):\s*(\w+)\s*(?:\[\s*(\w+)\s*(?:,\s*(\w+)\s*)?\])?\s*")
# Each makes an entry from a number between 0 and 1, and the largest size wanted.
_KINDS: dict[str, Callable[[float, float], float]] = {
    "real": lambda chance, reach: (2 * chance - 1) * reach,
    "positive": lambda chance, reach: (0.05 + 0.95 * chance) * reach,
    "probability": lambda chance, _: 0.02 + 0.96 * chance,
    "label": lambda chance, _: float(chance < 0.5),
    "count": lambda chance, _: float(2 + int(8 * chance)),
}


class _Drawn(NamedTuple):
    # Empty for a symbol that the card uses without declaring it.
    kind: str = ""
    axes: tuple[str, ...] = ()


class SamplePoint(NamedTuple):
    values: Values
    answer: NumberArray


class FormulaProblem(NamedTuple):
    """A formula card, ready to compare others with."""

    symbols: tuple[str, ...]
    trials: tuple[SamplePoint, ...]
    # Functions that would only restate the question.
    without: frozenset[str]

    def values_of(self, text: str) -> list[NumberArray | None]:
        """What one of the author's own formulas comes to in each trial."""
        tree = tree_of(text, self.symbols)
        return [value_of(tree, trial.values, SignMeanings()) for trial in self.trials]


@lru_cache(maxsize=256)
def problem_of(formula: Formula) -> FormulaProblem:
    """Raises BadArithmetic for a formula that cannot be read, or that seldom has a value."""
    texts = (formula.answer, *formula.where)
    if len(formula.where) > MAX_SYMBOLS or max(map(len, texts)) > MAX_LENGTH:
        raise BadArithmetic("it is too long", "公式过长")
    bans = [text for text in formula.where if text.startswith(_WITHOUT)]
    barred = (raw_tokens(text.removeprefix(_WITHOUT), ()) for text in bans)
    without = frozenset(name for tokens in barred for name in resolved(tokens, ()))
    drawn, defined = _declarations([text for text in formula.where if text not in bans])
    axes = list(dict.fromkeys(axis for each in drawn.values() for axis in each.axes))
    if len(axes) > len(_SIZES):
        raise BadArithmetic("it has more than five sizes", "维度名称超过五个")
    for text in (*defined.values(), formula.answer):
        known = (*drawn, *defined, *axes)
        for name in lone_symbols(raw_tokens(text, known)):
            if name not in known and not _is_subscripted(name, known):
                drawn[name] = _Drawn()
    symbols = tuple(dict.fromkeys((*drawn, *defined, *axes)))
    steps = [(name, tree_of(text, symbols)) for name, text in defined.items()]
    answer = tree_of(formula.answer, symbols)
    _check_order([*steps, ("", answer)], set(defined))
    found = []
    for values in _draws(drawn, axes):
        nudged = worked_through(steps, answer, values | _nudged(values, drawn), SignMeanings())
        value = worked_through(steps, answer, values, SignMeanings())
        # An answer that hangs on rounding, like the inverse of a singular matrix, proves nothing.
        if value and nudged and is_close(nudged, value, TOLERANCE / 100):
            found.append(SamplePoint(values, value))
            if len(found) == TRIALS:
                return FormulaProblem(symbols, tuple(found), without)
    raise BadArithmetic(
        "it has a real value for too few random inputs", "随机取值时，公式很少有实数结果"
    )


def proven(formula: Formula) -> Formula:
    """The formula, once it and its slips are known to work. Raises BadArithmetic."""
    problem = problem_of(formula)
    for slip in formula.slips:
        problem.values_of(slip.value)
    return formula


def worked_through(
    steps: Sequence[tuple[str, Node]],
    answer: Node,
    values: dict[str, NumberArray],
    reading: SignMeanings,
) -> NumberArray | None:
    """Adds each step to the values, and then works out the answer. None if any has no value."""
    for name, tree in steps:
        if (value := value_of(tree, values, reading)) is None:
            return None
        values[name] = value
    return value_of(answer, values, reading)


def is_close(typed: NumberArray, wanted: NumberArray, tolerance: float = TOLERANCE) -> bool:
    """A row, a column and a vector with the same entries count as equal."""
    allowed = tolerance * max(map(abs, wanted.entries)) or 1e-12
    return typed.squeezed.shape == wanted.squeezed.shape and all(
        abs(a - b) <= allowed for a, b in zip(typed.entries, wanted.entries, strict=True)
    )


def _nudged(values: Values, drawn: dict[str, _Drawn]) -> dict[str, NumberArray]:
    """The drawn values that need not be whole, each changed in its last few digits."""
    return {
        name: entrywise(lambda entry: entry * (1 + 1e-13 * math.sin(1e3 * entry)), values[name])
        for name, each in drawn.items()
        if each.kind not in ("label", "count")
    }


def tree_of(text: str, symbols: Sequence[str]) -> Node:
    tokens = resolved(raw_tokens(text, symbols), symbols)
    return parse(tokens, FUNCTIONS.keys() - symbols)


def _is_subscripted(name: str, known: Sequence[str]) -> bool:
    """Whether a name such as p_i is a subscript on a known symbol."""
    return name.endswith(("_i", "_j", "_k")) and name[:-2] in known


def _declarations(where: Sequence[str]) -> tuple[dict[str, _Drawn], dict[str, str]]:
    drawn: dict[str, _Drawn] = {}
    defined: dict[str, str] = {}
    for text in where:
        declared = _DECLARATION.fullmatch(text.replace("：", ":").replace("，", ","))
        left, equals, right = text.partition("=")
        names = [symbol_name(name) for name in (declared[1] if declared else left).split(",")]
        usable = all(name.isidentifier() and name not in {*drawn, *defined} for name in names)
        if usable and declared and declared[2] in _KINDS:
            axes = tuple(filter(None, declared.groups()[2:]))
            drawn |= dict.fromkeys(names, _Drawn(declared[2], axes))
        elif usable and equals and len(names) == 1:
            defined[names[0]] = right
        else:
            kinds = ", ".join(_KINDS)
            raise BadArithmetic(
                f"“{text}” should give a new symbol a formula, as in `z = 2x`, or a kind, "
                f"as in `Z: real[n, d]`; the kinds are {kinds}",
                f"“{text}”应当定义一个新符号（如 `z = 2x`），或说明它的类型"
                f"（如 `Z: real[n, d]`）；类型有 {kinds}",
            )
    return drawn, defined


def _check_order(steps: Sequence[tuple[str, Node]], waiting: set[str]) -> None:
    for name, tree in steps:
        for node in tree.walk():
            if node.kind == "name" and node.text in waiting:
                raise UnknownName(node.text)
        waiting.discard(name)


def _draws(drawn: dict[str, _Drawn], axes: list[str]) -> Iterator[dict[str, NumberArray]]:
    """Random values for the symbols. Only `random()` is used, as it is alike in every Python."""
    chance = Random(0).random
    free = [name for name, each in drawn.items() if not each.kind]
    for count in range(_MAX_DRAWS):
        sizes = dict(zip(axes, sorted(_SIZES, key=lambda _: chance()), strict=False))
        values = {axis: number(float(size)) for axis, size in sizes.items()}
        # One undeclared symbol at a time is negative: |x| is then not x, but ln ab is ln a + ln b.
        negative = free[count // 2 % len(free)] if free and count % 2 else None
        for name, (kind, along) in drawn.items():
            shape = tuple(sizes[axis] for axis in along)
            reach = 1.5 if shape else (1.0, 3.0, 6.0)[count % 3]
            make, sign = _KINDS[kind or "positive"], -1 if name == negative else 1
            entries = (sign * make(chance(), reach) for _ in range(math.prod(shape)))
            values[name] = NumberArray(shape, tuple(entries))
        yield values
