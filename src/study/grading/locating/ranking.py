"""The chance that each line is the faulty one, from one score over its signs."""

import math
from collections import defaultdict
from typing import NamedTuple

from study.grading.locating.signs import Signs, edit_signs, line_signs, reached
from study.grading.locating.versions import Step, Version

# Each adds to the log odds of a line. `benchmarks/line_weights.py` fits them.
WEIGHTS = {
    # The line runs more than once in the failing call.
    "repeats": 1.4,
    # It only renames a value, so it may have lost a step.
    "idle": 5.6,
    # A value of the reference is computed from it.
    "cleared": -1.1,
    # It is among the first to give a value that the reference lacks.
    "early": 0.7,
    # It makes such a value out of right ones, and no edit of it helps.
    "parts": 1.5,
    "raises": 1.7,
    # It makes an inf or a nan, narrows a type, or acts otherwise on a special input.
    "edge": 3.4,
    # It does so by losing digits or range, which an edit elsewhere can only avoid.
    "unstable": 3.1,
    # It makes a second name for an array that is then written into.
    "view": 1.5,
    # It feeds another line that can be mended, or is fed by one and can be mended too.
    "feeds_mend": 0.9,
    "follows_mend": 0.8,
    # An edit of it helps, and even makes all checks pass.
    "helps": 1.9,
    "mends": 4.1,
    # The log of how many lines read the edited value.
    "readers": 1.2,
    # The edit may have helped by luck.
    "unproven": -0.5,
    # How far-fetched the edit is, and the log of how many words it takes out.
    "cost": -1.6,
    "replaces": 1.6,
    # The edit changes a number, comes from the reference, only turns a sign, or puts a function
    # around the whole line.
    "constant": -1.4,
    "borrowed": -0.5,
    "negates": -2.0,
    "transforms": -0.9,
    # It adds to a call that changes no value, such as `np.asarray`.
    "converts": -1.5,
    # It leaves other lines' values unused, or uses a variable that nothing read.
    "detour": -2.3,
    "uses_unread": 1.7,
    # The log of how many of the reference's values another edit reaches and this one does not.
    "falls_short": -0.7,
}
_EDITS_A_LINE = 3
_USUAL_COST = 2


class Candidate(NamedTuple):
    """A line, with one edit of it that helps, if there is any."""

    # In the code that the learner wrote.
    line: int
    signs: Signs
    step: Step | None = None
    # The edits of other lines without which that one does not help.
    partners: tuple[Step, ...] = ()

    def is_tested(self) -> bool:
        """Whether an edit or a probe points to the line, and not only its values."""
        return any(self.signs.get(name) for name in ("helps", "raises", "edge", "view"))

    def odds(self) -> float:
        return math.exp(sum(WEIGHTS[name] * size for name, size in self.signs.items()))


def ranked(version: Version, gains: list[Step]) -> list[tuple[float, Candidate]]:
    """Each line's chance and its best candidate, the likeliest first."""
    by_line = defaultdict(list)
    for candidate in candidates(version, gains):
        by_line[candidate.line].append(candidate)
    odds = {line: sum(each.odds() for each in own) for line, own in by_line.items()}
    # The 1 stands for a fault in none of these lines.
    total = 1 + sum(odds.values())
    order = sorted(odds, key=odds.__getitem__, reverse=True)
    return [(odds[line] / total, max(by_line[line], key=Candidate.odds)) for line in order]


def candidates(version: Version, gains: list[Step]) -> list[Candidate]:
    """For the first fault that is left in this version."""
    trace, origins = version.trace, version.program.origins
    mends = _mends_by_line(version, gains)
    furthest = max((own[0][0].score.progress() for own in mends.values()), default=None)
    best = {origin for origin, own in mends.items() if own[0][0].score.progress() == furthest}
    mended = [line for line in trace.runs if origins[line - 1] in best]
    most = max((reached(step) for own in mends.values() for _, step in own), default=0)
    found = []
    # A line that never runs may be out of place.
    unrun: dict[int, Signs] = {origins.index(origin) + 1: {} for origin in mends}
    for line, signs in (unrun | line_signs(version)).items():
        origin, others = origins[line - 1], [other for other in mended if other != line]
        above = (at for at in others if at in trace.behind(line) and line not in trace.behind(at))
        signs = signs | {
            "feeds_mend": any(line in trace.sources(other) for other in others),
            "follows_mend": line in mended and any(above),
        }
        if origin not in mends:
            found.append(Candidate(origin, signs))
        for mend, step in mends.get(origin, ()):
            of_mend = {
                "parts": 0,
                "mends": not mend.score.failure,
                "unproven": not mend.is_proven,
                "cost": mend.cost - version.cost - _USUAL_COST,
                "falls_short": math.log1p(most - reached(step)),
            }
            own = mend.steps[len(version.steps) :]
            partners = tuple(other for other in own if other.origin != origin)
            found.append(Candidate(origin, signs | edit_signs(step) | of_mend, step, partners))
    return found


def _mends_by_line(version: Version, gains: list[Step]) -> dict[int, list[tuple[Step, Step]]]:
    """The cheapest mends that get furthest with each line, each with its last edit of that line."""
    found: dict[int, list[tuple[Step, Step]]] = defaultdict(list)
    for mend in sorted(gains, key=Version.rank):
        steps = mend.steps[len(version.steps) :]
        if steps and steps[0].parent is version and not any(s.is_proven for s in steps[:-1]):
            for origin, step in {step.origin: step for step in steps}.items():
                own = found[origin]
                is_as_far = not own or own[0][0].score.progress() == mend.score.progress()
                if is_as_far and len(own) < _EDITS_A_LINE:
                    own.append((mend, step))
    return dict(found)
