"""A note's Python as top-level statements, and which of them a function needs."""

import ast
import re
import textwrap
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property

from study.course.code.outline import first_line
from study.grading.mutation.splicing import parse
from study.grading.mutation.variables import assigned, bound, globals_read

Definition = ast.FunctionDef | ast.ClassDef

# Spellings that older notes use, and that Python or its libraries have since removed.
_RENAMED = {
    r"\b(?:np|numpy)\.(float|int|object|str|complex)\b": r"\1",
    r"\b(np|numpy)\.(?:Inf|infty|Infinity)\b": r"\1.inf",
    r"\b(np|numpy)\.(?:NaN|NAN)\b": r"\1.nan",
    r"\b(np|numpy)\.float_\b": r"\1.float64",
    r"\b(np|numpy)\.product\(": r"\1.prod(",
    r"\b(?:np|numpy)\.math\.": "math.",
    r"(?<!def )\bmat\(": "asmatrix(",
    r"\bxrange\(": "range(",
    r"\.iteritems\(\)": ".items()",
    r"\.as_matrix\(\)": ".to_numpy()",
    r"\.fillna\(method=['\"]([fb]fill)['\"],? *": r".\1(",
}


class TopStatement:
    def __init__(self, node: ast.stmt, text: str) -> None:
        self.node, self.text = node, text
        self.is_definition = isinstance(node, Definition)
        self.is_import = isinstance(node, ast.Import | ast.ImportFrom)
        self.sets = bound(node)
        self.is_seeding = isinstance(node, ast.Expr) and ".seed(" in text

    @cached_property
    def reads(self) -> set[str]:
        try:
            read = globals_read(self.text)
        except SyntaxError:
            return set()
        return read | self.sets if isinstance(self.node, ast.AugAssign) else read


class ParsedNote:
    def __init__(self, code: str) -> None:
        for old, new in _RENAMED.items():
            code = re.sub(old, new, code)
        self.code = code
        self.statements = list(_statements(parse(code).body, code.split("\n")))
        # The last definition of a name counts.
        self.definitions = {
            name: each for each in self.statements if each.is_definition for name in each.sets
        }
        self._positions = {each: at for at, each in enumerate(self.statements)}
        self._setters: dict[str, list[TopStatement]] = {}
        variables = {name for each in self.statements if not each.is_import for name in each.sets}
        for each in self.statements:
            if isinstance(each.node, ast.Expr):
                # A call such as `model.fit(X)` may change a variable's value.
                each.sets |= variables.intersection(assigned(each.node))
            for name in each.sets | ({"seed()"} if each.is_seeding else set()):
                self._setters.setdefault(name, []).append(each)

    @cached_property
    def calls(self) -> dict[str, list[ast.Call]]:
        """Every call in the note, by the name of its function or method."""
        calls: dict[str, list[ast.Call]] = {}
        for node in (node for each in self.statements for node in ast.walk(each.node)):
            if isinstance(node, ast.Call):
                calls.setdefault(called_name(node), []).append(node)
        return calls

    @cached_property
    def values(self) -> dict[str, list[ast.AST]]:
        """What each variable is set to anywhere in the note. A loop stands for its items."""
        values: dict[str, list[ast.AST]] = {}
        for node in (node for each in self.statements for node in ast.walk(each.node)):
            if isinstance(node, ast.Assign | ast.AugAssign | ast.For):
                value = node.value if isinstance(node, ast.Assign) else node
                for name in assigned(node):
                    values.setdefault(name, []).append(value)
        return values

    @cached_property
    def constants(self) -> dict[str, ast.expr]:
        """The value of each variable that is set to a constant, and never to anything else."""
        return {
            name: found[0]
            for name, found in self.values.items()
            if isinstance(found[0], ast.Constant) and all(type(v) is ast.Constant for v in found)
        }

    def needed_by(self, roots: Iterable[TopStatement]) -> list[TopStatement]:
        """The statements, and all that must run for them to work, in the note's order."""
        needed = set(roots)
        waiting = list(needed)
        while waiting:
            user = waiting.pop()
            names = user.reads | {"*"}
            if "random" in user.text and not user.is_definition:
                names.add("seed()")
            for name in names - (user.sets if user.is_definition else set()):
                new = set(self._sources(name, user)) - needed
                needed |= new
                waiting += new
        return sorted(needed, key=self._positions.__getitem__)

    def users_of(self, name: str) -> list[str]:
        """The other functions and classes that mention this one."""
        found = self.definitions.items()
        return [other for other, each in found if other != name and name in each.reads]

    def _sources(self, name: str, user: TopStatement) -> list[TopStatement]:
        """The statements that give a name the value which the user sees."""
        setters = self._setters.get(name, [])
        if name == "*":
            return setters
        if user.is_definition and name in self.definitions:
            return [self.definitions[name]]
        if imports := [each for each in setters if each.is_import and name not in self.definitions]:
            return imports[:1]
        earlier = [each for each in setters if self._positions[each] < self._positions[user]]
        for at in reversed(range(len(earlier))):
            if _sets_afresh(earlier[at], name):
                return earlier[at:]
        # A function may use a variable that is set below it.
        return earlier or setters[: user.is_definition]


def _sets_afresh(statement: TopStatement, name: str) -> bool:
    if statement.is_definition or statement.is_seeding:
        return True
    targets = getattr(statement.node, "targets", ())
    parts = (part for target in targets for part in getattr(target, "elts", [target]))
    return any(getattr(part, "id", None) == name for part in parts)


def _statements(nodes: list[ast.stmt], lines: list[str]) -> Iterator[TopStatement]:
    """With the main guard opened, and each imported name by itself."""
    for node in nodes:
        if isinstance(node, ast.If) and "__name__" in ast.unparse(node.test):
            yield from (TopStatement(each, ast.unparse(each)) for each in node.body)
        elif isinstance(node, ast.Import):
            yield from (_made(ast.Import([alias])) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (_made(ast.ImportFrom(node.module, [a], node.level)) for a in node.names)
        elif isinstance(node, Definition):
            yield TopStatement(node, "\n".join(lines[first_line(node) : node.end_lineno]))
        else:
            yield _made(node)


def _made(node: ast.stmt) -> TopStatement:
    return TopStatement(node, ast.unparse(node))


def called_name(call: ast.Call) -> str:
    return getattr(call.func, "attr", None) or getattr(call.func, "id", "")


def statement_of(code: str) -> TopStatement:
    return TopStatement(parse(code).body[0], code)


def joined(statements: Iterable[tuple[TopStatement, str]]) -> str:
    """A file of these statements, each with the text to write for it. Imports come first."""
    code, previous = "", None
    for each, text in sorted(statements, key=lambda pair: not pair[0].is_import):
        if previous:
            is_apart = each.is_definition or previous.is_definition
            code += "\n" * (3 if is_apart else 2 if previous.is_import != each.is_import else 1)
        code, previous = code + text, each
    return code + "\n"


def without_bodies(definition: TopStatement, given: Collection[str] = ()) -> str:
    """The definition with only signatures and docstrings, apart from the `given` methods."""
    lines, node = definition.text.split("\n"), parse(definition.text).body[0]
    members = node.body if isinstance(node, ast.ClassDef) else [node]
    for member in reversed(members):
        if isinstance(member, ast.FunctionDef) and (member is node or member.name not in given):
            first = first_line(member)
            indent = re.split(r"\S", lines[first])[0]
            lines[first : member.end_lineno] = textwrap.indent(_stub(member), indent).split("\n")
    return "\n".join(lines)


def _stub(function: ast.FunctionDef) -> str:
    docstring = function.body[:1] if ast.get_docstring(function) else []
    function.body = [*docstring, ast.Raise(ast.Name("NotImplementedError"))]
    return ast.unparse(function)


def methods_of(program: ParsedNote, name: str) -> dict[str, ast.FunctionDef]:
    """A class's methods, with those that it inherits from other classes in the note."""
    methods: dict[str, ast.FunctionDef] = {}
    names = [name]
    for each in names:
        if each in program.definitions:
            node = program.definitions[each].node
            if isinstance(node, ast.ClassDef):
                own = {m.name: m for m in node.body if isinstance(m, ast.FunctionDef)}
                methods |= {key: value for key, value in own.items() if key not in methods}
                names += [base for base in map(ast.unparse, node.bases) if base not in names]
    return methods
