import math
import random
import re
import string
from typing import NamedTuple
from unicodedata import normalize

import pytest

from study.render.markdown.document import unrendered_formulas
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
        (r"2\sqrt[n]{x}", "2 root(n, x)"),
        (r"\hat{y} - \bar x", "ŷ − x̄"),
        (r"\widehat{ab}", "hat(ab)"),
        (r"Z^\top", "Zᵀ"),
        (r"\lVert\boldsymbol\theta\rVert^2", "‖θ‖²"),
        (r"\operatorname{softmax}(z)", "softmax(z)"),
        (r"\arg\max_k p_k", "arg maxₖ pₖ"),
        (r"\text{中文}", "中文"),
        (r"\mathbb{E}[X] \in \mathbb R", "𝔼[X] ∈ ℝ"),
        (r"a=-b\cdot-c", "a = −b · −c"),
        (r"|x|-|-y|", "|x| − |−y|"),
        (r"x \not\in [0,1)", "x ∉ [0, 1)"),
        (r"f''(x)", "f′′(x)"),
        (r"1{,}000 \times 5\%", "1,000 × 5%"),
        (r"\begin{bmatrix}a&-b\\c&d\end{bmatrix}", "[a, −b; c, d]"),
        (r"\begin{cases}1,&x>0\\0,&\text{if $x\le0$}\end{cases}", "{1, x > 0; 0, if x ≤ 0}"),
        (r"\begin{aligned}a&=b\\&=c\\d&=e\end{aligned}", "a = b = c; d = e"),
        # Grouping
        (r"2\boxed{a+b}", "2 boxed(a+b)"),
        (r"\frac{d+1}{dk}", "(d+1)/(dk)"),
        (r"\frac{d_1}{d_2k}", "d₁/(d₂k)"),
        (r"\frac{d^2y}{dx^2}", "d²y/dx²"),
        (r"\frac{1}{{ab}^2}", "1/(ab²)"),
        (r"\frac{1}{a(bc)}", "1/(a(bc))"),
        (r"\frac{a＋b}{c}", "(a＋b)/c"),
        (r"\frac{1}{\mathrm{a-bc}}", "1/(a-bc)"),
        (r"\frac{1}{\mathord{a+b}}", "1/(a+b)"),
        (r"\left.\frac ab\right.c", "(a/b)c"),
        (r"\left(\frac ab\right.c", "((a/b)c"),
        (r"\left.\frac{dy}{dx}\right|_0", "(dy/dx)|₀"),
        (r"a\div-\frac bc", "a ÷ −(b/c)"),
        (r"\sqrt{x_{q+1}}y", "(√x_(q+1))y"),
        (r"x^{(q+1)}", "x^((q+1))"),
        (r"x_{\text{a-b}}", "x_(a-b)"),
        # Neighbours that would read as something else
        (r"3\frac{7}{10}", "3 7/10"),
        (r"\sin\frac{\pi}{2}x", "sin (π/2)x"),
        (r"f\frac{dg}{dx}", "f (dg/dx)"),
        (r"x\widehat{ab}", "x hat(ab)"),
        (r"x=1\hspace{1cm}y=2", "x = 1   y = 2"),
        # Rows and rules
        (r"\begin{aligned}&x+y=1\\&-x+y=2\end{aligned}", "x + y = 1; − x + y = 2"),
        (r"x=1\\-y=2", "x = 1; −y = 2"),
        (r"\begin{aligned}a&=b&\text{by (1)}\\&=c\end{aligned}", "a = b, by (1); = c"),
        (r"2\begin{gathered}a\\b\end{gathered}", "2[a; b]"),
        (r"\left[\begin{array}{cc|c}1&2&3\\4&5&6\end{array}\right]", "[1, 2 | 3; 4, 5 | 6]"),
        (r"\begin{bmatrix}a,b&c\end{bmatrix}", "[(a, b), c]"),
        # Notes on an operator, and alphabets
        (r"a\overset{n}{\to}\underset{x}{\min}f", "a →ⁿ minₓ f"),
        (r"D \sim \mathcal{D}^m", "D ∼ 𝒟ᵐ"),
        (r"\mathfrak{gH}\mathbb{1}\mathsf{X}^\mathsf{T}", "𝔤ℌ𝟙𝖷ᵀ"),
        (r"\epsilon\varepsilon x^\star", "ϵεx⋆"),
        # KaTeX's names
        (r"\textcircled{1}\textcircled{12}\textcircled{a}", "①⑫ⓐ"),
        (r"A\sub B^\dag\leqq\lang x\rang\hookrightarrow\R", "A ⊂ B† ≦ ⟨x⟩ ↪ ℝ"),
    ],
)
def test_typesets(tex, expected):
    assert shown(tex) == expected


@pytest.mark.parametrize(
    "tex",
    [
        r"3\frac{7}{10}x",
        r"{a+b}^2",
        r"\begin{array}{c}a\\\hline b\end{array}",
        r"\begin{array}{c:c}a&b\end{array}",
        r"\begin{array}{c@{+}c}a&b\end{array}",
        "a % perhaps a comment\n+ b",
        r"\frac{1}",
        r"{a",
        r"a}",
        r"x^",
        r"x^a^b",
        r"a & b",
        r"\left( a",
        r"\frac\half{x}",
        r"\mathbb{\field}",
        r"\verb|a^b|",
        r"\ce{A\bond{?}B}",
        r"\ce{H2O",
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


def test_no_two_alphabets_look_alike():
    names = ["mathrm", "mathbf", "mathbb", "mathcal", "mathscr", "mathfrak", "mathsf", "mathtt"]
    for letter in string.ascii_letters:
        texts = [typeset_line(rf"\{name}{{{letter}}}") for name in names]
        texts.append(typeset_line(rf"\boldsymbol{{\mathcal{{{letter}}}}}"))
        assert len(set(texts)) == len(texts), texts


class Part(NamedTuple):
    tex: str
    value: float
    is_sum: bool = False


VALUES = {"a": 1.3, "b": 0.7, "d": 2.3, "q": 1.9}
LEAVES = [*VALUES.items(), ("{3}", 3), ("{10}", 10)]
# Ways to write a part that change nothing on paper.
WRAPPERS = ["{%s}", r"\left.%s\right.", r"\textcolor{red}{%s}", r"\mathord{%s}"]


def factor(part):
    return rf"\left({part.tex}\right)" if part.is_sum else part.tex


def random_part(rng, depth):
    if depth == 0 or rng.random() < 0.15:
        return Part(*rng.choice(LEAVES))
    x, y = random_part(rng, depth - 1), random_part(rng, depth - 1)
    # A number beside a number, or before a fraction of numbers, is no product.
    beside = r"\cdot" if re.match(r"[^abdq]*[0-9]", re.sub(r"\\[a-z]+|red", "", y.tex)) else ""
    return rng.choice(
        [
            Part(f"{x.tex}+{y.tex}", x.value + y.value, is_sum=True),
            Part(f"{factor(x)} {beside} {factor(y)}", x.value * y.value),
            Part(rf"{factor(x)}\,{beside} {factor(y)}", x.value * y.value),
            Part(rf"{factor(x)}\cdot {factor(y)}", x.value * y.value),
            Part(rf"\frac{{{x.tex}}}{{{y.tex}}}", x.value / y.value),
            Part(rf"{{{x.tex}\over {y.tex}}}", x.value / y.value),
            Part(rf"\sqrt{{{x.tex}}}", math.sqrt(x.value)),
            Part(f"b^{{{y.tex}}}", VALUES["b"] ** min(y.value, 500)),
            Part(rf"\left({x.tex}\right)^2", x.value**2),
            Part(f"{{{factor(x)} {beside} {factor(y)} a}}^2", x.value * y.value * VALUES["a"] ** 2),
            Part(rf"\boxed{{{x.tex}}}", x.value),
            x._replace(tex=rng.choice(WRAPPERS) % x.tex),
        ]
    )


def read_back(text, tight_products):
    """The value of a line, for a reader who takes a/bc as a/(bc), or for one who does not."""
    text = re.sub("[ᵃᵇᵈᵉᵒˣ⁰¹²³⁺⁽⁾]+", lambda raised: f"^({normalize('NFKC', raised[0])})", text)
    tokens = [*re.findall(r"[0-9]+|\S", text.replace("boxed", "")), "end"]

    def at_factor():
        return tokens[0] in "abdq(√" or tokens[0].isdigit()

    def atom():
        token = tokens.pop(0)
        if token == "√":
            return math.sqrt(run() if tight_products and tokens[0] != "(" else atom())
        if token != "(":
            return VALUES.get(token) or int(token)
        value = total()
        assert tokens.pop(0) == ")"
        return value

    def power():
        value = atom()
        return value ** (tokens.pop(0) and power()) if tokens[0] == "^" else value

    def run():
        value = power()
        while at_factor():
            value *= power()
        return value

    def total():
        value = run()
        while tokens[0] in "·/" or at_factor():
            operator = tokens.pop(0) if tokens[0] in "·/" else "·"
            operand = run() if tight_products else power()
            value = value / operand if operator == "/" else value * operand
        return value + (tokens.pop(0) and total()) if tokens[0] == "+" else value

    value = total()
    assert tokens == ["end"]
    return value


def test_the_line_has_the_formulas_value_however_products_are_read():
    rng, read = random.Random(0), 0
    for _ in range(800):
        tex, value, _ = random_part(rng, depth=3)
        if typeset_line(tex) is None or re.search(r"d[^+·]*/d[^+·)/]", shown(tex)):  # a derivative
            continue
        read += 1
        for tight_products in (False, True):
            assert read_back(shown(tex), tight_products) == pytest.approx(value), (tex, shown(tex))
    assert read > 700


@pytest.mark.parametrize(
    ("tex", "plain"),
    [
        (r"\Large a \space b", r"a \ b"),
        (r"\norm{x} \ket{y} \set{z}", r"\left\|x\right\| \left|y\right> \left\{z\right\}"),
        (r"\C \rArr \Bbb R \kern-2pt \mathclap{x}", r"\mathbb{C} \Rightarrow \mathbb{R} x"),
        (r"\tg x \vDash y", r"\operatorname{tg} x \models y"),
        (r"\begin{alignat*}{1}a&=b\end{alignat*}", r"\begin{align}a&=b\end{align}"),
    ],
)
def test_katexs_names_show_like_their_plain_forms(tex, plain):
    assert typeset_line(tex) == typeset_line(plain) is not None


def test_what_is_cancelled_says_so():
    assert shown(r"\cancel{x}") == "cancel(x)"


@pytest.mark.parametrize(
    ("tex", "expected"),
    [
        (r"\rank A \le n^2", r"\rank A ≤ n²"),
        (r"\diff[2]{f}{x} = \alpha", r"\diff[2]{f}{x} = α"),
        (r"P_\scr{S}", r"P_(\scr{S})"),
        (r"\qty{3}{m}", r"\qty{3}{m}"),
        (r"\frac{\total}{n}", r"(\total)/n"),
        (r"\text{\v{C}ech at 5\mu m}", r"\v{C}ech at 5μ m"),
    ],
)
def test_an_unknown_command_stays_as_written_and_its_author_is_told(tex, expected):
    assert typeset_line(tex) == expected
    assert unrendered_formulas(f"${tex}$") == [tex]


@pytest.mark.parametrize(
    ("tex", "expected"),
    [
        (r"\underbrace{a+b}_{\text{bias}}x", "[a + b; below: bias] x"),
        (r"\overset{n}{x}", "[x; above: n]"),
        (r"\mathop{\hat{x}}\limits^{n}", "[x̂; above: n]"),
        ("a\n% + c\n+ b\\", "a + b"),
    ],
)
def test_a_note_never_reads_as_a_power_or_an_index(tex, expected):
    assert typeset_line(tex) == expected
