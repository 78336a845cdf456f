"""The built-in formula cards: each against numerical derivatives or a library, and as typed."""

import re

import numpy as np
import pytest

from study.course.calculations.formulas import problem_of
from study.course.calculations.judging import judge
from study.course.calculations.posing import pose
from study.grading.sharing import borrow

course = borrow(__file__, "course.py")
each_formula = course.each_card_with("formula")
MARKS = {"right": "+", "wrong": "-", "slip": "-", "unreadable": "?"}
TYPED = {
    (path.parent.name, card_id): forms
    for path in sorted(course.CHAPTER_TESTS.glob("*/typed_formulas.txt"))
    for card_id, *forms in map(str.splitlines, path.read_text("utf-8").split("\n\n")[1:])
}


@course.each_folder
def test_every_formula_has_an_independent_check(folder):
    checked = {card.id for card in course.cards(folder).values() if card.formula}
    assert checked == set(course.recomputed(folder, "FORMULAS"))


@each_formula
def test_the_formula_is_right_in_every_trial(folder, card_id):
    oracle = course.recomputed(folder, "FORMULAS")[card_id]
    needed = oracle.__code__.co_varnames[: oracle.__code__.co_argcount]
    for values, answer in problem_of(course.cards(folder)[card_id].formula).trials:
        expected = oracle(*(np.reshape(values[n].entries, values[n].shape)[()] for n in needed))
        assert answer.shape == np.shape(expected)
        assert answer.entries == pytest.approx(np.ravel(expected).tolist(), rel=1e-5, abs=1e-6)


@each_formula
@course.each_language
def test_the_answer_on_show_is_accepted_and_each_slip_is_named(folder, card_id, language):
    posed = pose(course.cards(folder, language)[card_id], 0)
    assert judge(posed, re.search(r"\$(.+?)\$", posed.answer)[1]).outcome == "right"
    for slip in posed.formula.slips:
        assert judge(posed, slip.value).message == slip.message


@pytest.mark.parametrize(("folder", "card_id"), TYPED)
def test_typed_forms_are_judged_as_labelled(folder, card_id):
    forms, posed = TYPED[folder, card_id], pose(course.cards(folder)[card_id], 0)
    judged = [f"{MARKS[judge(posed, form[2:]).outcome]} {form[2:]}" for form in forms]
    assert [line for line in judged if line not in forms] == []
