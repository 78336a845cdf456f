import numpy as np

from study.grading.checks import Arguments, Function, Messages, Probe, Trial

from . import reference

messages = Messages(__file__)

POOLED = messages.mistake("pooled-days")
NOT_RANKED = messages.mistake("not-ranked")
WRONG_WEIGHTS = messages.mistake("wrong-weights")
CORRECTED = messages.mistake("corrected")

PLAIN = np.array([[1.0, 2, 3, 4], [8, 5, 7, 9]]), np.array([[-1.0, 2, 0, 9], [4, 3, 5, 1]])
TIED = np.array([[5.0, 5, 7, 9], [2, 1, 2, 2]]), np.array([[4.0, 3, 2, 1], [1, 2, 4, 3]])
BOTH_TIED = np.array([[0.0, 3, 0, 1, 3, 3]]), np.array([[-1.0, 2, 2, 0, 0, 5]])
STEP = np.array([0.2, 0.2, 0.2, 0, 0, 0])


def some_days(rng: np.random.Generator, days: int) -> Arguments:
    score, noise = rng.normal(size=(2, days, 14))
    return score + rng.normal(size=(days, 1)), np.exp((score + noise) / 2) - 1


def a_series(rng: np.random.Generator, n: int) -> Arguments:
    """A trend keeps the first autocovariances well above 0."""
    return np.linspace(-1, 5, n) + rng.uniform(-1, 1, n), 2 + n % 3


def correlations(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return np.diag(np.corrcoef(a, b), len(a))


ic = Function(
    reference.rank_ic,
    some_days,
    returns=messages.phrases("ic"),
    sizes=(1, 3, 4, 5, 7),
    ready_made=("spearmanr", "spearmanrho"),
    card="tb-ic-by-hand",
)
se = Function(
    reference.newey_west_se,
    a_series,
    returns=messages.phrases("se"),
    sizes=(12, 16, 20, 31),
    ready_made=("cov_hac_simple",),
    card="tb-nw-form",
)


@ic.check(messages)
def by_hand(trial: Trial) -> None:
    trial.compare(ic, *PLAIN)
    trial.compare(ic, np.array([[1.0, 2], [3, 4]]), np.array([[-1.0, -2], [2, 1]]))


@ic.check(messages)
def close_values(trial: Trial) -> None:
    trial.compare(ic, PLAIN[0], PLAIN[1] / 1e9)
    trial.compare(ic, PLAIN[0] / 1e9, PLAIN[1])
    close = np.array([[1.0, 1.000001, 3, 4]]), np.array([[2.0, 5, 1, 1.000001]])
    trial.compare(ic, *close)


@ic.check(messages)
def ties(trial: Trial) -> None:
    for score, future in TIED, TIED[::-1], BOTH_TIED:
        trial.compare(ic, score, future)


@ic.symptom(POOLED)
def correlates_everything(probe: Probe) -> bool:
    got, pooled = probe(*PLAIN), probe.expected(*(each.reshape(1, -1) for each in PLAIN))
    return np.allclose(got, pooled)


@ic.symptom(messages.mistake("averaged-days"))
def returns_the_mean(probe: Probe) -> bool:
    return np.allclose(probe(*PLAIN), probe.expected(*PLAIN).mean())


@ic.symptom(messages.mistake("across-days"))
def correlates_each_asset(probe: Probe) -> bool:
    got, by_asset = probe(*PLAIN), probe.expected(PLAIN[0].T, PLAIN[1].T)
    return got.shape == by_asset.shape and np.allclose(got, by_asset)


@ic.symptom(messages.mistake("ties"), edge=True)
def mishandles_ties(probe: Probe) -> bool:
    is_wrong = not (probe.is_right(*TIED) and probe.is_right(*TIED[::-1]))
    has_average_ranks = is_wrong and (uses_the_shortcut(probe) or ignores_lost_spread(probe))
    return probe.is_right(*PLAIN) and is_wrong and not has_average_ranks


@ic.symptom(messages.mistake("shortcut"), edge=True)
def uses_the_shortcut(probe: Probe) -> bool:
    a, b = map(reference.centred_ranks, TIED)
    return probe.is_right(*PLAIN) and np.allclose(probe(*TIED), 1 - np.sum((a - b) ** 2, 1) / 10)


@ic.symptom(messages.mistake("tied-spread"), edge=True)
def ignores_lost_spread(probe: Probe) -> bool:
    a, b = map(reference.centred_ranks, TIED)
    got, products = probe(*TIED), np.sum(a * b, 1)
    return probe.is_right(*PLAIN) and any(
        np.allclose(got, products / np.sum(ranks**2, 1)) for ranks in (a, b)
    )


@ic.wrong("tied-spread")
def over_one_variance(score: np.ndarray, future: np.ndarray) -> np.ndarray:
    a, b = reference.centred_ranks(score), reference.centred_ranks(future)
    return np.asarray(np.sum(a * b, 1) / np.sum(a * a, 1))


@ic.wrong(raw_score=NOT_RANKED, raw_future=NOT_RANKED)
def on_values(score: np.ndarray, future: np.ndarray, **on: bool) -> np.ndarray:
    a = score if "raw_score" in on else reference.centred_ranks(score)
    return correlations(a, future if "raw_future" in on else reference.centred_ranks(future))


@ic.wrong(messages.mistake("order-not-rank"))
def on_positions(score: np.ndarray, future: np.ndarray) -> np.ndarray:
    return correlations(score.argsort(), future.argsort())


@ic.wrong(POOLED)
def ranks_all_days_together(score: np.ndarray, future: np.ndarray) -> np.ndarray:
    a, b = (reference.centred_ranks(x.reshape(1, -1)).reshape(x.shape) for x in (score, future))
    return correlations(a, b)


@se.check(messages)
def few_days(trial: Trial) -> None:
    for lags in 1, 0, 2, 5:
        trial.compare(se, STEP, lags)
    trial.compare(se, np.array([1.0, 4]), 1)
    trial.compare(se, STEP / 1000, 1)


@se.check(messages)
def alternating(trial: Trial) -> None:
    for lags in 1, 3:
        trial.compare(se, np.array([2.0, -1, 3, -2, 1, 0]), lags)


@se.wrong(
    flat=messages.mistake("no-weights"),
    steep=WRONG_WEIGHTS,
    short=messages.mistake("last-lag-missed"),
    once=messages.mistake("counted-once"),
    pairs=messages.mistake("divided-by-pairs"),
    corrected=CORRECTED,
    uncentred=messages.mistake("not-centred"),
    squared=messages.mistake("no-root"),
)
def flawed_se(x: np.ndarray, lags: int, **on: bool) -> float:
    n, d = len(x), x if "uncentred" in on else x - x.mean()
    variance = d @ d / n
    for lag in range(1, lags + ("short" not in on)):
        weight = 1 if "flat" in on else 1 - lag / (lags + ("steep" not in on))
        covariance = d[lag:] @ d[:-lag] / (n - lag * ("pairs" in on))
        variance += (1 if "once" in on else 2) * weight * covariance
    return float(abs(variance / (n - ("corrected" in on))) ** (1 if "squared" in on else 0.5))


@se.wrong(sample=CORRECTED, always=messages.mistake("lags-ignored"))
def as_if_independent(x: np.ndarray, lags: int, **on: bool) -> float:
    variance = reference.newey_west_se(x, 0 if "always" in on else lags) ** 2
    return float(np.sqrt(variance + ("sample" in on) * (x.var(ddof=1) - x.var()) / len(x)))


@se.wrong(messages.mistake("not-of-the-mean"))
def of_one_day(x: np.ndarray, lags: int) -> float:
    return float(reference.newey_west_se(x, lags) * np.sqrt(len(x)))
