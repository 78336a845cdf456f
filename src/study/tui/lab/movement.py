"""Says whether the last move of a slider changed each readout, plot and table."""

import math
from enum import Enum

from rich.text import Text

from study.course.lab import Readout, Table
from study.language import Phrase
from study.plot import Plot, Series
from study.render.palette import Palette


class Movement(Enum):
    UNKNOWN = Phrase("", "")
    SAME = Phrase("= same", "= 不变")
    ROSE = Phrase("▲", "▲")
    FELL = Phrase("▼", "▼")
    MOVED = Phrase("◆ moved", "◆ 变了")
    SAME_CURVE = Phrase("= same curve", "= 曲线不变")

    def badge(self, palette: Palette) -> Text:
        still = self in (Movement.SAME, Movement.SAME_CURVE)
        return Text(str(self.value), palette.muted if still else f"bold {palette.warning}")


def readout_change(before: Readout | None, now: Readout) -> Movement:
    if before is None or before.label != now.label:
        return Movement.UNKNOWN
    if before.value is None or now.value is None:
        return Movement.SAME if before.value == now.value else Movement.MOVED
    if _close(before.value, now.value):
        return Movement.SAME
    return Movement.ROSE if now.value > before.value else Movement.FELL


def plot_change(before: Plot | None, now: Plot) -> Movement:
    if before is None:
        return Movement.UNKNOWN
    if _alike(before.series, now.series):
        return Movement.SAME
    old, new = ([s for s in plot.series if s.style == "line"] for plot in (before, now))
    return Movement.SAME_CURVE if new and _alike(old, new) else Movement.MOVED


def table_change(before: Table | None, now: Table) -> Movement:
    if before is None:
        return Movement.UNKNOWN
    return Movement.SAME if before == now else Movement.MOVED


def _alike(before: list[Series], now: list[Series]) -> bool:
    return len(before) == len(now) and all(
        len(old.x + old.y) == len(new.x + new.y) and all(map(_close, old.x + old.y, new.x + new.y))
        for old, new in zip(before, now, strict=True)
    )


def _close(before: float, now: float) -> bool:
    """Whether two numbers are equal apart from rounding error."""
    both_missing = math.isnan(before) and math.isnan(now)
    return both_missing or math.isclose(before, now, rel_tol=1e-8, abs_tol=1e-14)
