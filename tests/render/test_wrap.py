from hypothesis import given
from hypothesis import strategies as st
from rich.text import Span, Text

from study.render.wrap import KEEP_TOGETHER, wrap

CHINESE = (
    "逻辑回归（logistic regression）输出的是“概率”，不是类别；阈值要在开发集上选。真的吗？" * 3
)


def plain(text, width):
    return [line.plain for line in wrap(Text(text) if isinstance(text, str) else text, width)]


def test_english_breaks_at_spaces_and_hyphens():
    assert plain("a well-known fact, isn't it", 10) == ["a well-", "known", "fact,", "isn't it"]


def test_newlines_and_indentation_stay():
    assert plain("a\n\n  b", 10) == ["a", "", "  b"]
    assert plain("", 10) == [""]


def test_chinese_fills_its_lines():
    lines = wrap(Text("这是一个句子，后面还有另一个句子。" * 10), 30)
    assert all(line.cell_len >= 28 for line in lines[:-1])


def test_punctuation_stays_with_its_words():
    for width in range(8, 60):
        for line in plain(CHINESE, width):
            assert line[0] not in "，。；？）”"
            assert line[-1] not in "（“"


def test_a_formula_moves_whole_if_it_can_and_else_breaks_at_its_relation():
    text = Text.assemble("so that ", ("f(a + b) = c + d", KEEP_TOGETHER), ".")
    assert plain(text, 20) == ["so that", "f(a + b) = c + d."]
    assert plain(text, 14) == ["so that", "f(a + b) =", "c + d."]


def test_styles_follow_their_text():
    lines = wrap(Text.assemble("one ", ("two three", "bold"), " four", style="red"), 10)
    assert [line.spans for line in lines] == [[Span(4, 7, "bold")], [Span(0, 5, "bold")]]
    assert all(line.style == "red" for line in lines)


@given(st.text("ab -(),。（中文“”\n\u0301\u200d\u00a0\ufe0f❤😀", max_size=80), st.integers(2, 20))
def test_nothing_is_lost_and_nothing_sticks_out(text, width):
    lines = wrap(Text(text), width)
    assert all(line.cell_len <= width for line in lines)
    assert "".join(line.plain for line in lines).replace(" ", "") == (
        text.replace(" ", "").replace("\n", "")
    )
