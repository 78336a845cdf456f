"""A function that the learner writes, with its checks and its known mistakes."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import partial
from typing import Any, Literal, TypeVar

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from study.grading.api.calls import Arguments, Implementation, Probe
from study.grading.api.trial import Trial
from study.grading.messages import Messages, Pitfall
from study.language import Phrase

Body = Callable[[Trial], None]
# Returns whether the mistake was made, or a dict of the {fields} for its message.
Symptom = Callable[[Probe], object]
AnyImplementation = TypeVar("AnyImplementation", bound=Implementation)
Stage = Literal["fixed", "random", "extreme", "repeat"]


class Check(Struct, frozen=True):
    name: str
    title: Phrase
    body: Body
    stage: Stage = "fixed"
    # Tried for a verdict when the body fails. If it passes, the check does.
    second_chance: Body | None = None


class WrongVersion(Struct, frozen=True):
    """A wrong implementation. It always makes `mistake`, and one more for each switch set."""

    implementation: Implementation
    mistake: Pitfall | str | None
    switches: Mapping[str, Pitfall]

    def variant(self, *switches: str) -> Implementation:
        return partial(self.implementation, **dict.fromkeys(switches, True))


def check(en: Messages | str, zh: str = "") -> Callable[[Body], Check]:
    """Makes a check of the whole exercise, such as one that uses two functions together.

    Its title is given in both languages, or is the phrase in `Messages` with the check's name.
    """

    def make(body: Body) -> Check:
        name = body.__name__.replace("_", "-")
        title = Phrase(en, zh or en) if isinstance(en, str) else en.phrases(name)[0]
        return Check(name, title, body)

    return make


@dataclass(eq=False)
class Function:
    """A function or class that the learner writes, with its checks and its known mistakes."""

    reference: Implementation
    # Draws ordinary arguments of a given size. The size alone decides their shapes.
    example: Callable[[np.random.Generator, int], Arguments]
    _: KW_ONLY
    # What to call each of the values returned.
    returns: Sequence[Phrase] = (Phrase("result", "结果"),)
    sizes: Sequence[int] = (2, 3, 4, 5, 9, 17, 40)
    tolerance: float = 1e-8
    # The results are means over `size` rows.
    mean: bool = False
    # The task asks for a nan in some results. Otherwise one from the reference is a fault.
    gives_nan: bool = False
    # The parameters that a solution might ignore.
    settings: Sequence[str] = ()
    # The names of libraries' classes and functions that do the whole job, and earn a remark.
    ready_made: Sequence[str] = ()
    # For a class, `via(the_class, *arguments)` uses it and returns what to compare.
    via: Callable[..., Any] | None = None
    # The card that teaches a general mistake, unless `cards` has one for the mistake's id.
    card: str | None = None
    cards: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.name: str = self.reference.__name__
        signature = inspect.signature(partial(self.via, None) if self.via else self.reference)
        self.parameters: Mapping[str, inspect.Parameter] = signature.parameters
        self.wrongs: list[WrongVersion] = []
        self.symptoms: list[tuple[Pitfall, Symptom, bool]] = []
        self.checks = [
            Check("random-data", Phrase("Random data", "随机数据"), self._try_examples, "random"),
            Check("repeated", Phrase("Repeated calls", "重复调用"), self._try_again, "repeat"),
        ]

    def check(
        self, en: Messages | str, zh: str = "", *, extreme: bool = False
    ) -> Callable[[Body], Body]:
        """Adds a check, titled as by `check`. If `extreme`, an inf or nan in it means overflow."""

        def add(body: Body) -> Body:
            stage = "extreme" if extreme else "fixed"
            self.checks.append(replace(check(en, zh)(body), stage=stage))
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
            self.wrongs.append(WrongVersion(implementation, mistake, switches))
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
