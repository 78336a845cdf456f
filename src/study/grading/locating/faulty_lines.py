"""From a failed solution to its faulty lines."""

import ast
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, partial
from itertools import chain

from study.grading.api.suite import Suite
from study.grading.api.trial import Submission
from study.grading.guard import Forbidden
from study.grading.locating.conclusions import conclusions, line_in
from study.grading.locating.containment import (
    contain,
    discard_written_files,
    fill_empty_arrays,
    refuse_endless_decompositions,
    refuse_huge_arrays,
)
from study.grading.locating.experiments import Bench, cases_of
from study.grading.locating.observations import raises
from study.grading.locating.program import Program, without_demos
from study.grading.locating.search import Search
from study.grading.locating.transplants import Reference
from study.grading.locating.versions import Version
from study.grading.report import FaultyLine

# Lines in one function.
_MOST = 2


def faulty_lines(
    suite: Suite, code: str, reference_code: str, loaded: Submission, seed: int, cpu_seconds: float
) -> Iterator[tuple[FaultyLine, ...]]:
    """Yields all that it has found whenever that changes. `loaded` is the reference as a module.

    The process is of no other use afterwards: see `contain`.
    """
    deadline = time.process_time() + cpu_seconds
    try:
        program = graded_part(suite, code)
        imports = program.missing_imports()
    except SyntaxError:
        return
    searches = list(searches_of(suite, program, reference_code, loaded, seed))
    found = {search: conclusions(search.solution, []) for search in searches}
    unimported = [line_in(program, at, raises("NameError"), line) for line, at in imports.items()]

    def all_found() -> tuple[FaultyLine, ...]:
        shown: dict[int, FaultyLine] = {}
        for line in chain(*found.values()) if searches else unimported[:1]:
            if sum(other.function == line.function for other in shown.values()) < _MOST:
                shown.setdefault(line.line, line)
        return tuple(shown.values())

    yield all_found()
    # Each faulty function gets an equal share of the time.
    spent = dict.fromkeys(searches, 0.0)
    while spent and (start := time.process_time()) < deadline:
        search = min(spent, key=spent.__getitem__)
        known = len(search.gains)
        if not search.step():
            del spent[search]
            continue
        if len(search.gains) > known:
            found[search] = conclusions(search.solution, search.gains)
            yield all_found()
        spent[search] += time.process_time() - start


def graded_part(suite: Suite, code: str) -> Program:
    return Program(without_demos(code, [function.name for function in suite.functions]))


def searches_of(
    suite: Suite, program: Program, reference_code: str, loaded: Submission, seed: int
) -> Iterator[Search]:
    """One for each function that fails even when the faulty ones before it are the reference's."""
    names = [function.name for function in suite.functions]
    cases = [cases_of(suite, function, loaded, seed) for function in suite.functions]
    reference = Program(reference_code)
    contain()
    discard_written_files()
    fill_empty_arrays()
    refuse_endless_decompositions()
    refuse_huge_arrays()
    helpers = {
        name: getattr(loaded.module, name)
        for node in reference.tree.body
        if (name := getattr(node, "name", None)) and name not in names
    }
    helpers["__file__"] = loaded.module.__file__
    # The report gives the missing imports, so the search takes them as made.
    for statement in program.missing_imports():
        with suppress(ImportError):
            exec(statement, helpers)
    # Ahead of the experiments, whose time limits leave no room for a first import.
    for node, _ in program.statements:
        if isinstance(node, ast.Import | ast.ImportFrom):
            with suppress(Exception, Forbidden):
                exec(ast.unparse(node), {})
    swapped: dict[str, object] = {}
    for function, own_cases in zip(suite.functions, cases, strict=True):
        bench = Bench(function, own_cases, helpers, dict(swapped))
        score = bench.first_score(program.compiled())
        if score.failure:
            swapped[function.name] = function.reference
            # A call that was stopped for its side effects says nothing about its results.
            if not isinstance(score.failure[1].error, Forbidden):
                reference_on = cache(partial(Reference, bench, reference))
                yield Search(Version(bench, reference_on, program, score))
