import numpy as np

from study.grading.checks import Arguments, Function, Messages, Probe, Trial

from . import reference

messages = Messages(__file__)

SAME_PERIOD = messages.mistake("same-period")
TRADES_CANCEL = messages.mistake("trades-cancel")
WRONG_SCALING = messages.mistake("wrong-scaling")

ONE_ASSET = np.array([[1.0], [0.5], [0]]), np.array([[0.3], [-0.1], [0.2]])
WEIGHTS = np.array([[0.5, 0.5], [1, -1], [1, -1], [0, 0], [-2, 0]])
RETURNS = np.array([[1, 7], [-2, -3], [4, -2], [2, 1], [5, 3]]) / 100
RISE_FIRST, FALL_FIRST = np.array([0.25, -0.2, 0.5]), np.array([-0.1, -0.1, 0.5])
MONTHS = np.array([-0.03, 0.05, 0.01])


def a_portfolio(rng: np.random.Generator, periods: int) -> Arguments:
    shape = periods, 3
    return rng.normal(0.2, 1, shape), rng.normal(0.02, 0.1, shape), rng.uniform(0.02, 0.05)


def a_fall(rng: np.random.Generator, extra: int) -> Arguments:
    """A rise, a fall with a pause in it, and a new peak, so that no shortcut finds the depth."""
    course = np.append([0.2, -0.2, -0.1, 0.05, -0.2, 0.6, 0.5], np.zeros(extra))
    return (course + rng.uniform(-0.02, 0.02, len(course)),)


def some_returns(rng: np.random.Generator, n: int) -> Arguments:
    return rng.uniform(-0.03, 0.03, n) + np.resize([0.12, -0.02], n), (4, 12, 52)[n % 3]


ledger = Function(
    reference.net_returns,
    a_portfolio,
    returns=messages.phrases("net"),
    sizes=(2, 3, 5, 6, 9, 17),
    card="tb-net",
)
drawdown = Function(
    reference.max_drawdown,
    a_fall,
    returns=messages.phrases("depth"),
    sizes=(1, 3, 6, 12),
    card="tb-drawdown",
)
sharpe = Function(
    reference.sharpe,
    some_returns,
    returns=messages.phrases("ratio"),
    sizes=(2, 4, 5, 9, 17),
    card="tb-sharpe-form",
)


@ledger.check(messages)
def one_asset(trial: Trial) -> None:
    for cost in 0.0, 0.01:
        trial.compare(ledger, *ONE_ASSET, cost)


@ledger.check(messages)
def long_and_short(trial: Trial) -> None:
    for periods in 2, 3, 5:
        trial.compare(ledger, WEIGHTS[:periods], RETURNS[:periods], 0.005)


@ledger.symptom(SAME_PERIOD)
def earns_its_own_row(probe: Probe) -> bool:
    got = probe(WEIGHTS, RETURNS, 0.0)
    return got.shape == (len(WEIGHTS),) and np.allclose(got, np.sum(WEIGHTS * RETURNS, axis=1))


@ledger.symptom(messages.mistake("extra-period"))
def pads_to_full_length(probe: Probe) -> bool:
    got, right = probe(WEIGHTS, RETURNS, 0.0), probe.expected(WEIGHTS, RETURNS, 0.0)
    is_longer = got.shape == (len(WEIGHTS),)
    return is_longer and (np.allclose(got[1:], right) or np.allclose(got[:-1], right))


@ledger.wrong(
    early_returns=SAME_PERIOD,
    late_weights=SAME_PERIOD,
    free_entry=messages.mistake("free-entry"),
    late_trades=messages.mistake("next-trade"),
    halved=messages.mistake("halved-cost"),
    signed=TRADES_CANCEL,
    netted=TRADES_CANCEL,
    holdings=messages.mistake("cost-on-holdings"),
)
def flawed_ledger(weights: np.ndarray, returns: np.ndarray, cost: float, **on: bool) -> np.ndarray:
    trades = np.diff(weights, axis=0, prepend=weights[:1] if "free_entry" in on else 0)
    trades = weights if "holdings" in on else trades
    trades = trades.sum(axis=1, keepdims=True) if "netted" in on else trades
    turnover = (trades if "signed" in on else abs(trades)).sum(axis=1) / (1 + ("halved" in on))
    held = weights[1:] if "late_weights" in on else weights[:-1]
    gross = np.sum(held * (returns[:-1] if "early_returns" in on else returns[1:]), axis=1)
    return np.asarray(gross - cost * (turnover[1:] if "late_trades" in on else turnover[:-1]))


@ledger.wrong(messages.mistake("no-cost"))
def before_costs(weights: np.ndarray, returns: np.ndarray, cost: float) -> np.ndarray:
    return reference.net_returns(weights, returns, 0)


@drawdown.check(messages)
def falls(trial: Trial) -> None:
    for net in RISE_FIRST, FALL_FIRST, [-0.25], [0.1, -0.5, 7, -0.25], [0.1, -0.1, 0.5, -0.75]:
        trial.compare(drawdown, np.array(net))


@drawdown.check(messages)
def rival_falls(trial: Trial) -> None:
    # The deepest fall need not reach the lowest wealth, start at the highest, or be unbroken.
    for net in [-0.1, 2, -0.5], [-0.1, 2, -0.5, 3, -0.4], [-0.2, 0.1, -0.2]:
        trial.compare(drawdown, np.array(net))
    trial.compare(drawdown, np.full(300, -0.001))


@drawdown.check(messages)
def never_falls(trial: Trial) -> None:
    for net in [0.1, 0.2], [0.0]:
        trial.compare(drawdown, np.array(net))


@drawdown.symptom(messages.mistake("first-loss-missed"), edge=True)
def starts_after_the_first_period(probe: Probe) -> bool:
    return bool(abs(probe(np.array([-0.25, 0, 0.5]))) < 1e-9 < abs(probe(RISE_FIRST)))


@drawdown.wrong(
    added=messages.mistake("not-compounded"),
    amount=messages.mistake("not-relative"),
    overall=messages.mistake("later-peak"),
)
def flawed_depth(net: np.ndarray, **on: bool) -> float:
    wealth = np.append(1, 1 + np.cumsum(net) if "added" in on else np.cumprod(1 + net))
    peak = wealth.max() if "overall" in on else np.maximum.accumulate(wealth)
    return float(np.max((peak - wealth) / (1 if "amount" in on else peak)))


@drawdown.wrong(messages.mistake("worst-period"))
def worst_return(net: np.ndarray) -> float:
    return float(-net.min())


@sharpe.check(messages)
def any_period(trial: Trial) -> None:
    for periods in 12, 252, 1:
        trial.compare(sharpe, MONTHS, periods)
    trial.compare(sharpe, -MONTHS, 12)
    trial.compare(sharpe, np.append(MONTHS, 0), 12)
    trial.compare(sharpe, MONTHS / 100, 252)


@sharpe.wrong(
    daily=messages.mistake("fixed-year"),
    population=messages.mistake("population-deviation"),
    linear=WRONG_SCALING,
    unscaled=WRONG_SCALING,
    variance=messages.mistake("over-variance"),
)
def flawed_ratio(net: np.ndarray, periods: int, **on: bool) -> float:
    spread = net.std(ddof="population" not in on) ** (1 + ("variance" in on))
    power = 1 if "linear" in on else 0 if "unscaled" in on else 0.5
    return float(net.mean() / spread * (252 if "daily" in on else periods) ** power)
