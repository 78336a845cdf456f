"""Finds the known wrong implementation, and the factor, that give a solution's results."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations

import numpy as np
from msgspec import Struct

from study.grading.api.calls import Arguments, Array, Call, Implementation, call, right_results
from study.grading.api.function import Function
from study.grading.diagnosis.general_mistakes import FoundMistake, general
from study.grading.messages import Pitfall

# Loose enough to see past a small epsilon; far tighter than any two known mistakes are alike.
_MATCH_TOLERANCE = 2e-4
# A factor nearer to 1 is more likely the trace of some other mistake.
_LEAST_FACTOR_ERROR = 0.02
_MOST_AT_ONCE = 3


class Sample(Struct, frozen=True):
    """The solution's answer to an ordinary example."""

    rows: int
    call: Call


def resemblance(function: Function, samples: Sequence[Sample]) -> tuple[list[FoundMistake], bool]:
    """The fewest mistakes that explain each result, and whether every result is explained."""
    candidates = sorted(_candidates(function), key=lambda candidate: len(candidate[1]))

    @cache
    def results(implementation: Implementation, sample: int) -> tuple[Array, ...] | None:
        return call(function, implementation, samples[sample].call.arguments).results

    def factors(implementation: Implementation, part: int) -> list[FoundMistake] | None:
        ratios = []
        for index, sample in enumerate(samples):
            model, own = results(implementation, index), sample.call.results
            ratio = _ratio(own[part], model[part]) if own and model else None
            if ratio is None:
                return None
            ratios.append(ratio)
        return _factors(function, samples, ratios)

    def is_constant(implementation: Implementation, part: int) -> bool:
        found = (results(implementation, index) or () for index in range(len(samples)))
        return len({each[part].tobytes() for each in found}) == 1

    parts = informative_results(function, samples[-1].call.arguments)

    def simplest(part: int) -> list[FoundMistake] | None:
        best: tuple[tuple[int, ...], list[FoundMistake]] | None = None
        for implementation, made in candidates:
            if best and len(made) > len(best[1]):
                break
            if (extra := factors(implementation, part)) is not None:
                # Two similar mistakes can mimic an unknown one: another result must confirm them.
                similar = {id for pitfall in made for id in (pitfall.id, *pitfall.hides)}
                twice = any(found.pitfall.id in similar for found in extra)
                if twice and all(factors(implementation, other) != [] for other in parts):
                    continue
                # Many mistakes drive a result to its limit, as a p-value to 1.
                if is_constant(implementation, part) and any(
                    factors(implementation, other) != [] for other in parts
                ):
                    continue
                explanation = [FoundMistake(pitfall) for pitfall in made] + extra
                # On a tie: the one that fits the other results too, then the more specific.
                fits = [factors(implementation, other) for other in parts]
                rank = len(explanation), fits.count(None), len(extra), sum(map(bool, fits))
                if not best or rank < best[0]:
                    best = rank, explanation
        return best[1] if best else None

    explanations = {function.returns[part]: simplest(part) for part in parts}
    mistakes = [
        FoundMistake(found.pitfall, {"result": name, **found.observed})
        for name, explanation in explanations.items()
        for found in explanation or []
    ]
    return mistakes, None not in explanations.values()


def informative_results(function: Function, arguments: Arguments) -> list[int]:
    """The indices of the results to go by. Labels and indices agree by chance: they come last."""
    right = right_results(function, arguments)
    numbers = [part for part, result in enumerate(right) if (result != result.round()).any()]
    return numbers or list(range(len(right)))


def _candidates(function: Function) -> Iterator[tuple[Implementation, list[Pitfall]]]:
    yield function.reference, []
    for wrong in function.wrongs:
        always = [wrong.mistake] if isinstance(wrong.mistake, Pitfall) else []
        for count in range(0 if always else 1, _MOST_AT_ONCE + 1):
            for switches in combinations(wrong.switches, count):
                yield wrong.variant(*switches), always + [wrong.switches[s] for s in switches]


def _ratio(got: Array, model: Array) -> float | None:
    """The k for which got = k * model, if there is one; nan if both are zero."""
    got, model = got.squeeze(), model.squeeze()
    if got.shape != model.shape:
        return None
    known = ~(np.isnan(got) & np.isnan(model))
    got, model = got[known], model[known]
    if not (np.isfinite(got).all() and np.isfinite(model).all()):
        return None
    if np.abs(model).max(initial=0) < 1e-12:
        return np.nan if np.abs(got).max(initial=0) < 1e-12 else None
    ratio = float(np.vdot(got, model) / np.vdot(model, model))
    misfit = np.abs(got - ratio * model).max()
    return ratio if misfit < _MATCH_TOLERANCE * np.abs(got).max() else None


def _factors(
    function: Function, samples: Sequence[Sample], measured: list[float]
) -> list[FoundMistake] | None:
    """The general mistakes that account for the ratios, or None if none do."""
    kept = [(r, s) for r, s in zip(measured, samples, strict=True) if not np.isnan(r)]
    if len(kept) < 2:
        return None
    ratios = np.array([ratio for ratio, _ in kept])
    rows = np.array([sample.rows for _, sample in kept])
    divisors = [rows]
    if function.mean:
        columns = np.array([(np.shape(s.call.arguments[0]) or (1,))[-1] for _, s in kept])
        divisors += [rows**0, rows - 1, rows + 1, rows**2, columns, rows * columns]
    for index, divisor in enumerate(divisors):
        constants = ratios * divisor / rows
        constant = float(constants[-1])
        if not constant or not np.allclose(constants, constant, rtol=_MATCH_TOLERANCE, atol=0):
            continue
        observed = {"rows": rows[-1], "factor": abs(float(ratios[-1])), "divisor": divisor[-1]}
        if index == 1 and constant < 0.6 and np.isclose(1 / constant, abs(round(1 / constant))):
            return [general("wrong-divisor", rows=rows[-1], divisor=round(1 / constant))]
        factors = []
        if index:
            factors.append(general("sum-not-mean" if index == 1 else "wrong-divisor", **observed))
        if constant < 0:
            factors.append(general("sign-flipped"))
        if abs(abs(constant) - 1) > _LEAST_FACTOR_ERROR:
            factors.append(general("constant-factor", factor=abs(constant)))
        return factors
    return None
