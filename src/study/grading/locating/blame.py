"""The line at which a value first goes bad: from an edit that helps, or from traces alone."""

import ast
from collections.abc import Iterator
from contextlib import suppress
from functools import cache

import numpy as np
from msgspec.structs import replace

from study.grading.api.calls import Array, close, right_results
from study.grading.locating.experiments import Case
from study.grading.locating.tracing import key_of, loose_keys
from study.grading.locating.transplants import Transplant
from study.grading.locating.versions import Step, Version
from study.grading.mutation.splicing import expressions, variable
from study.grading.mutation.variables import assigned, reads


@cache
def culprits(step: Step) -> list[int]:
    """The parent's lines that the step shows to be at fault, likeliest first. None if unsure."""
    parent, owner = step.parent, step.parent.program.owner_at
    decider = narrowing(parent) or borderline(parent)
    if not isinstance(step.edit, Transplant) or step.is_addition:
        elsewhere = narrowing(parent) or [at for at in decider if owner(at) is not owner(step.line)]
        lines = [*(elsewhere or _made_up_for(step)), step.line, *step.bypassed]
        return list(dict.fromkeys(lines)) if len(step.bypassed) < 2 else []
    # Without a value to follow, there is no telling where in a helper the fault lies.
    if decider or (parent.call.results is None and step.dropped & parent.program.functions):
        return decider
    # The reference's formula mends whatever fed the expression that it replaced.
    *handing_on, origin = _way_back(step)
    if (shared := parent.trace.shared) and shared[0] in step.unused:
        return [shared[0]]
    fed = [*step.unused, *(parent.trace.behind(origin) if handing_on else ())]
    others = {line for line in fed if step.is_unlike_reference(line)} - {origin, *handing_on}
    few = [*others] if len(others) < 2 else []
    if sharp := [line for line in edges(parent) if line in (origin, *fed)]:
        return list(dict.fromkeys([*sharp, *few, origin]))[:2]
    return [origin, *few] if len(others) < 2 else []


def _made_up_for(step: Step) -> list[int]:
    """The lines at fault, if the edit only cancels what they do, afterwards or in advance."""
    if step.parent.is_idle(step.line):
        return []
    before, after, reference = step.parent.trace, step.after, step.parent.reference
    edit, owner = step.edit, step.parent.program.owner_at
    old = before.values.get((edit.start, edit.end))
    new = after.values.get((edit.start + 1, edit.start + len(edit.text) - 1))
    # In its first round, the line gave a value that the reference names, and now it does not.
    was, now = (
        loose_keys(pairs[0][1]) if pairs and (pairs[0][1] % 1).any() else set()
        for pairs in (before.outputs.get(step.line), after.outputs.get(step.moved(step.line)))
    )
    named = reference.named | reference.parts
    if was & named and now and not now & named and step.parent.case.stage == "random":
        users = [at for at in before.outputs if step.line in before.sources(at)]
        if len(users) == 1 and not reference.has(before.outputs[users[0]][0][1]):
            return users
    if not (step.wraps and old and new) or old[0].shape != new[0].shape or (old[0] == new[0]).all():
        return []
    # Whole numbers, such as counts, are met by chance.
    was_right = (old[0].ndim or old[0] % 1) and (reference.has(old[0]) or reference.has(-old[0]))
    *handing_on, origin = _way_back(step)
    source, _ = step.parent.program.statement_at(origin)
    if key_of(new[0]) in after.output_keys(step.line):
        # It alters all that the line gives. A running total may well need such a last step.
        is_total = isinstance(source, ast.AugAssign) or any(
            variable(target) in reads(source) for target in getattr(source, "targets", ())
        )
        is_suspect = not is_total or owner(origin) is not owner(step.line)
        is_suspect &= reference.named.isdisjoint(loose_keys(old[0]))
    else:
        is_suspect = owner(origin) is not owner(step.line) and not reference.has(old[0])
    if handing_on and is_suspect:
        return [origin]
    is_wanted = loose_keys(new[0]) & (step.parent.lacking | reference.named)
    if not was_right or is_wanted or step.line not in before.outputs:
        return []
    # It spoils a right value, so the fault is in the first line to make a wrong one of that.
    changed: dict[int, Array] = {}
    outputs = ([event for event in trace.events if event[2]] for trace in (before, after))
    for (line, was, _), (_, now, _) in zip(*outputs, strict=False):
        if was.tobytes() != now.tobytes():
            changed.setdefault(line, was)
    wrong = [
        line
        for line, value in changed.items()
        if not reference.has(value) and not (line == step.line and reference.has(-value))
    ]
    spoilt = set(changed) - set(wrong)
    # Two lines can share a slip, as the updates of the weights and of the bias do.
    twins = [line for line in wrong[1:2] if spoilt & set(before.sources(line))]
    return wrong[:1] + [line for line in twins if wrong[0] not in before.sources(line)]


def _way_back(step: Step) -> list[int]:
    """The lines that only hand on the edited value, back to the one that computes it."""
    parent, way = step.parent, [step.line]
    # On special inputs, many values agree by chance.
    trace = parent.trace_on(parent.case if parent.case.stage == "random" else step.bench.cases[0])
    values = trace.values.get((step.edit.start, step.edit.end)) or [
        value for _, value in trace.outputs.get(step.line, ())
    ]
    keys = {key for value in values for key in loose_keys(value)}

    def gives_it(source: int) -> bool:
        reader, giver = (parent.program.statement_at(line)[0] for line in (way[-1], source))
        holders = {name for name, _, held in trace.variables(reader) if held & keys}
        is_seen = any(keys & loose_keys(value) for _, value in trace.outputs.get(source, ()))
        # A long loop's last value is not in the trace.
        is_set = not holders.isdisjoint(assigned(giver)) and (is_seen or trace.runs[source] > 1)
        return source not in way and (is_set or (is_seen and not assigned(giver)))

    while not parent.is_idle(way[-1]) and (sources := [*filter(gives_it, trace.sources(way[-1]))]):
        way.append(max(sources, key=lambda source: (step.is_unlike_reference(source), source)))
    return way


def parting(version: Version, case: Case) -> list[int]:
    """The line or two between values that the reference has too and a wrong result."""
    made = version.bench.run(version.program.compiled(), case)
    trace, reference = version.trace_on(case), version.reference_on(case)
    wrong = [got for got, ok in zip(made.results or (), case.marks(made), strict=False) if not ok]
    if not wrong or not (wrong[0] % 1).any():
        return []
    keys = loose_keys(wrong[0])
    lines = [at for at, value, is_output in trace.events if is_output and key_of(value) in keys]
    if reference.has(wrong[0]):
        # The value is right as far as it goes, and is returned too soon.
        lines = [line for line in lines if not trace.outputs[line][0][0]]
    for line in (lines := lines[:1]):
        lines += [
            at for at in trace.sources(line) if at not in lines and not reference.agrees(trace, at)
        ]
    # An object's values are not traced, so the fault may lie anywhere behind it.
    is_clear = len({*lines}) <= 2 and all(line in trace.outputs for line in lines)
    return list(dict.fromkeys(lines))[::-1] if is_clear else []


def narrowing(version: Version) -> list[int]:
    """The line that chooses a narrow float type, if the results are off by no more than that."""
    narrowed, gap = version.trace.narrowed, max(version.case.gaps(version.call))
    return [narrowed[0]] if narrowed and version.case.tolerance < gap < 1e-3 else []


@cache
def edges(version: Version) -> list[int]:
    """The lines that act otherwise on the special input that it fails, the likeliest first."""
    if version.case.stage == "random" or version.call.error:
        return []
    blow_up = version.blow_up(version.case)
    return [blow_up[0]] if blow_up else borderline(version) or cut_offs(version)


@cache
def borderline(version: Version) -> list[int]:
    """The line where the call parts from a right one on almost the same input, as at a tie."""
    if version.case.stage != "fixed" or all(version.case.marks(version.call)[:-1]):
        return []
    program, here, parted = version.program, version.trace, []
    for twin in _twins(version):
        if all(twin.marks(version.bench.run(program.compiled(), twin))):
            there = version.trace_on(twin)
            # Code whose arrays only shrink at a tie groups the ties, so its sort is not at fault.
            firsts = ((v, there.values.get(span)) for span, v in here.values.items())
            changes = {np.sign(b[0].size - a[0].size) for a, b in firsts if a and b} - {0}
            for at, (own, other) in enumerate(zip(here.events, there.events, strict=False)):
                if not close(own[1], other[1], 1e-5):
                    statement, _ = program.statement_at(own[0])
                    if changes == {1} and ast.Compare not in map(type, expressions(statement)):
                        return []
                    parted.append((at, statement.lineno))
                    break
    return [line for _, line in sorted(parted)[:1]]


def _twins(version: Version) -> Iterator[Case]:
    """The failing case with one array nudged up or down, by a different amount in each entry."""
    case = version.case
    usual = zip(case.arguments, version.bench.cases[0].arguments, strict=False)
    for at, (array, other) in enumerate(usual):
        # Labels and indices would be no longer valid.
        if isinstance(array, np.ndarray) and np.asarray(other).dtype.kind == "f":
            for size in 1e-9, -1e-9:
                nudged = array + size * np.linspace(1, 2, array.size).reshape(array.shape)
                arguments = *case.arguments[:at], nudged, *case.arguments[at + 1 :]
                with suppress(Exception):
                    right = right_results(version.bench.function, arguments)
                    yield replace(case, arguments=arguments, right=right)


def cut_offs(version: Version) -> list[int]:
    """Lines with an operation that alters a value here, and no ordinary one, as a clip does."""
    program, here = version.program, version.trace.values
    usual = version.trace_on(version.bench.cases[0]).values

    def same(ones: list[Array], others: list[Array]) -> bool:
        pairs = zip(ones, others, strict=False)
        return all(a.shape == b.shape and np.allclose(a, b, 1e-9, 0) for a, b in pairs)

    return [
        line
        for line in reversed(version.trace.outputs)
        if any(
            any((value % 1).any() for value in usual.get(inner, ()))
            and usual.get(outer)
            and same(usual[outer], usual[inner])
            and not same(here.get(outer, []), here.get(inner, []))
            for node in expressions(program.statement_at(line)[0])
            for outer, inner in ((program.span(node), program.span(e)) for e in expressions(node))
        )
    ]
