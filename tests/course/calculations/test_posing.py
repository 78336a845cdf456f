import math
from fractions import Fraction
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from study.course.calculations.judging import judge
from study.course.calculations.posing import Posed, PosedSlip, pose
from study.course.model import Calculation, Card, Place, Slip


def card(question="<<a>> over <<b>>", **changes):
    fields = {"given": {"a": ("2", "1", "3", "5"), "b": ("3", "1", "4", "5")}, "answer": "a / b"}
    calculation = Calculation(**fields | changes)
    return Card("ratio", "", question, "<<a/b>>", Place(""), ("Take <<a>>",), None, calculation)


def outcome(value, typed):
    return judge(Posed("", (), "", value), typed).outcome


def test_a_plain_card_is_posed_as_it_is():
    posed = pose(Card("x", "", "1 <<2>> 3", "a", Place(""), ("h",)), 5)
    assert posed == Posed("1 <<2>> 3", ("h",), "a")
    assert judge(posed, "1").outcome == "unreadable"


def test_the_notes_numbers_come_first():
    assert pose(card(), 0) == Posed("2 over 3", ("Take 2",), "2/3", Fraction(2, 3))


def test_every_draw_comes_before_any_repeats_and_the_notes_never_return():
    questions = [pose(card(), reviews).question for reviews in range(40)]
    assert len(set(questions[:16])) == 16
    assert questions.count("2 over 3") == 1
    assert all(one != other for one, other in pairwise(questions))


def test_the_answer_changes_from_one_review_to_the_next():
    values = [pose(card(answer="a"), reviews).value for reviews in range(12)]
    assert all(one != other for one, other in pairwise(values))


def test_draws_are_the_same_in_any_language_on_any_machine():
    assert [pose(card(), n).question for n in (1, 2, 3)] == ["1 over 3", "1 over 4", "3 over 3"]
    assert pose(card("<<a>> 除以 <<b>>"), 3).value == pose(card(), 3).value


@given(st.integers(0, 10**6))
def test_every_draw_meets_the_conditions(reviews):
    guarded = card(let={"gap": "1 / (a - b)"}, require=("a != b", "gap < 0"))
    assert pose(guarded, reviews).value < 1
    assert pose(guarded, reviews) != pose(guarded, reviews + 1)


@pytest.mark.parametrize(
    ("values", "seen"), [(("1",), [1, 1, 1, 1]), (("1", "2", "4/2"), [1, 2, 1, 2])]
)
def test_a_tiny_space_is_used_as_far_as_it_goes(values, seen):
    tiny = card(given={"a": values, "b": ("1",)})
    assert [pose(tiny, reviews).value for reviews in range(4)] == seen


def test_a_vast_space_is_not_enumerated():
    names = {name: tuple(map(str, range(1, 100))) for name in "abcdfghijk"}
    assert pose(card(given=names), 7).question != "1 over 1"
    assert pose(card(given=names, require=("a+b+c+d+f+g == 6",)), 7).question == "1 over 1"


RIGHT = {
    Fraction(2, 3): "2/3|２／３|4 / 6|⅔|0.67|.667|0,667|0。67|"
    "66.7%|67％|2÷3|q = 2/3|≈0.6667|2/3 = 0.67|6.7e-1|2/3。",
    Fraction(-1, 2): "-0.5|−.5|－０．５|g = -0.5|-1/2|-50%|-(1/2)|–0.50|-2^-1|-½|$-0.5$",
    Fraction(4): "4|4.|+4|2²|2^2|2**2|√16|2(1+1)|2×2|log2(16)|exp(ln 4)|max(1,4)|-(-2^2)",
    Fraction(3, 2): "1½|1 1/2|1,5|3:2",
    Fraction(1, 1000): "1e-3|1E-3|10⁻³|1×10^-3|0.1%",
    Fraction(1, 8): "0.125|0.13|0.12",
    Fraction(1234567): "1,234,567|1.23e6|1.23×10⁶",
    Fraction(0): "0|-0|0.00|ln 6 - ln 2 - ln 3",
    Fraction(512): "2^3^2",
    math.log(2): "ln 2|ln2|LN(2)|log 2|log2|-ln 0.5|0.69|0.693|0.6931471805599453|ｌｎ２",
    2 * math.log(2): "2ln2|2 ln 2|ln 4|1.39|2*0.693",
    math.log(2) / 3: "ln 2/3",
    math.exp(-1): "e^-1|1/e|e⁻¹|exp(-1)|e^{-1}",
    math.sqrt(2): "√2|sqrt2|2^0.5|1.414",
    2 * math.pi: "2π|2pi",
    1 / (1 + math.exp(-2.5)): "σ(2.5)|1/(1+e^-2.5)|1/1.082|92.4%",
}


@pytest.mark.parametrize(
    ("value", "typed"),
    [(value, form) for value, forms in RIGHT.items() for form in forms.split("|")],
)
def test_right_answers_as_learners_type_them(value, typed):
    assert outcome(value, typed) == "right"


@pytest.mark.parametrize(
    ("value", "typed", "advice"),
    [
        (Fraction(2, 3), "0.7", "more digits"),
        (Fraction(2, 3), "1", "not the answer"),
        (Fraction(2, 3), "0.66", "last digit"),
        (Fraction(2, 3), "0.670", "not the answer"),
        (Fraction(2, 3), "66.7", "not the answer"),
        (Fraction(2, 3), "67/100", "not the answer"),
        (Fraction(22), "2²", "not the answer"),
        (Fraction(101), "100", "last digit"),
        (Fraction(104, 100), "1.0", "more digits"),
        (Fraction(1, 10**15), "0", "not the answer"),
        (0.0474, "0.05", "more digits"),
        (math.log(2), "7/10", "not the answer"),
    ],
)
def test_wrong_and_rough_answers(value, typed, advice):
    judgement = judge(Posed("", (), "", value), typed)
    assert judgement.outcome == "wrong"
    assert advice in judgement.message


@pytest.mark.parametrize(
    "typed",
    [
        "",
        "no idea",
        "1/0",
        "ln 0",
        "√-1",
        "(-8)^0.5",
        "9^9^9",
        "1e999999999",
        "(" * 90 + "1" + ")" * 90,
        "-" * 150 + "1",
        "1" * 10**6,
        "1 2",
        "1..2",
        "1,000",
        "1 or 2",
        "1 < 2",
        "__import__('os')",
        "9^-9^9",
    ],
    ids=lambda typed: typed[:20],
)
def test_unreadable_answers(typed):
    assert outcome(Fraction(1), typed) == "unreadable"


def test_slips_are_named_with_the_draws_numbers():
    posed = pose(card(slips=(Slip("b / a", "That is <<b>> over <<a>>."),)), 0)
    assert (judge(posed, "1.5").outcome, judge(posed, "1.5").message) == (
        "slip",
        "That is 3 over 2.",
    )
    assert judge(posed, "-0.67").outcome == "slip"
    assert "sign" in judge(posed, "-2/3").message


def test_a_slip_that_gives_the_right_value_or_none_is_not_named():
    assert pose(card(slips=(Slip("2 / b", "same"), Slip("1 / (a - 2)", "none"))), 0).slips == ()


def test_a_rounding_that_fits_a_slip_too_is_neither():
    posed = Posed("", (), "", 0.6931, (PosedSlip(0.6875, "slip"),))
    assert [judge(posed, typed).outcome for typed in ("0.69", "0.693", "0.688")] == [
        "wrong",
        "right",
        "slip",
    ]
    assert "more digits" in judge(posed, "0.69").message


@given(
    st.lists(st.sampled_from([*"0129.,+-*/^()%e²√½= ", "ln", "min", "logit", "e9", "²"])).map(
        "".join
    )
    | st.text()
)
def test_nothing_typed_raises(typed):
    assert judge(pose(card(), 0), typed).message


@given(st.fractions(-1000, 1000, max_denominator=500) | st.floats(1e-9, 1e6))
def test_the_value_that_a_card_prints_is_right_and_a_fiftieth_more_is_not(value):
    shown = card("<<a>>", given={"a": (str(value),), "b": ("1",)})
    posed = pose(shown, 0)
    assert judge(posed, posed.question).outcome == "right"
    assert not value or judge(posed, f"{float(value) * 1.02:.3e}").outcome == "wrong"
