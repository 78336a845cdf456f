import numpy as np

from study.grading.checks import Arguments, Function, Messages, Probe, Trial, show

from . import reference

messages = Messages(__file__)

EXAMPLE = np.array([[0.0, 0], [1, 2]]), np.array([[3.0, 4], [1, 2], [0, 1]])
SQUARE = EXAMPLE[0], EXAMPLE[1][:2]
# Enough repeated points for an expanded square to fall below zero, however it is summed.
CLOUD = np.random.default_rng(0).normal(size=(40, 3)).round(2)
FAR_PAIR = np.array([[1e6 + 0.1]]), np.array([[1e6 + 0.4]])
FAR = FAR_PAIR, (1e6 + CLOUD[:3], 1e6 + CLOUD[2:7])
REPEATED = [(points, points[::-1].copy()) for points in (CLOUD[:4], CLOUD, 1e6 + CLOUD)]


def example(rng: np.random.Generator, rows: int) -> Arguments:
    d = 2 + rows % 3
    scales = rng.uniform(0.5, 2, d)
    A, B = rng.normal(1, scales, (rows, d)), rng.normal(2, scales, (rows + 2, d))
    return A.round(2), B.round(2)


distances = Function(
    reference.sq_distances,
    example,
    returns=messages.phrases("D"),
    tolerance=1e-7,
    ready_made=("cdist", "euclidean_distances", "pairwise_distances"),
    card="ker-distance",
)


@distances.check(messages)
def by_hand(trial: Trial) -> None:
    A, B = EXAMPLE
    for case in EXAMPLE, SQUARE, (B, A), (A[:1], B), (A, B[:1]), (A[:, :1], B[:, :1]):
        trial.compare(distances, *case)


@distances.check(messages)
def close_together(trial: Trial) -> None:
    trial.compare(distances, CLOUD[:2], CLOUD[:3] + 0.0003)


@distances.check(messages)
def far_apart(trial: Trial) -> None:
    trial.compare(distances, 1e9 * CLOUD[:2], 1e9 * CLOUD[2:5])


@distances.check(messages)
def many_features(trial: Trial) -> None:
    points = CLOUD.reshape(5, 24)
    trial.compare(distances, points[:2], points[2:])


@distances.check(messages)
def far_from_the_origin(trial: Trial) -> None:
    for case in FAR:
        trial.compare(distances, *case)


@distances.check(messages)
def never_negative(trial: Trial) -> None:
    for A, B in REPEATED:
        trial.compare(distances, A, B)
        least = float(np.min(trial.call(distances, A, B)))
        trial.expect(
            least >= 0,
            messages.text("below-zero"),
            tried=f"A = {show(A)}\nB = A[::-1]",
            expected="≥ 0",
            got=f"{least:.3g}",
        )


def is_right_near_the_origin(probe: Probe) -> bool:
    return all(probe.is_right(*case) for case in (EXAMPLE, SQUARE, REPEATED[0]))


@distances.symptom(messages.mistake("cancellation"), edge=True)
def loses_digits(probe: Probe) -> bool:
    return is_right_near_the_origin(probe) and not all(probe.is_right(*case) for case in FAR)


@distances.symptom(messages.mistake("negative"), edge=True)
def dips_below_zero(probe: Probe) -> bool:
    return is_right_near_the_origin(probe) and any(probe(*case).min() < 0 for case in REPEATED)


@distances.symptom(messages.mistake("row-by-row"))
def pairs_only_matching_rows(probe: Probe) -> bool:
    return np.allclose(probe(*SQUARE), np.diag(probe.expected(*SQUARE)))


@distances.symptom(messages.mistake("wrong-broadcast"))
def lays_lengths_the_wrong_way(probe: Probe) -> bool:
    """Square tables, on which NumPy accepts the squared lengths along either axis."""
    A, B = CLOUD[:4], CLOUD[4:8]
    for centre in 0, A.mean(axis=0), B.mean(axis=0):
        a, b = ((A - centre) ** 2).sum(axis=1), ((B - centre) ** 2).sum(axis=1)
        for lengths in a + b, (a + b)[:, None], a + b[:, None]:
            D = lengths - 2 * (A - centre) @ (B - centre).T
            if np.allclose(np.maximum(probe(A, B), 0), np.maximum(D, 0)):
                return True
    return False


@distances.wrong("wrong-broadcast")
def lengths_side_by_side(A: np.ndarray, B: np.ndarray) -> np.ndarray:
    return np.asarray((A**2).sum(axis=1) + (B**2).sum(axis=1) - 2 * A @ B.T)


@distances.wrong(messages.mistake("wrong-axis"))
def summed_over_points(A: np.ndarray, B: np.ndarray) -> np.ndarray:
    return np.asarray(((A[:, None] - B) ** 2).sum(axis=1))


@distances.wrong("cancellation")
def expanded_and_clipped(A: np.ndarray, B: np.ndarray) -> np.ndarray:
    return np.asarray(np.maximum(expanded(A, B), 0))


@distances.wrong("negative")
def expanded_and_centred(A: np.ndarray, B: np.ndarray) -> np.ndarray:
    return expanded(A - A.mean(axis=0), B - A.mean(axis=0))


def expanded(A: np.ndarray, B: np.ndarray) -> np.ndarray:
    return np.asarray((A**2).sum(axis=1)[:, None] + (B**2).sum(axis=1) - 2 * A @ B.T)


@distances.wrong(
    root=messages.mistake("root"),
    transposed=messages.mistake("transposed"),
    absolute=messages.mistake("absolute"),
    sum_first=messages.mistake("summed-first"),
    averaged=messages.mistake("averaged"),
    plus=messages.mistake("cross-term"),
    single=messages.mistake("cross-term"),
)
def flawed(A: np.ndarray, B: np.ndarray, **on: bool) -> np.ndarray:
    gaps = A[:, None] + B if "plus" in on else A[:, None] - B
    gaps = gaps.sum(axis=2, keepdims=True) if "sum_first" in on else gaps
    D = (abs(gaps) if "absolute" in on else gaps**2).sum(axis=2)
    D = D + A @ B.T if "single" in on else D
    D = D / A.shape[1] if "averaged" in on else D
    D = np.sqrt(abs(D)) if "root" in on else D
    return np.asarray(D.T if "transposed" in on else D)
