import numpy as np

from study.grading.checks import Arguments, Function, Messages, Probe, Trial

from ....shared import regression
from . import reference

messages = Messages(__file__)

ONE_SLICE = messages.mistake("one-slice")
NO_CORRECTION = messages.mistake("no-correction")
CORRECTION = messages.mistake("wrong-correction")

LINE = regression.with_ones([0, 1, 2, 4, 1, 3])
NO_ONES = np.array([[2.0, 1], [1, 3], [4, -1], [0, 1], [1, 1], [-1, 2]])
RESID = np.array([1.0, 2, -3, -1, 2, -1])
IN_ORDER = np.array([0, 0, 1, 1, 2, 2])
INTERLEAVED = np.array([0, 1, 2, 0, 1, 2]), np.array([2, 0, 0, 1, 0, 2])
SKIPPING = IN_ORDER + 1, np.array([3, 3, 3, 10, 999, 999])


def rows_alone(rng: np.random.Generator, rows: int) -> Arguments:
    Z = regression.with_ones(regression.features(rng, rows))
    return Z, rng.normal(1, 3, rows).round(2)


def rows_in_groups(rng: np.random.Generator, rows: int) -> Arguments:
    """Groups of unequal sizes, labelled in order, so that other labels can be tried apart."""
    G = 2 + rows // 5
    return *rows_alone(rng, rows), np.sort(np.append(np.arange(G), rng.integers(G, size=rows - G)))


hc1 = Function(
    reference.hc1_cov,
    rows_alone,
    returns=messages.phrases("cov"),
    sizes=regression.SIZES,
    card="inf-sandwich",
)
cluster = Function(
    reference.cluster_cov,
    rows_in_groups,
    returns=messages.phrases("cov"),
    sizes=regression.SIZES,
    ready_made=("cov_cluster",),
    card="inf-cluster-by-hand",
)


@hc1.check(messages)
def by_hand(trial: Trial) -> None:
    for Z in LINE[:, :1], LINE, NO_ONES, LINE / 1000:
        trial.compare(hc1, Z, RESID)
    trial.compare(hc1, LINE[:3], RESID[1:4])


@hc1.wrong(
    one_slice=ONE_SLICE,
    uncorrected=NO_CORRECTION,
    n_less_one=CORRECTION,
    features=CORRECTION,
    unsquared=messages.mistake("unsquared"),
    pooled=messages.mistake("pooled"),
    mean=messages.mistake("mean-filling"),
    elementwise=messages.mistake("elementwise"),
)
def flawed_hc1(Z: np.ndarray, resid: np.ndarray, **on: bool) -> np.ndarray:
    n, d = Z.shape
    squares = resid if "unsquared" in on else resid**2
    squares = np.full(n, squares.mean()) if "pooled" in on else squares
    bread, filling = np.linalg.inv(Z.T @ Z), Z.T @ (squares[:, None] * Z)
    cov = bread @ filling if "one_slice" in on else bread @ filling @ bread
    cov = bread * filling * bread if "elementwise" in on else cov
    lost = 0 if "uncorrected" in on else 1 if "n_less_one" in on else d - ("features" in on)
    return cov * (1 if "mean" in on else n) / (n - lost)


@cluster.check(messages)
def groups_in_order(trial: Trial) -> None:
    for groups in IN_ORDER, np.array([0, 0, 0, 0, 1, 1]), np.arange(6):
        for Z in LINE[:, :1], LINE, NO_ONES:
            trial.compare(cluster, Z, RESID, groups)
    trial.compare(cluster, LINE, RESID + 1, IN_ORDER)
    trial.compare(cluster, LINE / 1000, RESID, IN_ORDER)
    # The first group's total is 0, and it counts in G all the same.
    trial.compare(cluster, LINE[:, :1], RESID, np.array([0, 0, 0, 1, 1, 2]))


@cluster.check(messages)
def any_labels(trial: Trial) -> None:
    for groups in *INTERLEAVED, *SKIPPING, np.array([70, 5, 70, 12, 5, 5]):
        trial.compare(cluster, LINE, RESID, groups)


def fails_only_with(probe: Probe, labellings: tuple[np.ndarray, ...]) -> bool:
    cases = [(LINE, RESID, groups) for groups in labellings]
    in_order = [(LINE, RESID, np.sort(np.unique(g, return_inverse=True)[1])) for g in labellings]
    return all(probe.is_right(*case) for case in in_order) and any(
        probe.error(*case) or not probe.is_right(*case) for case in cases
    )


@cluster.symptom(messages.mistake("assumes-sorted"), edge=True)
def needs_order(probe: Probe) -> bool:
    return fails_only_with(probe, INTERLEAVED)


@cluster.symptom(messages.mistake("labels-as-counts"), edge=True)
def needs_every_label(probe: Probe) -> bool:
    return fails_only_with(probe, SKIPPING)


@cluster.wrong("assumes-sorted")
def by_runs(Z: np.ndarray, resid: np.ndarray, groups: np.ndarray) -> np.ndarray:
    return reference.cluster_cov(Z, resid, np.cumsum(np.diff(groups, prepend=0) != 0))


@cluster.wrong("labels-as-counts")
def up_to_the_largest(Z: np.ndarray, resid: np.ndarray, groups: np.ndarray) -> np.ndarray:
    uncorrected = flawed_cluster(Z, resid, groups, no_groups_factor=True)
    return uncorrected * (groups.max() + 1) / groups.max()


@cluster.wrong(
    one_slice=ONE_SLICE,
    squared_first=messages.mistake("squared-first"),
    averaged=messages.mistake("group-means"),
    uncorrected=NO_CORRECTION,
    no_groups_factor=CORRECTION,
    no_rows_factor=CORRECTION,
    hc1_factor=CORRECTION,
    features=CORRECTION,
)
def flawed_cluster(Z: np.ndarray, resid: np.ndarray, groups: np.ndarray, **on: bool) -> np.ndarray:
    n, d = Z.shape
    members = (groups == np.unique(groups)[:, None]).astype(float)
    G = len(members)
    members /= members.sum(axis=1, keepdims=True) if "averaged" in on else 1
    totals = Z * resid[:, None] if "squared_first" in on else members @ (Z * resid[:, None])
    cov = reference.sandwich(Z, totals)
    cov = cov @ Z.T @ Z if "one_slice" in on else cov
    for_groups = 1 if "no_groups_factor" in on else G / (G - 1)
    for_rows = (n - ("hc1_factor" not in on)) / (n - d + ("features" in on))
    for_rows = 1 if "no_rows_factor" in on else for_rows
    return cov if "uncorrected" in on else for_groups * for_rows * cov
