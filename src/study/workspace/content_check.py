"""`study check`: every fault in some notes, found by reading them afresh and running their code."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from study.course.authoring.content_faults import content_faults, link_targets, texts_of
from study.course.formats.registry import read_chapter
from study.course.lab import lab_faults
from study.course.model import Chapter, Exercise, Fault, Place
from study.course.sources import BUILT_IN, Source, find_sources
from study.did_you_mean import unknown
from study.grading.host.grader import TIME_LIMIT, Grader
from study.grading.protocol import Proof, Prove, Stopped
from study.language import LANGUAGES, Language, current_language, tr
from study.render.markdown.document import unrendered_formulas
from study.ticker import Ticker, silent, stage
from study.workspace.functions.note_exercise import prepared_exercises
from study.workspace.notes import no_notes, root_of
from study.workspace.workspace import Workspace

_MOST_WORKERS = 8
# A proof grades some dozens of implementations.
_PROOF_SECONDS = 6 * TIME_LIMIT


class ContentReport(NamedTuple):
    chapters: list[Chapter]
    faults: list[Fault]
    # Chapter folders whose Python was not run.
    not_run: list[str]


def roots_to_check(workspace: Workspace, name: Path | None) -> list[Path]:
    """The notes with this path or chapter id. With no name, all added notes, or else the course."""
    if name is None:
        return list(map(Path, workspace.machine.notes)) or [BUILT_IN]
    root = root_of(name)
    sources, missed = find_sources(root)
    if sources:
        return [root]
    if os.path.exists(root) or str(name) != name.stem:
        raise no_notes(name, missed)
    workspace.refresh()
    paths = {chapter.id: chapter.path for chapter in workspace.catalogue.headings()}
    if str(name) not in paths:
        raise unknown(str(name), list(paths), tr("chapter or folder", "章节或文件夹"), "list")
    return [Path(paths[str(name)])]


def check_notes(
    roots: Sequence[Path], may_run: Callable[[str], bool], tick: Ticker = silent
) -> ContentReport:
    sources: dict[str, Source] = {}
    faults: list[Fault] = []
    for root in roots:
        found, missed = find_sources(root)
        sources.update((source.path, source) for source in found)
        faults += missed
    versions = _read(list(sources.values()), faults, stage(tick, 0, 0.1))
    chapters = versions[LANGUAGES[0]]
    others = [source for source in find_sources(BUILT_IN)[0] if source.path not in sources]
    readings = (read_chapter(replace(source, is_checked=True), LANGUAGES[0]) for source in others)
    elsewhere = link_targets([reading.chapter for reading in readings if reading.chapter])
    faults += content_faults(versions, elsewhere)
    distinct = {id(chapter): chapter for version in versions.values() for chapter in version}
    for done, chapter in enumerate(distinct.values()):
        stage(tick, 0.1, 0.3)(done, len(distinct))
        faults += _formula_faults(chapter)

    not_run = [path for path, source in sources.items() if source.has_python and not may_run(path)]
    trusted = [chapter for chapter in chapters if chapter.folder not in not_run]
    faults += _code_faults(trusted, elsewhere | link_targets(chapters), stage(tick, 0.3, 1))
    return ContentReport(chapters, list(dict.fromkeys(faults)), not_run)


def mistakes_in_functions(
    workspace: Workspace, roots: Sequence[Path], tick: Ticker = silent
) -> list[Fault]:
    """The known mistakes that functions make, in added notes that the learner agreed to run."""
    if not (workspace.machine.trusted_notes or workspace.machine.trusted):
        return []
    workspace.refresh()
    catalogue = workspace.catalogue
    notes = (n for n in catalogue.note_code() if any(map(Path(n.path).is_relative_to, roots)))
    entries = [entry for note in notes for entry in catalogue.entries_in(note.chapter)]
    return [
        Fault(noted.item.place, notice)
        for noted, preparation in prepared_exercises(workspace, entries, tick)
        if noted.item.from_memory
        for notice in preparation.notices
    ]


def prove(folder: Path, grader: Grader, ticket: int | None = None) -> Proof:
    """The starter must fail, the reference pass, and each wrong one fail under its own name."""
    request = Prove(str(folder.absolute()), current_language(), _PROOF_SECONDS)
    answer = grader.ask(request, ticket).answer
    assert isinstance(answer, Proof | Stopped)
    return answer if isinstance(answer, Proof) else Proof([answer.problem.message], set())


def _read(
    sources: Sequence[Source], faults: list[Fault], tick: Ticker
) -> dict[Language, list[Chapter]]:
    versions: dict[Language, list[Chapter]] = {language: [] for language in LANGUAGES}
    for done, source in enumerate(sources):
        tick(done, len(sources))
        reading = None
        for language in LANGUAGES:
            if reading is None or source.languages:
                reading = read_chapter(source, language)
                faults += reading.faults
            if reading.chapter:
                versions[language].append(reading.chapter)
    return versions


def _formula_faults(chapter: Chapter) -> Iterator[Fault]:
    for place, text in texts_of(chapter):
        for formula in unrendered_formulas(text) if "$" in text or "\\" in text else ():
            yield place.fault(
                f"This formula cannot be typeset, and shows all or part of its source: {formula}",
                f"这个公式无法排版，将显示全部或部分源码：{formula}",
            )


def _code_faults(chapters: Sequence[Chapter], targets: set[str], tick: Ticker) -> Iterator[Fault]:
    items = (item for chapter in chapters for item in chapter.items)
    exercises = [(e, Path(e.folder)) for e in items if isinstance(e, Exercise) and e.folder]
    # Each thread waits for one worker process. On Ctrl-C the grader closes first, and ends them.
    with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_WORKERS)) as pool, Grader() as grader:
        proofs = [pool.submit(prove, folder, grader, grader.ticket()) for _, folder in exercises]
        for done, (exercise, folder) in enumerate(exercises):
            tick(done, len(exercises))
            proof = proofs[done].result()
            yield from (Fault(Place(str(folder / "checks.py")), fault) for fault in proof.faults)
            for card in sorted(proof.cards - targets):
                yield exercise.place.fault(
                    f"A mistake points to the card {card}, which does not exist.",
                    f"某个错误指向了不存在的卡片 {card}。",
                )
    for chapter in chapters:
        for lab in chapter.labs:
            yield from lab_faults(lab)
