import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from study.course.markdown.cloze import cloze_cards
from study.course.markdown.spans import pieces
from study.render.markdown.document import render
from study.render.markdown.html import to_html
from study.render.markdown.markdown_parser import parse
from study.render.palette import DARK


def shown(text):
    return "\n".join(line.plain for line in render(text, 200, DARK))


def squeezed(text):
    return "".join(text.split())


@pytest.mark.parametrize(
    "text",
    [
        "__call__",
        "obj.__dict__ and __init__.py",
        "Q(s,a)\n- V(s)",
        "It needs angles\n+ scale together.",
        "+ fast\n- unstable",
        *["-", "*", "#", "> 0.5", ">= 1", ">>> 1 + 1", "# of samples", "x\n=\ny"],
        "Like this:\n-----\nand no more.",
        "COUNT(*) and SUM(*), src/*/*.py, θ*x + φ*y",
    ],
)
def test_a_mark_that_is_meant_as_a_character_shows(text):
    assert squeezed(shown(text)) == squeezed(text)
    assert squeezed(re.sub("<.*?>", "", to_html(text)).replace("&gt;", ">")) == squeezed(text)


def test_lists_keep_their_numbers_and_their_plus_signs():
    assert shown("2) a\n5) b\n\n+ c\n+ d\n\n- e\n- f") == "2) a\n5) b\n\n+ c\n+ d\n\n• e\n• f"
    assert shown("1. a\n1. b") == "1. a\n2. b"


WORDS = ["un", "L", "2", "θ", "汉字", "__init__", "x_i", "a*b", "x**2", "f(*)", "*args", "**kw"]
WORDS += ["*.py", "-1", "(a)", "<b>", "a|b", "&", "#1", "5%", "$5", "~", "C:\\dir", "A*"]
# A star that opens a word and a later one that closes a word are real emphasis.
PHRASES = st.lists(st.sampled_from(WORDS[:10] + WORDS[13:-1]), min_size=1, max_size=4).map(" ".join)


@settings(max_examples=300, derandomize=True)
@given(st.lists(PHRASES, min_size=1, max_size=3), st.permutations(["", "- ", "+ ", "* ", ">= "]))
def test_no_character_of_an_answer_is_lost(lines, signs):
    text = "\n".join(sign + line for sign, line in zip(signs, lines, strict=False))
    assert squeezed(shown(text)) == squeezed(text)


@settings(max_examples=300, derandomize=True)
@given(
    st.sampled_from(["", "un", "L", "2", "a ", "字", "(", "f(x)", "θ"]),
    st.sampled_from([*WORDS, "*", "biased"]),
    st.sampled_from(["", "ed", "2", " b", "字", ")", ".", "(x)", "-1"]),
)
def test_a_cloze_shows_every_character_with_just_the_hidden_part_in_bold(before, hidden, after):
    [((question, answer), _)] = cloze_cards(f"{before}[{hidden}]{after}")
    assert shown(question) == f"{before}[…]{after}"
    [line] = render(answer, 200, DARK)
    assert line.plain == before + hidden + after
    assert [line.plain[a:b] for a, b, style in line.spans if style.bold] == [hidden]


@settings(max_examples=300, derandomize=True)
@given(st.lists(st.sampled_from([*"$$$`5x (),", "$$", r"\(", r"\)", "x_1", "HOME/"]), max_size=14))
def test_the_parser_and_the_renderer_agree_on_where_maths_is(parts):
    text = f"So {''.join(parts)}."
    tokens = [token for token in parse(text)[1].children if token.type == "formula"]
    assert [token.meta["formula"].source for token in tokens] == [
        piece for kind, piece in pieces(text) if kind == "maths"
    ]
