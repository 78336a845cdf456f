"""The built-in cards: each calculation against an independent computation, on every draw."""

import re

import pytest

from study.course.calculations.judging import judge
from study.course.calculations.placeholders import written
from study.grading.sharing import borrow
from study.render.markdown.document import unrendered_formulas

course = borrow(__file__, "course.py")
each_calculation = course.each_card_with("calculation")


@course.each_folder
def test_every_calculation_has_an_independent_check(folder):
    checked = {card.id for card in course.cards(folder).values() if card.calculation}
    assert checked == set(course.recomputed(folder, "CALCULATIONS"))


@each_calculation
def test_the_answer_is_right_for_every_draw(folder, card_id):
    given = course.cards(folder)[card_id].calculation.given
    for names, posed in zip(
        course.draws(folder, card_id), course.every_posing(folder, card_id), strict=True
    ):
        numbers = {name: float(names[name]) for name in given}
        expected = course.recomputed(folder, "CALCULATIONS")[card_id](**numbers)
        assert float(posed.value) == pytest.approx(expected, rel=1e-5, abs=1e-8), numbers


@each_calculation
def test_the_answer_cannot_be_memorised(folder, card_id):
    posings = course.every_posing(folder, card_id)
    assert len({posed.question for posed in posings}) == len(posings) >= 12
    assert len({posed.value for posed in posings}) >= 4


@course.each_language
@each_calculation
def test_the_working_shows_an_answer_that_is_accepted(folder, card_id, language):
    for posed in course.every_posing(folder, card_id, language):
        forms = {written(posed.value), written(posed.value, "frac")}
        shown = forms & set(re.findall(r"(?:[=$]|\\approx) ?(-?[\d./]*\d)(?=\$|\n)", posed.answer))
        assert shown, posed.answer
        assert {judge(posed, form).outcome for form in shown} == {"right"}


@course.each_language
@each_calculation
def test_every_draw_is_well_formed(folder, card_id, language):
    for posed in course.every_posing(folder, card_id, language):
        text = "\n\n".join([posed.question, *posed.hints, posed.full_answer])
        assert "<<" not in text
        assert not re.search(r"(?:[-+/]|\\times) ?-\d", text), "a negative number needs brackets"
        assert not re.search(r"\d/\d+/\d", text), "a fraction needs brackets"
        assert unrendered_formulas(text) == []


@each_calculation
def test_every_slip_is_recognised_on_most_draws(folder, card_id):
    posings = course.every_posing(folder, card_id)
    for slip in course.cards(folder)[card_id].calculation.slips:
        verdicts = [
            judge(posed, str(made.value))
            for posed in posings
            for made in posed.slips
            if made.message == slip.message
        ]
        assert all(slip.message in verdict.message for verdict in verdicts)
        assert len(verdicts) >= 0.9 * len(posings), slip.value


@course.each_language
@course.each_folder
def test_every_card_has_a_hint_and_an_opening_of_its_own(folder, language):
    deck = course.cards(folder, language).values()
    assert len({card.hints[0] for card in deck}) == len(deck)
    assert len({card.question[:24] for card in deck}) == len(deck)


@course.each_language
@course.each_folder
def test_the_objectives_list_every_card_and_exercise(folder, language):
    for chapter in course.chapters(folder, language):
        listed = {item for objective in chapter.objectives for item in objective.items}
        assert listed == {item.id for item in chapter.items}


@course.each_folder
def test_both_languages_ask_with_the_same_formulas(folder):
    def formulas(card):
        return set(re.findall(r"\$\$[^$]+\$\$|<<.+?>>", card.question + card.answer + card.more))

    for card in course.cards(folder, "en").values():
        assert formulas(card) == formulas(course.cards(folder, "zh")[card.id]), card.id
