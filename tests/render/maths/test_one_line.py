import math
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from study.render.maths.one_line import typeset_line
from study.render.maths.tex_parser import MAX_DEPTH, MAX_LENGTH
from study.render.maths.tree import unmarked


def shown(tex):
    return unmarked(typeset_line(tex))


@pytest.mark.parametrize(
    ("tex", "expected"),
    [
        (r"\frac{1}{1+e^{-z}}", "1/(1+e⁻ᶻ)"),
        (r"\frac{a}{b}c", "(a/b)c"),
        (r"\frac{a}{b}\,c", "(a/b) c"),
        (r"{\frac{a}{b}}c", "(a/b)c"),
        (r"\frac{1}{2n}", "1/(2n)"),
        (r"\frac{1}{n(n-1)}", "1/(n(n−1))"),
        (r"\frac{P(B|A)P(A)}{P(B)}", "P(B|A)P(A)/P(B)"),
        (r"\frac{\log x}{n}", "(log x)/n"),
        (r"\frac{\frac ab}{c}", "(a/b)/c"),
        (r"{a+b \over c}", "(a+b)/c"),
        (r"\frac{\partial L}{\partial w_j}", "∂L/∂wⱼ"),
        (r"\frac{\text{true positives}}{n}", "(true positives)/n"),
        (r"2\frac12", "2½"),
        (r"\log\frac{p}{1-p}", "log(p/(1−p))"),
        (r"\frac1n\sum_i x_i", "(1/n) ∑ᵢ xᵢ"),
        (r"\left(\frac ab\right)^2", "(a/b)²"),
        (r"\frac ab^2", "(a/b)²"),
        (r"e^{z_i}", "e^(zᵢ)"),
        (r"x^{y+1}", "xʸ⁺¹"),
        (r"x^{q+1}", "x^(q+1)"),
        (r"x^q y", "x^q y"),
        (r"{x^2}^3", "(x²)³"),
        (r"\|A\|_F^2", "‖A‖²_F"),
        (r"w_{\text{new}}", "w_new"),
        (r"\sqrt{a+b}", "√(a+b)"),
        (r"\sqrt2\pi", "(√2)π"),
        (r"2\sqrt[n]{x}", "2root(n, x)"),
        (r"\hat{y} - \bar x", "ŷ − x̄"),
        (r"\widehat{ab}", "hat(ab)"),
        (r"Z^\top", "Zᵀ"),
        (r"\lVert\boldsymbol\theta\rVert^2", "‖θ‖²"),
        (r"\operatorname{softmax}(z)", "softmax(z)"),
        (r"\arg\max_k p_k", "arg maxₖ pₖ"),
        (r"\text{中文}", "中文"),
        (r"\mathbb{E}[X] \in \mathbb R", "E[X] ∈ ℝ"),
        (r"a=-b\cdot-c", "a = −b · −c"),
        (r"|x|-|-y|", "|x| − |−y|"),
        (r"x \not\in [0,1)", "x ∉ [0, 1)"),
        (r"f''(x)", "f′′(x)"),
        (r"1{,}000 \times 5\%", "1,000 × 5%"),
        (r"\begin{bmatrix}a&-b\\c&d\end{bmatrix}", "[a, −b; c, d]"),
        (r"\begin{cases}1,&x>0\\0,&\text{if $x\le0$}\end{cases}", "{1, x > 0; 0, if x ≤ 0}"),
        (r"\begin{aligned}a&=b\\&=c\\d&=e\end{aligned}", "a = b = c; d = e"),
    ],
)
def test_typesets(tex, expected):
    assert shown(tex) == expected


@pytest.mark.parametrize(
    "tex",
    [
        r"\euler",
        r"\frac{1}",
        r"{a",
        r"a}",
        r"x^",
        r"x^a^b",
        r"a & b",
        r"\left( a",
        r"\text{\unknown}",
        r"\begin{pmatrix}a\end{bmatrix}",
        "{" * (MAX_DEPTH + 1) + "x" + "}" * (MAX_DEPTH + 1),
        "(" * 1000 + "x" + ")" * 1000,
        r"\hat" * 900 + " x",
        "x" * (MAX_LENGTH + 1),
    ],
    ids=lambda tex: tex[:20],
)
def test_refuses_what_it_cannot_typeset_faithfully(tex):
    assert typeset_line(tex) is None


VALUES = {"a": 1.3, "b": 0.7, "q": 1.9}


def combined(parts):
    """Each part is TeX, its value, and whether it is a sum."""

    def factor(part):
        return rf"\left({part[0]}\right)" if part[2] else part[0]

    def combine(how, x, y):
        return {
            "sum": (f"{x[0]}+{y[0]}", x[1] + y[1], True),
            "product": (f"{factor(x)} {factor(y)}", x[1] * y[1], False),
            "dot": (rf"{factor(x)}\cdot {factor(y)}", x[1] * y[1], False),
            "fraction": (rf"\frac{{{x[0]}}}{{{y[0]}}}", x[1] / y[1], False),
            "root": (rf"\sqrt{{{x[0]}}}", math.sqrt(x[1]), False),
            "power": (f"b^{{{y[0]}}}", VALUES["b"] ** min(y[1], 500), False),
        }[how]

    hows = st.sampled_from(["sum", "product", "dot", "fraction", "root", "power"])
    return st.builds(combine, hows, parts, parts)


def read_back(text, tight_products):
    """The value of a line, for a reader who takes a/bc as a/(bc), or for one who does not."""
    text = re.sub(
        "[ᵃᵇ⁺⁽⁾]+", lambda m: f"^({m[0].translate(str.maketrans('ᵃᵇ⁺⁽⁾', 'ab+()'))})", text
    )
    tokens = [*text.replace(" ", ""), "end"]

    def atom():
        token = tokens.pop(0)
        if token == "√":
            return math.sqrt(run() if tight_products and tokens[0] != "(" else atom())
        if token != "(":
            return VALUES[token]
        value = total()
        assert tokens.pop(0) == ")"
        return value

    def power():
        value = atom()
        return value ** (tokens.pop(0) and power()) if tokens[0] == "^" else value

    def run():
        value = power()
        while tokens[0] in "abq(√":
            value *= power()
        return value

    def total():
        value = run()
        while tokens[0] in "·/abq(√":
            operator = tokens.pop(0) if tokens[0] in "·/" else "·"
            operand = run() if tight_products else power()
            value = value / operand if operator == "/" else value * operand
        return value + (tokens.pop(0) and total()) if tokens[0] == "+" else value

    value = total()
    assert tokens == ["end"]
    return value


@settings(max_examples=300)
@given(
    st.recursive(
        st.sampled_from([(name, value, False) for name, value in VALUES.items()]),
        combined,
        max_leaves=8,
    )
)
def test_the_line_has_the_formulas_value_however_products_are_read(formula):
    tex, value, _ = formula
    for tight_products in (False, True):
        assert read_back(shown(tex), tight_products) == pytest.approx(value), shown(tex)
