"""Solutions whose verdict is known, model-written and model-labelled.

Each TOML file beside this one is named after an exercise. A `[[solution]]` is right as it stands,
and each of its `variants` is `[label, old, new, old, new, ...]`: the same code with those
replacements. The label is "right", "ready-made" (right, with a remark about a library), "wrong"
(nothing may be named), or the ids of the mistakes. An id that ends in "?" was made but need not be
named. A solution may have a `label` of its own, and with `after_starter = true` it follows the
starter's code, whose helpers it can use.
"""

import tomllib
from pathlib import Path
from typing import NamedTuple

from study.grading.source_code import starter_code

HERE = Path(__file__).parent
FOLDERS = {
    path.parent.name: path.parent
    for path in sorted(HERE.parents[2].glob("content/*/exercises/*/checks.py"))
}
PROJECTS = [
    id for id in FOLDERS if "project = true" in (FOLDERS[id] / "task.en.md").read_text("utf-8")
]


class Known(NamedTuple):
    exercise: str
    name: str
    code: str
    label: str

    @property
    def is_right(self):
        return self.label in ("right", "ready-made")

    @property
    def made(self):
        return set(self.label.replace("?", "").split()) - {"right", "ready-made", "wrong"}

    @property
    def must_be_named(self):
        return self.made & set(self.label.split())


def known_solutions(exercises=FOLDERS):
    for exercise in exercises:
        solutions = tomllib.loads((HERE / f"{exercise}.toml").read_text("utf-8"))["solution"]
        for number, solution in enumerate(solutions):
            given = starter_code(FOLDERS[exercise]) if solution.get("after_starter") else ""
            variants = [[solution.get("label", "right")], *solution.get("variants", [])]
            for index, (label, *edits) in enumerate(variants):
                code = solution["code"]
                for old, new in zip(edits[::2], edits[1::2], strict=True):
                    assert old in code, (exercise, old)
                    code = code.replace(old, new)
                code = "import math\nimport numpy as np\n" + given + code
                yield Known(exercise, f"{exercise}-{number}.{index}", code, label)
