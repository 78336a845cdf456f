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
from study.grading.cells import cells_of
from study.grading.problems import messages
from study.grading.report import Problem
from study.grading.worker.error_messages import explain, missing_function, place_in, rebound
from study.grading.worker.notebook_cells import NotebookRun
from study.language import tr

_MOST_WARNINGS = 3


def new_module(name: str, code: str, path: Path) -> ModuleType:
    """An empty module for the code to run in, as if it were the file at `path`."""
    # A dataclass looks its module up by name.
    module = sys.modules[name] = ModuleType(name)
    # Notebooks call display() without importing it.
    vars(module).update(__file__=str(path), display=print)
    if str(path.parent) not in sys.path:
        sys.path.insert(0, str(path.parent))
    # The code may be unsaved, or come from a notebook: tracebacks must not read the file.
    lines = [line + "\n" for line in code.split("\n")]
    linecache.cache[str(path)] = len(code), None, lines, str(path)
    return module


class Solution:
    def __init__(self, code: str, path: Path, suite: Suite) -> None:
        """Runs the code, but not as __main__. Unless it is a notebook, raises what it raises."""
        self.path = path
        self._wanted = {function.name for function in suite.functions}
        self._warnings: dict[str, None] = {}
        self.module = new_module("__solution__", code, path)
        self._notebook = NotebookRun(path, vars(self.module))
        cells = cells_of(code, path)
        with self.noting_warnings(), np.errstate():
            for cell in cells:
                self._notebook.run(cell)
            if not cells:
                exec(compile(code, str(path), "exec", dont_inherit=True), vars(self.module))

    def find(self, name: str) -> Implementation | Problem:
        defined = vars(self.module)
        found: Implementation | None = defined.get(name)
        if callable(found):
            return found
        if name in defined:
            return rebound(name, found, str(self.path))
        others = [key for key, value in defined.items() if callable(value)]
        return self._notebook.lost.get(name) or missing_function(
            name, (key for key in others if key not in self._wanted)
        )

    def explain(self, error: BaseException) -> Problem:
        return self._notebook.blame(error) or explain(error, self.path)

    @contextmanager
    def noting_warnings(self) -> Iterator[None]:
        with warnings.catch_warnings(action="default"):
            warnings.showwarning = self._note  # type: ignore[assignment]
            yield

    def remarks(self) -> tuple[str, ...]:
        cells = tr(", ", "、").join(map(str, self._notebook.broken_cells))
        skipped = [messages.text("broken-cells", cells=cells)] if cells else []
        return (*list(self._warnings)[:_MOST_WARNINGS], *skipped)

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
            remark = messages.text("warning", place=place_in(filename, lineno), text=text)
            self._warnings[remark] = None
