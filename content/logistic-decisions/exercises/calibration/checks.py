from collections.abc import Iterator

import numpy as np

from study.grading.checks import Function, Messages, Probe, Trial, borrow

from ....shared import data, losses
from .reference import platt_scale as right

messages = Messages(__file__)

roc_auc = borrow(__file__, "../ranking/reference.py").roc_auc

Scored = tuple[np.ndarray, np.ndarray, np.ndarray]


def as_if_drawn(logits: np.ndarray) -> np.ndarray:
    """Labels by a golden-ratio sequence, which is the same in every version of NumPy."""
    return (np.arange(len(logits)) * 0.6180339887 % 1 < losses.sigmoid(logits)).astype(int)


def overconfident() -> Scored:
    score = np.linspace(-2, 4, 60)
    return score, as_if_drawn(0.8 * score - 1.2), np.arange(60) % 3 > 0


def example(rng: np.random.Generator, rows: int) -> Scored:
    """The seed picks the test rows and the order. It leaves the development rows alone, because
    an optimiser that stops short on some data only would otherwise pass or fail by luck."""
    dev = 2 * rows // 3
    score = np.append(np.linspace(-2.5, 2.5, dev), rng.uniform(-5, 5, rows - dev).round(3))
    y = np.append(as_if_drawn(0.7 * score[:dev] + 0.5), rng.integers(2, size=rows - dev))
    order = rng.permutation(rows)
    return score[order], y[order], order < dev


platt = Function(
    right,
    example,
    returns=messages.phrases("probability"),
    sizes=(24, 33, 45),
    tolerance=1e-3,
    card="platt-scaling",
    cards={**losses.CARDS, "overflow": "sigmoid-overflow"},
)


@platt.check(messages)
def overconfident_model(trial: Trial) -> None:
    trial.compare(platt, *overconfident())
    # The task's example. Its slope is so far below 1 that Newton's method diverges from there.
    score, y = np.array([-3.0, -3, -3, 3, 3, 3, 6]), np.array([0, 0, 1, 0, 1, 1, 0])
    trial.compare(platt, score, y, np.arange(7) < 6)


@platt.check(messages)
def ranks_alike(trial: Trial) -> None:
    score, y, is_dev = overconfident()
    before, after = losses.sigmoid(score), trial.call(platt, score, y, is_dev)
    (auc, loss), (new_auc, new_loss) = (
        (roc_auc(y[~is_dev], p[~is_dev]), -np.log(np.where(y, p, 1 - p))[~is_dev].mean())
        for p in (before, after)
    )
    log_loss = messages.text("log-loss")
    trial.table = [
        (messages.text("test-rows"), "AUC", log_loss),
        (messages.text("before"), f"{auc:.4f}", f"{loss:.4f}"),
        (messages.text("after"), f"{new_auc:.4f}", f"{new_loss:.4f}"),
    ]
    trial.expect(
        new_auc == auc and new_loss < loss,
        messages.text("keeps-the-order"),
        tried=messages.text("the-rows"),
        expected=f"AUC = {auc:.4f}, {log_loss} < {loss:.4f}",
        got=f"AUC = {new_auc:.4f}, {log_loss} = {new_loss:.4f}",
    )


@platt.check(messages, extreme=True)
def extreme_scores(trial: Trial) -> None:
    score, y, is_dev = overconfident()
    # Mirrored, so that a fit kept from the first check is of no use.
    trial.compare(platt, -np.where(is_dev, score, 1000 * np.sign(score)), 1 - y, is_dev)
    # Logits from about -8 to 8, where a cut-off would still show.
    score[~is_dev] = np.append(np.linspace(-8.5, -4, 10), np.linspace(7, 11.5, 10))
    trial.compare(platt, score, y, is_dev)


@platt.symptom(messages.mistake("fits-on-test"))
def reads_test_labels(probe: Probe) -> bool:
    score, y, is_dev = overconfident()
    change = probe(score, y, is_dev) - probe(score, np.where(is_dev, y, 1 - y), is_dev)
    return bool(np.abs(change).max() > 1e-6)


@platt.symptom(messages.mistake("uphill"))
def climbs(probe: Probe) -> bool:
    """Certain and backwards on any data. A step that is merely too long lands on either side."""
    # Symmetric, so that it is the slope that runs away and not the intercept.
    score, y = np.array([-3.0, -2, -1, 1, 2, 3]), np.array([0, 0, 1, 0, 1, 1])
    answers = (probe(scale * score, y, np.ones(6, dtype=bool)) for scale in (0.3, 0.5, 1, 2))
    return all(p[0] > 1 - 1e-3 and p[-1] < 1e-3 for p in answers)


@platt.symptom(messages.mistake("some-rows"))
def leaves_rows_out(probe: Probe) -> bool:
    *_, is_dev = case = overconfident()
    got, true = probe(*case), right(*case)
    parts = true[is_dev], true[~is_dev]
    return any(got.shape == part.shape and np.allclose(got, part, atol=1e-3) for part in parts)


def line_of(p: np.ndarray, score: np.ndarray) -> np.ndarray:
    """The intercept and slope behind the probabilities, or nan if they are no such sigmoid."""
    Z, logits = data.with_intercept(score), np.log(p / (1 - p))
    theta = np.linalg.pinv(Z) @ logits
    return theta if np.allclose(Z @ theta, logits) else np.full(2, np.nan)


def stopping_point(probe: Probe, shift: float) -> tuple[np.ndarray, np.ndarray]:
    """The learner's intercept and slope for shifted scores, and the gradient left there."""
    score, y, _ = overconfident()
    p = probe(score + shift, y, np.ones(len(y), dtype=bool))
    return line_of(p, score + shift), data.with_intercept(score + shift).T @ (p - y) / len(y)


@platt.symptom(messages.mistake("hidden-penalty"))
def slope_held_back(probe: Probe) -> bool:
    """An optimiser that merely stopped too soon would leave the intercept short as well."""
    return all(
        theta[1] > 0 and -0.3 < grad[1] < -1e-3 and abs(grad[0]) < 0.03 * abs(grad[1])
        for theta, grad in (stopping_point(probe, shift) for shift in (0, -1))
    )


@platt.symptom(messages.mistake("pulled-in"))
def balances_a_penalty(probe: Probe) -> bool:
    points = [stopping_point(probe, shift) for shift in (0, 0.5)]
    lams = np.concatenate([-grad / theta for theta, grad in points])
    return bool(lams[0] > 1e-4 and np.allclose(lams, lams[0], rtol=0.05))


@platt.symptom(messages.mistake("not-converged"))
def is_on_the_way(probe: Probe) -> bool:
    """Is it exactly where Newton's method, or descent at a usual rate, is after some step?"""
    cases = overconfident(), example(np.random.default_rng(0), 24)
    for score, y, is_dev in (case for case in cases if not probe.is_right(*case)):
        Z, p = data.with_intercept(score), probe(score, y, is_dev)
        if np.isnan(theta := line_of(p, score)).any():
            return False
        newton = (fitted(Z, y, is_dev, rounds=rounds) for rounds in (1, 2, 3))
        return any(np.allclose(p, early) for early in newton) or any(
            np.abs(thetas - theta).max(axis=1).min() < 1e-8
            for thetas in descents(Z[is_dev], y[is_dev])
        )
    return False


def descents(Z: np.ndarray, y: np.ndarray) -> Iterator[np.ndarray]:
    """After each step, a theta for each usual start and rate, on the mean or the summed loss."""
    usual = [1e-4, 1e-3, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 1]
    rates = np.tile([*usual, *np.multiply(usual[:4], len(y))], 2)[:, None]
    thetas = np.repeat([[0.0, 0.0], [0.0, 1.0]], len(rates) // 2, axis=0)
    for _ in range(5000):
        thetas = thetas - rates * (1 / (1 + np.exp(-thetas @ Z.T)) - y) @ Z / len(y)
        yield thetas


def fitted(
    Z: np.ndarray, y: np.ndarray, is_dev: np.ndarray, lam: float = 0, rounds: int = 12
) -> np.ndarray:
    """By Newton's method, with the slope last."""
    theta, penalty = np.zeros(Z.shape[1]), lam * (np.arange(Z.shape[1]) == Z.shape[1] - 1)
    for _ in range(rounds):
        p = losses.sigmoid(Z @ theta)
        hessian = (Z.T * is_dev * p * (1 - p)) @ Z + np.diag(penalty)
        theta -= np.linalg.solve(hessian, Z.T @ (is_dev * (p - y)) + penalty * theta)
    return losses.sigmoid(Z @ theta)


@platt.wrong(messages.mistake("missing-bias"))
def temperature_only(score: np.ndarray, y: np.ndarray, is_dev: np.ndarray) -> np.ndarray:
    return fitted(score[:, None], y, is_dev)


@platt.wrong(messages.mistake("logit-negated"))
def other_class(score: np.ndarray, y: np.ndarray, is_dev: np.ndarray) -> np.ndarray:
    return 1 - right(score, y, is_dev)


@platt.wrong("hidden-penalty")
def library_default(score: np.ndarray, y: np.ndarray, is_dev: np.ndarray) -> np.ndarray:
    return fitted(data.with_intercept(score), y, is_dev, lam=1)


@platt.wrong("fits-on-test")
def on_every_row(score: np.ndarray, y: np.ndarray, is_dev: np.ndarray) -> np.ndarray:
    return right(score, y, is_dev | True)
