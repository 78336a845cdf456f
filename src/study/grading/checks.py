"""The API that an exercise's checks.py is written in. docs/exercises.md has an example."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, Literal, TypeVar

import numpy as np
from msgspec import Struct

from study.grading.api.calls import Arguments, Implementation, Probe
from study.grading.api.display import show
from study.grading.api.pitfalls import Pitfall
from study.grading.api.trial import Trial
from study.grading.sharing import borrow
from study.language import Phrase, tr

__all__ = [
    "Arguments",
    "Function",
    "Phrase",
    "Pitfall",
    "Probe",
    "Trial",
    "borrow",
    "check",
    "show",
    "tr",
]

Body = Callable[[Trial], None]
# Whether the mistake was made; or, if it was, the numbers for its message.
Symptom = Callable[[Probe], object]
AnyImplementation = TypeVar("AnyImplementation", bound=Implementation)
Stage = Literal["fixed", "random", "extreme", "repeat"]
_RESULT = (Phrase("result", "结果"),)


class Check(Struct, frozen=True):
    name: str
    title: Phrase
    body: Body
    stage: Stage = "fixed"


class Wrong(Struct, frozen=True):
    """A known wrong implementation: always of one `mistake`, or of one for each switch set."""

    implementation: Implementation
    mistake: Pitfall | str | None
    switches: Mapping[str, Pitfall]

    def variant(self, *switches: str) -> Implementation:
        return partial(self.implementation, **dict.fromkeys(switches, True))


def check(en: str, zh: str) -> Callable[[Body], Check]:
    """A check of the whole exercise, such as one that uses two of its functions together."""
    return lambda body: Check(body.__name__.replace("_", "-"), Phrase(en, zh), body)


class Function:
    """A function or class that the learner writes, with its checks and its known mistakes."""

    def __init__(
        self,
        reference: Implementation,
        example: Callable[[np.random.Generator, int], Arguments],
        *,
        returns: Sequence[Phrase] = _RESULT,
        sizes: Sequence[int] = (2, 3, 4, 5, 9, 17, 40),
        tolerance: float = 1e-8,
        mean: bool = False,
        settings: Sequence[str] = (),
        via: Callable[..., Any] | None = None,
        card: str | None = None,
        cards: Mapping[str, str] | None = None,
    ) -> None:
        """
        example: draws ordinary arguments of a given size. The size alone decides their shapes.
        returns: what to call each of the values returned.
        mean: the results are means over `size` rows.
        settings: the numeric parameters that a solution might ignore.
        via: for a class, `via(the_class, *arguments)` uses it and returns what to compare.
        card, cards: what teaches the general mistakes: any of them, or each by its id.
        """
        self.name: str = reference.__name__
        self.reference = reference
        self.example = example
        self.returns = returns
        self.sizes = sizes
        self.tolerance = tolerance
        self.mean = mean
        self.settings = settings
        self.via = via
        self.card = card
        self.cards = cards or {}
        self.parameters = inspect.signature(partial(via, None) if via else reference).parameters
        self.wrongs: list[Wrong] = []
        self.symptoms: list[tuple[Pitfall, Symptom, bool]] = []
        self.checks = [
            Check("random-data", Phrase("Random data", "随机数据"), self._try_examples, "random"),
            Check("repeated", Phrase("Repeated calls", "重复调用"), self._try_again, "repeat"),
        ]

    def check(self, en: str, zh: str, *, extreme: bool = False) -> Callable[[Body], Body]:
        """Adds a check. In an `extreme` one, an inf or a nan is put down to overflow."""

        def add(body: Body) -> Body:
            named = check(en, zh)(body)
            self.checks.append(
                Check(named.name, named.title, body, "extreme" if extreme else "fixed")
            )
            return body

        return add

    def wrong(
        self, mistake: Pitfall | str | None = None, /, **switches: Pitfall
    ) -> Callable[[AnyImplementation], AnyImplementation]:
        """Adds a wrong implementation. A solution that behaves like it has made its mistake.

        With `switches`, it makes each mistake when given that keyword as True, so that several
        can be recognised at once. With only an id, it serves to prove that a general mistake or
        a symptom is recognised.
        """

        def add(implementation: AnyImplementation) -> AnyImplementation:
            self.wrongs.append(Wrong(implementation, mistake, switches))
            return implementation

        return add

    def symptom(self, mistake: Pitfall, *, edge: bool = False) -> Callable[[Symptom], Symptom]:
        """Adds an experiment that recognises a mistake with too many forms to list.

        An `edge` mistake shows on unusual inputs only, where any wrong formula could mimic it. It
        is looked for only if the ordinary results are right, or wrong in a known way.
        """

        def add(symptom: Symptom) -> Symptom:
            self.symptoms.append((mistake, symptom, edge))
            return symptom

        return add

    def _try_examples(self, trial: Trial) -> None:
        for size in self.sizes:
            trial.compare(self, *self.example(trial.rng, size))

    def _try_again(self, trial: Trial) -> None:
        size = self.sizes[len(self.sizes) // 2]
        trial.compare_in_turn(self, self.example(trial.rng, size), self.example(trial.rng, size))
