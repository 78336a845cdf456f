"""How often does the grader point at the faulty line?

    python benchmarks/faulty_lines.py FOLDER [--wall SECONDS]

FOLDER holds `<exercise id>/<name>.py`, each ending in a line such as

    # label: {"right": false, "faults": [{"lines": [7], "what": "sum, not mean"}]}

where `lines` are those that count as pointing at the fault. On a busy machine, `--wall` lengthens
the search's wall-clock limit, so that only its budget of CPU time ends it.
"""

import argparse
import json
import re
import statistics
import tempfile
import time
from pathlib import Path
from typing import Any, NamedTuple

from study.grading.host.grader import SEARCH_LIMIT, Grader
from study.grading.source_code import reference_code

EXERCISES = {path.name: path for path in Path(__file__).parents[1].glob("content/*/exercises/*")}
BORROWED = re.compile(r'^\w+ = borrow\(\s*__file__,\s*"(.+)",?\s*\)\.\w+$', re.MULTILINE)


class Outcome(NamedTuple):
    name: str
    right: bool
    faults: list[dict[str, Any]]
    passed: bool
    mistakes: list[str]
    lines: list[int]
    # Of the search, with the start of its worker.
    wall: float = 0

    def missed(self) -> list[dict[str, Any]]:
        return [fault for fault in self.faults if not set(fault["lines"]) & set(self.lines)]


def labelled(file: Path) -> tuple[str, dict[str, Any]]:
    """The code and its label. A borrowed function is pasted in, as in a learner's starter."""
    code, _, label = file.read_text("utf-8").rpartition("# label:")
    known, pasted = json.loads(label), set()
    while borrowed := BORROWED.search(code):
        source = (EXERCISES[file.parent.name] / borrowed[1]).parent
        text = "" if source in pasted else reference_code(source)
        pasted.add(source)
        above, below = code[: borrowed.start()], code[borrowed.end() :]
        for fault in known["faults"]:
            fault["lines"] = [
                line + text.count("\n") * (line > above.count("\n")) for line in fault["lines"]
            ]
        code = above + text + below
    return code, known


def measure(file: Path, wall: float) -> Outcome:
    text, known = labelled(file)
    code, folder = text.encode(), EXERCISES[file.parent.name]
    with tempfile.TemporaryDirectory() as scratch, Grader(preload=False) as grader:
        path = Path(scratch) / file.name
        report = grader.grade(folder, code, path, seed=1, figures=Path(scratch))
        outcome = Outcome(
            f"{folder.name}/{file.stem}",
            known["right"],
            known["faults"],
            report.passed,
            [mistake.id for mistake in report.mistakes],
            [],
        )
        if report.passed:
            return outcome
        start = time.monotonic()
        lines = grader.locate(folder, code, path, seed=1, seconds=wall)
        return outcome._replace(
            lines=[found.line for found in lines], wall=time.monotonic() - start
        )


def share(title: str, holds: list[bool]) -> None:
    print(f"| {title} | {sum(holds)} of {len(holds)} ({sum(holds) / max(1, len(holds)):.0%}) |")


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("folder", type=Path)
    parser.add_argument("--wall", type=float, default=SEARCH_LIMIT)
    options = parser.parse_args()
    outcomes = []
    for file in sorted(options.folder.glob("*/*.py")):
        outcomes.append(o := measure(file, options.wall))
        if o.passed != o.right:
            print(f"{o.name}: false {'pass' if o.passed else 'fail'}", flush=True)
        elif not o.right:
            print(f"{o.name}: lines {o.lines}, named {o.mistakes}")
            for fault in o.faults:
                state = "MISSED " if fault in o.missed() else "located"
                print(f"    {state} {fault['lines']} {fault['what']}", flush=True)
    wrong = [o for o in outcomes if not o.right]
    slips = [o for o in wrong if len(o.faults) == 1]
    print("\n| measure | result |\n| --- | --- |")
    share(
        "One slip: the first line shown is the faulty one",
        [bool(o.lines) and o.lines[0] in o.faults[0]["lines"] for o in slips],
    )
    share(
        "One slip: lines are shown, and none is the faulty one",
        [bool(o.lines and o.missed()) for o in slips],
    )
    share("Any wrong solution: each fault is located", [not o.missed() for o in wrong])
    share(
        "The same, or there is a name for each that is not (at best: judge the names above)",
        [len(o.missed()) <= len(o.mistakes) for o in wrong],
    )
    share("False verdicts", [o.passed != o.right for o in outcomes])
    if times := [o.wall for o in outcomes if not o.passed]:
        median = statistics.median(times)
        print(f"| The search's time | median {median:.2f} s, worst {max(times):.2f} s |")


if __name__ == "__main__":
    main()
