import numpy as np

from study.grading.checks import Arguments, Function, Messages, Probe, Trial

from ....shared import clouds, regression
from . import reference

messages = Messages(__file__)

NEW_MEAN = messages.mistake("new-mean")
NEW_MARKS = np.array([[80.0, 55], [70, 60], [90, 100]])


def example(rng: np.random.Generator, rows: int) -> Arguments:
    X = clouds.cloud(rng, rows)
    return X, rng.normal(3, 2, (rows - 1, X.shape[1])).round(2), X.shape[1] // 2


reconstruct = Function(
    reference.reconstruct,
    example,
    returns=messages.phrases("X-hat"),
    sizes=regression.SIZES,
    ready_made=("PCA",),
    card="pca-reconstruct-form",
)


@reconstruct.check(messages)
def by_hand(trial: Trial) -> None:
    for X_new in NEW_MARKS[:1], NEW_MARKS, clouds.MARKS + 10:
        for k in 1, 2:
            trial.compare(reconstruct, clouds.MARKS, X_new, k)
    trial.compare(reconstruct, clouds.ON_THE_AXES, np.array([[4.0, 5, 6]]), 1)


@reconstruct.check(messages)
def wide(trial: Trial) -> None:
    for k in 1, 2, 3:
        trial.compare(reconstruct, clouds.WIDE, clouds.CONSTANT.T[:2].copy(), k)


@reconstruct.check(messages)
def constant_column(trial: Trial) -> None:
    for k in 1, 3:
        trial.compare(reconstruct, clouds.CONSTANT, clouds.WIDE.T[:2].copy(), k)


def directions(rows: np.ndarray) -> np.ndarray:
    return np.linalg.svd(rows, full_matrices=False)[2]


@reconstruct.wrong(
    new_mean=NEW_MEAN,
    new_mean_subtracted=NEW_MEAN,
    not_subtracted=messages.mistake("not-subtracted"),
    not_restored=messages.mistake("not-restored"),
    uncentred=messages.mistake("uncentred"),
    ascending=messages.mistake("smallest-first"),
    refitted=messages.mistake("refitted"),
    pooled=messages.mistake("pooled"),
)
def flawed(X_train: np.ndarray, X_new: np.ndarray, k: int, **on: bool) -> np.ndarray:
    X = X_new if "refitted" in on else np.vstack([X_train, X_new]) if "pooled" in on else X_train
    Vt = directions(X if "uncentred" in on else X - X.mean(axis=0))
    V = Vt[-k:] if "ascending" in on else Vt[:k]
    mean = (X_new if "new_mean" in on else X).mean(axis=0)
    origin = X_new.mean(axis=0) if "new_mean_subtracted" in on else mean
    centred = X_new if "not_subtracted" in on else X_new - origin
    return centred @ V.T @ V + (0 if "not_restored" in on else mean)


@reconstruct.wrong(messages.mistake("standardised"))
def in_standard_deviations(X_train: np.ndarray, X_new: np.ndarray, k: int) -> np.ndarray:
    scale = X_train.std(axis=0)
    return reference.reconstruct(X_train / scale, X_new / scale, k) * scale


@reconstruct.wrong(messages.mistake("wrong-axis"))
def columns_of_vt(X_train: np.ndarray, X_new: np.ndarray, k: int) -> np.ndarray:
    mean = X_train.mean(axis=0)
    V = directions(X_train - mean)[:, :k]
    return mean + (X_new - mean) @ V @ V.T


@reconstruct.wrong(messages.mistake("scores"))
def only_compressed(X_train: np.ndarray, X_new: np.ndarray, k: int) -> np.ndarray:
    mean = X_train.mean(axis=0)
    return (X_new - mean) @ directions(X_train - mean)[:k].T


@reconstruct.symptom(messages.mistake("unsorted"))
def keeps_the_solvers_order(probe: Probe) -> bool:
    # The features are uncorrelated, so `eig` returns their axes in the columns' order.
    X_new = np.array([[4.0, 5, 6], [-4, -5, -6]])
    return probe.is_right(clouds.MARKS, NEW_MARKS, 1) and all(
        np.allclose(probe(X, X_new, 1), X_new * [1, 0, 0])
        for X in (clouds.ON_THE_AXES, clouds.ON_THE_AXES[:, ::-1].copy())
    )


@reconstruct.wrong("unsorted")
def as_eig_gives(X_train: np.ndarray, X_new: np.ndarray, k: int) -> np.ndarray:
    mean, V = X_train.mean(axis=0), np.linalg.eig(np.cov(X_train.T))[1].real[:, :k]
    return mean + (X_new - mean) @ V @ V.T
