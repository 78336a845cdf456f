"""Naming the mistakes in a failed solution, from its behaviour alone."""

import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stdout, suppress
from io import StringIO
from itertools import islice, product

import numpy as np

from study.grading.api.calls import (
    Arguments,
    Array,
    Call,
    Implementation,
    Inconclusive,
    Probe,
    call,
    close,
    right_results,
)
from study.grading.api.display import shape_text, show, spaced
from study.grading.api.function import Function
from study.grading.api.suite import Suite, run_check
from study.grading.api.trial import Submission, Trial
from study.grading.diagnosis.general_mistakes import FoundMistake, general
from study.grading.diagnosis.resemblance import Sample, informative_results, resemblance
from study.grading.messages import Pitfall, fill
from study.grading.report import Mistake
from study.language import tr

# Failed calls, each with the stage of the check that made it.
Failures = Sequence[tuple[str, Call]]


def root_causes(
    suite: Suite, solution: Submission, trials: Mapping[str, Trial], seed: int
) -> tuple[Mistake, ...]:
    """Each mistake once, in the first function that makes it."""
    named: list[tuple[Pitfall, Mistake]] = []
    faulty: list[Function] = []
    quiet = warnings.catch_warnings(action="ignore")
    with quiet, np.errstate(all="ignore"), redirect_stdout(StringIO()):
        for function in suite.functions:
            if not (failures := _failures(suite, function, trials)):
                continue
            mistakes, complete = _diagnose(function, solution, failures)
            if faulty:
                # It may only be passing on the errors of a function that it calls.
                with _replaced_by_references(solution, faulty):
                    checks = suite.checks_of(function)
                    again = {check.name: run_check(check, solution, seed) for check in checks}
                    failures = _failures(suite, function, again)
                    own = _diagnose(function, solution, failures)[0] if failures else []
                ids = {found.pitfall.id for found in mistakes}
                mistakes = [s for s in own if s.pitfall.id in ids or not complete]
            faulty.append(function)
            for found in mistakes:
                if not any(_is_same(found.pitfall, earlier) for earlier, _ in named):
                    named.append((found.pitfall, _as_reported(found, function)))
    return tuple(mistake for _, mistake in named)


def _is_same(one: Pitfall, other: Pitfall) -> bool:
    """Whether two mistakes are one. An author may have given one id to two different ones."""
    return one.id == other.id and bool(one.en == other.en or one.same_as or other.same_as)


def _as_reported(found: FoundMistake, function: Function) -> Mistake:
    pitfall = found.pitfall
    message = fill(tr(pitfall.en, pitfall.zh), {"result": function.returns[0], **found.observed})
    card = pitfall.card or function.cards.get(pitfall.id, function.card)
    return Mistake(pitfall.id, spaced(message), card)


def _failures(suite: Suite, function: Function, trials: Mapping[str, Trial]) -> Failures:
    return [
        (check.stage, failure.call)
        for check in suite.checks_of(function)
        for failure in trials[check.name].failures
        if failure.call
    ]


@contextmanager
def _replaced_by_references(solution: Submission, functions: Sequence[Function]) -> Iterator[None]:
    defined = vars(solution.module)
    own = {function.name: defined[function.name] for function in functions}
    defined.update({function.name: function.reference for function in functions})
    try:
        yield
    finally:
        defined.update(own)


def _diagnose(
    function: Function, solution: Submission, failures: Failures
) -> tuple[list[FoundMistake], bool]:
    """The mistakes, and whether they account for all that it does on ordinary inputs."""
    own: Implementation = getattr(solution.module, function.name)
    # The same examples whatever the seed, so that a mistake always gets the same name.
    rng = np.random.default_rng(0)
    samples = [
        Sample(size, call(function, own, function.example(rng, size)))
        for size in function.sizes[-4:]
    ]
    changed = [name for _, made in failures for name in made.changed]
    changes = [general("changes-input", argument=name) for name in changed[:1]]
    if _keeps_state(function, own, samples, failures):
        return [general("not-repeatable"), *changes], True
    if _is_swapped(function, samples[-1].call):
        order = ", ".join(map(str, function.returns))
        return [general("results-swapped", order=order), *changes], True
    matched, complete = resemblance(function, samples)
    probe = Probe(function, own)
    understood = complete or all(_is_right(function, sample.call) for sample in samples)
    particular = [*matched, *_symptoms(function, probe, understood)]
    common = [
        *_wrong_shapes(function, failures),
        *_ignored_settings(function, own, samples[-1]),
        *(_overflow(samples, failures) if understood else ()),
        *_wrong_default(function, probe, failures),
        *_rounding(function, samples),
        *changes,
    ]
    hidden = {id for found in particular for id in (found.pitfall.id, *found.pitfall.hides)}
    return particular + [s for s in common if s.pitfall.id not in hidden], complete


def _is_right(function: Function, made: Call) -> bool:
    pairs = zip(made.results or (), right_results(function, made.arguments), strict=False)
    return bool(made.results) and all(close(a, b, function.tolerance) for a, b in pairs)


def _alike(one: Sequence[Array] | None, other: Sequence[Array] | None) -> bool:
    if one is None or other is None:
        return False
    pairs = zip(one, other, strict=True)
    return all(close(np.nan_to_num(a), np.nan_to_num(b), 1e-12) for a, b in pairs)


def _keeps_state(
    function: Function, own: Implementation, samples: Sequence[Sample], failures: Failures
) -> bool:
    for made in samples[0].call, failures[0][1], failures[-1][1]:
        again = call(function, own, made.arguments)
        if made.results and again.results and not _alike(made.results, again.results):
            return True
    probe, rng = Probe(function, own), np.random.default_rng(1)
    with suppress(Inconclusive):
        # Right in themselves, so they failed because a later call overwrote them.
        if all(stage == "repeat" and probe.is_right(*made.arguments) for stage, made in failures):
            return True
        # A cache by shape: right on each size that it has not met, and wrong on the next such.
        return all(
            probe.is_right(*function.example(rng, size))
            and not probe.is_right(*function.example(rng, size))
            for size in range(function.sizes[-1] + 2, function.sizes[-1] + 6)
        )
    return False


def _is_swapped(function: Function, made: Call) -> bool:
    right, got = right_results(function, made.arguments), made.results or ()
    shapes = [result.shape for result in right]
    if shapes != shapes[::-1]:
        return [result.shape for result in got] == shapes[::-1]
    backwards = (close(a, b, function.tolerance) for a, b in zip(got[::-1], right, strict=True))
    return bool(got) and all(backwards) and not _is_right(function, made)


def _wrong_shapes(function: Function, failures: Failures) -> Iterator[FoundMistake]:
    """The first wrong number or order of axes. A wrong length usually has another cause."""
    for _, made in failures:
        if isinstance(made.error, ValueError) and "broadcast" in str(made.error):
            yield general("shapes-clash")
            return
        right = right_results(function, made.arguments)
        for name, got, expected in zip(function.returns, made.results or (), right, strict=False):
            if got.ndim != expected.ndim or got.shape[::-1] == expected.shape != got.shape:
                shapes = {"got": shape_text(got.shape), "expected": shape_text(expected.shape)}
                yield general("wrong-shape", result=name, **shapes)
                return


def _ignored_settings(
    function: Function, own: Implementation, sample: Sample
) -> Iterator[FoundMistake]:
    arguments = sample.call.arguments

    def moves(implementation: Implementation, other: Arguments, part: int) -> bool | None:
        before, after = (call(function, implementation, a).results for a in (arguments, other))
        if before is None or after is None or np.isinf(before[part]).any():
            return None
        if np.isnan(before[part]).any() and not function.gives_nan:
            return None
        return not _alike([before[part]], [after[part]])

    rng = np.random.default_rng(1)
    other_data = function.example(rng, sample.rows)
    for name, part in product(function.settings, informative_results(function, arguments)):
        at = list(function.parameters).index(name)
        one = arguments[at]
        if isinstance(one, int | float):
            values = [one * 2, one + 1 if isinstance(one, int) else one / 2]
        else:
            values = [function.example(rng, sample.rows)[at] for _ in range(8)]
        tries = ((*arguments[:at], value, *arguments[at + 1 :]) for value in values)
        varied = list(islice((t for t in tries if moves(function.reference, t, part)), 2))
        if (
            varied
            and all(moves(own, other, part) is False for other in varied)
            # A constant answer ignores everything, and has some other cause.
            and moves(own, other_data, part)
        ):
            shown = {"one": show(one), "other": show(varied[0][at])}
            yield general("ignores-argument", argument=name, result=function.returns[part], **shown)


def _symptoms(function: Function, probe: Probe, understood: bool) -> Iterator[FoundMistake]:
    for pitfall, symptom, edge in function.symptoms:
        if edge and not understood:
            continue
        # Results of the wrong shape can trip an experiment up, and then it shows nothing.
        with suppress(Inconclusive, ValueError, TypeError, IndexError):
            if observed := symptom(probe):
                yield FoundMistake(pitfall, observed if isinstance(observed, dict) else {})


def _overflow(samples: Sequence[Sample], failures: Failures) -> Iterator[FoundMistake]:
    if all(sample.call.results and not _overflow_in(sample.call) for sample in samples):
        found = [
            got for stage, made in failures if stage == "extreme" and (got := _overflow_in(made))
        ]
        yield from (general("overflow", got=got) for got in found[:1])


def _overflow_in(made: Call) -> str | None:
    # math.log(0) raises a ValueError, in words that differ between versions of Python.
    domain = isinstance(made.error, ValueError) and any(
        words in str(made.error) for words in ("math domain", "expected a positive")
    )
    if domain or isinstance(made.error, ArithmeticError):
        return type(made.error).__name__
    values = (value for result in made.results or () for value in result[~np.isfinite(result)])
    return next(map(str, values), None)


def _wrong_default(function: Function, probe: Probe, failures: Failures) -> Iterator[FoundMistake]:
    defaults = [parameter.default for parameter in function.parameters.values()]
    for _, made in failures:
        if (left_out := defaults[len(made.arguments) :]) and not made.changed:
            with suppress(Inconclusive):
                if probe.is_right(*made.arguments, *left_out) and (
                    made.error or not probe.is_right(*made.arguments)
                ):
                    yield general("wrong-default")
            return


def _rounding(function: Function, samples: Sequence[Sample]) -> Iterator[FoundMistake]:
    calls = [(s.call.results, right_results(function, s.call.arguments)) for s in samples]
    for part, name in enumerate(function.returns):
        if any(got is None or got[part].shape != right[part].shape for got, right in calls):
            continue
        got = np.concatenate([got[part].ravel() for got, _ in calls if got])
        right = np.concatenate([right[part].ravel() for _, right in calls])
        single = (got == got.astype(np.float32)).all() and close(got, right, 1e-5)
        short = any(
            close(got, got.round(digits), 1e-15) and close(got, right, 10.0**-digits)
            for digits in range(2, 8)
        )
        if (single or short) and not close(got, right, function.tolerance):
            yield general("rounded", result=name)
