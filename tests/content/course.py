"""Finds the built-in chapters, and what the tests know about each.

A chapter's own tests are in `chapters/ID/`. There, `recomputed.py` holds the tables that the
general tests read: CALCULATIONS, FORMULAS, FIGURES and TERMS. The first three chapters share their
examples, and so one folder.
"""

import re
import sys
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from study.course.calculations.posing import notes_numbers, other_draws, posed_with, worked_out
from study.course.formats.registry import read_chapter
from study.course.lab import load_lab
from study.course.model import Card
from study.course.sources import BUILT_IN, find_sources
from study.grading.sharing import borrow
from study.language import LANGUAGES

CHAPTER_TESTS = Path(__file__).with_name("chapters")
FIRST_THREE = ("loss-and-optimisation", "logistic-intro", "logistic-decisions")
CODE = re.compile(r"```python\n(.*?)```", re.DOTALL)


def folder_of(source):
    name = Path(source.path).name
    return "first-three" if name in FIRST_THREE else name


SOURCES, _ = find_sources(BUILT_IN)
FOLDERS = sorted(set(map(folder_of, SOURCES)))
each_folder = pytest.mark.parametrize("folder", FOLDERS)
each_language = pytest.mark.parametrize("language", LANGUAGES)


def recomputed(folder, table):
    """One table of the folder's `recomputed.py`, which is empty if it is not there."""
    path = CHAPTER_TESTS / folder / "recomputed.py"
    return getattr(borrow(path, path.name), table, {}) if path.exists() else {}


@cache
def chapters(folder, language="en"):
    read = (read_chapter(each, language).chapter for each in SOURCES if folder_of(each) == folder)
    return sorted(read, key=lambda chapter: chapter.order)


@cache
def cards(folder, language="en"):
    items = (item for chapter in chapters(folder, language) for item in chapter.items)
    return {item.id: item for item in items if isinstance(item, Card)}


def each_card_with(part):
    found = [(f, card.id) for f in FOLDERS for card in cards(f).values() if getattr(card, part)]
    return pytest.mark.parametrize(("folder", "card_id"), found)


@cache
def draws(folder, card_id):
    calculation = cards(folder)[card_id].calculation
    others = (worked_out(calculation, draw) for draw in other_draws(calculation, card_id))
    return [notes_numbers(calculation), *filter(None, others)]


@cache
def every_posing(folder, card_id, language="en"):
    card = cards(folder, language)[card_id]
    return [posed_with(card, card.calculation, names) for names in draws(folder, card_id)]


def item_texts(item):
    if isinstance(item, Card):
        checked = item.calculation or item.formula
        slips = [slip.message for slip in checked.slips] if checked else []
        answer = "\n".join([item.answer, *item.points])
        return [item.question, *item.hints, answer, item.more, *slips]
    reflection = [item.reflection.question, item.reflection.answer] if item.reflection else []
    return [item.task, *item.hints, *reflection]


@cache
def sections(folder, language):
    """Each section's text with that of its cards and written tasks, in teaching order."""
    texts = {}
    for chapter in chapters(folder, language):
        for section in chapter.sections:
            parts = [section.text]
            for item in (item for item in chapter.items if item.section == section.id):
                if isinstance(item, Card):
                    parts += [item.question, *item.hints, item.answer, item.more]
                elif not item.is_code:
                    parts += item_texts(item)
            texts[section.id if section.title else chapter.id] = "\n".join(parts)
    return texts


@cache
def paragraphs(folder, language):
    """Each paragraph with its section's id, in teaching order, without code or placeholders."""
    found = []
    for chapter in chapters(folder, language):
        for section in chapter.sections:
            texts = [section.text]
            for item in chapter.items:
                texts += item_texts(item) if item.section == section.id else []
            for lab in chapter.labs:
                if lab.section == section.id:
                    texts += [lab.introduction, lab.prediction.question, lab.prediction.answer]
            prose = re.sub(r"```.*?```|<<.*?>>|\(study:.*?\)", "", "\n\n".join(texts), flags=re.S)
            found += [(section.id, " ".join(each.split())) for each in prose.split("\n\n")]
    return found


def uses(folder, pattern, language):
    return [each for each in paragraphs(folder, language) if re.search(pattern, each[1], re.I)]


def fixed(places, *values):
    return [f"{value:.{places}f}" for value in np.hstack(values)]


def plain(*values):
    return [f"{round(value, 9) + 0:g}" for value in np.hstack(values)]


def with_ones(features):
    return np.column_stack([np.ones(len(features)), features])


def slope_of(f, at, step=1e-5):
    return (f(at + step) - f(at - step)) / (2 * step)


def jacobian(f, at, step=1e-4):
    slopes = [slope_of(lambda t, e=e: f(at + t * e), 0, step) for e in np.eye(len(at))]
    return np.stack(slopes, axis=-1)


LABS = {lab.id: lab for f in FOLDERS for chapter in chapters(f) for lab in chapter.labs}


@cache
def lab(name):
    return load_lab(LABS[name])


def script(name):
    return sys.modules[lab(name).observe.__module__]


def view(name, **moved):
    """The view with some sliders moved, to values that a learner can really reach."""
    stops = {slider.name: slider.values for slider in lab(name).sliders}
    assert all(value in stops[slider] for slider, value in moved.items())
    return lab(name).view({**lab(name).start, **moved})


def read(name, **moved):
    return {readout.label: readout.value for readout in view(name, **moved).readouts}


def assert_printed(name, *figures):
    for language in LANGUAGES:
        text = Path(LABS[name].script).with_name(f"lab.{language}.md").read_text("utf-8")
        numbers = "".join(c if c in "0123456789.%" else " " for c in text).split()
        assert set(figures) <= {number.rstrip(".") for number in numbers}
