"""Edits of an expression that bring in something new: another variable, a factor or a function."""

import ast
from collections.abc import Iterator, Mapping
from itertools import product

from study.grading.mutation.rewrites import SYMBOLS
from study.grading.mutation.splicing import ParsedCode, Rewrite, expressions, variable
from study.grading.mutation.variables import assigned, called, is_left_unread, reads, variables_at

# The shapes that expressions were seen to have, by their text.
Shapes = Mapping[str, tuple[int, ...]]

# What to put around a value with at least so many axes, by cost.
_WRAPPERS = {
    0: {
        1.3: ["-{}"],
        2.0: ["1 - {}", "{} / 2", "2 * {}"],
        2.3: ["{} + 1", "{} - 1", "{} ** 2"],
        2.6: ["1 / {}", "np.log({})", "np.exp({})", "np.abs({})", "2 * {} - 1"],
        3.0: ["np.sqrt({})", "np.maximum({}, 0)"],
    },
    1: {
        1.8: ["{}.copy()", "np.array({}, dtype=float)"],
        2.0: ["{}[:, None]", "np.sum({})", "np.mean({})", "~{}", "{}[::-1]", "{}[1:]"],
        2.2: ["{} == 1", "np.r_[0, {}[1:]]"],
        2.6: ["{}[:-1]", "{}[0]", "{}[-1]", "np.sort({})", "np.unique({})", "np.diag({})"],
        2.5: ["{0} - np.mean({0}, axis=0)", "np.argsort({})"],
    },
    2: {
        1.5: ["{}.T"],
        2.0: ["{}.ravel()"],
        2.6: ["np.linalg.inv({})", "np.column_stack([np.ones(len({0})), {0}])"],
    },
}


class Ingredients:
    """What the code has at hand at one statement, to put in place of an expression or beside it."""

    def __init__(
        self, code: ParsedCode, statement: ast.stmt, owner: ast.AST, shapes: Shapes
    ) -> None:
        self._code, self._shapes = code, shapes
        self.variables = [name for name in variables_at(code, statement, owner) if name != "self"]
        # NumPy never returns from a list that was put into itself.
        is_filling = isinstance(statement, ast.Expr) or any(
            isinstance(target, ast.Subscript) for target in getattr(statement, "targets", ())
        )
        is_filling |= isinstance(statement, ast.AugAssign) and "[" in code.text(statement.value)[:1]
        names = [n for n in self.variables if not (is_filling and n in assigned(statement))]
        # A variable that nothing reads has probably been forgotten somewhere.
        self._discounts = {
            name: 0.8 * is_left_unread(code, name, statement, owner) for name in names
        }
        self._arrays = arrays = [name for name in names if shapes.get(name) != ()]
        # One array of each length is enough to take a length from.
        self._lengths = {shapes.get(a, (a,))[0]: f"len({a})" for a in reversed(arrays)}.values()
        self._functions = {
            f"self.{node.name}" if is_method else node.name: len(node.args.args) - is_method
            for node, _ in code.statements
            if isinstance(node, ast.FunctionDef) and node is not owner
            for is_method in [any(part.arg == "self" for part in node.args.args)]
        }
        # What picks the rows of one array usually has to pick those of another.
        self._indices = {
            code.text(index): None
            for node in ast.walk(owner)
            if isinstance(node, ast.Subscript)
            for index in getattr(node.slice, "elts", [node.slice])
        }
        self.counters = [
            name
            for loop in ast.walk(owner)
            if isinstance(loop, ast.For | ast.comprehension)
            for name in map(variable, ast.walk(loop.target))
            if name in names and shapes.get(name, ()) == ()
        ]
        # Each variable that is made from another, after that other.
        self._derived = {
            (source, name)
            for other, home in code.statements
            if home is owner and isinstance(other, ast.Assign)
            for name in assigned(other)
            for source in reads(other)
            if name != source and {name, source} <= {*arrays}
        }
        # The ends of ranges and slices, which are often off by one.
        self._bounds = {
            bound
            for node in ast.walk(statement)
            if isinstance(node, ast.Slice) or called(node) in ("range", "arange")
            for bound in ast.iter_child_nodes(node)
        }
        self._operations = {
            (SYMBOLS.get(type(node.op)), variable(node.right))
            for node in ast.walk(owner)
            if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Sub | ast.Div)
        }
        self._factors = {
            variable(node.left)
            for node in ast.walk(owner)
            if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult)
        }
        self._computed = {
            code.text(node): None
            for other, home in code.statements
            if home is owner or "self" in code.text(statement)
            for node in expressions(other)
            if isinstance(node, ast.BinOp | ast.Call | ast.Subscript) and len(code.text(node)) < 20
        }

    def counterparts(self, one: str, other: str) -> Iterator[tuple[str, str]]:
        """Two arrays to use in place of these two, as a fold's X and y for all the rows'."""
        shapes = self._shapes

        def kin(name: str) -> list[str]:
            sources = {name, *(source for source, made in self._derived if made == name)}
            found = sources | {made for source, made in self._derived if source in sources}
            tail = shapes.get(name, ())[1:]
            return sorted(each for each in found - {one, other} if shapes.get(each, ())[1:] == tail)

        for first, second in product(kin(one), kin(other)):
            if first != second and shapes.get(first, ())[:1] == shapes.get(second, ())[:1]:
                yield first, second

    def replacements(self, node: ast.expr) -> Iterator[Rewrite]:
        shapes, own = self._shapes, self._code.text(node)
        shape = shapes.get(own)
        for name, discount in self._discounts.items():
            fits = shape in (None, shapes.get(name, shape))
            if variable(node):
                yield (1.5 if fits else 2) - discount / 2, name
            elif isinstance(node, ast.Constant):
                yield (1.8 if fits else 2.2) - discount, name
                yield (2.3 if fits else 2.7) - discount, f"-{name}"
            elif fits:
                yield (2.6 if shape else 2) - discount, name
        if not shape:
            yield from ((2.2, length) for length in self._lengths)
        # A group's own size or weight, in place of one for all the rows.
        for name in self._arrays if shape == () else ():
            if len(shapes.get(name, ())) == 1:
                yield from ((2.4, f"{name}[{counter}]") for counter in self.counters)
                yield 2.6, f"np.sum({name})"
        if shape is not None and not isinstance(node, ast.Constant):
            for text in self._computed:
                if shapes.get(text) == shape:
                    # What one branch does to a value, such as `depth - 1`, its twin may forget.
                    yield 1.6 if text.rstrip(" +-1") == own else 2.7, text
        if isinstance(node, ast.Call) and variable(node.func) in self._functions:
            arguments = own[len(self._code.text(node.func)) :]
            for function, count in self._functions.items():
                if count == len(node.args):
                    yield 1.4, function + arguments
        yield from self._reformulations(node)

    def _reformulations(self, node: ast.expr) -> Iterator[Rewrite]:
        """An outer product, a diagonal, another divisor for a mean, and only some rows."""
        code, shapes = self._code, self._shapes
        match node:
            case ast.BinOp(left, ast.MatMult(), right):
                yield 1.9, f"np.outer({code.text(left)}, {code.text(right)})"
            case ast.BinOp(left, ast.Add(), right) if len(shapes.get(code.text(node), ())) == 2:
                for matrix, number in (left, right), (right, left):
                    if shapes.get(code.text(number)) == ():
                        own, added = code.operand(matrix), code.operand(number)
                        yield 1.9, f"{own} + {added} * np.eye(len({own}))"
            case ast.Call() if called(node) == "var":
                yield from ((2, f"{code.text(node)} * {length}") for length in self._lengths)
            case ast.Call() if called(node) == "mean":
                total = "sum".join(code.text(node).split("mean", 1))
                yield from ((2.2, f"{total} / {length}") for length in self._lengths)
            case ast.Call(function, [_, _, *_] as arguments, []):
                for name in self._arrays:
                    if len(shapes.get(name, ())) == 1:
                        rows = ", ".join(f"{code.operand(each)}[{name}]" for each in arguments)
                        yield 2.8 - self._discounts[name], f"{code.text(function)}({rows})"

    def additions(self, node: ast.expr) -> Iterator[Rewrite]:
        text, own = self._code.operand(node), self._code.text(node)
        shape = self._shapes.get(own)
        if isinstance(node, ast.Constant):
            yield 1.3, f"-{text}"
        elif node in self._bounds:
            yield from ((1.85, f"{text} {symbol} 1") for symbol in "+-")
        if isinstance(node, ast.Tuple):
            for name in self._arrays:
                rows = ", ".join(f"{self._code.operand(item)}[{name}]" for item in node.elts)
                yield 2.6 - self._discounts[name], rows
        if isinstance(node, ast.Constant | ast.Tuple | ast.GeneratorExp | ast.Lambda):
            return
        for axes, by_cost in _WRAPPERS.items():
            if shape is None or len(shape) >= axes:
                for cost, wrappers in by_cost.items():
                    yield from ((cost, wrapper.format(text)) for wrapper in wrappers)
        yield from ((2, f"{name}({own})") for name, count in self._functions.items() if count == 1)
        for length in self._lengths:
            yield 2, f"{text} / {length}"
            yield 3.5, f"{text} * {length}"
        for number in self._computed if shape == () and not variable(node) else ():
            if self._shapes.get(number) == ():
                yield from ((2.9, f"{text} {symbol} ({number})") for symbol in "*/")
        for index in self._indices if shape and variable(node) else ():
            if len(self._shapes.get(index, ())) == 1:
                yield 2, f"{text}[{index}]"
        is_position = variable(node) or called(node) in ("argmin", "argmax")
        for name, discount in self._discounts.items():
            is_number = self._shapes.get(name, ()) == ()
            for symbol in "*/+-":
                # What centres or scales one value is often forgotten for another.
                is_usual = not is_number and (symbol, name) in self._operations
                is_usual |= is_number and symbol == "*" and name in self._factors
                cost = 2.1 if is_usual else (2.8 if is_number else 3.3) - discount
                yield cost, f"{text} {symbol} {name}"
            if len(self._shapes.get(name, ())) == len(shape or ()) == 2:
                yield from ((2.8, f"{a} @ {b}") for a, b in ((text, name), (name, text)))
            # A whole array for one of its entries, and a position for what stands there.
            if shape and is_number and name in self._indices:
                yield 1.9, f"{text}[{name}]"
            if shape == () and len(self._shapes.get(name, ())) == 1 and is_position:
                yield 1.9, f"{name}[{own}]"
            if not is_number and shape != ():
                yield 2.6, f"{text}.reshape(np.shape({name}))"
                # NumPy can crash on an `np.matrix` that was indexed with another.
                if len(self._shapes[name]) == 1:
                    yield (2 if name in self._indices else 3) - discount, f"{text}[{name}]"
