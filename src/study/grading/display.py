"""Arguments and results as short lines of text."""

import re
from collections.abc import Iterable

import numpy as np

from study.language import tr

_MOST_NUMBERS = 12
_SEAM = re.compile(r"(?<=[一-鿿])(?=[A-Za-z0-9])|(?<=[A-Za-z0-9\]])(?=[一-鿿])")


def spaced(text: str) -> str:
    """Chinese sets Latin words off with spaces, and a name that is filled in may be either."""
    return _SEAM.sub(" ", text)


def show(value: object) -> str:
    if isinstance(value, np.ndarray | np.generic):
        if value.size > _MOST_NUMBERS:
            flat = value.ravel()
            ends = ", ".join([*map(show, flat[:3]), "…", show(flat[-1])])
            return f"[{ends}] " + tr(f"of shape {value.shape}", f"形状 {value.shape}")
        return show(value.tolist())
    if isinstance(value, list):
        more = ["…"] if len(value) > _MOST_NUMBERS else []
        return f"[{', '.join([*map(show, value[:_MOST_NUMBERS]), *more])}]"
    if isinstance(value, float):
        # Enough digits for a difference beyond the usual tolerance to show.
        return f"{value + 0.0:.10g}"
    if callable(value):
        return (value.__doc__ or getattr(value, "__name__", "f")).split("\n")[0]
    return " ".join(repr(value).split())[:120].encode(errors="replace").decode()


def show_named(names: Iterable[object], values: Iterable[object]) -> str:
    return ", ".join(f"{name} = {show(value)}" for name, value in zip(names, values, strict=False))
