"""Records the calls that a note's own demos, doctests and functions make."""

import ast
import doctest
import sys
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from types import FrameType
from typing import Any

from study.grading.examples.running.namespace import FILE_NAME, publish
from study.grading.examples.running.parsed_note import ParsedNote, TopStatement
from study.grading.examples.running.scripts import OMITTED, storable
from study.grading.examples.running.subject import execute, load, seed_globally
from study.grading.locating.containment import OutOfTime

# A call of a function, or all that was done with one object: each method, with its arguments.
Recording = list[tuple[str, dict[str, Any]]]

# In CPU seconds, for all of a note's demos.
_DEMO_BUDGET = 1.5
_MOST_RECORDINGS = 12
_LARGEST = 2_000_000


class _Enough(BaseException):
    """Ends a demo that has shown what there is to see, before it goes on to train for long."""


class Recorder:
    def __init__(self, names: Collection[str]) -> None:
        self.recordings: dict[str, list[Recording]] = {name: [] for name in names}
        self._calls = dict.fromkeys(names, 0)
        # Each object is kept, so that no other gets its id.
        self._objects: dict[int, tuple[object, Recording]] = {}
        self._stop_at = float("inf")

    def begin_statement(self) -> None:
        """Its first call is recorded, however many came before, since it may be of another kind."""
        self._stop_at = time.process_time() + 0.02
        self._calls = {name: min(count, 4) for name, count in self._calls.items()}

    @contextmanager
    def listening(self) -> Iterator[None]:
        tracer = sys.gettrace()
        sys.settrace(self._on_call)
        try:
            yield
        finally:
            sys.settrace(tracer)

    def _on_call(self, frame: FrameType, *_: object) -> None:
        code = frame.f_code
        if code.co_filename != FILE_NAME or code.co_name.startswith("<"):
            return
        owner = frame.f_locals.get("self") if "." in code.co_qualname else None
        name = type(owner).__name__ if owner is not None else code.co_qualname
        if name not in self.recordings:
            return
        if owner is None:
            self._calls[name] += 1
            # The first calls, and then ever fewer: those of one loop are much alike.
            if self._calls[name] < 6 or self._calls[name].bit_count() == 1:
                self._note(frame, frame.f_globals.get(name), self._new(name), "")
            elif time.process_time() > self._stop_at:
                raise _Enough
        elif not _is_inside(frame, owner):
            if id(owner) not in self._objects:
                self._objects[id(owner)] = owner, self._new(name)
            recording = self._objects[id(owner)][1]
            method = "" if code.co_name == "__init__" else code.co_name
            if method not in dict(recording):
                self._note(frame, getattr(type(owner), code.co_name, None), recording, method)

    def _new(self, name: str) -> Recording:
        recording: Recording = []
        if len(self.recordings[name]) < _MOST_RECORDINGS:
            self.recordings[name].append(recording)
        return recording

    def _note(self, frame: FrameType, function: Any, recording: Recording, method: str) -> None:
        code = frame.f_code
        names = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
        positional = reversed(names[: code.co_argcount])
        defaults = dict(
            zip(positional, reversed(getattr(function, "__defaults__", ()) or ()), strict=False)
        )
        defaults |= getattr(function, "__kwdefaults__", None) or {}
        arguments = {}
        for name in names:
            value = frame.f_locals.get(name)
            if name in defaults and value is defaults[name]:
                arguments[name] = OMITTED
            elif name != "self" and sys.getsizeof(value) < _LARGEST:
                # What cannot be stored is guessed instead.
                with suppress(Exception):
                    arguments[name] = storable(value)
        recording.append((method, arguments))


def _is_inside(frame: FrameType, owner: object) -> bool:
    """Whether one of the object's own methods made the call."""
    caller = frame.f_back
    while caller:
        if caller.f_code.co_filename == FILE_NAME and caller.f_locals.get("self") is owner:
            return True
        caller = caller.f_back
    return False


def with_examples(code: str, calls: Collection[str]) -> str:
    """The note's code, followed by its doctests and by the learner's example calls."""
    examples = []
    for node in ast.walk(ast.parse(code)) if ">>>" in code else ():
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
            with suppress(ValueError):
                found = doctest.DocTestParser().get_examples(ast.get_docstring(node) or "")
                examples += [example.source for example in found]
    for example in *examples, *calls:
        with suppress(SyntaxError, ValueError):
            code += "\n" + ast.unparse(ast.parse(example))
    return code


def demo_recordings(
    program: ParsedNote, names: Collection[str], first: int = 0
) -> dict[str, list[Recording]]:
    """Runs the statements that lead to a call of these names, from the `first` statement on."""
    leading = set(names)
    for name in (waiting := list(names)):
        waiting += set(program.users_of(name)) - leading
        leading.update(waiting)
    demos: list[TopStatement] = []
    objects: set[str] = set()
    for each in program.statements[first:]:
        if not each.is_definition and (each.reads & leading or _calls_method(each, objects)):
            demos.append(each)
            made = (program.definitions[name].node for name in each.reads & leading)
            objects |= each.sets if any(isinstance(n, ast.ClassDef) for n in made) else set()
    needed = program.needed_by(demos)
    latest = [each for each in needed if each in program.definitions.values() or each.is_import]
    loaded = load(program, latest, also_import_for=needed)
    publish(loaded.namespace)
    recorder = Recorder(names)
    seed_globally(0)
    deadline = time.process_time() + _DEMO_BUDGET
    with recorder.listening():
        for each in needed:
            if not each.is_import and time.process_time() < deadline:
                recorder.begin_statement()
                sys.settrace(recorder._on_call)
                execute(each, loaded)
                if any(isinstance(loaded.errors.get(n), OutOfTime | _Enough) for n in each.sets):
                    # Otherwise later demos would take an earlier value for this one's result.
                    for name in each.sets - objects:
                        loaded.namespace.pop(name, None)
    return {name: [each for each in found if each] for name, found in recorder.recordings.items()}


def _calls_method(statement: TopStatement, objects: set[str]) -> bool:
    calls = (node.func for node in ast.walk(statement.node) if isinstance(node, ast.Call))
    return any(getattr(getattr(call, "value", call), "id", "") in objects for call in calls)
