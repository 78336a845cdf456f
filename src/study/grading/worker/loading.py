"""A learner's code as a module."""

import linecache
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType

import numpy as np

from study.grading.api.calls import Implementation
from study.grading.api.suite import Suite
from study.grading.report import Problem
from study.grading.worker.error_messages import explain, missing_function
from study.language import tr

_MOST_WARNINGS = 3


class Solution:
    def __init__(self, code: str, path: Path, suite: Suite) -> None:
        """Runs the code, but not as __main__, and raises whatever it raises."""
        self.path = path
        self._wanted = {function.name for function in suite.functions}
        self._warnings: dict[str, None] = {}
        # A dataclass looks its module up by name.
        self.module = sys.modules["__solution__"] = ModuleType("__solution__")
        # Notebooks call display() without importing it.
        vars(self.module).update(__file__=str(path), display=print)
        if str(path.parent) not in sys.path:
            sys.path.insert(0, str(path.parent))
        # The code may be unsaved, or come from a notebook: tracebacks must not read the file.
        lines = [line + "\n" for line in code.split("\n")]
        linecache.cache[str(path)] = len(code), None, lines, str(path)
        with self.noting_warnings(), np.errstate():
            exec(compile(code, str(path), "exec", dont_inherit=True), vars(self.module))

    def find(self, name: str) -> Implementation | Problem:
        defined = vars(self.module)
        found: Implementation | None = defined.get(name)
        if callable(found):
            return found
        others = [key for key, value in defined.items() if callable(value)]
        return missing_function(name, (key for key in others if key not in self._wanted))

    def explain(self, error: BaseException) -> Problem:
        return explain(error, self.path)

    @contextmanager
    def noting_warnings(self) -> Iterator[None]:
        with warnings.catch_warnings(action="default"):
            warnings.showwarning = self._note  # type: ignore[assignment]
            yield

    def remarks(self) -> tuple[str, ...]:
        return tuple(self._warnings)[:_MOST_WARNINGS]

    def _note(
        self,
        message: Warning | str,
        category: type[Warning],
        filename: str,
        lineno: int,
        *_: object,
    ) -> None:
        if filename == str(self.path):
            text = f"{category.__name__}: {' '.join(str(message).split())[:200]}"
            remark = tr(
                f"Line {lineno} gave a warning, which does not affect the verdict. {text}",
                f"第 {lineno} 行发出了警告，不影响批改结果。{text}",
            )
            self._warnings[remark] = None
