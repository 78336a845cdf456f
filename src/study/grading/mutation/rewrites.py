"""Other ways to write an expression: one operator, constant, function or bracket differs."""

import ast
from collections.abc import Iterator, Sequence
from itertools import combinations

from study.grading.mutation.splicing import ParsedCode, Rewrite

SYMBOLS: dict[type[ast.AST], str] = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.MatMult: "@",
    ast.Pow: "**",
    ast.FloorDiv: "//",
    ast.Mod: "%",
    ast.BitXor: "^",
    ast.BitAnd: "&",
    ast.BitOr: "|",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.Eq: "==",
    ast.NotEq: "!=",
}
_CONFUSED = {"+": "-", "-": "+", "*": "/ @ **", "/": "* //", "@": "*", "**": "*", "//": "/"}
_CONFUSED |= {"%": "/", "^": "**", "&": "|", "|": "&"}
_BINDING = {"+": 1, "-": 1, "*": 2, "/": 2, "@": 2, "//": 2, "**": 3}
_REDUCTIONS = "sum mean max min prod std var median cumsum norm logsumexp"
# Functions and attributes that are written for one another.
_FAMILIES = [
    family.split()
    for family in (
        "max min",
        "maximum minimum",
        "argmax argmin",
        _REDUCTIONS,
        "nanmean nanmedian nanstd nanvar nansum",
        "max min maximum minimum argmax argmin",
        "log log2 log10 log1p exp expm1 exp2 sqrt square abs sign tanh",
        "logaddexp logaddexp2 maximum",
        "expit log_expit logit",
        "softmax log_softmax",
        "zeros ones empty eye arange",
        "zeros_like ones_like empty_like",
        "dot outer multiply solve",
        "sort argsort unique",
        "array asarray",
        "hstack vstack column_stack concatenate",
        "floor ceil round",
        "int float bool",
        "any all",
        "cumsum cumprod",
        "quantile percentile",
        "append extend",
        "inv pinv diag transpose",
        "size ndim shape",
        "len sum",
        "squeeze ravel",
    )
]
_KEYWORDS = {
    f"{_REDUCTIONS} argmax argmin softmax log_softmax stack": (
        "axis=0 axis=1 keepdims=True axis=1,keepdims=True"
    ),
    "array asarray zeros_like empty_like ones_like full": "dtype=float",
    "sorted sort": "reverse=True",
    "searchsorted": "side='right'",
    "std var": "ddof=1 ddof=0",
    "enumerate": "start=1",
    "cov": "ddof=0 rowvar=False",
    "corrcoef": "rowvar=False",
    "svd": "full_matrices=False",
}


def other_operators(symbol: str) -> Iterator[Rewrite]:
    likely = _CONFUSED.get(symbol, "").split()
    yield from ((1, other) for other in likely)
    yield from ((2, other) for other in "+-*/" if other != symbol and other not in likely)


def rewrites(code: ParsedCode, node: ast.expr, numbers: Sequence[str] = ()) -> Iterator[Rewrite]:
    text = code.operand
    match node:
        case ast.BinOp(left, op, right) if symbol := SYMBOLS.get(type(op)):
            for cost, other in other_operators(symbol):
                yield cost, f"{text(left)} {other} {text(right)}"
            if symbol not in "+*":
                yield 1, f"{text(right)} {symbol} {text(left)}"
            for side, dropped in (left, right), (right, left):
                yield 1.15 if isinstance(dropped, ast.Constant) else 1.5, text(side)
            if symbol == "/" and code.text(left) in ("1", "1.0"):
                yield 2, f"np.linalg.inv({code.text(right)})"
            yield from _regrouped(code, node)
            if isinstance(left, ast.Call) and left.args:
                inside = f"{text(left.args[0])} {symbol} {text(right)}"
                yield 1.5, _with(code, left, left.args[0], inside)
        case ast.Compare(left, [op], [right]):
            for other in "<", "<=", ">", ">=", "==", "!=":
                if other != SYMBOLS.get(type(op)):
                    is_alike = (other in ("==", "!=")) == isinstance(op, ast.Eq | ast.NotEq)
                    yield 1 if is_alike else 2.2, f"{text(left)} {other} {text(right)}"
        case ast.BoolOp(op, values):
            for other in ("or", "|") if isinstance(op, ast.And) else ("and", "&"):
                yield 1, f" {other} ".join(map(text, values))
            yield 1, (" & " if isinstance(op, ast.And) else " | ").join(map(text, values))
            yield from ((1.5, text(value)) for value in values)
        case ast.UnaryOp(_, operand):
            yield 0.8, text(operand)
        case ast.IfExp(test, body, orelse):
            yield 1, f"{text(orelse)} if {text(test)} else {text(body)}"
            yield from ((2, text(branch)) for branch in (body, orelse))
        case ast.Constant(bool(value)):
            yield 1, str(not value)
        case ast.Constant(int(value) | float(value)):
            yield from _other_numbers(value)
        case ast.List([]):
            yield 1.5, "[0]"
        case ast.Tuple(items) | ast.List(items):
            yield from _swapped(code, node, items)
        case ast.Attribute(value, name):
            yield 1.5, text(value)
            yield 2, f"{code.text(node)}()"
            yield from ((1.5, f"{text(value)}.{other}") for other in _relatives(name))
        case ast.Subscript(value):
            yield 1.5, text(value)
            yield from other_indices(code, node, numbers)
        case ast.Call():
            yield from _other_calls(code, node)


def other_indices(
    code: ParsedCode, node: ast.Subscript, numbers: Sequence[str]
) -> Iterator[Rewrite]:
    """Another stretch of an axis, all of it for one entry or the reverse, or another axis."""
    parts = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
    yield from _swapped(code, node, parts)
    for part in parts:
        own = code.text(part)
        if isinstance(part, ast.Slice):
            others = [":", "1:", ":-1", "::-1", "0", f"np.arange(len({code.operand(node.value)}))"]
            for end in map(code.operand, filter(None, (part.lower, part.upper))):
                others += [f":{end}", f"{end}:", f":-{end}", f"-{end}:"]
            yield from ((1.5, _with(code, node, part, other)) for other in others)
            further = [*numbers, *(f":{number}" for number in numbers if own == ":")]
        else:
            further = [":", f":{own}", f"{own}:"]
        if len(parts) == 1:
            further += [f":, {own}", *(f"{number}, {own}" for number in numbers)]
            further += [f"{own}, {number}" for number in numbers]
        else:
            yield 1.9, f"{code.operand(node.value)}[{own}]"
        yield from ((1.9, _with(code, node, part, other)) for other in further)


def _other_numbers(value: float) -> Iterator[Rewrite]:
    near = [value + 1, value - 1, 0, 1] if value == round(value, 1) else [0]
    yield from ((1.2, f"{other:.12g}") for other in near if other != value)
    for other in value * 2, value / 2, value * 10, value / 10, value * 100, 0.5, 2:
        if other != value:
            yield 2, f"{other:.12g}"
    if value and not 1e-3 < abs(value) < 1e3:
        yield 1.2, f"{1 / value:.12g}"
    if not 0 < abs(value) < 1e3 or value == -1:
        yield from ((2, other) for other in ("np.inf", "-np.inf", "np.nan"))
    if not value:
        yield 2.2, "1e-10"


def _other_calls(code: ParsedCode, call: ast.Call) -> Iterator[Rewrite]:
    function = code.text(call.func)
    prefix, dot, name = function.rpartition(".")
    arguments = [code.text(argument) for argument in call.args]
    keywords = [code.text(keyword) for keyword in call.keywords]

    def written(function: str, *parts: str) -> str:
        return f"{function}({', '.join(parts)})"

    for rank, other in enumerate(_relatives(name)):
        yield 1 + min(rank, 4) / 4, written(prefix + dot + other, *arguments, *keywords)
    if prefix in ("", "math"):
        for other in name, *_relatives(name):
            yield 1 if other == name else 2.5, written(f"np.{other}", *arguments, *keywords)
    inputs = [argument for argument in call.args if not isinstance(argument, ast.Starred)]
    yield from ((1.5, code.operand(argument)) for argument in inputs)
    if isinstance(call.func, ast.Attribute) and prefix not in ("np", "math", "self"):
        yield 1.5, code.operand(call.func.value)
    if "random" in prefix or "rng" in prefix:
        last = [part.rpartition("=")[2] for part in (arguments + keywords)[-1:]]
        for shape in {", ".join(arguments), *last}:
            yield 1, f"np.zeros(({shape}))" if shape else "0.0"
    if name.partition("_")[0] in ("zeros", "ones", "empty") and inputs:
        for filler in "np.nan", "np.inf", "-np.inf":
            yield (
                1.9,
                f"np.full(np.shape({code.text(call)}), {filler})"
                if "_" in name
                else f"np.full({arguments[0]}, {filler})",
            )
    if name in ("range", "arange") and inputs:
        first, stop = ["0", *arguments[:2]][-2:]
        for shift in "+ 1", "- 1":
            start = str(int(first) + int(shift[::2])) if first.isdigit() else f"{first} {shift}"
            yield 1.6, written(function, start, f"{stop} {shift}", *arguments[2:], *keywords)
    if len(inputs) == 2:
        for between in " == ", " * ", " @ ":
            yield 2, between.join(map(code.operand, inputs))
    yield from _swapped(code, call, call.args)
    parts = arguments + keywords
    for at in range(1, len(parts)) if arguments else range(len(parts)):
        yield 1.5, written(function, *parts[:at], *parts[at + 1 :])
    for names, options in _KEYWORDS.items():
        for option in options.split() if name in names.split() else ():
            kept = [part for part in parts if not part.startswith(option.split("=")[0] + "=")]
            yield 1.2 + 0.3 * ("," in option), written(function, *kept, *option.split(","))
    match call.args:
        case [ast.BinOp(left, op, right) as inner, *_] if symbol := SYMBOLS.get(type(op)):
            yield 1.5, f"{_with(code, call, inner, code.text(left))} {symbol} {code.operand(right)}"
        case [ast.Call(args=[core, *_]) as inner, *_]:
            yield 2, _with(code, inner, core, _with(code, call, inner, code.operand(core)))


def _relatives(name: str) -> list[str]:
    return [other for family in _FAMILIES if name in family for other in family if other != name]


def _regrouped(code: ParsedCode, node: ast.BinOp) -> Iterator[Rewrite]:
    """With one pair of brackets more, or one fewer."""

    def chain(part: ast.expr, binding: int) -> list[ast.expr | str]:
        if isinstance(part, ast.BinOp):
            symbol = SYMBOLS.get(type(part.op), "")
            if (own := _BINDING.get(symbol, 0)) >= binding:
                return [*chain(part.left, own), symbol, *chain(part.right, own + 1)]
        return [part]

    parts = chain(node, 1)
    words = [part if isinstance(part, str) else code.operand(part) for part in parts]
    for first, last in combinations(range(0, min(len(parts), 20), 2), 2):
        if 0 < last - first < len(parts) - 1:
            inside = " ".join(words[first : last + 1])
            yield 1.1, " ".join([*words[:first], f"({inside})", *words[last + 1 :]])
    for at, part in enumerate(parts):
        if isinstance(part, ast.BinOp) and part is not node:
            yield 1.1, " ".join([*words[:at], code.text(part), *words[at + 1 :]])


def _swapped(code: ParsedCode, node: ast.expr, items: Sequence[ast.expr]) -> Iterator[Rewrite]:
    start, end = code.span(node)
    for one, other in combinations(items[:6], 2):
        (a, b), (c, d), text = code.span(one), code.span(other), code.code
        yield 1.2, text[start:a] + text[c:d] + text[b:c] + text[a:b] + text[d:end]


def _with(code: ParsedCode, node: ast.expr, part: ast.expr, text: str) -> str:
    """The node's text, with one part of it replaced."""
    (start, end), (first, last) = code.span(node), code.span(part)
    if isinstance(part, ast.GeneratorExp):
        text = f"({text})"
    return code.code[start:first] + text + code.code[last:end]
