"""Does any verdict depend on the seed? python benchmarks/seeds.py [SEEDS [EXERCISE...]]

Every reference and every solution in tests/content/solutions meets each of the seeds. A check that
draws nothing from its generator cannot depend on the seed, so it runs once.
"""

import io
import sys
from contextlib import redirect_stdout
from pathlib import Path

from study.grading.api.function import Check
from study.grading.api.suite import generator, load_suite, run_check
from study.grading.sharing import borrow
from study.grading.source_code import reference_code
from study.grading.worker.loading import Solution

corpus = borrow(__file__, "../tests/content/solutions/corpus.py")


def passes(checks: list[Check], solution: Solution, seeds: int) -> int:
    """On how many of the seeds does it pass every check?"""
    seeded = []
    for check in checks:
        trial = run_check(check, solution, 0)
        if trial.rng.bit_generator.state != generator(check, 0).bit_generator.state:
            seeded.append(check)
        elif trial.failures:
            return 0
    return sum(
        not any(run_check(check, solution, seed).failures for check in seeded)
        for seed in range(seeds)
    )


def main(seeds: int, exercises: list[str]) -> int:
    all_false = 0
    for exercise in exercises:
        suite = load_suite(corpus.FOLDERS[exercise])
        reference = corpus.Known(exercise, "reference", reference_code(suite.folder), "right")
        known = [reference, *corpus.known_solutions([exercise])]
        false = {}
        for one in known:
            with redirect_stdout(io.StringIO()):
                passed = passes(
                    suite.checks(), Solution(one.code, Path("solution.py"), suite), seeds
                )
            if count := seeds - passed if one.is_right else passed:
                false[one.name] = count
        right = sum(one.is_right for one in known)
        print(f"{exercise:18} {right:3} right {len(known) - right:3} wrong", end="   ")
        print(f"false verdicts: {false or 0}", flush=True)
        all_false += len(false)
    return 1 if all_false else 0


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 1000, sys.argv[2:] or list(corpus.FOLDERS)))
