"""Each file here compares one chapter's references with independent implementations."""

import numpy as np
import pytest

from study.grading.api.suite import load_suite
from study.grading.sharing import borrow

FOLDERS = borrow(__file__, "../solutions/corpus.py").FOLDERS


@pytest.fixture
def agrees():
    """Asserts that an exercise's function gives what the oracle does.

    The cases are tuples of arguments: by default, the exercise's own example of each size.
    """

    def agrees(exercise, name, oracle, *cases, tolerance=1e-9):
        function = next(f for f in load_suite(FOLDERS[exercise]).functions if f.name == name)
        rng = np.random.default_rng(0)
        for case in cases or [function.example(rng, size) for size in function.sizes]:
            results = function.reference(*case), oracle(*case)
            for ours, theirs in zip(*results, strict=True) if function.returns[1:] else [results]:
                ours, theirs = np.asarray(ours, float), np.asarray(theirs, float)
                np.testing.assert_allclose(ours, theirs, tolerance, tolerance, strict=True)

    return agrees
