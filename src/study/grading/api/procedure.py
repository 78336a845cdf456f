"""The function of a project, which is judged by what it achieves and has no one right answer."""

import pickle
import random
from collections.abc import Sequence

import numpy as np

from study.grading.api.calls import Arguments, Call, Implementation, Results
from study.grading.api.function import Function
from study.grading.api.trial import Trial


class Procedure(Function):
    """A project's function. Only the `@check`s judge it; its reference is just one good answer."""

    def __post_init__(self) -> None:
        super().__post_init__()
        self.checks = []
        self._calls: dict[tuple[Implementation, int], Call] = {}

    def run(
        self,
        trial: Trial,
        arguments: Arguments,
        shapes: Sequence[tuple[int, ...]],
        *,
        again: bool = False,
    ) -> Results:
        """The solution's results. Calls are slow, so checks share them unless `again` is set."""
        key = trial.implementation(self), hash(pickle.dumps(arguments))
        # An experiment compares two calls, which must not differ by chance.
        random.seed(0)
        np.random.seed(0)
        earlier = None if again else self._calls.get(key)
        made = self._calls[key] = trial.call_unaided(self, arguments, shapes, earlier)
        assert made.results
        return made.results
