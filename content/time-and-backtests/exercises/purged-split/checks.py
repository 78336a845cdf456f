import numpy as np

from study.grading.checks import Arguments, Function, Messages, Probe, Trial

from . import reference

messages = Messages(__file__)

LATE_START = messages.mistake("late-start")


def labels(others: list[tuple[int, int]], tests: list[tuple[int, int]]) -> Arguments:
    """The start, end and is_test of these spans, in order of time."""
    rows = sorted([(*span, False) for span in others] + [(*span, True) for span in tests])
    return tuple(map(np.array, zip(*rows, strict=True)))


def some_sizes(rng: np.random.Generator, splits: int) -> Arguments:
    test_size, gap = int(rng.integers(5, 9)), int(rng.integers(2, 5))
    return splits * test_size + int(rng.integers(10, 30)), splits, test_size, gap


def some_labels(rng: np.random.Generator, extra: int) -> Arguments:
    """Two blocks of test rows, a row on each side of every boundary, and some random rows."""
    embargo = int(rng.integers(2, 4))
    early = [(2, 4), (7, 9), (8, 10), (8, 11), (9, 25)]
    between = [(14, 15), (17, 18), (18, 19), (17 + embargo, 23), (18 + embargo, 24), (25, 26)]
    late = [(34, 36), (35, 37), (40, 42)]
    drawn = [(int(t), int(t + rng.integers(6))) for t in rng.integers(12, 30, extra)]
    tests = [(10, 17), (11, 13), (30, 33), (31, 34)]
    start, end, is_test = labels(early + between + late + drawn, tests)
    shift = rng.integers(50)
    return start + shift, end + shift, is_test, embargo


def shuffled(rng: np.random.Generator, arguments: Arguments) -> Arguments:
    *columns, embargo = arguments
    order = rng.permutation(len(columns[0]))
    return *(column[order] for column in columns), embargo


ONE_TEST = labels([(1, 3), (2, 4), (6, 7), (7, 9), (8, 10)], [(4, 6)])
NO_TEST = labels([(1, 3), (2, 4)], [])
UNSORTED = np.array([5, 9, 1, 12, 0]), np.array([6, 10, 2, 13, 0]), np.isin(range(5), [1, 2]), 1
SORTED = *labels([(0, 0), (5, 6), (12, 13)], [(1, 2), (9, 10)]), 1

walk = Function(
    reference.walk_forward,
    some_sizes,
    returns=messages.phrases("bounds"),
    sizes=(1, 2, 4, 5, 7),
    ready_made=("TimeSeriesSplit",),
    card="tb-first-train",
)
purge = Function(
    reference.purged_train,
    some_labels,
    returns=messages.phrases("mask"),
    sizes=(1, 2, 4, 8),
    card="tb-purge-count",
)


@walk.check(messages)
def by_hand(trial: Trial) -> None:
    for sizes in (10, 2, 2, 1), (10, 3, 2, 0), (5, 1, 2, 2), (7, 3, 1, 3), (2, 1, 1, 0):
        trial.compare(walk, *sizes)


@walk.wrong(
    no_gap=messages.mistake("no-gap"),
    from_test=messages.mistake("gap-from-test"),
    train_included=messages.mistake("stop-included"),
    test_included=messages.mistake("stop-included"),
    backwards=messages.mistake("latest-first"),
)
def flawed_bounds(n: int, splits: int, test_size: int, gap: int, **on: bool) -> np.ndarray:
    bounds = reference.walk_forward(n, splits, test_size, 0 if "no_gap" in on else gap)
    if "from_test" in on:
        bounds[:, :2] += gap
    bounds -= ["train_included" in on, 0, "test_included" in on]
    return bounds[::-1] if "backwards" in on else bounds


@purge.check(messages)
def one_test_row(trial: Trial) -> None:
    for embargo in 0, 1, 9:
        trial.compare(purge, *ONE_TEST, embargo)
    trial.compare(purge, *labels([(2, 2), (3, 3), (4, 4)], [(3, 3)]), 0)
    trial.compare(purge, *labels([(0, 10), (20, 21), (30, 40), (50, 60)], [(20, 28)]), 1)


@purge.check(messages)
def uneven_spans(trial: Trial) -> None:
    trial.compare(purge, *labels([(0, 9), (1, 2)], [(4, 5)]), 0)
    trial.compare(purge, *labels([(5, 6), (9, 9)], [(1, 7), (2, 3)]), 1)


@purge.check(messages)
def shared_times(trial: Trial) -> None:
    for tests in [(0, 2), (0, 6)], [(0, 6), (5, 6)]:
        columns = labels([(0, 0), (2, 2), (5, 5), (5, 9), (8, 9)], tests)
        trial.compare(purge, *columns, 1)
        trial.compare(purge, *(column[::-1].copy() for column in columns), 1)


@purge.check(messages)
def separate_blocks(trial: Trial) -> None:
    trial.compare(purge, *labels([(3, 4), (4, 5), (7, 8)], [(1, 2), (8, 9)]), 1)


@purge.check(messages)
def any_order(trial: Trial) -> None:
    trial.compare(purge, *UNSORTED)
    trial.compare(purge, *shuffled(np.random.default_rng(0), some_labels(trial.rng, 4)))


@purge.check(messages)
def none_or_all(trial: Trial) -> None:
    trial.compare(purge, *NO_TEST, 1)
    trial.compare(purge, *labels([], [(1, 3), (6, 6)]), 1)


@purge.symptom(messages.mistake("assumes-order"), edge=True)
def needs_sorted_rows(probe: Probe) -> bool:
    return probe.is_right(*SORTED) and not probe.is_right(*UNSORTED)


@purge.symptom(messages.mistake("no-test-rows"), edge=True)
def needs_a_test_row(probe: Probe) -> bool:
    return probe.is_right(*ONE_TEST, 1) and probe.error(*NO_TEST, 1) is not None


@purge.wrong(
    merged=messages.mistake("merged-blocks"),
    last_end=messages.mistake("last-end"),
    first_end=LATE_START,
    touching=messages.mistake("touching-kept"),
    no_embargo=messages.mistake("no-embargo"),
    both_sides=messages.mistake("embargo-before"),
    inverted=messages.mistake("inverted"),
)
def flawed_mask(
    start: np.ndarray, end: np.ndarray, is_test: np.ndarray, embargo: int, **on: bool
) -> np.ndarray:
    order, keep = np.lexsort((end, start)), ~is_test
    places = np.flatnonzero(is_test[order])
    breaks = np.flatnonzero((np.diff(places) > 1) & ("merged" not in on)) + 1
    blocks = np.split(order[places], breaks)
    for block in filter(len, blocks):
        low = end[block[0]] if "first_end" in on else start[block].min()
        high = end[block[-1]] if "last_end" in on else end[block].max()
        low -= embargo * ("both_sides" in on) - ("touching" in on)
        high += embargo * ("no_embargo" not in on) - ("touching" in on)
        keep &= (end < low) | (start > high)
    return ~keep if "inverted" in on else keep


@purge.wrong(LATE_START)
def blocks_from_each_end(
    start: np.ndarray, end: np.ndarray, is_test: np.ndarray, embargo: int
) -> np.ndarray:
    return reference.purged_train(np.where(is_test, end, start), end, is_test, embargo)


@purge.wrong(messages.mistake("start-only"))
def looks_at_starts(
    start: np.ndarray, end: np.ndarray, is_test: np.ndarray, embargo: int
) -> np.ndarray:
    return reference.purged_train(start, np.where(is_test, end, start), is_test, embargo)


@purge.wrong(messages.mistake("surrounding-kept"))
def looks_at_both_ends(
    start: np.ndarray, end: np.ndarray, is_test: np.ndarray, embargo: int
) -> np.ndarray:
    by_end = reference.purged_train(np.where(is_test, start, end), end, is_test, embargo)
    return np.asarray(by_end & looks_at_starts(start, end, is_test, embargo))


@purge.wrong(messages.mistake("not-purged"))
def drops_test_rows(
    start: np.ndarray, end: np.ndarray, is_test: np.ndarray, embargo: int
) -> np.ndarray:
    return ~is_test
