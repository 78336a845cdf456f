"""Matrices, cases and aligned equations."""

from typing import NamedTuple

from study.render.maths.tree import Fenced, Grid, Group, Node, Row


class Environment(NamedTuple):
    layout: str
    columns: str
    left: str = ""
    right: str = ""


ENVIRONMENTS = {
    **dict.fromkeys(["matrix", "smallmatrix", "array"], Environment("matrix", "c")),
    "pmatrix": Environment("matrix", "c", "(", ")"),
    "bmatrix": Environment("matrix", "c", "[", "]"),
    "Bmatrix": Environment("matrix", "c", "{", "}"),
    "vmatrix": Environment("matrix", "c", "|", "|"),
    "Vmatrix": Environment("matrix", "c", "‖", "‖"),
    **dict.fromkeys(["cases", "dcases"], Environment("cases", "l", "{")),
    **dict.fromkeys(["aligned", "align", "split"], Environment("aligned", "rl")),
    **dict.fromkeys(["gathered", "gather", "multline", "equation"], Environment("gathered", "c")),
}


def environment(name: str, rows: tuple[tuple[Row, ...], ...], columns: str = "") -> Node:
    """`columns` is an array's own specification, such as `lc|r`."""
    layout, usual, left, right = ENVIRONMENTS[name]
    if layout == "gathered" and len(rows) == 1 and len(rows[0]) == 1:
        return Group(rows[0][0])
    grid = Grid(rows, layout, "".join(letter for letter in columns if letter in "lcr") or usual)
    return Fenced(left, (grid,), right) if left else grid
