"""Solutions whose verdict is known, model-written and model-labelled.

Each TOML file beside this one is named after an exercise. A `[[solution]]` is right as it stands,
and each of its `variants` is `[label, old, new, old, new, ...]`: the same code with those
replacements. The label is "right", "wrong" (nothing may be named), or the ids of the mistakes.
An id that ends in "?" was made but need not be named.
"""

import tomllib
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).parent
FOLDERS = {
    path.parent.name: path.parent
    for path in sorted(HERE.parents[2].glob("content/*/exercises/*/checks.py"))
}


class Known(NamedTuple):
    exercise: str
    name: str
    code: str
    label: str

    @property
    def made(self):
        return set(self.label.replace("?", "").split()) - {"right", "wrong"}

    @property
    def must_be_named(self):
        return self.made & set(self.label.split())


def known_solutions():
    for exercise in FOLDERS:
        solutions = tomllib.loads((HERE / f"{exercise}.toml").read_text("utf-8"))["solution"]
        for number, solution in enumerate(solutions):
            for index, (label, *edits) in enumerate([["right"], *solution.get("variants", [])]):
                code = "import math\nimport numpy as np\n" + solution["code"]
                for old, new in zip(edits[::2], edits[1::2], strict=True):
                    assert old in code, (exercise, old)
                    code = code.replace(old, new)
                yield Known(exercise, f"{exercise}-{number}.{index}", code, label)
