import math
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from study.plot import Plot, Series
from study.render.palette import DARK
from study.render.plots.chart import draw


def rows(plot, width=36, height=10):
    return [line.plain for line in draw(plot, width, height, DARK)]


def inked(lines):
    """The (row, column) of every cell inside the axes that holds something."""
    return {
        (row, column)
        for row, line in enumerate(lines)
        if "│" in line or "┤" in line
        for column, symbol in enumerate(line)
        if "⠀" < symbol <= "⣿" or symbol in "●×"
    }


def y_ticks(lines):
    return {line.split("┤")[0].strip(): row for row, line in enumerate(lines) if "┤" in line}


def x_ticks(lines):
    at = next(row for row, line in enumerate(lines) if "└" in line)
    columns = [column for column, symbol in enumerate(lines[at]) if symbol == "┬"]
    return dict(zip(lines[at + 1].split(), columns, strict=True))


numbers = st.lists(st.floats() | st.floats(-5, 5), max_size=6)
words = st.text(max_size=12) | st.just("对数几率与概率")
ranges = st.none() | st.tuples(st.floats(), st.floats())
styles = st.sampled_from(["line", "points", "guide"])
series = st.builds(Series, words, numbers, numbers, styles, st.none() | st.integers())
plots = st.builds(
    Plot, words, st.lists(series, max_size=5), words, ranges, ranges, st.booleans(), st.booleans()
)


@settings(max_examples=200)
@given(plots, st.integers(0, 60), st.integers(0, 18))
def test_any_plot_fits_any_space(plot, width, height):
    lines = draw(plot, width, height, DARK)
    assert len(lines) == height
    assert all(line.cell_len <= width and line.plain.isprintable() for line in lines)


@pytest.mark.parametrize(("width", "height"), [(36, 10), (61, 17), (90, 25)])
def test_a_point_sits_where_its_ticks_say(width, height):
    frame = {"x_range": (0, 10), "y_range": (-1, 1)}
    empty = rows(Plot("", [], **frame), width, height)
    assert len(x_ticks(empty)) >= 3 and len(y_ticks(empty)) >= 3
    for x, column in x_ticks(empty).items():
        for y, row in y_ticks(empty).items():
            plot = Plot("", [Series("", [float(x)], [float(y)], "points")], **frame)
            assert inked(rows(plot, width, height)) == {(row, column)}


def test_ticks_are_round_and_cover_the_data():
    lines = rows(Plot("", [Series("", [0.013, 0.31], [0.013, 0.297])]), 50, 9)
    assert list(y_ticks(lines)) == ["0.3", "0.2", "0.1", "0"]
    assert list(x_ticks(lines)) == ["0.1", "0.2", "0.3"]


@pytest.mark.parametrize("ends", [(-4, 4), (-1, 1), (0, 1), (0, 3000), (0.013, 0.31), (-7, 9)])
def test_a_small_plot_has_two_ticks_on_each_axis(ends):
    for width in range(20, 40):
        lines = rows(Plot("", [Series("", ends, ends)], y_range=ends), width, 5)
        assert len(x_ticks(lines)) >= 2 and len(y_ticks(lines)) >= 2


def test_a_log_axis_spaces_powers_of_ten_evenly():
    lines = rows(Plot("", [Series("", [0, 1, 1000], [0, 0, 3])], log_x=True), 63, 12)
    assert x_ticks(lines) == {"1": 2, "10": 22, "100": 42, "1000": 62}
    assert (y_ticks(lines)["1"], 22) in inked(lines)


@pytest.mark.parametrize("hole", [math.nan, math.inf, -math.inf])
def test_a_line_breaks_at_a_value_that_has_no_place(hole):
    lines = rows(Plot("", [Series("", [0, 1, 2, 3, 4], [1, 1, hole, 2, 2])]), 60)
    columns = {column for _, column in inked(lines)}
    assert {8, 55} <= columns and not columns & set(range(22, 42))


def test_a_line_that_leaves_the_range_is_cut_and_not_flattened():
    lines = rows(Plot("", [Series("", [0, 1, 2], [0, 1, 1e300])], y_range=(0, 1)), 41)
    assert max(column for _, column in inked(lines)) in range(20, 25)


@pytest.mark.parametrize("values", [[0, 0], [7, 7], [0, 1e300], [-1e308, 1e308], [1e-200, 2e-200]])
def test_extreme_and_constant_series_are_drawn_with_short_ticks(values):
    lines = rows(Plot("", [Series("", [0, 1], values)]))
    assert len(inked(lines)) > 20
    assert len(y_ticks(lines)) >= 2 and all(len(label) <= 8 for label in y_ticks(lines))


def test_the_legend_wraps_rather_than_clip_chinese():
    labels = ["未缩放的特征", "标准化之后的特征", "初始损失"]
    text = "\n".join(rows(Plot("损失", [Series(name, [0, 1], [0, 1]) for name in labels], "步数")))
    assert all(word in text for word in [*labels, "损失", "步数"])


def test_series_differ_without_colour():
    kinds = ["line"] * 4 + ["guide"] * 2 + ["points"] * 4
    plot = Plot("", [Series("name", [0, 1], [0, 1], kind) for kind in kinds])
    samples = rows(plot, 120)[-1].split("name")[:-1]
    assert len({sample.strip() for sample in samples}) == len(kinds)


def test_drawing_needs_neither_numpy_nor_textual():
    code = "import sys, study.render.plots.chart\n"
    code += "sys.exit(bool({'numpy', 'textual'} & {*sys.modules}))"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
