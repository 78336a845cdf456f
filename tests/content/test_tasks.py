"""Each task opens with its purpose, what to write and a worked example that the reference gives."""

import ast
import re
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from study.course.formats.registry import read_chapter
from study.course.model import Exercise
from study.course.sources import BUILT_IN, find_sources
from study.grading.source_code import reference_code
from study.language import LANGUAGES
from study.render.markdown.document import render
from study.render.palette import DARK

OPENING = re.compile(
    r"(?P<purpose>[^\n]+)\n\n```python\n(?P<signatures>[^`]+)```\n\n"
    r"[^\n]+\n\n```python\n(?P<example>[^`]+)```"
)
# What an 80x24 window leaves for the task, inside its margins, tabs and key bar.
COLUMNS, ROWS = 76, 18


@cache
def exercises(language):
    chapters = (read_chapter(source, language).chapter for source in find_sources(BUILT_IN)[0])
    items = (item for chapter in chapters for item in chapter.items)
    return {item.id: item for item in items if isinstance(item, Exercise) and item.folder}


@pytest.fixture(
    params=[(id, language) for id in exercises("en") for language in LANGUAGES], ids="-".join
)
def exercise(request):
    id, language = request.param
    return exercises(language)[id]


def opening(exercise):
    found = OPENING.match(exercise.task.strip())
    assert found, "a task opens with its purpose, the signatures, a sentence and an example"
    return found


def results(example, names):
    """Runs the example, and pairs each value with the comment beside or below its expression."""
    lines = [*example.splitlines(), ""]
    for statement in ast.parse(example).body:
        last, following = lines[statement.end_lineno - 1 : statement.end_lineno + 1]
        comment = last.partition("#")[2] or following.startswith("#") * following[1:]
        if comment:
            yield eval(ast.unparse(statement), names), eval(comment.strip(), {"nan": np.nan})
        else:
            exec(ast.unparse(statement), names)


def test_the_reference_gives_the_worked_examples_results(exercise):
    parts = opening(exercise)
    names = {"np": np}
    exec(reference_code(Path(exercise.folder)), names)
    pairs = list(results(parts["example"], names))
    assert len(pairs) == parts["example"].count("#") > 0
    for got, printed in pairs:
        several = isinstance(printed, tuple)
        for value, figure in zip(got, printed, strict=True) if several else [(got, printed)]:
            rounded = np.round(np.asarray(value, float), 3)
            np.testing.assert_array_equal(rounded, np.asarray(figure, float), strict=True)
    for name in re.findall(r"^\w+", parts["signatures"], re.MULTILINE):
        assert f"{name}(" in parts["example"]


def test_the_purpose_and_the_example_fit_the_first_screen(exercise):
    assert len(render(opening(exercise)[0], COLUMNS, DARK)) <= ROWS
