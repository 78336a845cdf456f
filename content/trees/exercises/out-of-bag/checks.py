import numpy as np

from study.grading.checks import Arguments, Function, Messages, Probe, Trial

from . import reference

messages = Messages(__file__)

AS_MASK = messages.mistake("indices-as-mask")

PRED = np.array([[1.0, 2, 3], [4, 8, 7], [9, 5, 20], [6, 1, 2]])
SAMPLES = np.array([[1, 0, 1], [0, 0, 0], [2, 2, 1], [1, 1, 1]])
ALWAYS_SEEN = PRED[:2], SAMPLES[:2]
# A zero among other predictions, and one that is its row's only prediction.
WITH_ZEROS = PRED - 2, PRED - 8


def example(rng: np.random.Generator, rows: int) -> Arguments:
    """Every row is left out by some tree, and seen by another."""
    shape = rows + 4, rows
    while True:
        samples = rng.integers(rows, size=shape)
        seen = (samples[:, :, None] == np.arange(rows)).any(axis=1)
        if seen.any(axis=0).all() and not seen.all(axis=0).any():
            return rng.normal(5, 3, shape).round(2), samples


oob = Function(
    reference.oob_predict,
    example,
    returns=messages.phrases("oob"),
    sizes=(2, 3, 5, 8, 12, 20),
    gives_nan=True,
    card="tree-oob-by-hand",
)


@oob.check(messages)
def by_hand(trial: Trial) -> None:
    trial.compare(oob, PRED[:2, :2], np.array([[0, 0], [1, 1]]))
    trial.compare(oob, PRED, SAMPLES)
    trial.compare(oob, PRED[:3], SAMPLES[:3])
    trial.compare(oob, PRED[[0, 0, 1, 2]], SAMPLES)


@oob.check(messages)
def never_left_out(trial: Trial) -> None:
    trial.compare(oob, *ALWAYS_SEEN)
    trial.compare(oob, PRED[:1], np.array([[2, 0, 1]]))
    trial.compare(oob, PRED[:1, :1], np.array([[0]]))


@oob.check(messages)
def zeros_and_negatives(trial: Trial) -> None:
    for pred in WITH_ZEROS:
        trial.compare(oob, pred, SAMPLES)


@oob.wrong(
    inside=messages.mistake("in-bag"),
    everyone=messages.mistake("every-tree"),
    zero=AS_MASK,
    nonzero=AS_MASK,
    position=messages.mistake("by-position"),
    by_trees=messages.mistake("divided-by-all"),
    summed=messages.mistake("not-divided"),
)
def flawed(pred: np.ndarray, samples: np.ndarray, **on: bool) -> np.ndarray:
    rows = np.arange(pred.shape[1])
    used = (samples[:, :, None] != rows).all(axis=1)
    misread = {
        "inside": ~used,
        "everyone": samples >= 0,
        "zero": samples == 0,
        "nonzero": samples != 0,
        "position": samples != rows,
    }
    used = next((misread[switch] for switch in on if switch in misread), used)
    divisor = len(pred) if "by_trees" in on else 1 if "summed" in on else used.sum(axis=0)
    return np.where(used.any(axis=0), (pred * used).sum(axis=0) / divisor, np.nan)


@oob.symptom(messages.mistake("no-nan"), edge=True)
def invents_a_prediction(probe: Probe) -> bool:
    got = probe(*ALWAYS_SEEN)
    return bool(np.isfinite(got[0]) and np.allclose(got[1:], probe.expected(*ALWAYS_SEEN)[1:]))


@oob.symptom(messages.mistake("zero-as-missing"), edge=True)
def drops_zeros(probe: Probe) -> bool:
    return any(
        probe.is_right(pred + (pred == 0) / 2, SAMPLES) and not probe.is_right(pred, SAMPLES)
        for pred in WITH_ZEROS
    )
