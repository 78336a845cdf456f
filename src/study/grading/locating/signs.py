"""What speaks for or against a line: in its trace, and in an edit of it that helps."""

import ast
import math
import re
from collections import Counter
from functools import cache

from study.grading.locating.containment import OutOfTime
from study.grading.locating.divergence import is_telling
from study.grading.locating.probes import edges, narrowing, raised_at
from study.grading.locating.program import Program
from study.grading.locating.tracing import key_of
from study.grading.locating.transplants import Transplant
from study.grading.locating.versions import Step, Version
from study.grading.mutation.splicing import expressions

# By the names in `ranking.WEIGHTS`, which says what each means.
Signs = dict[str, float]

_MOST_WORDS = 3
_TOKEN = re.compile(r"\d[\d.]*(?:e-?\d+)?|\w+|\*\*|[<>=!]=|//|[-+*/@<>~&|%:]")
_FUNCTION = re.compile(r"np\.(?!mean)|\*\*")


@cache
def line_signs(version: Version) -> dict[int, Signs]:
    """For each statement that runs in the failing call and computes something."""
    trace, parted, raising = version.trace, version.divergence, raised_at(version)
    blow_up = version.blow_up(version.case)
    blown = [blow_up[0]] if blow_up and not version.hands_on(blow_up[0]) else []
    edge = (narrowing(version) or blown or edges(version))[:1]
    is_unstable = version.case.stage == "extreme" or bool(narrowing(version) or blown)
    # Odd values say little where a probe has found the place, or where the call never ends.
    is_endless = isinstance(version.call.error, OutOfTime)
    odd, fresh = ([], []) if edge or is_endless else (parted.odd, parted.fresh)
    return {
        line: {
            "repeats": trace.runs[line] > 1,
            "idle": version.is_idle(line),
            "cleared": line in parted.cleared,
            "early": 1 / (1 + odd.index(line)) if line in odd else 0,
            "parts": 1 / len(fresh) if line in fresh else 0,
            "raises": line == raising,
            "edge": line in edge,
            "unstable": line in edge and is_unstable,
            "view": bool(trace.shared and trace.shared[0] == line),
        }
        for line in trace.runs
        if _computes(version.program.statement_at(line)[0])
    }


@cache
def edit_signs(step: Step) -> Signs:
    program, edit = step.parent.program, step.edit
    old = program.code[edit.start : edit.end]
    removed = Counter(_TOKEN.findall(old)) - Counter(_TOKEN.findall(edit.text))
    around = edit.text.replace(old, "", 1) if step.wraps else ""
    value = getattr(program.statement_at(step.line)[0], "value", None)
    is_whole = value is not None and program.span(value) == (edit.start, edit.end)
    trace = step.parent.trace
    readers = [
        line for line in trace.runs if line != step.line and step.line in trace.sources(line)
    ]
    return {
        "helps": 1,
        "readers": math.log1p(len(readers)),
        "replaces": math.log1p(min(removed.total(), _MOST_WORDS)),
        "constant": old[:1].isdigit() and old.replace(".", "").isdigit(),
        "borrowed": isinstance(edit, Transplant),
        "negates": around.strip("()") == "-",
        "transforms": is_whole and bool(_FUNCTION.search(around)),
        "converts": step.wraps and isinstance(value, ast.Call) and step.parent.hands_on(step.line),
        "detour": min(2, len(step.unused)),
        "uses_unread": max(-1, min(1, _unread(program) - _unread(step.program))),
    }


@cache
def reached(step: Step) -> int:
    """How many of the reference's values the edited code computes."""
    values = (value for _, value, _ in step.after.events if is_telling(value))
    return len({key_of(value.squeeze()) for value in filter(step.parent.reference.has, values)})


def _computes(statement: ast.stmt) -> bool:
    match statement:
        case ast.Import() | ast.ImportFrom() | ast.ClassDef() | ast.Expr(ast.Constant()):
            return False
    return not isinstance(statement, ast.FunctionDef) or bool(expressions(statement))


@cache
def _unread(program: Program) -> int:
    """How many variables and parameters nothing reads."""
    count = 0
    for function, _ in program.statements:
        if isinstance(function, ast.FunctionDef):
            names = [node for node in ast.walk(function) if isinstance(node, ast.Name)]
            own = {name.id for name in names} | {each.arg for each in function.args.args}
            read = {name.id for name in names if isinstance(name.ctx, ast.Load)}
            count += len(own - read - {"_", "self"})
    return count
