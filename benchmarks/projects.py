"""Grades the projects' known solutions, and prints each check's figure for each of them.

Usage: python benchmarks/projects.py [PROJECT ...]
"""

import sys
import time
from pathlib import Path

from study.grading.api.suite import load_suite
from study.grading.sharing import borrow
from study.grading.source_code import reference_code
from study.grading.worker.verdict import grade_code

corpus = borrow(__file__, "../tests/content/solutions/corpus.py")


def main(projects: list[str]) -> None:
    for project in projects:
        suite = load_suite(corpus.FOLDERS[project])
        print(f"{project}: {' | '.join(check.name for check in suite.checks())}")
        reference = corpus.Known(project, "reference", reference_code(suite.folder), "right")
        for known in reference, *corpus.known_solutions([project]):
            started = time.process_time()
            report = grade_code(suite, known.code, Path("solution.py"), seed=0)
            seconds = time.process_time() - started
            figures = " | ".join("✗ " * (not c.passed) + c.got[:14] for c in report.checks)
            named = " ".join(mistake.id for mistake in report.mistakes)
            verdict = "as labelled" if report.passed == known.is_right else "FALSE VERDICT"
            if not known.must_be_named <= set(named.split()) <= known.made:
                verdict += ", MISNAMED"
            print(f"  {known.name:15}{seconds:5.1f} s  {verdict}  {figures}  {named}", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:] or corpus.PROJECTS)
