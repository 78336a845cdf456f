"""A best-first search for the few edits that mend one graded function."""

import heapq
import math
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property, partial
from itertools import count
from operator import gt

from study.grading.locating.containment import OutOfTime
from study.grading.locating.screening import Effect, Leads, Screen, outcome
from study.grading.locating.tracing import Trace
from study.grading.locating.transplants import COST, transplants
from study.grading.locating.versions import Step, Version, sets_epsilon
from study.grading.mutation.small_edits import small_edits
from study.grading.mutation.splicing import Edit

# Experiments are made in order of cost: an edit's own, plus these delays.
_CLEARED = 1.1
_UNLIKELY = 2.0
_ODD = 0.8
_FIRST_BORROWED = 1.6
# A line that is mended gets no edits that cost this much more.
_NO_BETTER = 0.5
# Half of all slips are in the first line whose values leave the reference's.
_HEAD_START = 1.0
# Screening is quick, so it runs ahead, at this share of the cost, or half that if calls are slow.
_AHEAD = 0.6
# When the next most promising edit that mended nothing is given a second one.
_SECOND_EDITS = (2.2, 2.7, 3.1, 3.5, 3.9, 4.3)
# Once a mend is found, the search goes on this far, in case another line does as well.
_MARGIN = 0.9
# Its neighbours in the flow of data get all edits that cost this much more, less so much a hop.
_RIVAL_MARGIN = 1.3
_FURTHEST_RIVAL = 3.6
_PER_HOP = 0.4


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
        self._suspects: dict[Version, dict[int, _Suspect]] = defaultdict(dict)
        self._expand(solution)

    def step(self) -> bool:
        """Makes the next experiment. False if there is none worth making."""
        if not self._queue or self._queue[0][0] > self._limit:
            return False
        cost, _, experiment = heapq.heappop(self._queue)
        self.cost = max(self.cost, cost) if cost < 0 else cost
        experiment()
        return True

    def schedule(self, cost: float, experiment: Callable[..., None], *arguments: object) -> None:
        heapq.heappush(self._queue, (cost, next(self._order), partial(experiment, *arguments)))

    def accept(self, step: Step) -> None:
        self.gains.append(step)
        is_clear = step.is_proven and not any(earlier.dropped for earlier in step.steps)
        if is_clear and step.score.failure:
            self.improved_at.setdefault(step.parent, self.cost)
        is_worth_building_on = len(step.unused) < 2 if step.is_proven else step.edit.cost < COST
        if not step.score.failure:
            self._seek_rivals(step)
            if not any(earlier.unused for earlier in step.steps):
                self._limit = min(self._limit, max(self.cost, step.edit.cost) + _MARGIN)
        elif is_worth_building_on and step.score.progress() not in self._expanded:
            self._expanded.add(step.score.progress())
            is_luck = not step.is_proven and not step.parent.call.error
            wait = _UNLIKELY if is_luck else 0.3 if is_clear else 0.8
            self.schedule(self.cost + wait, self._expand, step)

    def _seek_rivals(self, mend: Step) -> None:
        """A line that feeds a mended one, or uses it, can often be mended too, and more plainly."""
        reach = min(_FURTHEST_RIVAL, mend.cost + _RIVAL_MARGIN)
        if not mend.unused and (own := self._suspects[mend.parent].get(mend.line)):
            own.mended_at = min(own.mended_at, mend.edit.cost)
        lines = {step.origin for step in mend.steps}
        for line, distance in self.solution.trace.distances(lines).items():
            if suspect := self._suspects[self.solution].get(line):
                suspect.hurry(reach - _PER_HOP * max(0, distance - 1))

    def _expand(self, version: Version) -> None:
        is_proven = not isinstance(version, Step) or version.is_proven
        # What has put something right is built on at once, before the edits that still wait.
        base = max(0, self.cost - (2.4 if is_proven else 1.8))
        leads = Leads(version)
        parted = version.divergence
        head_starts = dict.fromkeys([*parted.odd[1:2], *parted.feeding], _HEAD_START / 2)
        head_starts |= dict.fromkeys(parted.odd[:1], _HEAD_START)
        if version.case.stage != "random" or isinstance(version.call.error, OutOfTime):
            head_starts = {}
        for line in _open_to_doubt(version):
            # An epsilon that spoils only special inputs is at fault where it is used.
            statement, _ = version.program.statement_at(line)
            if version.case.stage == "random" or not sets_epsilon(statement):
                start = base - head_starts.get(line, 0)
                self._suspects[version][line] = _Suspect(self, version, line, start, leads)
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
        self._base = base
        self._delay = _CLEARED * (self._goes_by_values and line in version.divergence.cleared)
        self._ahead = _AHEAD / (2 if version.bench.is_slow_on(version.case) else 1)
        # What its cheapest mend costs, and up to what cost its edits go ahead of the queue.
        self.mended_at, self._reach = math.inf, 0.0
        # The edits that are yet to be tried, each with its effect once it has been screened.
        self._waiting: dict[Edit, Effect | None] = {}
        self._sources = [self._small_edits, self._transplants]
        search.schedule(base, self._fetch, self._small_edits)
        search.schedule(
            base + self._delay + self._ahead * _FIRST_BORROWED, self._fetch, self._transplants
        )

    def hurry(self, reach: float) -> None:
        if reach > self._reach:
            self._reach = reach
            for source in self._sources:
                self._search.schedule(-math.inf, self._fetch, source)
            for edit in self._waiting:
                if edit.cost <= reach:
                    self._schedule(edit)

    def _fetch(self, source: Callable[[], Iterable[Edit]]) -> None:
        if source in self._sources:
            self._sources.remove(source)
            for edit in source():
                self._waiting[edit] = None
                self._schedule(edit)

    @cached_property
    def _screen(self) -> Screen:
        return Screen(self._version, self._line)

    def _small_edits(self) -> Iterable[Edit]:
        version = self._version
        return small_edits(version.program, {self._line}, version.trace.shapes(self._line))

    def _transplants(self) -> Iterable[Edit]:
        version = self._version
        # Special inputs make many values coincide, so variables are matched on random data.
        usual = version.bench.cases[0]
        trace, reference = version.trace_on(usual), version.reference_on(usual)
        is_right = version.case.stage != "random"
        return transplants(version.program, trace, reference, self._line, is_right)

    def _schedule(self, edit: Edit, may_wait: bool = True) -> None:
        effect = self._waiting[edit]
        turn = edit.cost * (1 if effect else self._ahead) + _ODD * (effect is Effect.ODD_VALUE)
        if effect is Effect.NOTHING_NEW and self._goes_by_values:
            turn += self._base + self._delay + _UNLIKELY
        elif edit.cost + _ODD * (effect is Effect.ODD_VALUE) <= self._reach:
            turn, may_wait = turn - self._reach, False
        else:
            # That a line is right says nothing about a step that is missing after it.
            turn += self._base + self._delay * (edit.start < edit.end)
        self._search.schedule(turn, self._advance, edit, may_wait)

    def _advance(self, edit: Edit, may_wait: bool) -> None:
        """Takes the edit one stage further: it is screened, and later tried."""
        search = self._search
        if edit not in self._waiting or edit.cost > self.mended_at + _NO_BETTER:
            return
        if may_wait and search.cost > search.improved_at.get(self._version, math.inf) + _MARGIN:
            search.schedule(search.cost + _UNLIKELY, self._advance, edit, False)
        elif (effect := self._waiting.pop(edit)) or (
            effect := self._screen.effect(edit)
        ) is Effect.WANTED_VALUE:
            self._try(edit, effect)
        elif effect is not Effect.RAISES:
            self._waiting[edit] = effect
            self._schedule(edit, may_wait)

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
