import numpy as np


def walk_forward(n: int, splits: int, test_size: int, gap: int) -> np.ndarray:
    """Counts the test blocks back from the last row. The gap comes out of the training rows."""
    test_start = n - test_size * np.arange(splits, 0, -1)
    return np.column_stack([test_start - gap, test_start, test_start + test_size])


def purged_train(
    start: np.ndarray, end: np.ndarray, is_test: np.ndarray, embargo: int
) -> np.ndarray:
    """Two spans are apart only if one ends before the other starts."""
    # One row for each label, and one column for each test label.
    before = end[:, None] < start[is_test]
    after = start[:, None] > end[is_test] + embargo
    # A test row is not apart from itself, so it is dropped too.
    return np.asarray(np.all(before | after, axis=1))
