"""From functions in a note to the files of an exercise, or to why it cannot be graded."""

import ast
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from study.grading.api.calls import Results
from study.grading.examples.checking.call_text import example_text
from study.grading.examples.exercise_files import exercise_files
from study.grading.examples.extremes import extremes_of
from study.grading.examples.input_selection import Selection
from study.grading.examples.inputs.argument_sources import ArgumentSources
from study.grading.examples.inputs.demos import demo_recordings, with_examples
from study.grading.examples.inputs.evidence import namesakes
from study.grading.examples.inputs.recipes import LONGEST_RUN
from study.grading.examples.plan import TOLERANCE, GradingPlan, rows_of
from study.grading.examples.recognition import Recognition
from study.grading.examples.refusals import (
    NotGraded,
    error_text,
    messages,
    nothing_returned,
    refusal_for,
)
from study.grading.examples.running.parsed_note import ParsedNote
from study.grading.examples.running.results import distance, results_of
from study.grading.examples.running.subject import Subject, load, run
from study.grading.examples.task_example import call_from_record, plain_call
from study.grading.locating.containment import OutOfTime, contain
from study.grading.note_functions import NoteFunctions, Preparation

# Inputs that are stronger than the first end the search. Those weaker than the second are no use.
_STRONG, _WEAK = 0.8, 0.5


class _Graded(NamedTuple):
    plan: GradingPlan
    example: str
    notices: list[str]


def prepare_each(wanted: Sequence[NoteFunctions]) -> Iterator[tuple[Preparation, dict[str, bytes]]]:
    """The process is of no other use afterwards: see `contain`."""
    contain()
    for (code, calls), same_note in groupby(wanted, lambda each: (each.program, each.calls)):
        group = list(same_note)
        note = _Note(code, calls, [name for each in group for name in each.names])
        yield from map(note.exercise, group)


class _Note:
    """One note with the learner's example calls. Its exercises share its demos and its guesses."""

    def __init__(self, code: str, calls: Sequence[str], names: Sequence[str]) -> None:
        self._program = program = ParsedNote(with_examples(code, ()))
        names = [name for name in names if name in program.definitions]
        alike = [other for name in names for other in namesakes(program, name)]
        demos = demo_recordings(program, [*dict.fromkeys(names + alike)])
        if calls:
            longer = ParsedNote(with_examples(code, calls))
            given = demo_recordings(longer, names, len(program.statements))
            demos |= {name: found for name, found in given.items() if found}
        self._sources = ArgumentSources(program, demos)

    def exercise(self, wanted: NoteFunctions) -> tuple[Preparation, dict[str, bytes]]:
        """The outcome, and the files of the exercise's folder."""
        names = [name for name in wanted.names if name in self._program.definitions]
        graded: dict[str, _Graded] = {}
        refusals: dict[str, NotGraded] = {}
        for name in names:
            try:
                graded[name] = _graded(self._selection(name), wanted)
            except NotGraded as refusal:
                refusals[name] = refusal
            except (Exception, OutOfTime) as error:
                # The notes' own objects pass through all of it, and may raise anything.
                refusals[name] = refusal_for(self._sources.subject(name), error)
        for name, refused in refusals.items():
            own = [call for call in wanted.calls if name in call]
            if refused.wants_call and own and (raised := self._error_of(own[-1])):
                refusals[name] = NotGraded("call-fails", error=error_text(raised))
        preparation = Preparation(
            tuple(graded),
            "\n\n".join(each.example for each in graded.values()),
            " ".join(refusal.text(name) for name, refusal in refusals.items()),
            any(refusal.wants_call for refusal in refusals.values()),
            tuple(notice for each in graded.values() for notice in each.notices),
        )
        plans = [each.plan for each in graded.values()]
        return preparation, exercise_files(self._program, names, plans)

    def _error_of(self, call: str) -> BaseException | None:
        longer = ParsedNote(with_examples(self._program.code, [call]))
        loaded = load(longer, longer.statements[-1:])
        return None if longer.statements[-1] in loaded.statements else loaded.errors.get("")

    def _selection(self, name: str) -> Selection:
        """From the first source whose inputs tell right from wrong, or else from the best."""
        subject, evidence = self._sources.subject(name), self._sources.evidence(name)
        if all(map(_is_stub, evidence.methods.values() if evidence.is_class else [evidence.node])):
            raise NotGraded("stub" if evidence.methods or not evidence.is_class else "only-data")
        if subject.implementation is None:
            raise refusal_for(subject, subject.loaded.errors.get(name))
        tried: list[Selection] = []
        for source in self._sources.of(name):
            tried.append(selection := Selection(subject, source))
            if selection.strength > _STRONG:
                return selection
            if selection.is_random:
                break
        if not tried and self._sources.guess(name):
            raise NotGraded("doubtful-inputs")
        if not tried:
            raise refusal_for(subject, self._sources.errors.get(name))
        # A later source is more of a guess, so it must be clearly better.
        best = max(tried, key=lambda each: each.strength - 0.1 * tried.index(each))
        if best.strength > _WEAK:
            return best
        if tried[-1].is_random:
            raise NotGraded("random")
        if best.has_run and not best.parts:
            raise nothing_returned(subject)
        raise NotGraded("weak-inputs" if best.examples else "unsteady")


def _graded(selection: Selection, wanted: NoteFunctions) -> _Graded:
    subject, script, parts = selection.subject, selection.script, selection.parts
    assert subject.implementation
    inputs = [each.arguments for each in selection.examples]
    shown, heading = plain_call(selection), ""
    known = Recognition(script, subject, shown)
    if recorded := call_from_record(wanted.run_record, selection, inputs + known.calls):
        shown, heading = recorded, f"# {messages.text('run-record')}\n"
    outcome = run(script, subject.implementation, shown, 3 * LONGEST_RUN).outcome or {}
    accepted = (_results(code, selection) for name, code in wanted.accepted if name == script.name)
    recipe = selection.source.recipe
    plan = GradingPlan(
        script,
        parts,
        selection.examples,
        list(extremes_of(subject, script, parts, inputs[len(inputs) // 3]))[:4],
        _is_a_mean(selection),
        known.match,
        list(filter(None, accepted)),
        bool(recipe and not recipe.is_confident and not selection.source.recorded),
        selection.source.is_from_demos,
    )
    fields = {
        "name": script.name,
        "course": known.course_name,
        "mistakes": " ".join(known.mistakes),
    }
    notices = [messages.text("known-mistake", **fields)] if known.mistakes else []
    return _Graded(plan, heading + example_text(script, parts, shown, outcome), notices)


def _results(code: str, selection: Selection) -> list[Results]:
    """Of another version of the function, on each example. Empty if it does not run."""
    with suppress(Exception):
        if version := Subject(ParsedNote(code), selection.script.name).implementation:
            inputs = (each.arguments for each in selection.examples)
            runs = (run(selection.script, version, each, 5 * LONGEST_RUN) for each in inputs)
            return [results_of(selection.parts, made.outcome or {}) for made in runs]
    return []


def _is_a_mean(selection: Selection) -> bool:
    """Whether the results stay the same when every row is given twice."""
    once = selection.examples[len(selection.examples) // 2].arguments
    rows, implementation = rows_of(once), selection.subject.implementation

    def doubled(value: Any) -> Any:
        if isinstance(value, np.ndarray) and rows in value.shape:
            return np.repeat(value, 2, value.shape.index(rows))
        return value * 2 if isinstance(value, list) and len(value) == rows else value

    with suppress(Exception):
        assert implementation
        twice = tuple(map(doubled, once))
        runs = (run(selection.script, implementation, each, LONGEST_RUN) for each in (once, twice))
        results = [results_of(selection.parts, made.outcome or {}) for made in runs]
        return 1 < rows < rows_of(twice) and distance(*results) < TOLERANCE
    return False


def _is_stub(function: ast.AST) -> bool:
    def is_idle(node: ast.stmt) -> bool:
        is_constant = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        return is_constant or isinstance(node, ast.Pass | ast.Raise)

    return all(map(is_idle, getattr(function, "body", ())))
