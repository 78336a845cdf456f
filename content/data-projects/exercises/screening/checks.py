from functools import cache
from typing import NamedTuple

import numpy as np

from study.grading.checks import Arguments, Messages, Procedure, Trial, check

from ....shared import referee
from . import reference

messages = Messages(__file__)

MOST_LOSS = 0.25
# The cost of a miss and of a false alarm, and the most that a case may then cost on average.
MOST_COST = {(20.0, 1.0): 0.35, (1.0, 5.0): 0.2}
ESTIMATE_RANGE = 0.5, 2
# With shuffled labels, as shares of the base rate's loss.
LEAST_ESTIMATE_BY_CHANCE = 0.85
LEAST_LOSS_BY_CHANCE = 0.6
# With half of the labels 1 at random. No choice of rows is then easier, so the mark can be close.
LEAST_ESTIMATE_ON_TOSSES = 0.97


class Split(NamedTuple):
    arguments: Arguments
    y_new: np.ndarray

    @property
    def shapes(self) -> referee.Shapes:
        return [self.y_new.shape, self.y_new.shape, ()]


@cache
def splits() -> list[Split]:
    """Three folds for each pair of stakes. They are fixed, so no verdict depends on the seed."""
    from sklearn.datasets import load_breast_cancer

    X, benign = load_breast_cancer(return_X_y=True)
    y, rng = 1 - benign, np.random.default_rng(1)
    return [
        Split((X[train], y[train], X[new], *stakes), y[new])
        for stakes in MOST_COST
        for train, new in referee.folds(rng, len(y), 3)
    ]


@cache
def tossed_splits() -> list[Split]:
    rng = np.random.default_rng(2)
    return [
        Split((X, rng.permutation(len(y)) % 2, *rest), y_new)
        for (X, y, *rest), y_new in splits()[:3]
    ]


screen = Procedure(
    reference.screen,
    lambda rng, size: splits()[0].arguments,
    returns=messages.phrases("p", "flag", "estimate"),
)


def run(trial: Trial, split: Split) -> referee.Results:
    p, flag, estimate = screen.run(trial, split.arguments, split.shapes)
    referee.require(trial, (p >= 0) & (p <= 1), messages.text("not-probabilities"), "0 ≤ p ≤ 1", p)
    referee.require(trial, np.isin(flag, (0, 1)), messages.text("not-flags"), "0, 1", flag)
    return p, flag, estimate


@cache
def good_results() -> list[referee.Results]:
    return [tuple(map(np.asarray, reference.screen(*split.arguments))) for split in splits()]


def log_loss(y: np.ndarray, p: np.ndarray) -> float:
    return float(-np.log(np.where(y, p, 1 - p).clip(1e-15)).mean())


def held_out_loss(ps: list[np.ndarray]) -> float:
    return float(np.mean([log_loss(s.y_new, p) for s, p in zip(splits(), ps, strict=True)]))


def less_sure(p: np.ndarray) -> np.ndarray:
    """The probabilities with a fifth of the logit."""
    positive, negative = (each.clip(1e-15) ** 0.2 for each in (p, 1 - p))
    return positive / (positive + negative)


def cost(flags: list[np.ndarray], stakes: tuple[float, float]) -> float:
    miss, alarm = stakes
    costs = [
        np.where(flag, alarm * (1 - split.y_new), miss * split.y_new).mean()
        for split, flag in zip(splits(), flags, strict=True)
        if split.arguments[3:] == stakes
    ]
    return float(np.mean(costs))


def is_cheap(flags: list[np.ndarray]) -> bool:
    return all(cost(flags, stakes) <= most for stakes, most in MOST_COST.items())


def cheaper_flags(ps: list[np.ndarray]) -> list[np.ndarray]:
    stakes = (split.arguments[3:] for split in splits())
    return [p * miss > (1 - p) * alarm for p, (miss, alarm) in zip(ps, stakes, strict=True)]


def base_rates() -> list[np.ndarray]:
    return [split.arguments[1].mean() for split in splits()]


def promised(trial: Trial, cases: list[Split]) -> float:
    return float(np.mean([run(trial, split)[2] for split in cases]))


def estimate_ratio(trial: Trial) -> float:
    loss = held_out_loss([run(trial, split)[0] for split in splits()])
    return promised(trial, splits()) / max(loss, 1e-9)


def on_training_rows(trial: Trial) -> tuple[float, bool]:
    """The log loss on the rows that it was trained on, and whether that is all it estimates."""
    X, y, _, *stakes = splits()[0].arguments
    p, _, estimate = run(trial, Split((X, y, X, *stakes), y))
    training = log_loss(y, p)
    return training, abs(float(estimate) - training) <= 1e-4 * training + 1e-6


@check(messages)
def probabilities(trial: Trial) -> None:
    ps = [run(trial, split)[0] for split in splits()]
    loss, base, good = map(held_out_loss, (ps, base_rates(), [r[0] for r in good_results()]))
    mark, got = f"≤ {MOST_LOSS:.3f}", f"{loss:.3f}"
    row = messages.text("log-loss"), got, f"{base:.3f}", f"{good:.3f}", mark
    referee.scores(trial, messages.text("base-rate"), row)
    finding = messages.text("loss-found")
    if referee.judge(
        trial, loss <= MOST_LOSS, finding, tried=messages.text("splits"), mark=mark, got=got
    ):
        return
    training = on_training_rows(trial)[0]
    if held_out_loss([1 - p for p in ps]) <= MOST_LOSS:
        trial.blame(messages.mistake("wrong-class"))
    elif all(np.isin(p, (0, 1)).all() for p in ps):
        trial.blame(messages.mistake("labels-for-probabilities"))
    elif training < min(loss, MOST_LOSS) / 4:
        trial.blame(messages.mistake("overconfident"), training=f"{training:.3f}", loss=got)
    elif (tempered := held_out_loss(list(map(less_sure, ps)))) <= MOST_LOSS:
        trial.blame(messages.mistake("too-sure"), tempered=f"{tempered:.3f}", loss=got)
    elif training > loss / 2:
        trial.blame(messages.mistake("underfitted"), training=f"{training:.3f}")


@check(messages)
def decisions(trial: Trial) -> None:
    ps, flags, _ = map(list, zip(*(run(trial, split) for split in splits()), strict=True))
    rivals = flags, cheaper_flags(base_rates()), [r[1] for r in good_results()]
    rows = []
    for stakes, most in MOST_COST.items():
        name = messages.text("stakes", miss=stakes[0], alarm=stakes[1])
        rows.append((name, *(f"{cost(each, stakes):.3f}" for each in rivals), f"≤ {most:.3f}"))
    referee.scores(trial, messages.text("base-rate"), *rows)
    mark, got = (", ".join(row[column] for row in rows) for column in (4, 1))
    # Costs are too noisy to expose a fixed cut, so the first split is also run at other stakes.
    (X, y, X_new, *_), y_new = splits()[0]
    counts = [int(run(trial, Split((X, y, X_new, *each), y_new))[1].sum()) for each in MOST_COST]
    follows = counts[0] > counts[1]
    finding = messages.text(
        "cost-found" if follows else "flags-stay", many=counts[0], few=counts[1]
    )
    holds = follows and is_cheap(flags)
    if referee.judge(trial, holds, finding, tried=messages.text("splits"), mark=mark, got=got):
        return
    cheaper = cheaper_flags(ps)
    stakes = max(MOST_COST, key=lambda stakes: cost(flags, stakes) - cost(cheaper, stakes))
    at_half = all((flag == (p > 0.5)).all() for p, flag in zip(ps, flags, strict=True))
    # Otherwise the fault lies in the probabilities, whatever the cut.
    if is_cheap(cheaper):
        trial.blame(
            messages.mistake("cut-at-half" if at_half else "wrong-cut"),
            miss=stakes[0],
            alarm=stakes[1],
            cost=f"{cost(flags, stakes):.3f}",
            cheaper=f"{cost(cheaper, stakes):.3f}",
        )


@check(messages)
def honest_estimate(trial: Trial) -> None:
    loss = held_out_loss([run(trial, split)[0] for split in splits()])
    estimate, ratio = promised(trial, splits()), estimate_ratio(trial)
    training, is_training_loss = on_training_rows(trial)
    low, high = ESTIMATE_RANGE
    got, mark = f"{ratio:.2f}", f"{low}–{high}"
    figures = {"promised": f"{estimate:.3f}", "loss": f"{loss:.3f}", "ratio": got, "mark": mark}
    finding = messages.text("estimate-found", **figures)
    if is_training_loss:
        finding = messages.text("estimate-in-sample", training=f"{training:.3f}", **figures)
        trial.blame(messages.mistake("training-loss"))
    holds = low <= ratio <= high and not is_training_loss
    referee.judge(trial, holds, finding, tried=messages.text("splits"), mark=mark, got=got)


@check(messages)
def shuffled_labels(trial: Trial) -> None:
    (X, y, *rest), y_new = splits()[0]
    shuffled = np.random.default_rng(2).permutation(y)
    p, _, estimate = run(trial, Split((X, shuffled, *rest), y_new))
    chance, loss = log_loss(y, y.mean()), log_loss(y_new, p)
    # Only the shuffle shows a leak in balancing the classes, and only the tosses show a mild one.
    experiments = [
        ("shuffled", float(estimate), chance, LEAST_ESTIMATE_BY_CHANCE),
        ("tossed", promised(trial, tossed_splits()), np.log(2), LEAST_ESTIMATE_ON_TOSSES),
    ]
    rows = [
        (messages.text(name), f"{yours:.3f}", f"{best:.3f}", f"≥ {share * best:.3f}")
        for name, yours, best, share in experiments
    ]
    trial.table = [("", *map(messages.text, ("promised", "chance", "mark"))), *rows]
    mark, got = (", ".join(row[column] for row in rows) for column in (3, 1))
    is_modest = all(yours >= share * best for _, yours, best, share in experiments)
    finding, (low, high) = messages.text("chance-found"), ESTIMATE_RANGE
    if still_knows := loss < LEAST_LOSS_BY_CHANCE * chance:
        finding = messages.text("still-knows", loss=f"{loss:.3f}")
        trial.blame(messages.mistake("outside-knowledge"))
    elif estimate < chance / 2 and estimate == promised(trial, splits()[:1]):
        trial.blame(messages.mistake("fixed-estimate"))
    # An estimate that is far off on the true labels too may be no log loss at all.
    elif not is_modest and low <= estimate_ratio(trial) <= high and not on_training_rows(trial)[1]:
        trial.blame(messages.mistake("leaking-estimate"))
    holds, tried = is_modest and not still_knows, messages.text("random-labels")
    referee.judge(trial, holds, finding, tried=tried, mark=mark, got=got)


@check(messages)
def rows_alone(trial: Trial) -> None:
    referee.judge_rows_alone(trial, screen, splits()[0].arguments, splits()[0].shapes)
