"""The corpus of right and wrong solutions, graded in this process for speed."""

import sys
from pathlib import Path

import pytest

from study.grading.api.suite import load_suite
from study.grading.sharing import borrow
from study.grading.worker.verdict import grade_code

corpus = borrow(__file__, "solutions/corpus.py")
# The rest of each exercise's solutions wait for `make test-all`.
ALWAYS_GRADED = 4


def cases():
    for exercise in corpus.FOLDERS:
        for index, known in enumerate(corpus.known_solutions([exercise])):
            is_slow = index >= ALWAYS_GRADED or exercise in corpus.PROJECTS
            marks = [pytest.mark.exhaustive] * is_slow
            yield pytest.param(known, id=known.name, marks=marks)


@pytest.mark.parametrize("known", list(cases()))
def test_verdict_and_diagnosis(known, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())
    suite = load_suite(corpus.FOLDERS[known.exercise])
    report = grade_code(suite, known.code, Path("/nowhere/solution.py"), seed=len(known.code))
    failed = [(check.name, check.message) for check in report.checks if not check.passed]
    assert report.checks, report.problem
    assert report.passed == known.is_right, failed
    assert report.ready_made == (known.label == "ready-made"), report.remarks
    assert known.must_be_named <= {mistake.id for mistake in report.mistakes} <= known.made
    for mistake in report.mistakes:
        assert "{" not in mistake.message
        assert mistake.card
    for check in report.checks:
        assert check.message and check.tried and check.expected and check.got
