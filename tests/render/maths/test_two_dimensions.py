from itertools import product
from textwrap import dedent

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rich.cells import cell_len

from study.render.maths.one_line import typeset_line
from study.render.maths.two_dimensions import typeset_display

PICTURES = {
    r"J = \frac1n\sum_{i=1}^n \ell_i": """
            1  n
        J = ─  ∑  ℓᵢ
            n i=1
    """,
    r"-\frac{\text{命中}}{a+b}": """
           命中
        − ───────
           a + b
    """,
    r"\ln(1+e^{z_i})": """
                zᵢ
        ln(1 + e  )
    """,
    r"\begin{pmatrix}a&-b\\c&d\end{pmatrix}^{-1}x": """
        ╭ a  −b ╮⁻¹
        │       │  x
        ╰ c  d  ╯
    """,
    r"f=\begin{cases}1&x>0\\0&\text{else}\end{cases}": """
            ╭ 1   x > 0
        f = ┤
            ╰ 0   else
    """,
    r"\begin{aligned}ab&=c\\&=d\end{aligned}": """
        ab = c
           = d
    """,
    r"\sqrt{x+1}y": """
         _____
        √x + 1 y
    """,
    r"2\boxed{a+b}": """
         ┌─────┐
        2│a + b│
         └─────┘
    """,
    r"\underbrace{a}_{\text{first}}\underbrace{b}_{\text{last}}": """
          a    b
         ╰┬╯  ╰┬╯
        first last
    """,
    r"\left[\begin{array}{cc|c}1&2&3\\4&5&6\end{array}\right]": """
        ┌ 1  2 │ 3 ┐
        │      │   │
        └ 4  5 │ 6 ┘
    """,
    r"\begin{array}{c|c}p&q\\\hline 0&1\end{array}": """
        p │ q
        ━━┿━━
        0 │ 1
    """,
    r"\widehat{abcd}+\widetilde{abc}": """
        _╱╲_   ~~~
        abcd + abc
    """,
    r"2\sqrt[3]{x}": """
          3_
        2 √x
    """,
    r"\sum_{\begin{matrix}a&b\end{matrix}}": """
         ∑
        a, b
    """,
}


def drawn(tex, width):
    return [row.rstrip() for row in typeset_display(tex, width).rows]


@pytest.mark.parametrize("tex", PICTURES)
def test_draws(tex):
    assert drawn(tex, 80) == dedent(PICTURES[tex]).strip("\n").split("\n")


def test_breaks_between_statements_before_it_breaks_within_one():
    assert drawn(r"a = b + c,\quad d = e + f", 18) == ["a = b + c,", "d = e + f"]


def test_breaks_at_a_relation_before_a_sum():
    assert drawn("a + b = c + d + e", 15) == ["a + b", "  = c + d + e"]


def test_gives_up_rather_than_clip():
    assert typeset_display(r"\frac{a+b+c+d+e+f}{2}", 12) is None


def test_refuses_a_script_that_one_line_cannot_hold():
    assert typeset_display(r"e^{3\frac{7}{10}x}", 80) is None


# Each of these means something of its own, wherever it stands. @ is the place of its argument.
CONSTRUCTS = r"""
    @+c c+@ -@ 2@ @c [@] |@| \frac{@}{c} \frac{c}{@} \binom{@}{c} \sqrt{@} \sqrt[n]{@} c^{@} c_{@}
    (@)^n \overline{@} \widehat{@} \widetilde{@} \boxed{@} \overbrace{@}^n
    \begin{bmatrix}@&c\end{bmatrix} \begin{bmatrix}@\\c\end{bmatrix}
    \left[\begin{array}{c|c}@&c\end{array}\right] \begin{bmatrix}@\\\hline{c}\end{bmatrix}
"""


@pytest.mark.parametrize(
    "typeset", [typeset_line, lambda tex: typeset_display(tex, 80)], ids=["inline", "display"]
)
def test_different_formulas_never_look_alike(typeset):
    seen = {}
    for outer, inner in product(["@", *CONSTRUCTS.split()], repeat=2):
        for core in ("q", "q+b", "qb"):
            tex = outer.replace("@", inner.replace("@", core))
            if shown := typeset(tex):
                assert seen.setdefault(shown, tex) == tex, shown
    assert len(seen) > 1000


SCRAPS = r"""
    a 1 中 + - = , | ( ) [ ] { } {} {x} {ab} ^ _ ' & \\ \, \quad \frac \sqrt \sum \int \hat \bar
    \left( \right) \right. \text{ab} \text{} \mathbf \log \arg \max \binom \underbrace \overset \not
    \begin{cases} \end{cases} \begin{aligned} \end{aligned} \over \big \limits \substack
    \boxed \hline \begin{array}{c|c} \end{array} \left. \mathcal
"""


@settings(max_examples=500)
@given(st.lists(st.sampled_from(SCRAPS.split()), max_size=8).map(" ".join), st.integers(1, 30))
def test_any_tex_is_refused_or_fits(tex, width):
    box = typeset_display(tex, width)
    assert typeset_line(tex) is None or typeset_display(tex, 1000)
    if box:
        assert {cell_len(row) for row in box.rows} == {box.width}
        assert box.width <= width
