"""In the first chapters, each symbol and word has one meaning."""

import re

import pytest

from study.grading.sharing import borrow

course = borrow(__file__, "../../course.py")
FOLDER = "first-three"


# Each symbol or word has one meaning, so it has no business outside these sections.
HOMES = {
    "L is the likelihood": (r"\$[^$]*\bL\b(?![12])[^$]*\$", {"likelihood"}),
    "K counts classes": (r"\bK\b", {"softmax"}),
    "k counts features": (
        r"\bk\b",
        {"array-habits", "why-not-a-line", "training-loop", "log-odds", "penalty"},
    ),
    "s is a standard deviation": (r"\$s\$|\(as \+", {"scaling"}),
    "bias is a systematic error": (r"(?<!`)\bbias(?!`)|偏差", {"penalty"}),
    "偏置 is only another name for the intercept": ("偏置", {"why-not-a-line"}),
}
SLOPE_AS_DERIVATIVE = (
    r"\bslopes? of (?:the sigmoid|the probability|`f`|\$)|\b(?:its|true|find the) slope\b"
    r"|真实斜率|量出斜率|(?:曲线|该点|那里|之间|处|概率)的斜率"
)


@course.each_language
@pytest.mark.parametrize("rule", HOMES)
def test_a_symbol_or_word_keeps_to_one_meaning(rule, language):
    pattern, homes = HOMES[rule]
    assert {
        section for section, text in course.paragraphs(FOLDER, language) if re.search(pattern, text)
    } <= homes


@course.each_language
def test_a_slope_is_a_coefficient_and_never_a_derivative(language):
    assert course.uses(FOLDER, SLOPE_AS_DERIVATIVE, language) == []


@course.each_language
def test_a_promise_to_keep_the_order_allows_for_rounding(language):
    promises = course.uses(FOLDER, "strictly increasing|order stays|严格递增|顺序不会?变", language)
    assert promises
    assert [text for _, text in promises if not re.search("[Rr]ound|舍入|四舍五入", text)] == []


def test_the_odds_ratio_is_given_its_other_chinese_name():
    _, first = course.uses(FOLDER, "几率比", "zh")[0]
    assert "优势比" in first


@pytest.mark.parametrize("word", ["正则化", "识别", "信息集"])
def test_a_standard_chinese_term_is_used_again_after_it_is_taught(word):
    assert len({section for section, _ in course.uses(FOLDER, word, "zh")}) >= 2


def test_the_chinese_has_none_of_the_known_word_for_word_translations():
    assert (
        course.uses(FOLDER, "正常先验|假的谷底|收费|单价|免费|罚单|的世界|这样的承诺", "zh") == []
    )
