"""FSRS-6. The only module that knows the scheduling library, and what a letter means to it."""

from collections.abc import Sequence

import fsrs_rs_python as fsrs

from study.errors import StudyError
from study.language import tr
from study.progress.events import Letter

Parameters = tuple[float, ...]
# A letter, and the study days since the rating before it.
Review = tuple[Letter, int]

DEFAULT_PARAMETERS: Parameters = tuple(fsrs.DEFAULT_PARAMETERS)
LONGEST_INTERVAL = 36_500

_AGAIN, _GOOD = 1, 3
# B is not Hard: FSRS counts Hard as a success, and would hide a card that needed a hint for months.
_GRADES: dict[Letter, int] = {"A": _GOOD, "B": _AGAIN, "C": _AGAIN}


class Memory:
    def __init__(self, parameters: Parameters = DEFAULT_PARAMETERS) -> None:
        self._model = fsrs.FSRS(parameters)
        self._decay = min(max(parameters[-1], 0.1), 0.8)  # The engine clips it likewise.

    def stability(self, reviews: Sequence[Review]) -> float:
        """The days after which the chance of recall has fallen to 90%."""
        return self._model.memory_state(_item(reviews)).stability

    def interval(self, stability: float, retention: float) -> int:
        days = self._model.next_interval(stability, retention, _GOOD)
        return min(max(round(days), 1), LONGEST_INTERVAL)

    def recall(self, stability: float, days: float) -> float:
        factor = 0.9 ** (-1 / self._decay) - 1
        return float((1 + factor * days / stability) ** -self._decay)


def fit(histories: Sequence[Sequence[Review]]) -> Parameters:
    """Fits to the last review of each history. Give them oldest first: recent ones weigh more."""
    try:
        return tuple(fsrs.FSRS(DEFAULT_PARAMETERS).compute_parameters(list(map(_item, histories))))
    except ValueError as error:
        message = tr(
            f"This history cannot be fitted ({error}). Nothing has changed.",
            f"无法用这份记录拟合（{error}）。未作改动。",
        )
        raise StudyError(message) from error


def _item(reviews: Sequence[Review]) -> fsrs.FSRSItem:
    return fsrs.FSRSItem([fsrs.FSRSReview(_GRADES[letter], gap) for letter, gap in reviews])
