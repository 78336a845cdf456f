from collections.abc import Mapping

import numpy as np

from study.grading.checks import Arguments, Function, Messages, Probe, Trial

from . import reference

messages = Messages(__file__)

BONFERRONI = messages.mistake("bonferroni")
TIES = messages.mistake("tied-places")
SHARED = {
    "unsorted": messages.mistake("not-sorted"),
    "left_sorted": messages.mistake("left-sorted"),
    "sorted_twice": messages.mistake("sorted-twice"),
    "raw": messages.mistake("no-running-pass"),
    "other_end": messages.mistake("wrong-direction"),
    "mirrored": messages.mistake("places-reversed"),
}

PLAIN = np.array([0.03, 0.2, 0.01, 0.033])
LARGE = np.array([0.6, 0.9, 0.02, 0.7])
TIED = np.array([0.02, 0.125, 0.02, 0.3, 0.125])


def some_p_values(rng: np.random.Generator, m: int) -> Arguments:
    """The two smallest are close, so a running pass matters, and no product reaches 1."""
    smallest = rng.uniform(0.008, 0.012) * np.array([1, 1.05])
    return (np.roll(np.append(smallest, np.sort(rng.uniform(0.04, 0.08, m - 2))), 2),)


holm = Function(
    reference.holm,
    some_p_values,
    returns=messages.phrases("adjusted"),
    sizes=(5, 7, 9, 12),
    ready_made=("multipletests",),
    card="tb-holm",
)
bh = Function(
    reference.benjamini_hochberg,
    some_p_values,
    returns=messages.phrases("adjusted"),
    sizes=(5, 7, 9, 12),
    ready_made=("multipletests", "fdrcorrection", "false_discovery_control"),
    card="tb-bh",
)


def add_checks(function: Function) -> None:
    @function.check(messages)
    def by_hand(trial: Trial) -> None:
        for p in PLAIN, np.array([0.3]), np.array([0.042, 0.04, 0.043, 0.041]):
            trial.compare(function, p)

    @function.check(messages)
    def large_and_equal(trial: Trial) -> None:
        for p in LARGE, TIED, np.array([1.0, 0, 0.25]), np.full(3, 0.125):
            trial.compare(function, p)

    @function.check(messages)
    def many(trial: Trial) -> None:
        trial.compare(function, trial.rng.uniform(size=40) ** 4)

    @function.symptom(TIES, edge=True)
    def mishandles_ties(probe: Probe) -> bool:
        return probe.is_right(PLAIN) and not probe.is_right(TIED)

    @function.wrong(BONFERRONI)
    def multiplies_all_alike(p: np.ndarray) -> np.ndarray:
        return np.minimum(len(p) * p, 1)


add_checks(holm)
add_checks(bh)


@holm.symptom(messages.mistake("not-capped"), edge=True)
def exceeds_one(probe: Probe) -> bool:
    return bool(probe(LARGE).max() > 1)


def flawed(p: np.ndarray, factors: np.ndarray, upwards: bool, on: Mapping[str, bool]) -> np.ndarray:
    order = np.arange(len(p)) if "unsorted" in on else np.argsort(p)
    values = p[order] * (factors[::-1] if "mirrored" in on else factors)
    if "raw" not in on:
        step = 1 if upwards != ("other_end" in on) else -1
        is_maximum = upwards != ("other_pass" in on)
        values = (np.maximum if is_maximum else np.minimum).accumulate(values[::step])[::step]
    if "left_sorted" not in on:
        values = values[order if "sorted_twice" in on else np.argsort(order)]
    return np.asarray(np.minimum(values, 1))


@holm.wrong(**SHARED, other_pass=SHARED["other_end"], one_fewer=messages.mistake("one-fewer"))
def flawed_holm(p: np.ndarray, **on: bool) -> np.ndarray:
    return flawed(p, np.arange(len(p), 0, -1) - ("one_fewer" in on), True, on)


@bh.wrong(**SHARED, other_pass=SHARED["other_end"])
def flawed_bh(p: np.ndarray, **on: bool) -> np.ndarray:
    return flawed(p, len(p) / np.arange(1, len(p) + 1), False, on)
