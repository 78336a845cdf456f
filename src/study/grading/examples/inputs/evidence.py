"""What the code itself says about a parameter: how it is used, annotated and documented."""

import ast
import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from study.grading.examples.running.parsed_note import ParsedNote, methods_of
from study.grading.mutation.splicing import variable

_CONVERSIONS = {"array", "asarray", "matrix", "asmatrix", "copy", "astype", "float", "list", "clip"}
_CONVERSIONS |= {"atleast_2d", "flatten", "ravel", "reshape", "squeeze", "to_numpy", "transpose"}
_CONVERTED = re.compile(r"np\.(as)?array\(§\)|§\.(copy|ravel|flatten)\(\)")
_BARE_AXIS = re.compile(r"(\.(?:mean|std|var|sum|size|median|max|min)\((?:§, )?)(?=-?[01][,)])")
_MOST_ALIASES = 24


class Parameter(NamedTuple):
    name: str
    # As Python, and empty if there is none.
    default: str
    annotation: str
    is_keyword_only: bool = False


def parameters_of(function: ast.FunctionDef | None, is_method: bool) -> list[Parameter]:
    if function is None:
        return []
    signature = function.args
    positional = signature.posonlyargs + signature.args
    defaults = [None] * (len(positional) - len(signature.defaults)) + signature.defaults
    pairs = zip(positional + signature.kwonlyargs, defaults + signature.kw_defaults, strict=True)
    found = [
        Parameter(each.arg, _text(default), _text(each.annotation), each not in positional)
        for each, default in pairs
    ]
    return found[is_method and "staticmethod" not in map(_text, function.decorator_list) :]


def _text(node: ast.AST | None) -> str:
    return ast.unparse(node) if node else ""


def words(name: str) -> str:
    """A name in lower case, with underscores between its words."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower().strip("_")


def namesakes(program: ParsedNote, name: str) -> list[str]:
    """The note's other functions that have all of this one's required parameters, if it has
    several. Within a note, the same names mostly stand for the same data."""
    functions = {
        other: parameters_of(each.node, False)
        for other, each in program.definitions.items()
        if isinstance(each.node, ast.FunctionDef)
    }
    required = {each.name for each in functions.pop(name, ()) if not each.default}
    return [
        other
        for other, parameters in functions.items()
        if len(required) > 1 and required <= {each.name for each in parameters}
    ][:3]


class Evidence:
    """About one function or class, with the helpers that it calls."""

    def __init__(self, program: ParsedNote, name: str) -> None:
        self.program, self.name = program, name
        self.node = program.definitions[name].node
        self.is_class = isinstance(self.node, ast.ClassDef)
        self.methods = methods_of(program, name)
        needed = program.needed_by([program.definitions[name]])
        helpers = [each.node for each in needed if isinstance(each.node, ast.FunctionDef)]
        self._functions = {helper.name: helper for helper in helpers}
        self._parents: dict[ast.AST, ast.AST] = {}
        self._reads: dict[tuple[ast.FunctionDef | None, str], list[ast.expr]] = {}
        for function in *helpers, *self.methods.values():
            for parent in ast.walk(function):
                for child in ast.iter_child_nodes(parent):
                    self._parents[child] = parent
                    if (read := variable(child)) and isinstance(child.ctx, ast.Load):  # type: ignore[attr-defined]
                        self._reads.setdefault(_key(function, read), []).append(child)  # type: ignore[arg-type]

    @cached_property
    def code(self) -> str:
        """Without comments, and spaced in one way."""
        return "\n".join(map(ast.unparse, [*self._functions.values(), *self.methods.values()]))

    def function(self, method: str) -> ast.FunctionDef | None:
        """The method with that name. With no name, what a call of the function or class runs."""
        if isinstance(self.node, ast.FunctionDef):
            return self.node
        return self.methods.get(method or "__init__")

    def parameters(self, method: str) -> list[Parameter]:
        return parameters_of(self.function(method), self.is_class)

    def passed(self, method: str, name: str) -> list[ast.expr]:
        """What the note's calls give for a parameter, even calls that cannot be run."""
        names, found = [each.name for each in self.parameters(method)], []
        for call in self.program.calls.get(method or self.name, ()):
            given = dict(zip(names, call.args, strict=False))
            given |= {keyword.arg: keyword.value for keyword in call.keywords if keyword.arg}
            found += [given[name]] if name in given else []
        return [*(self.program.constants.get(_text(each), each) for each in found), *found]

    def origins(self, method: str, name: str) -> str:
        """A line for each expression that is passed, or that a passed variable was set to."""
        passed = [*map(_text, self.passed(method, name))]
        values = (value for each in passed for value in self.program.values.get(each, ()))
        return "\n".join([*passed, *(_text(v) for v in values if isinstance(v, ast.expr))])

    def about(self, method: str) -> str:
        """The docstrings' first lines and the names, ending in the method's."""
        nodes = [node for node in (self.node, self.function(method)) if node]
        firsts = [(ast.get_docstring(node) or "").partition("\n")[0] for node in nodes]  # type: ignore[arg-type]
        return " ".join([*firsts, words(self.name), method]).lower().rstrip()

    def fixed_features(self) -> int | None:
        """The number of features, if the code spells it out or reads each one by its number."""
        if spelt := re.search(r"(?:reshape|zeros|ones)\(\(?(?:(\d+), 1|1, (\d+))\)", self.code):
            return min(50, int(spelt[1] or spelt[2])) if int(spelt[1] or spelt[2]) > 1 else None
        numbered = re.findall(r"\b(?:[xX]\w*\[:, |(?:theta|w|beta|weights)\[)(\d)[],]", self.code)
        if not re.search(r"\]\[[a-z]|, [a-z]\w*\]|axis|dot|@", self.code):
            # Such as the coordinates of two points.
            numbered += re.findall(r"(?<!shape)\[(\d)\] - [\w.\[\]]+\[\1\]", self.code)
        return int(max(numbered)) + 1 if "1" in numbered else None

    def window(self) -> int:
        """The length of the longest window that the code spells out, or 0."""
        pattern = r"(?:(?:window|period|span|lookback)\w*(?:: int)? ?= ?|rolling\()(\d{1,2})\b"
        return max(map(int, re.findall(pattern, self.code)), default=0)

    def documented_shape(self, method: str, name: str) -> list[str]:
        """The lengths in a docstring's line such as `X: array of shape (m, n)`."""
        function = self.function(method)
        docstring = (function and ast.get_docstring(function)) or ""
        line = (
            rf"(?m)^[\s*-]*(?::param )?{re.escape(name)}\b.*?[(\[]([^()\[\]\n]*,[^()\[\]\n]*)[)\]]"
        )
        found = re.search(line, docstring)
        return [each.strip() for each in found[1].split(",") if each.strip()] if found else []

    def uses(self, method: str, name: str) -> list[str]:
        """The expressions around each use, with § for the parameter. It follows the value into
        other variables, loops, attributes and helpers."""
        function = self.function(method)
        assert function
        found: list[str] = []
        aliases = [(function, name, "§")]
        for home, alias, mark in aliases:
            pattern = re.compile(rf"(?<![\w.]){re.escape(alias)}\b(?!=)")
            for node in self._reads.get(_key(home, alias), ()):
                found += [pattern.sub(mark, text) for text in self._surroundings(node)]
                for further in self._onward(node, mark):
                    if further not in aliases and len(aliases) < _MOST_ALIASES:
                        aliases.append(further)
        plain = (_BARE_AXIS.sub(r"\1axis=", _CONVERTED.sub("§", use)) for use in found)
        return list(dict.fromkeys([*found, *plain]))

    def _surroundings(self, node: ast.AST) -> Iterator[str]:
        for _ in range(3):
            inner, node = node, self._parents[node]
            match node:
                case ast.Assign([ast.Tuple(targets)]):
                    yield f"{_text(inner)} -> {len(targets)} -> {', '.join(map(_text, targets))}"
                    if shaped := re.fullmatch(r"(?:np\.)?shape\((.*)\)", _text(inner)):
                        yield f"{shaped[1]}.shape -> {len(targets)}"
                case ast.For(target) | ast.comprehension(target):
                    yield f"for {_text(target)} in {_text(inner)}"
                case ast.If() | ast.IfExp() if inner is node.test:
                    yield f"if {_text(inner)}"
                case ast.expr():
                    yield _text(node)
            if isinstance(node, ast.stmt):
                return

    def _onward(self, node: ast.AST, mark: str) -> Iterator[tuple[ast.FunctionDef, str, str]]:
        """Where the value goes under another name, and what to write for it there."""
        home = parent = self._parents[node]
        while home in self._parents:
            home = self._parents[home]
        assert isinstance(home, ast.FunctionDef)
        match parent:
            case ast.Assign([target]) if name := variable(target):
                yield home, name, mark
            case ast.For(ast.Name(name)) | ast.comprehension(ast.Name(name)):
                yield home, name, f"{mark}[i]"
            case ast.Attribute(_, name) if name in _CONVERSIONS or name in ("T", "values"):
                yield from self._onward(parent, mark)
            case ast.Subscript(value, index) if value is node and _is_selection(index):
                yield from self._onward(parent, mark)
            case ast.Subscript(value, ast.Name()) if value is node and mark == "§":
                yield from self._onward(parent, "§[i]")
            case ast.Call(called, arguments):
                name = _text(called).rpartition(".")[2]
                is_method = isinstance(called, ast.Attribute)
                if helper := (self.methods if is_method else self._functions).get(name):
                    for argument, own in zip(
                        arguments, parameters_of(helper, is_method), strict=False
                    ):
                        if argument is node:
                            yield helper, own.name, mark
                elif name in _CONVERSIONS and node in (called, *arguments[:1]):
                    yield from self._onward(parent, mark)
                elif name in ("zip", "enumerate") and node in arguments:
                    loop = getattr(self._parents[parent], "target", None)
                    at = arguments.index(node) + (name == "enumerate")
                    for target in getattr(loop, "elts", [])[at : at + 1]:
                        yield home, _text(target), f"{mark}[i]"


def _is_selection(index: ast.expr) -> bool:
    """Whether the subscript picks several rows."""
    if isinstance(index, ast.Name):
        return bool(re.search("mask|idx|ind(ices|s)|left|right", index.id))
    return isinstance(index, ast.Compare | ast.Slice)


def _key(function: ast.FunctionDef, name: str) -> tuple[ast.FunctionDef | None, str]:
    return None if name.startswith("self.") else function, name
