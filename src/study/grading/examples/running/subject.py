"""A function or class from the notes, loaded with all that it needs and ready to be tried."""

import ast
import random
import time
from collections.abc import Collection
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from study.grading.api.calls import Arguments, Implementation
from study.grading.examples.running.namespace import compiled, new_namespace
from study.grading.examples.running.nonsense import NonsenseWatch
from study.grading.examples.running.parsed_note import (
    ParsedNote,
    TopStatement,
    joined,
    statement_of,
)
from study.grading.examples.running.scripts import Outcome, Script
from study.grading.examples.running.variants import (
    NoRounding,
    OtherEigenvectors,
    OtherSolution,
    OtherTies,
    Variant,
)
from study.grading.import_lines import import_line
from study.grading.locating.containment import time_limit
from study.grading.mutation.splicing import ParsedCode, parse

# In CPU seconds, for one top-level statement.
_LONGEST_STATEMENT = 0.3
_PROGRESS_BAR = "def tqdm(items, *_, **__):\n    return items"


class LoadedNote(NamedTuple):
    # Those that ran without an error.
    statements: list[TopStatement]
    namespace: dict[str, Any]
    # Why each name that should have been set was not. The latest error is under "".
    errors: dict[str, BaseException]

    @property
    def code(self) -> str:
        return joined((each, each.text) for each in self.statements)


def load(
    program: ParsedNote,
    roots: Collection[TopStatement],
    also_import_for: Collection[TopStatement] = (),
) -> LoadedNote:
    """Runs the statements and what they need, after the imports that the note left out."""
    needed = program.needed_by(roots)
    loaded = LoadedNote([], new_namespace(), {})
    for each in needed:
        if each.is_import:
            execute(each, loaded)
    rest = [each for each in needed if not each.is_import]
    users = [*rest, *(each for each in also_import_for if not each.is_import)]
    known = {name for each in users for name in each.sets} | loaded.namespace["__builtins__"].keys()
    for each in users:
        for name in sorted(each.reads - known - loaded.namespace.keys(), key=lambda n: (len(n), n)):
            if line := _PROGRESS_BAR if name == "tqdm" else import_line(name, _use_of(name, each)):
                execute(statement_of(line), loaded)
    for each in rest:
        execute(each, loaded)
    return loaded


def execute(statement: TopStatement, loaded: LoadedNote) -> None:
    try:
        with time_limit(_LONGEST_STATEMENT):
            exec(compiled(statement.text), loaded.namespace)
        loaded.statements.append(statement)
    except BaseException as error:
        # The first cause says more than the names that were missing because of it.
        cause = loaded.errors.get(getattr(error, "name", None) or "", error)
        loaded.errors.update(dict.fromkeys([*statement.sets, ""], cause))


def _use_of(name: str, statement: TopStatement) -> ast.AST | None:
    parents = (
        node for node in ast.walk(statement.node) if isinstance(node, ast.Attribute | ast.Call)
    )
    return next(
        (n for n in parents if getattr(next(ast.iter_child_nodes(n)), "id", "") == name), None
    )


class ScriptRun(NamedTuple):
    outcome: Outcome | None
    error: BaseException | None
    seconds: float


class Subject:
    def __init__(self, program: ParsedNote, name: str) -> None:
        self.name, self.definition = name, program.definitions[name]
        self.loaded = load(program, [self.definition])
        self.code = self.loaded.code
        self.implementation: Implementation | None = self.version(parse(self.code))
        self.watch = NonsenseWatch()

    def version(self, code: ast.Module, **names: Any) -> Implementation | None:
        """The function as another version of the code defines it, if that loads."""
        namespace = new_namespace() | names
        with suppress(BaseException), time_limit(2 * _LONGEST_STATEMENT):
            exec(compiled(code), namespace)
            found: Implementation = namespace[self.name]
            return found
        return None

    def variant(self, variant: Variant) -> Implementation | None:
        tree = variant.apply(self.code)
        return self.version(tree, **variant.names) if tree else None

    @cached_property
    def parsed(self) -> ParsedCode:
        return ParsedCode(self.code)

    @cached_property
    def as_right(self) -> list[tuple[Implementation, bool]]:
        """Other versions that are as right, each with whether it differs only by degree."""
        variants = OtherTies(1), OtherTies(-1), OtherEigenvectors(), OtherSolution(), NoRounding()
        versions = ((self.variant(each), each.is_a_matter_of_degree) for each in variants)
        return [(version, by_degree) for version, by_degree in versions if version]

    @cached_property
    def _watched(self) -> Implementation:
        watched = self.variant(self.watch) or self.implementation
        assert watched
        return watched

    def run_watched(self, script: Script, arguments: Arguments, seconds: float) -> ScriptRun:
        """Afterwards, `watch` has what this run showed."""
        watched = self._watched
        with self.watch.watching():
            return run(script, watched, arguments, seconds)


def run(
    script: Script, implementation: Implementation, arguments: Arguments, seconds: float
) -> ScriptRun:
    """Whatever goes wrong becomes the run's error."""
    start = time.thread_time()
    try:
        with time_limit(seconds):
            outcome = script.perform(implementation, arguments)
        return ScriptRun(outcome, None, time.thread_time() - start)
    except BaseException as error:
        return ScriptRun(None, error, time.thread_time() - start)


def seed_globally(seed: int) -> None:
    np.random.seed(seed)
    random.seed(seed)
