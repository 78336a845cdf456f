"""Every lab runs, is translated and fits a small window."""

import re

import pytest

from study.course.lab import lab_faults
from study.grading.sharing import borrow
from study.language import use_language
from study.render.palette import DARK
from study.render.plots.chart import draw

course = borrow(__file__, "course.py")
NAMES = re.compile("Lasso|Brier|Wald|Holm|k-means|logit|sigmoid")
each_lab = pytest.mark.parametrize(
    "name",
    [
        pytest.param(lab.id, id=f"{folder}-{lab.id}")
        for folder in course.FOLDERS
        for chapter in course.chapters(folder)
        for lab in chapter.labs
    ],
)


@each_lab
def test_every_lab_runs_at_the_ends_of_its_sliders(name):
    assert lab_faults(course.LABS[name]) == []


@each_lab
def test_every_label_is_translated_and_fits_a_small_window(name):
    def words(language):
        use_language(language)
        shown = course.view(name)
        for plot in shown.plots:
            assert not any("…" in line.plain for line in draw(plot, 24, 9, DARK))
        labelled = [
            *course.lab(name).sliders,
            *shown.readouts,
            *(s for p in shown.plots for s in p.series),
        ]
        table = [shown.table.title, *shown.table.columns] if shown.table else []
        titles = [word for plot in shown.plots for word in (plot.title, plot.x_label)]
        return {*(str(thing.label) for thing in labelled), *titles, *table, shown.remark}

    # Symbols, abbreviations and names such as Lasso are the same in both languages.
    shared = words("en") & words("zh")
    assert [label for label in shared if re.search("[a-z]{3}", NAMES.sub("", label))] == []
