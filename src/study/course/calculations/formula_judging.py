"""Judges a typed formula by comparing its values with the card's, on random inputs."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from study.course.calculations.arrays import NumberArray, ShapeMismatch, entrywise, kind_of
from study.course.calculations.formula_values import FUNCTIONS, SignMeanings
from study.course.calculations.formulas import (
    MAX_LENGTH,
    FormulaProblem,
    is_close,
    problem_of,
    worked_through,
)
from study.course.calculations.spelling import plain_signs, raw_tokens, resolved, symbol_name
from study.course.calculations.syntax import BadArithmetic, Node, UnknownName, parse
from study.course.model import Formula, Judgement
from study.language import tr

_NUMPY = re.compile(r"@|\b(?:np|numpy)\.|\.(?:dot|T)\b|None")
_READINGS = [SignMeanings(numpy, inner) for numpy in (False, True) for inner in (False, True)]
_INDEX_AT_END = re.compile(r"_(?:ii|[ijk])$")


# A formula's value in each trial, or None where it has none.
Results = Sequence[NumberArray | None]


class _TypedFormula(NamedTuple):
    """A formula, after the learner's own definitions in the order in which they are needed."""

    steps: list[tuple[str, Node]]
    answer: Node


def judge_formula(formula: Formula, text: str) -> Judgement:
    problem = problem_of(formula)
    answers = [trial.answer for trial in problem.trials]
    # Whoever writes @ or .T is taken to mean NumPy's `*`. A slip there would be a bug in code.
    readings = [each for each in _READINGS if each.numpy or not _NUMPY.search(plain_signs(text))]
    try:
        results = _results(problem, _read(text, problem), readings)
    except BadArithmetic as error:
        return Judgement("unreadable", _why_unreadable(error, problem))
    if any(_agree(each, answers) for each in results):
        return Judgement("right", tr("Right.", "正确。"))
    if advice := _if_meant_otherwise(problem, text):
        opening = tr("That can be read in two ways. ", "这个式子有两种读法。")
        return Judgement("unreadable", opening + advice)
    for slip in formula.slips:
        wanted = problem.values_of(slip.value)
        if any(_agree(each, wanted) for each in results):
            return Judgement("slip", slip.message)
    return _how_wrong(results, answers)


def _if_meant_otherwise(problem: FormulaProblem, text: str) -> str:
    """What to ask of a formula that is right only under a looser reading. Empty if it is not."""

    def is_right(text: str, *, tight: bool = False) -> bool:
        try:
            results = _results(problem, _read(text, problem, tight=tight), _READINGS)
        except BadArithmetic:
            return False
        return any(_agree(each, [trial.answer for trial in problem.trials]) for each in results)

    if is_right(text):
        return tr(
            "In NumPy, `*` goes entry by entry: write `@` for a matrix product.",
            "NumPy 的 `*` 是逐元素相乘，矩阵乘法请写 `@`。",
        )
    if is_right(text, tight=True):
        return tr(
            "Add brackets, as in `1/(2x)` or `e^(2x)`.", "请加上括号，例如 `1/(2x)` 或 `e^(2x)`。"
        )
    for symbol in problem.symbols:
        if f"({symbol})" in text and is_right(text.replace(f"({symbol})", "")):
            return tr(
                f"Here `({symbol})` multiplies: leave it out.",
                f"这里的 `({symbol})` 会被当作乘数，请去掉。",
            )
        capital = symbol.upper()
        if (
            symbol != capital
            and capital in problem.symbols
            and is_right(text.replace(symbol, capital))
        ):
            return tr(
                f"Here `{symbol}` is not `{capital}`.",
                f"这里的 `{symbol}` 和 `{capital}` 是不同的符号。",
            )
    return ""


def _why_unreadable(error: BadArithmetic, problem: FormulaProblem) -> str:
    # Backticks keep the learner's signs from being read as Markdown.
    reason = re.sub("“(.+?)”", r"`\1`", str(error))
    message = tr(f"That cannot be read: {reason}.", f"无法读取：{reason}。")
    if isinstance(error, UnknownName):
        symbols = ", ".join(problem.symbols)
        message += tr(
            f" Use `{symbols}`, or define your own after a comma: `2u, u = …`.",
            f"请使用 `{symbols}`，或在逗号后自行定义，如 `2u, u = …`。",
        )
    return message


def _read(text: str, problem: FormulaProblem, *, tight: bool = False) -> _TypedFormula:
    """Reads `H = Z'WZ/n, W = diag(w)`: of each clause, what follows its last equals sign."""
    if len(text) > MAX_LENGTH:
        raise BadArithmetic(f"it has over {MAX_LENGTH} characters", f"超过了 {MAX_LENGTH} 个字符")
    symbols = problem.symbols
    clauses = list(_clauses(raw_tokens(text, symbols), symbols)) or [("", [])]
    names = {*symbols, *(name for name, _ in clauses if name and len(clauses) > 1)}
    trees = [
        (name, parse(resolved(tokens, names), FUNCTIONS.keys() - names, tight=tight))
        for name, tokens in clauses
    ]
    _check_functions([tree for _, tree in trees], problem)
    needs = [{node.text for node in tree.walk() if node.kind == "name"} for _, tree in trees]
    mains = [
        at
        for at, (name, _) in enumerate(trees)
        if not any(name in used for other, used in enumerate(needs) if other != at)
    ]
    defined = {name: at for at, (name, _) in enumerate(trees) if at not in mains}
    if len(mains) != 1 or len(defined) != len(trees) - 1:
        raise BadArithmetic("it is not one formula", "这不是单独的一个式子")
    main_name, answer = trees[mains[0]]
    if main_name not in symbols and main_name in needs[mains[0]] - defined.keys() - {"e"}:
        raise UnknownName(main_name)
    _check_sums(answer)
    graph = {name: needs[at] & defined.keys() for name, at in defined.items()}
    try:
        order = list(TopologicalSorter(graph).static_order())
    except CycleError:
        raise BadArithmetic("a symbol is defined by itself", "符号的定义用到了它自己") from None
    return _TypedFormula([trees[defined[name]] for name in order], answer)


def _clauses(tokens: list[str], symbols: Sequence[str]) -> Iterator[tuple[str, list[str]]]:
    """For each clause: the symbol before its first equals sign, if any, and its last side."""
    sides: list[list[str]] = [[]]
    depth = 0
    for token in [*tokens, ""]:
        depth += (token == "(") - (token == ")")
        if not token or (token in ",;" and not depth):
            if any(sides):
                is_named = len(sides) > 1 and len(sides[0]) == 1 and sides[0][0].isidentifier()
                name = symbol_name(sides[0][0]) if is_named else ""
                # W_ii = … gives the diagonal of W.
                last = ["diag", "(", *sides[-1], ")"] if name.endswith("_ii") else sides[-1]
                yield _INDEX_AT_END.sub("", name), last
            sides = [[]]
        elif token == "=" and not depth:
            # In `2u u = 3x` a comma is missing, and the last side is not the answer.
            *before, name = sides[-1] or [""]
            if name.isidentifier() and name not in symbols and name in before:
                raise BadArithmetic(f"“{name}” needs a comma before it", f"“{name}”前面缺少逗号")
            sides.append([])
        else:
            sides[-1].append(token)


def _check_functions(trees: list[Node], problem: FormulaProblem) -> None:
    for node in (node for tree in trees for node in tree.walk()):
        if node.kind == "call" and node.text in problem.without:
            raise BadArithmetic(
                f"this card asks for it without “{node.text}”", f"本题要求不使用“{node.text}”"
            )


def _check_sums(tree: Node) -> None:
    if tree.has_loose_index and any(node.is_sum for node in tree.walk()):
        raise BadArithmetic(
            "a subscript stands outside its sum, so bracket all that is summed",
            "有下标落在求和之外，请把求和的内容整个括起来",
        )


def _results(
    problem: FormulaProblem, typed: _TypedFormula, readings: list[SignMeanings]
) -> list[Results]:
    """The values in every trial, for each reading under which the shapes fit."""
    results: list[Results] = []
    for reading in readings:
        with suppress(ShapeMismatch):
            results.append(
                [
                    worked_through(typed.steps, typed.answer, dict(trial.values), reading)
                    for trial in problem.trials
                ]
            )
    return results


def _agree(typed: Results, wanted: Results, factor: float = 1) -> bool:
    scaled = (each and entrywise(lambda entry: factor * entry, each) for each in wanted)
    return all(a and b and is_close(a, b) for a, b in zip(typed, scaled, strict=True))


def _how_wrong(results: list[Results], answers: list[NumberArray]) -> Judgement:
    if not results:
        message = tr("The shapes in that do not fit together.", "式中各部分的形状不匹配。")
        return Judgement("wrong", message)
    for values in results:
        pairs = ((a.entries[0], b.entries[0]) for a, b in zip(values, answers, strict=True) if a)
        factor = next((typed / wanted for typed, wanted in pairs if typed and wanted), 1)
        if _agree(values, answers, -1):
            return Judgement("slip", tr("The sign is reversed.", "符号反了。"))
        if _agree(values, answers, factor):
            message = tr(
                f"That is {factor:.6g} times the answer.", f"这是正确答案的 {factor:.6g} 倍。"
            )
            return Judgement("slip", message)
    kinds = [kind_of(values[0]) for values in results if values[0]]
    if kinds and (wanted := kind_of(answers[0])) not in kinds:
        message = tr(
            f"That is {kinds[0]}, and the answer is {wanted}.",
            f"你写的是{kinds[0]}，而答案是{wanted}。",
        )
        return Judgement("wrong", message)
    return Judgement("wrong", tr("Its values differ from the answer's.", "代入数值后与答案不符。"))
