from collections.abc import Callable
from statistics import NormalDist

import numpy as np

from study.grading.checks import Arguments, Function, Messages, Probe, Trial

from . import reference

messages = Messages(__file__)

Statistic = Callable[[np.ndarray], float]

THREE = np.array([0.0, 3, 9])
PAIRS = np.array([[1.0, 2], [5, 1], [3, 8]])
DRAWS = np.array([[0, 0, 1], [2, 1, 0], [2, 1, 2], [1, 2, 1], [2, 2, 2]])


def mean(sample: np.ndarray) -> float:
    return float(np.mean(sample))


def largest(sample: np.ndarray) -> float:
    return float(np.max(sample))


def root_mean_square(sample: np.ndarray) -> float:
    return float(np.sqrt(np.mean(np.square(sample))))


def mean_product_of_columns(sample: np.ndarray) -> float:
    first, second = np.transpose(sample)
    return float(np.mean(first * second))


def total_change(sample: np.ndarray) -> float:
    return float(np.sum(np.diff(sample)))


def mean_of_first_column(sample: np.ndarray) -> float:
    return float(np.mean(sample[:, 0]))


def example(rng: np.random.Generator, rows: int) -> Arguments:
    data = (rng.exponential(3, rows) - 1).round(3)
    indices = rng.integers(rows, size=(2 * rows + 4, rows))
    return root_mean_square, data, indices, float(rng.choice([0.72, 0.84, 0.88]))


interval = Function(
    reference.bootstrap_interval,
    example,
    returns=messages.phrases("low", "high"),
    sizes=(2, 5, 8, 9, 12, 15),
    card="inf-percentile",
)


@interval.check(messages)
def by_hand(trial: Trial) -> None:
    for level in 0.5, 0.8, 0.2, 0.975:
        trial.compare(interval, mean, THREE, DRAWS, level)
    trial.compare(interval, mean, THREE, DRAWS[:2], 0.5)


@interval.check(messages)
def default_level(trial: Trial) -> None:
    trial.compare(interval, mean, THREE, DRAWS)


@interval.check(messages)
def other_statistics(trial: Trial) -> None:
    for stat in largest, root_mean_square, total_change:
        trial.compare(interval, stat, THREE - 5, DRAWS, 0.6)


@interval.check(messages)
def whole_rows(trial: Trial) -> None:
    trial.compare(interval, mean_product_of_columns, PAIRS, DRAWS, 0.8)
    trial.compare(interval, mean, PAIRS, DRAWS, 0.8)
    trial.compare(interval, mean_of_first_column, PAIRS[:, :1], DRAWS, 0.5)


@interval.symptom(messages.mistake("rows-split"), edge=True)
def needs_one_column(probe: Probe) -> bool:
    case = mean_product_of_columns, PAIRS, DRAWS, 0.8
    return probe.is_right(root_mean_square, THREE, DRAWS, 0.8) and bool(
        probe.error(*case) or not probe.is_right(*case)
    )


@interval.wrong("rows-split")
def flattened(
    stat: Statistic, data: np.ndarray, indices: np.ndarray, level: float = 0.95
) -> tuple[float, float]:
    return reference.bootstrap_interval(stat, data.ravel(), indices, level)


@interval.wrong(
    whole_tails=messages.mistake("tails-not-halved"),
    fixed_level=messages.mistake("level-ignored"),
    percent=messages.mistake("percent"),
    means=messages.mistake("stat-ignored"),
    distinct=messages.mistake("repeats-dropped"),
    reflected=messages.mistake("reflected"),
    shrunk=messages.mistake("divided-by-root-b"),
    raw=messages.mistake("quantiles-of-data"),
)
def flawed(
    stat: Statistic, data: np.ndarray, indices: np.ndarray, level: float = 0.95, **on: bool
) -> tuple[float, float]:
    stat = mean if "means" in on else stat
    values = [stat(data[np.unique(rows) if "distinct" in on else rows]) for rows in indices]
    tail = (0.05 if "fixed_level" in on else 1 - level) / (1 if "whole_tails" in on else 2)
    shares = np.array([tail, 1 - tail]) / (100 if "percent" in on else 1)
    ends = np.quantile(data if "raw" in on else values, shares)
    if "shrunk" in on:
        ends = np.mean(values) + (ends - np.mean(values)) / np.sqrt(len(values))
    low, high = 2 * stat(data) - ends[::-1] if "reflected" in on else ends
    return low, high


MANY = example(np.random.default_rng(0), 12)[:3]
VALUES = np.array([root_mean_square(MANY[1][rows]) for rows in MANY[2]])


def is_a_normal_interval(probe: Probe, divisor: float) -> bool:
    """Whether it is about 1.96 of the values' standard deviations, over the divisor, each way."""
    low, high = probe(*MANY, 0.95)
    centres = VALUES.mean(), root_mean_square(MANY[1])
    reach = (high - low) / 2 * divisor / VALUES.std()
    return bool(np.isclose((low + high) / 2, centres).any() and 1.95 < reach < 2.1)


@interval.symptom(messages.mistake("normal-interval"))
def uses_the_spread(probe: Probe) -> bool:
    return is_a_normal_interval(probe, 1)


@interval.symptom(messages.mistake("divided-by-root-b"))
def shrinks_the_spread(probe: Probe) -> bool:
    return is_a_normal_interval(probe, np.sqrt(len(VALUES)))


@interval.wrong("normal-interval")
def symmetric(
    stat: Statistic, data: np.ndarray, indices: np.ndarray, level: float = 0.95
) -> tuple[float, float]:
    reach = NormalDist().inv_cdf((1 + level) / 2) * np.std([stat(data[rows]) for rows in indices])
    return stat(data) - reach, stat(data) + reach


@interval.symptom(messages.mistake("no-interpolation"))
def picks_neighbours(probe: Probe) -> bool:
    ordered = np.sort(VALUES)
    got, right = probe(*MANY, 0.8), probe.expected(*MANY, 0.8)
    places = np.searchsorted(ordered, right)
    return all(
        np.isclose(end, ordered[at - 2 : at + 2]).any() for end, at in zip(got, places, strict=True)
    )


@interval.wrong("no-interpolation")
def nearest(
    stat: Statistic, data: np.ndarray, indices: np.ndarray, level: float = 0.95
) -> tuple[float, float]:
    values = [stat(data[rows]) for rows in indices]
    low, high = np.quantile(values, [(1 - level) / 2, (1 + level) / 2], method="nearest")
    return low, high
