import numpy as np

from study.grading.checks import Arguments, Function, Messages, Probe, Trial

from . import reference

messages = Messages(__file__)

OWN_STATISTICS = messages.mistake("own-statistics")
OTHER_FILLING = messages.mistake("other-filling")
SIZES = (6, 7, 9, 12, 17, 25)

TRAIN, NEW = np.array([[1], [3], [np.nan], [9]]), np.array([[np.nan], [10]])
CONSTANT = np.array([[5.0, 1], [5, 3]]), np.array([[7.0, 4], [5, 0]])
# Their mean rounds to another number, so their standard deviation is not quite 0.
TENTHS = np.full((3, 1), 0.1), NEW
CATEGORY, IDS = np.array([0, 1, 0, 1, 0, 0]), np.array([0, 0, 1, 1, 2, 2])
Y = np.array([1.0, 0, 1, 1, 0, 0])
LONER = np.array([0, 1, 0, 2, 0, 1])


def with_gaps(rng: np.random.Generator, rows: int) -> Arguments:
    """Skewed columns, whose medians are not their means, and new rows that lie higher."""
    train = rng.exponential(size=(rows, 3)) * [0.3, 2, 9] + [1, -8, 3]
    new = rng.exponential(size=(4, 3)) * [0.3, 2, 9] + [2, -2, 20]
    for X in train, new:
        X[rng.permutation(len(X))[:3], range(3)] = np.nan
    return train.round(2), new.round(2)


def categories(rng: np.random.Generator, rows: int) -> Arguments:
    """Both categories reach two folds, and one of them has two rows in the same fold."""
    category = np.concatenate([[0, 0, 0, 0, 1, 1], rng.integers(2, size=rows - 6)])
    ids = np.concatenate([[0, 0, 1, 2, 1, 2], rng.integers(3, size=rows - 6)])
    y, order = rng.normal(2 + 3 * category).round(2), rng.permutation(rows)
    return category[order], y[order], ids[order], float(rng.choice([1.5, 2.5, 4]))


prepare = Function(
    reference.prepare,
    with_gaps,
    returns=messages.phrases("scaled"),
    sizes=SIZES,
    ready_made=("StandardScaler",),
    card="cv-prepare",
)
encode = Function(
    reference.target_encode,
    categories,
    returns=messages.phrases("code"),
    sizes=SIZES,
    settings=("smooth",),
    ready_made=("TargetEncoder",),
    card="cv-code",
)


@prepare.check(messages)
def by_hand(trial: Trial) -> None:
    trial.compare(prepare, TRAIN, NEW)
    trial.compare(prepare, np.array([[0, 9], [-2, np.nan], [1, 2], [7, 4]]), np.hstack([NEW, NEW]))


@prepare.check(messages)
def constant_column(trial: Trial) -> None:
    trial.compare(prepare, *CONSTANT)
    trial.compare(prepare, np.array([[np.nan], [4], [4]]), NEW)
    trial.compare(prepare, CONSTANT[0][:1], CONSTANT[1])
    trial.compare(prepare, *TENTHS)
    trial.compare(prepare, np.array([[1.0, 5], [7, 5]]), CONSTANT[1])


@prepare.check(messages)
def awkward_columns(trial: Trial) -> None:
    complete = np.array([[0.0], [1], [3], [8]])
    for train, new in (complete, NEW), (TRAIN, complete), (TRAIN, NEW[:1]), (TRAIN, NEW[1:]):
        trial.compare(prepare, train, new)
    for offset in 0, 1024:
        trial.compare(prepare, offset + TRAIN / 1024, offset + NEW / 1024)
    trial.compare(prepare, TRAIN, np.array([[-500.0], [500]]))
    trial.compare(prepare, np.array([[0.0], [1], [0], [0]]), NEW)


@prepare.wrong(
    together=messages.mistake("all-rows"),
    own_median=OWN_STATISTICS,
    own_scale=OWN_STATISTICS,
    mean=OTHER_FILLING,
    zero=OTHER_FILLING,
    unfilled=messages.mistake("before-filling"),
    sample=messages.mistake("sample-deviation"),
    variance=messages.mistake("by-variance"),
)
def flawed_scaling(X_train: np.ndarray, X_new: np.ndarray, **on: bool) -> np.ndarray:
    def filled(X: np.ndarray, source: np.ndarray) -> np.ndarray:
        columns = [column[~np.isnan(column)] for column in source.T]
        centre = [np.mean(each) if "mean" in on else np.median(each) for each in columns]
        return np.where(np.isnan(X), 0 if "zero" in on else centre, X)

    seen = np.vstack([X_train, X_new]) if "together" in on else X_train
    new = filled(X_new, X_new if "own_median" in on else seen)
    basis = new if "own_scale" in on else seen if "unfilled" in on else filled(seen, seen)
    scale = np.nanstd(basis, axis=0, ddof=int("sample" in on)) ** (2 if "variance" in on else 1)
    return (new - np.nanmean(basis, axis=0)) / np.where(scale < 1e-12, 1, scale)


@prepare.symptom(messages.mistake("divides-by-zero"), edge=True)
def blows_up(probe: Probe) -> bool:
    scaled = probe(*CONSTANT)
    return bool(np.isfinite(scaled[:, 1]).all() and not (abs(scaled[:, 0]) < 100).all())


@prepare.symptom(messages.mistake("constant-column"), edge=True)
def mishandles_a_constant(probe: Probe) -> bool:
    varying = [X[:, 1:] for X in CONSTANT]
    otherwise_right = probe.is_right(TRAIN, NEW) and probe.is_right(*varying)
    return otherwise_right and not probe.is_right(*CONSTANT) and not blows_up(probe)


@prepare.symptom(messages.mistake("rounded-deviation"), edge=True)
def tests_the_deviation_for_zero(probe: Probe) -> bool:
    return probe.is_right(*CONSTANT) and bool(abs(probe(*TENTHS)).max() > 1e6)


@prepare.wrong("divides-by-zero")
def unguarded(X_train: np.ndarray, X_new: np.ndarray) -> np.ndarray:
    return reference.prepare(X_train, X_new) / (np.nanstd(X_train, axis=0) > 0)


@prepare.wrong("constant-column")
def zeroed(X_train: np.ndarray, X_new: np.ndarray) -> np.ndarray:
    return reference.prepare(X_train, X_new) * (np.nanstd(X_train, axis=0) > 0)


@encode.check(messages)
def other_folds(trial: Trial) -> None:
    for smooth in 2.0, 0.0, 0.5:
        trial.compare(encode, CATEGORY, Y, IDS, smooth)
    trial.compare(encode, CATEGORY, Y, IDS // 2, 2.0)
    trial.compare(encode, CATEGORY, 5 * Y - 3, IDS, 2.0)


@encode.check(messages)
def unseen_category(trial: Trial) -> None:
    for category in LONER, IDS:
        for smooth in 2.0, 0.0:
            trial.compare(encode, category, Y, IDS, smooth)


@encode.check(messages)
def any_integers(trial: Trial) -> None:
    trial.compare(encode, CATEGORY, Y.astype(int), IDS, 2)
    trial.compare(encode, 7 * LONER + 3, Y, 5 - 2 * IDS, 2.0)
    trial.compare(encode, LONER - 1, Y, IDS - 1, 2.0)


@encode.wrong(
    every_row=messages.mistake("own-label"),
    one_out=messages.mistake("own-fold"),
    global_prior=messages.mistake("prior-from-all"),
    mean_of_means=messages.mistake("prior-of-categories"),
    mean=messages.mistake("mean-for-total"),
)
def flawed_codes(
    category: np.ndarray, y: np.ndarray, ids: np.ndarray, smooth: float, **on: bool
) -> np.ndarray:
    rows = np.arange(len(y))
    folds = rows if "one_out" in on else ids
    seen = (folds[:, None] != folds) | ("every_row" in on)
    alike = seen & (category[:, None] == category)
    weights = (seen | ("global_prior" in on)).astype(float)
    if "mean_of_means" in on:
        weights /= np.maximum(weights @ (category[:, None] == category), 1)
    prior, count = weights @ y / weights.sum(axis=1), alike.sum(axis=1)
    total = alike @ y / (np.maximum(count, 1) if "mean" in on else 1)
    return np.divide(total + smooth * prior, count + smooth, out=prior, where=count > 0)


@encode.symptom(messages.mistake("unseen-category"), edge=True)
def fails_on_a_loner(probe: Probe) -> bool:
    cases = [(LONER, Y, IDS, smooth) for smooth in (2.0, 0.0)]
    return all(probe.is_right(CATEGORY, Y, IDS, smooth) for smooth in (2.0, 0.0)) and any(
        probe.error(*case) or not probe.is_right(*case) for case in cases
    )


@encode.symptom(messages.mistake("truncated"), edge=True)
def truncates(probe: Probe) -> bool:
    exact, cut = (probe(CATEGORY, y, IDS, 2.0) for y in (Y, Y.astype(int)))
    return bool((cut == np.trunc(exact)).all() and (cut != exact).any())


@encode.wrong("unseen-category")
def zero_if_unseen(
    category: np.ndarray, y: np.ndarray, ids: np.ndarray, smooth: float
) -> np.ndarray:
    known = ((ids[:, None] != ids) & (category[:, None] == category)).any(axis=1)
    return reference.target_encode(category, y, ids, smooth) * known


@encode.wrong("truncated")
def typed_like_y(category: np.ndarray, y: np.ndarray, ids: np.ndarray, smooth: float) -> np.ndarray:
    return reference.target_encode(category, y, ids, smooth).astype(y.dtype)
