import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from study.language import use_language
from study.render.markdown.document import render, unrendered_formulas
from study.render.markdown.html import to_html
from study.render.markdown.title import plain_line
from study.render.palette import DARK, LIGHT, TERMINAL


def shown(text, width=80):
    return [line.plain for line in render(text, width, DARK)]


def styled(text, attribute, base=None):
    """Each stretch whose style has the attribute, with the attribute's value."""
    return {
        line.plain[start:end]: getattr(style, attribute)
        for line in render(text, 80, DARK, base)
        for start, end, style in line.spans
        if getattr(style, attribute)
    }


@pytest.mark.parametrize(
    "text",
    [
        "E[X], x[i], [/ and [bold]",
        "a<b and <b>c</b>",
        "$5 and $6",
        "$5-$6, US$7或$8",
        "5$和6$",
        "$HOME/$USER",
        "f[i](x) and E[X](1-p)",
        "[term]: meaning",
        "x**2 + y**2 and 2*3*4",
        "an open <!-- comment",
        r"$\frac{e}$",
    ],
)
def test_shows_as_written(text):
    assert shown(text) == [text]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("当$x^2$很大", "当x²很大"),
        (r"3$\times$4 and $n$2", "3×4 and n2"),
        (r"\(a_1 * b_1\) and $ x_2 $", "a₁ * b₁ and x₂"),
        ("$5 ($x_1$) or $6，而$y_1$", "$5 (x₁) or $6，而y₁"),
        (r"$6 for each of 3$\times$4", "$6 for each of 3×4"),
        (r"\$x\$ `$y$` \[1\]", "$x$ $y$ [1]"),
        ("a <!-- hidden --> b", "a b"),
    ],
)
def test_finds_the_formulas(text, expected):
    assert shown(text) == [expected]


@pytest.mark.parametrize("formula", [r"$$\frac ab$$", r"\[\frac ab\]", "$$\n\\frac ab\n$$"])
def test_display_maths_leaves_its_paragraph_and_takes_its_stop_along(formula):
    lines = shown(f"So {formula}, then", 10)
    assert lines == ["So", "", "    a", "    ─,", "    b", "", "then"]


def test_lines_of_a_display_formula_are_not_markdown():
    assert shown("- So\n  $$\n  a\n  - b\n  =\n  c\n  $$", 13) == ["• So", "   a − b = c"]


def test_a_formula_too_wide_to_draw_falls_back_to_one_line():
    assert shown(r"$$\frac{a+b+c+d+e+f}{2}$$", 14) == ["(a + b + c +", "d + e + f)/2"]


def test_lists_the_formulas_that_show_as_source():
    text = "$x$ $\\euler$ `$\\code$`\n\n| $$\\frac1$$ |\n|-|\n\n<!-- $\\hidden$ -->"
    assert unrendered_formulas(text) == [r"\euler", r"\frac1"]


@pytest.mark.parametrize(
    ("text", "bold"),
    [
        ("**注意：**这是", "注意："),
        ("这是**“重点”**啊", "“重点”"),
        ("用**$x$**表示", "x"),
        (r"$a\hat{\mathbf{v}}b$", "v̂"),
    ],
)
def test_bold(text, bold):
    assert list(styled(text, "bold")) == [bold]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("这是\n**一句**话，\nAUC 不变。", ["这是一句话，AUC 不变。"]),
        ("wrapped by\nhand", ["wrapped by hand"]),
        ("One fact.\nAnother fact.", ["One fact.", "Another fact."]),
        ("red\ngreen\nblue", ["red", "green", "blue"]),
        ("a<br>b  \nc", ["a", "b", "c"]),
        ("word " * 14 + "ends.\nNext one.", ["word " * 14 + "ends. Next one."]),
        ("word " * 14 + "ends.\nTrap: this.", ["word " * 14 + "ends.", "Trap: this."]),
    ],
)
def test_a_newline_stays_where_it_was_meant(text, expected):
    assert shown(text, 100) == expected


def test_one_overlong_line_does_not_make_the_others_look_short():
    lines = ["word " * 13 + "so", "Python " * 17 + "is", "word " * 13 + "so", "Python"]
    assert len(shown("\n".join(lines), 400)) == 1


def test_blocks():
    text = "# Title\n\n<!-- a\n\nb -->\n\n9. one two three\n10. b\n    - c\n\n> quoted\n\n---"
    assert shown(text, 12) == [
        *["Title", "━━━━━", ""],
        *[" 9. one two", "    three", "10. b", "    ◦ c", ""],
        *["▎ quoted", "", "─" * 12],
    ]


def test_links_and_images(tmp_path):
    text = "[a](study:loss#mean) ![图](my%20plot.png) see https://example.org/x."
    assert styled(text, "link", tmp_path) == {
        "a": "study:loss#mean",
        "[Image: 图]": (tmp_path / "my plot.png").as_uri(),
        "https://example.org/x": "https://example.org/x",
    }
    use_language("zh")
    assert shown("![](plots/a.png)") == ["[图片：a.png]"]


@pytest.mark.parametrize("target", ["media/a%20b.png", "@/media/a%20b.png"])
def test_an_image_is_found_from_the_top_of_the_collection(tmp_path, target):
    (tmp_path / "media").mkdir()
    (image := tmp_path / "media" / "a b.png").touch()
    links = styled(f"![Image]({target})", "link", tmp_path / "decks")
    assert links == {"[Image: a b.png]": image.as_uri()}


def test_nothing_can_steer_the_terminal():
    text = (
        "\x1b[2J &#27; &#8238; $\x9b$ `\x07` [a](<https://example.org/&#8238;\x1b>) ![](a%1B.png)"
    )
    everything = "".join([*shown(text), *styled(text, "link").values(), to_html(text)])
    assert not re.search("[\x00-\x1f\x7f-\x9f\u202e]", everything)
    assert len(styled(text, "link")) == 2


def test_a_table_aligns_chinese_and_keeps_bars_and_surplus_cells():
    text = "| 名称 | value |\n|--|--:|\n| norm | $\\|x\\|+|y|$ |\n| 或 | `a|b` | c |"
    assert shown(text) == [
        "名称      value",
        "────  ─────────",
        "norm  ‖x‖ + |y|",
        "或      a|b | c",
    ]


def test_a_table_wraps_its_cells_and_then_becomes_records():
    text = "| name | meaning |\n|-|-|\n| recall | share of positives found |"
    assert shown(text, 26)[2:] == ["recall  share of positives", "        found"]
    assert shown(text, 15) == ["name: recall", "meaning:", "  share of", "  positives", "  found"]


@pytest.mark.parametrize("palette", [DARK, LIGHT, TERMINAL])
def test_code_is_highlighted_without_a_background(palette):
    (line,) = render("```python\nreturn x[i]\n```", 40, palette)
    assert line.plain == "│ return x[i]"
    assert any(line.plain[a:b] == "return" and style.color for a, b, style in line.spans)
    assert not any(style.bgcolor for _, _, style in line.spans)


def test_long_code_goes_on_after_a_mark():
    assert shown("```unknown\n  total = first + 第二\n```", 14) == [
        "│   total = ",
        "↪ first + 第二",
    ]


@pytest.mark.parametrize("opening", ["> ", "- ", "[", "*", "![", "$", "{", r"\("])
def test_deep_nesting_keeps_its_text(opening):
    assert "core" in "".join(shown(opening * 500 + "core", 2000))


MARKUP = [
    *["*", "**", "_", "`", "```", "$", "$$", r"\(", r"\)", r"\[", r"\]", r"\frac", "{", "}", "^"],
    *["[", "]", "(", ")", "![", "](a.png)", "<!--", "-->", "<br>", "&#27;", "\ufe0f", "\u200d"],
    *["| ", "|-|-|\n", "# ", "> ", "- ", "1. ", "---", "\n", "\n\n", " ", "    ", "\t", "\r"],
    *["word", "中文", "，", "（", "😀", "\u0301"],
]


@settings(max_examples=300)
@given(
    st.lists(st.sampled_from(MARKUP) | st.characters(), max_size=30).map("".join),
    st.integers(1, 40),
)
def test_any_text_fits(text, width):
    lines = render(text, width, DARK)
    assert all(line.cell_len <= width and "\n" not in line.plain for line in lines)
    assert not lines or lines[-1].plain.strip()
    assert "\n" not in plain_line(text)
    assert "<script" not in to_html(f"<script>{text}")


@settings(max_examples=200)
@given(
    st.lists(
        st.tuples(
            st.sampled_from(["", "**", "`", "\n", "\n\n", "\n- ", "\n> ", "\n# ", "|", "[", "，"]),
            st.text("abc中文 ", max_size=12),
        ),
        max_size=12,
    ),
    st.integers(2, 40),
)
def test_no_prose_is_lost(parts, width):
    text = "".join(mark + words for mark, words in parts)
    assert re.findall(r"\w", "".join(shown(text, width))) == re.findall(r"\w", text)


def test_a_formula_that_parses_but_shows_as_its_source_is_unrendered():
    mixed, in_script = r"3\frac{7}{10}x", r"x^{3\frac{7}{10}x}"
    assert unrendered_formulas(f"${mixed}$") == [mixed]
    assert unrendered_formulas(f"$${mixed}$$") == []
    assert unrendered_formulas(f"$${in_script}$$") == [in_script]


def test_an_embedded_note_shows_as_it_is_now(tmp_path):
    (tmp_path / ".obsidian").mkdir()
    for text in ("At most two.", "At most three."):
        (tmp_path / "Rank.md").write_text(text)
        lines = render('- [*→ Rank*](<Rank.md> "embed")\n- Next', 80, DARK, tmp_path)
        assert [line.plain.strip("•│▌▎ ") for line in lines if line.plain.strip()] == [
            "→ Rank",
            text,
            "Next",
        ]
