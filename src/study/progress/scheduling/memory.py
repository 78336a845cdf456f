"""FSRS-6, the model of memory behind every due date, and what each letter means to it.

The formulas are plain Python, so that scheduling needs no compiled library. `w[n]` is the weight
that the FSRS papers number n.
"""

from collections.abc import Sequence
from math import exp

from study.progress.events import Fitting, Letter

Parameters = tuple[float, ...]
# A grade from 1 to 4, and the study days since the rating before it.
Review = tuple[int, int]

LONGEST_INTERVAL = 36_500
_LEAST_STABILITY, _MOST_STABILITY = 0.001, float(LONGEST_INTERVAL)
# Each weight's default, least and greatest value.
_WEIGHTS = (
    *((first, _LEAST_STABILITY, 100) for first in (0.212, 1.2931, 2.3065, 8.2956)),  # stability
    *((6.4133, 1, 10), (0.8334, 0.001, 4), (3.0194, 0.001, 4), (0.001, 0.001, 0.75)),  # difficulty
    *((1.8722, 0, 4.5), (0.1666, 0, 0.8), (0.796, 0.001, 3.5)),  # recall
    *((1.4835, 0.001, 5), (0.0614, 0.001, 0.25), (0.2629, 0.001, 0.9), (1.6483, 0, 4)),  # lapse
    *((0.6014, 0, 1), (1.8729, 1, 6)),  # Hard and Easy, which only reviews from Anki have
    *((0.5425, 0, 2), (0.0912, 0, 2), (0.0658, 0, 0.8)),  # a review on the same day
    (0.1542, 0.1, 0.8),  # the forgetting curve
)
DEFAULT_PARAMETERS: Parameters = tuple(default for default, _, _ in _WEIGHTS)

_AGAIN, _HARD, _GOOD = 1, 2, 3
# B is not Hard: FSRS counts Hard as a success, and would hide a card that needed a hint for months.
GRADES: dict[Letter, int] = {"A": _GOOD, "B": _AGAIN, "C": _AGAIN}


def parameters_in(fittings: Sequence[Fitting]) -> Parameters:
    """Those of the latest fitting that is for FSRS-6, or else the defaults."""
    usable = [f.parameters for f in fittings if len(f.parameters) == len(DEFAULT_PARAMETERS)]
    return usable[-1] if usable else DEFAULT_PARAMETERS


class Memory:
    def __init__(self, parameters: Parameters = DEFAULT_PARAMETERS) -> None:
        pairs = zip(parameters, _WEIGHTS, strict=True)
        self._w = [float(min(max(value, low), high)) for value, (_, low, high) in pairs]
        self._decay = self._w[20]
        self._factor: float = 0.9 ** (-1 / self._decay) - 1

    def stability(self, reviews: Sequence[Review]) -> float:
        """The days after which the chance of recall has fallen to 90%."""
        # A large log spends its time in this loop, so it calls as little as it can.
        # Its constants are floats, because Python is slower at mixing them with integers.
        w, first = self._w, reviews[0][0]
        stability, difficulty = w[first - 1], w[4] - exp(w[5] * (first - 1)) + 1
        easiest, usual_ease = w[4] - exp(w[5] * 3) + 1, exp(w[8])
        factor, power = self._factor, -self._decay
        for grade, days in reviews[1:]:
            difficulty = 1.0 if difficulty < 1.0 else 10.0 if difficulty > 10.0 else difficulty
            forgotten = 1.0 - (1.0 + factor * days / stability) ** power
            if not days:
                growth = exp(w[17] * (grade - _GOOD + w[18])) * stability ** -w[19]
                stability *= max(growth, 1) if grade != _AGAIN else growth
            elif grade != _AGAIN:
                ease = usual_ease * (11.0 - difficulty) * stability ** -w[9]
                if grade != _GOOD:
                    ease *= w[15] if grade == _HARD else w[16]
                stability *= 1.0 + ease * (exp(w[10] * forgotten) - 1.0)
            else:
                left = w[11] * difficulty ** -w[12] * ((stability + 1.0) ** w[13] - 1.0)
                stability = min(left * exp(w[14] * forgotten), stability / exp(w[17] * w[18]))
            if not _LEAST_STABILITY <= stability <= _MOST_STABILITY:
                stability = min(max(stability, _LEAST_STABILITY), _MOST_STABILITY)
            if grade != _GOOD:
                difficulty += w[6] * (_GOOD - grade) * (10.0 - difficulty) / 9.0
            difficulty += w[7] * (easiest - difficulty)
        return stability

    def interval(self, stability: float, retention: float) -> int:
        """The whole days until the chance of recall has fallen to `retention`."""
        days: float = stability / self._factor * (retention ** (-1 / self._decay) - 1)
        return min(max(round(days), 1), LONGEST_INTERVAL)

    def recall(self, stability: float, days: float) -> float:
        return float((1 + self._factor * days / stability) ** -self._decay)
