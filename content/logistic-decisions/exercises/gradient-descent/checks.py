import numpy as np

from study.grading.checks import Function, Messages, Probe, Trial

from ....shared import cut_offs, data, descent, losses
from .reference import logistic_gd as right

messages = Messages(__file__)

Answer = tuple[np.ndarray, np.ndarray]

HISTORY_SHIFTED = messages.mistake("history-shifted")

gd = Function(
    right,
    descent.example,
    returns=messages.phrases("theta", "history"),
    mean=True,
    settings=("rate", "steps"),
    card="fixed-steps",
    cards=losses.CARDS,
)


@gd.check(messages)
def first_steps(trial: Trial) -> None:
    for steps in 1, 2:
        trial.compare(gd, data.PAIR_Z, data.PAIR_Y, 0.1, steps)


@gd.check(messages)
def run_record(trial: Trial) -> None:
    trial.compare(gd, data.NOTES_Z, data.NOTES_Y, 0.2, 500)


@gd.check(messages)
def defaults(trial: Trial) -> None:
    trial.compare(gd, data.NOTES_Z, data.NOTES_Y)


@gd.check(messages)
def awkward_data(trial: Trial) -> None:
    for Z, y, _ in data.awkward():
        trial.compare(gd, Z, y, 0.3, 3)


@gd.check(messages)
def every_step(trial: Trial) -> None:
    for run in descent.STANDSTILL, descent.LEAP, descent.REBOUND, descent.CRAWL, descent.RUNAWAY:
        trial.compare(gd, *run)


@gd.check(messages, extreme=True)
def extreme_logits(trial: Trial) -> None:
    for scale, logit in (60, 990), (1, 990), (10, 33), (10, 25):
        trial.compare(gd, *descent.overshoot(scale, logit))


stalls = descent.add_symptoms(gd, lambda probe, *run: probe(*run)[0])
cut_offs.add_sweep(gd, descent.landings, unless=stalls)


@gd.symptom(descent.STOPS_EARLY)
def history_falls_short(probe: Probe) -> bool:
    def missing(Z: np.ndarray, y: np.ndarray, rate: float, steps: int) -> int:
        return steps - probe(Z, y, rate, steps)[1].size

    usual = missing(data.NOTES_Z, data.NOTES_Y, 0.1, 10)
    settled = max(missing(*descent.STANDSTILL), missing(*descent.LEAP))
    return abs(usual) <= 1 and usual == missing(data.NOTES_Z, data.NOTES_Y, 0.1, 5) < settled


@gd.symptom(HISTORY_SHIFTED)
def history_ends_at_the_final_theta(probe: Probe) -> bool:
    theta, history = probe(data.NOTES_Z, data.SEPARABLE_Y, 0.1, 3)
    final = losses.per_row(data.NOTES_Z @ theta, data.SEPARABLE_Y)[0].mean()
    opens_right = np.isclose(history[0], np.log(2))
    return bool(np.isclose(history[-1], final) and history[0] != history[-1] and not opens_right)


@gd.symptom(losses.CLIPPED, edge=True)
def history_stops_climbing(probe: Probe) -> object:
    def loss_after_one_step(logit: float) -> float:
        # Scaling the features, not the rate, also works on a solution that ignores its rate.
        Z, y, rate, steps = descent.overshoot(np.sqrt(60 * logit), logit)
        return probe(Z, y, rate, steps)[1][-1]

    large, larger, mild, milder = map(loss_after_one_step, (900, 1000, 1.5, 1))
    # A third of the rows are wrong, and one of them costs at least -ln(0.05) under any clip.
    capped = 1 <= abs(large) < np.inf and abs(large - larger) < 1e-9 * abs(large)
    return capped and mild != milder and {"loss": float(larger)}


@gd.wrong(
    **descent.SWITCHES,
    shifted=HISTORY_SHIFTED,
    padded=messages.mistake("history-length"),
    half_loss=losses.MISSING_TERM,
    all_pairs=losses.BROADCAST,
    two_intercepts=losses.EXTRA_INTERCEPT,
)
def flawed(
    Z: np.ndarray,
    y: np.ndarray,
    rate: float = 0.1,
    steps: int = 300,
    *,
    shifted: bool = False,
    padded: bool = False,
    half_loss: bool = False,
    all_pairs: bool = False,
    two_intercepts: bool = False,
    **switches: bool,
) -> Answer:
    Z = data.with_intercept(Z) if two_intercepts else Z
    thetas = descent.path(Z, y, rate, steps, **switches)
    measured = thetas if padded else thetas[1:] if shifted else thetas[:-1]
    labels = y[:, None] if all_pairs else y
    row_switches = {"positives_only": half_loss, "negated": switches.get("negated", False)}
    history = [losses.per_row(Z @ t, labels, **row_switches)[0].mean() for t in measured]
    return thetas[-1], np.array(history)


@gd.wrong("ignores-argument")
def fixed_rate(Z: np.ndarray, y: np.ndarray, rate: float = 0.1, steps: int = 300) -> Answer:
    return right(Z, y, 0.1, steps)


@gd.wrong("constant-factor")
def doubled(Z: np.ndarray, y: np.ndarray, rate: float = 0.1, steps: int = 300) -> Answer:
    return right(Z, y, 2 * rate, steps)


@gd.wrong("stops-early")
def stops(Z: np.ndarray, y: np.ndarray, rate: float = 0.1, steps: int = 300) -> Answer:
    settled = np.flatnonzero(np.abs(np.diff(right(Z, y, rate, steps)[1])) < 1e-12)
    return right(Z, y, rate, settled[0] + 1 if settled.size else steps)


@gd.wrong("hidden-penalty")
def capped(Z: np.ndarray, y: np.ndarray, rate: float = 0.1, steps: int = 300) -> Answer:
    theta, history = right(Z, y, rate, steps)
    return np.clip(theta, -100, 100), history
