"""A best-first search for the few edits that mend one graded function."""

import ast
import heapq
import math
from collections.abc import Callable, Iterable
from functools import partial
from itertools import count
from operator import gt

from study.grading.locating.blame import culprits, parting
from study.grading.locating.screening import Effect, Leads, Screen, outcome
from study.grading.locating.tracing import Trace, key_of
from study.grading.locating.transplants import COST, transplants
from study.grading.locating.versions import Step, Version, sets_epsilon
from study.grading.mutation.small_edits import small_edits
from study.grading.mutation.splicing import Edit, variable

# Experiments are made in order of cost: an edit's own, plus these delays.
_AGREES_THROUGHOUT = 1.6
_AGREES_AT_FIRST = 0.5
_UNLIKELY = 2.0
# For the lines at which the values part from the reference's, and those that feed them.
_HEAD_START = 1.0
# Screening is quick, so it runs ahead, at this share of the cost, or half that if calls are slow.
_AHEAD = 0.6
# When the next most promising edit that mended nothing is given a second one.
_SECOND_EDITS = (2.2, 2.7, 3.1, 3.5, 3.9, 4.3)
# Once a mend is found, the search goes on this far, in case another line does as well.
_MARGIN = 0.9


class Search:
    """A queue of experiments, the cheapest first, and the edits that they have found to help."""

    def __init__(self, solution: Version) -> None:
        self.solution = solution
        # The versions that get more right than the one before them did.
        self.gains: list[Step] = []
        self.cost = 0.0
        self._limit = math.inf
        self._queue: list[tuple[float, int, partial[None]]] = []
        self._order = count()
        self._expanded: set[object] = set()
        # When each version was first improved on beyond doubt.
        self.improved_at: dict[Version, float] = {}
        self._expand(solution)

    def step(self) -> bool:
        """Makes the next experiment. False if there is none worth making."""
        if not self._queue or self._queue[0][0] > self._limit:
            return False
        self.cost, _, experiment = heapq.heappop(self._queue)
        experiment()
        return True

    def schedule(self, cost: float, experiment: Callable[..., None], *arguments: object) -> None:
        heapq.heappush(self._queue, (cost, next(self._order), partial(experiment, *arguments)))

    def accept(self, step: Step) -> None:
        self.gains.append(step)
        is_clear = step.is_proven and not any(earlier.dropped for earlier in step.steps)
        if is_clear and step.score.failure:
            self.improved_at.setdefault(step.parent, self.cost)
        is_worth_building_on = bool(culprits(step)) if step.is_proven else step.edit.cost < COST
        if not step.score.failure:
            if all(culprits(earlier) == [earlier.line] for earlier in step.steps):
                self._limit = min(self._limit, max(self.cost, step.edit.cost) + _MARGIN)
        elif is_worth_building_on and step.score.progress() not in self._expanded:
            self._expanded.add(step.score.progress())
            self.schedule(self.cost + (0.3 if is_clear else 0.8), self._expand, step)

    def _expand(self, version: Version) -> None:
        is_proven = not isinstance(version, Step) or version.is_proven
        # What has put something right is built on at once, before the edits that still wait.
        base = max(0, self.cost - (2.4 if is_proven else 1.8))
        leads = Leads(version)
        traced = parting(version, version.case) if version.case.stage == "random" else []
        traced += [source for line in traced for source in version.trace.sources(line)]
        for line in _open_to_doubt(version):
            # An epsilon that spoils only special inputs is at fault where it is used.
            statement, _ = version.program.statement_at(line)
            if version.case.stage == "random" or not sets_epsilon(statement):
                _Suspect(self, version, line, base - _HEAD_START * (line in traced), leads)
        for cost in _SECOND_EDITS if is_proven else ():
            self.schedule(base + cost, self._follow, version, leads)

    def _follow(self, version: Version, leads: Leads) -> None:
        while version not in self.improved_at and (edit := leads.take_best()):
            compiled = version.program.compiled(edit)
            score = version.bench.score(compiled, {}, len(version.bench.cases))
            if score.failure and score.progress() >= version.score.progress():
                return self._expand(Step(version, edit, score))
        return None


def _open_to_doubt(version: Version) -> Iterable[int]:
    """The lines that run, but for helpers whose namesakes in the reference make no difference."""
    bench, program, case = version.bench, version.program, version.case
    for name in sorted(program.functions & bench.lent) if version.call.results else ():
        swapped = bench.swapping(name)
        made = swapped.run(program.compiled(), case)
        if (outcome(made), made.changed) == (outcome(version.call), version.call.changed):
            bench = swapped
    return (version.trace if bench is version.bench else Trace(bench, program, case)).runs


class _Suspect:
    """One statement of one version. Schedules its edits, and tries each when its turn comes."""

    def __init__(
        self, search: Search, version: Version, line: int, base: float, leads: Leads
    ) -> None:
        self._search, self._version, self._line, self._leads = search, version, line, leads
        self._marks = version.case.marks(version.call)
        # If the results are right, the fault is in sharing an array, and values tell nothing.
        self._goes_by_values = not all(self._marks[:-1]) and version.case.stage != "repeat"
        self._base, self._delay = base, 0.0
        self._ahead = _AHEAD / (2 if version.bench.is_slow_on(version.case) else 1)
        # A line that only names a value, or sets a constant, agrees with the reference by chance.
        sites = list(version.program.sites(version.program.statement_at(line)[0]))
        kinds = {bool(variable(site)) for site in sites if not isinstance(site, ast.Tuple)}
        is_alias = len(kinds) < 2
        if self._goes_by_values and not is_alias and (outputs := version.trace.outputs.get(line)):
            if version.trace.output_keys(line) <= version.reference.named:
                self._delay = _AGREES_THROUGHOUT
            elif key_of(outputs[0][1]) in version.reference.keys:
                self._delay = _AGREES_AT_FIRST
        search.schedule(self._base, self._start)

    def _start(self) -> None:
        version = self._version
        self._screen = Screen(version, self._line)
        self._schedule(small_edits(version.program, {self._line}, version.trace.shapes(self._line)))
        self._search.schedule(self._base + self._delay + self._ahead * COST, self._transplant)

    def _transplant(self) -> None:
        version = self._version
        # Special inputs make many values coincide, so variables are matched on random data.
        usual = version.bench.cases[0]
        trace, reference = version.trace_on(usual), version.reference_on(usual)
        is_right = version.case.stage != "random"
        self._schedule(transplants(version.program, trace, reference, self._line, is_right))

    def _schedule(self, edits: Iterable[Edit]) -> None:
        for edit in edits:
            self._search.schedule(self._turn(edit, self._ahead), self._advance, edit)

    def _turn(self, edit: Edit, share: float = 1) -> float:
        # That a line is right says nothing about a step that is missing after it.
        return self._base + share * edit.cost + self._delay * (edit.start < edit.end)

    def _advance(self, edit: Edit, effect: Effect | None = None, may_wait: bool = True) -> None:
        """Takes the edit one stage further: it is screened, and later tried."""
        search = self._search
        is_late = search.cost > search.improved_at.get(self._version, math.inf) + _MARGIN
        if may_wait and is_late:
            search.schedule(search.cost + _UNLIKELY, self._advance, edit, effect, False)
        elif effect or (effect := self._screen.effect(edit)) is Effect.WANTED_VALUE:
            self._try(edit, effect)
        elif effect is not Effect.RAISES:
            delay = _UNLIKELY * (effect is Effect.NOTHING_NEW and self._goes_by_values)
            search.schedule(self._turn(edit) + delay, self._advance, edit, effect, may_wait)

    def _try(self, edit: Edit, effect: Effect) -> None:
        version, case = self._version, self._version.case
        try:
            compiled = version.program.compiled(edit)
        except SyntaxError:
            return None
        if not self._leads.is_worth_a_call(compiled):
            return None
        made = version.bench.run(compiled, case)
        marks = case.marks(made)
        spoils = any(self._marks[part] > marks[part] for part in version.score.solid)
        helps = not spoils and any(map(gt, marks, self._marks)) and any(marks[:-1])
        if helps:
            score = version.bench.score(compiled, {case: made}, version.score.passed + 2)
            if score.progress() > version.score.progress():
                return self._search.accept(Step(version, edit, score))
        return self._leads.note(edit, made, effect is Effect.WANTED_VALUE)
