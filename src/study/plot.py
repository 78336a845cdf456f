"""A plot as plain numbers: labs and checks describe one, and `render.plots` draws it."""

from typing import Literal

from msgspec import Struct


class Series(Struct, frozen=True):
    label: str
    x: list[float]
    y: list[float]
    # A guide is a quiet line to compare against, such as a diagonal or a threshold.
    style: Literal["line", "points", "guide"] = "line"
    # A place among the palette's series colours, to tie series together. By default, the next one.
    colour: int | None = None


class Plot(Struct, frozen=True):
    title: str
    series: list[Series]
    x_label: str = ""
    x_range: tuple[float, float] | None = None
    y_range: tuple[float, float] | None = None
    log_x: bool = False
    log_y: bool = False
