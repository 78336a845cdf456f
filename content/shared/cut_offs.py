"""A sigmoid, softplus or log-sum-exp that is replaced by its limit too soon."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from msgspec.structs import replace

from study.grading.checks import Arguments, Function, Messages, Probe, Trial

messages = Messages(__file__)

# Just past each whole number. Beyond 18.4, e^-z is within the tolerance and a cut-off is harmless.
LOGITS = np.arange(2, 19) + 0.01


def add_sweep(
    function: Function,
    cases: Callable[[float], Iterable[Arguments]],
    card: str = "clipping-hides",
    unless: Callable[[Probe], bool] = lambda probe: False,
) -> None:
    """`cases(logit)` puts a row at that logit and at its negative. With no other rows to average
    over and no large feature, the error of a cut-off is neither diluted nor magnified.

    `unless` spots another mistake that would look like a cut-off.
    """

    @function.check(messages)
    def middling_logits(trial: Trial) -> None:
        # The random data cover the smaller ones.
        for logit in LOGITS[LOGITS > 10].tolist():
            for case in cases(logit):
                trial.compare(function, *case)

    def numbers(answer: Callable[..., Any], logit: float) -> np.ndarray:
        answers = [answer(*case) for case in cases(logit)]
        parts = [part for one in answers for part in (one if isinstance(one, tuple) else [one])]
        return np.concatenate([np.ravel(part) for part in parts])

    @function.symptom(replace(messages.mistake("cut-off"), card=card))
    def jumps_to_the_limit(probe: Probe) -> object:
        """Rounding wears a number's distance from its limit away. A cut-off drops it at once."""
        far, farther = numbers(probe.expected, 50.0), numbers(probe.expected, 60.0)
        exact = np.ones(len(far), dtype=bool)
        for logit in LOGITS.tolist():
            limit = far + (farther - far) * (logit - 50) / 10
            distance = numbers(probe.expected, logit) - limit
            share = (numbers(probe, logit) - limit) / distance
            exact &= np.abs(distance) > 1e-9
            if logit > LOGITS[0] and (exact & (np.abs(share) < 1e-3)).any():
                return not unless(probe) and {"logit": logit, "error": f"{np.exp(-logit):.1g}"}
            exact &= np.abs(share - 1) < 1e-4
        return None
