"""Fits the weights that rank faulty lines, and tests them on exercises that the fit has not seen.

    python benchmarks/line_weights.py FOLDER [FOLDER ...]

The folders are those of `faulty_lines.py`. Each solution is searched once. Paste the weights that
this prints into `study/grading/locating/ranking.py`.
"""

import multiprocessing
import sys
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np
from faulty_lines import EXERCISES, labelled, share
from scipy.optimize import minimize

from study.grading.api.suite import load_suite
from study.grading.locating.conclusions import SURE, WORTH_SHOWING
from study.grading.locating.faulty_lines import graded_part, searches_of
from study.grading.locating.ranking import WEIGHTS, candidates
from study.grading.source_code import reference_code
from study.grading.worker.loading import Solution

CPU_SECONDS = 2.4
PENALTY = 0.3
FOLDS = 5


class Record(NamedTuple):
    """One row for each candidate, and a last one, of zeros, for a fault in none of them."""

    exercise: str
    lines: np.ndarray
    signs: np.ndarray
    is_faulty: np.ndarray

    def chances(self, weights: np.ndarray) -> np.ndarray:
        odds = np.exp(self.signs @ weights)
        return odds / odds.sum()

    def shown(self, weights: np.ndarray) -> list[bool]:
        """For each line that would be shown, whether it is the faulty one."""
        by_line = np.bincount(self.lines[:-1], self.chances(weights)[:-1], minlength=2)
        likeliest = np.argsort(-by_line)[:2]
        lines = likeliest[by_line[likeliest] > WORTH_SHOWING]
        is_sure = by_line[likeliest].sum() >= SURE
        return [line in self.lines[self.is_faulty] for line in lines if is_sure]


def record(file: Path) -> Record | None:
    """Of the first faulty function of a solution with one slip. Uses up its process."""
    code, known = labelled(file)
    if len(known["faults"]) != 1:
        return None
    suite = load_suite(EXERCISES[file.parent.name])
    reference = reference_code(suite.folder)
    loaded = Solution(reference, file, suite)
    deadline = time.process_time() + CPU_SECONDS
    search = next(searches_of(suite, graded_part(suite, code), reference, loaded, seed=1), None)
    if search is None:
        return None
    while time.process_time() < deadline and search.step():
        pass
    found = candidates(search.solution, search.gains)
    lines = np.array([each.line for each in found] + [0])
    signs = [[each.signs.get(name, 0) for name in WEIGHTS] for each in found]
    is_faulty = np.isin(lines, known["faults"][0]["lines"])
    is_faulty[-1] = not is_faulty.any()
    return Record(file.parent.name, lines, np.array([*signs, [0] * len(WEIGHTS)], float), is_faulty)


def fit(records: list[Record]) -> np.ndarray:
    """The weights under which the faulty lines are likeliest, with a ridge penalty."""

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        total, gradient = PENALTY * weights @ weights / 2, PENALTY * weights
        for each in records:
            chances = each.chances(weights)
            right = chances * each.is_faulty
            total -= np.log(right.sum())
            gradient += (chances - right / right.sum()) @ each.signs
        return total, gradient

    return np.asarray(minimize(loss, np.zeros(len(WEIGHTS)), jac=True, method="L-BFGS-B").x)


def main() -> None:
    files = [file for folder in sys.argv[1:] for file in sorted(Path(folder).glob("*/*.py"))]
    with multiprocessing.Pool(1, maxtasksperchild=1) as pool:
        records = [each for each in pool.imap(record, files) if each]
    if not records:
        sys.exit(__doc__)
    exercises = sorted({each.exercise for each in records})
    shown = []
    for fold in range(FOLDS):
        held_out = exercises[fold::FOLDS]
        weights = fit([each for each in records if each.exercise not in held_out])
        shown += [each.shown(weights) for each in records if each.exercise in held_out]
    print("| cross-validated by exercise | result |\n| --- | --- |")
    share("The first line shown is the faulty one", [any(lines[:1]) for lines in shown])
    share(
        "Lines are shown, and none is faulty", [bool(lines) and not any(lines) for lines in shown]
    )
    print()
    for name, weight in zip(WEIGHTS, fit(records), strict=True):
        print(f'"{name}": {weight:.1f},')


if __name__ == "__main__":
    main()
