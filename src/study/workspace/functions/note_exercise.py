"""Exercises made from functions in the notes, and preparing their folders in the cache."""

import os
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import msgspec

from study.course.model import Exercise, digest_of
from study.files import create_private
from study.grading.host.grader import Grader
from study.grading.host.preparing import prepare, prepared
from study.grading.note_functions import NoteFunctions, Preparation
from study.home import delete_folder
from study.index.catalogue import Entry
from study.language import current_language
from study.progress.events import Acceptance, ExampleCall, Snippet
from study.ticker import Ticker, silent
from study.workspace.functions.consent import NoteProgram, not_agreed, read_programs
from study.workspace.functions.snippets import code_for
from study.workspace.workspace import Workspace


class NoteExercise(msgspec.Struct, frozen=True):
    """An exercise's code as it was at one moment. It may be used in any thread."""

    entry: Entry
    item: Exercise
    program: NoteProgram
    functions: NoteFunctions
    # The example calls and accepted versions that were given in this exercise, and stand.
    snippets: tuple[Snippet, ...]
    # The code of those that came from another machine. `functions` is without it until agreed to.
    foreign: tuple[str, ...]
    # Named after `functions`, so that preparing an edit never disturbs a grading that is going on.
    home: Path

    @property
    def folder(self) -> Path:
        return self.home / current_language()

    def preparation(self) -> Preparation | None:
        """None until it is prepared. It runs nothing."""
        return prepared(self.folder, self.functions) if self.program.agreed else None

    def prepare(self, grader: Grader, ticket: int | None = None) -> Preparation:
        if not self.program.agreed:
            raise not_agreed([self.program])
        prepare_all([self], grader, ticket=ticket)
        preparation = self.preparation()
        assert preparation
        return preparation


def note_exercises(
    workspace: Workspace, entries: Sequence[Entry] | None = None
) -> list[NoteExercise]:
    """Those of the entries that ask for functions in the notes, or else all such exercises."""
    catalogue = workspace.catalogue
    notes = {note.chapter: note for note in catalogue.note_code() if note.practised}
    if entries is None:
        entries = [entry for chapter in notes for entry in catalogue.entries_in(chapter)]
    entries = [entry for entry in entries if entry.kind == "exercise" and entry.chapter in notes]
    if not entries:
        return []
    read = read_programs(workspace, [notes[id] for id in {entry.chapter for entry in entries}])
    programs = {program.note.chapter: program for program in read}
    snippets_of, trusted = _snippets(workspace), set(workspace.machine.trusted_snippets)
    found = []
    for entry in entries:
        item = catalogue.item(entry.id)
        if not (isinstance(item, Exercise) and item.functions):
            continue
        program = programs[entry.chapter]
        # A page's task and the exercises of its functions share what was given in either.
        shared = [
            (name, snippet, code_for(snippet, name) if given_in.from_memory else snippet.code)
            for given_in, snippet in snippets_of[entry.chapter]
            for name in given_in.functions
            if name in item.functions
        ]
        usable = [each for each in shared if digest_of(each[1].code.encode()) in trusted]
        functions = NoteFunctions(
            program.text,
            item.functions,
            calls=tuple({code: None for _, e, code in usable if isinstance(e, ExampleCall)}),
            accepted=tuple((name, code) for name, e, code in usable if isinstance(e, Acceptance)),
            run_record=program.run_record,
        )
        snippets = tuple(e for given_in, e in snippets_of[entry.chapter] if given_in.id == item.id)
        foreign = tuple({each[1].code: None for each in shared if each not in usable})
        home = workspace.home.prepared / digest_of(msgspec.msgpack.encode(functions), 10)
        found.append(NoteExercise(entry, item, program, functions, snippets, foreign, home))
    return found


def prepare_all(
    exercises: Sequence[NoteExercise],
    grader: Grader,
    tick: Ticker = silent,
    ticket: int | None = None,
) -> None:
    """Prepares those that the learner agreed to, and that are not prepared yet."""
    agreed = (exercise for exercise in exercises if exercise.program.agreed)
    if wanted := {each.folder: each.functions for each in agreed if each.preparation() is None}:
        # Makes the folder that holds them all, for the owner alone.
        create_private(exercises[0].home.with_name(".private"))
        prepare(grader, wanted, tick, ticket)


def prepared_exercises(
    workspace: Workspace, entries: Sequence[Entry], tick: Ticker = silent, most: int | None = None
) -> list[tuple[NoteExercise, Preparation]]:
    """Those of the entries whose functions the learner agreed to run. If need be they are prepared
    now, or else the `most` that come soonest are."""
    exercises = note_exercises(workspace, entries)
    if waiting := [each for each in exercises if each.program.agreed and not each.preparation()]:
        with Grader(preload=False) as grader:
            prepare_all(soonest_first(workspace, waiting)[:most], grader, tick)
    return [(each, found) for each in exercises if (found := each.preparation())]


def soonest_first(workspace: Workspace, exercises: Sequence[NoteExercise]) -> list[NoteExercise]:
    """Today's come first, and those that the learner has not picked come last."""
    today = set(workspace.queue().items)
    return sorted(exercises, key=lambda e: (e.entry.id not in today, e.entry.standing.suspended))


def delete_outdated(workspace: Workspace) -> list[NoteExercise]:
    """Deletes what was prepared from earlier code, and returns the present exercises."""
    folder = workspace.home.prepared
    # Listed first, so that what another process prepares meanwhile is not taken for outdated.
    before = set(os.listdir(folder) if folder.is_dir() else ())
    present = note_exercises(workspace)
    for name in before - {exercise.home.name for exercise in present}:
        delete_folder(folder / name)
    return present


def _snippets(workspace: Workspace) -> dict[str, list[tuple[Exercise, Snippet]]]:
    """By chapter, the calls and versions that were not taken back, each with its exercise."""
    log, aliases = workspace.log, workspace.log.aliases()
    standing: dict[str, list[tuple[Exercise, Snippet]]] = defaultdict(list)
    for events in (log.every(ExampleCall), log.every(Acceptance)):
        latest = {(aliases.item(event.key), event.code): event for event in events}
        for event in latest.values():
            entry = None if event.withdrawn else workspace.find(event.key)
            if entry and isinstance(item := workspace.item(entry.id), Exercise):
                standing[entry.chapter].append((item, event))
    return standing
