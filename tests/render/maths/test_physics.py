import pytest

from study.render.maths.one_line import typeset_line


@pytest.mark.parametrize(
    ("tex", "plain"),
    [
        (r"\pdv[2]{f}{x}", r"\frac{\partial^2 f}{\partial x^2}"),
        (r"\pdv{f}{x}{y}", r"\frac{\partial^2 f}{\partial x \partial y}"),
        (r"\dv{t} \qty(a+b)^2", r"\frac{d}{dt} (a+b)^2"),
        (r"\int f \dd{x}", r"\int f \mathrm{d}x"),
        (r"E_\vb*{k} \vdot \vu{n}", r"E_{\boldsymbol{k}} \cdot \hat{\mathbf{n}}"),
        (r"\braket{a}{b} + \braket{a}", r"\langle a|b \rangle + \langle a \rangle"),
        (r"\ev{A}{\psi}", r"\left< \psi|A|\psi \right>"),
        (r"\mqty(f(a) & b \\ c & d)", r"\begin{pmatrix} f(a) & b \\ c & d \end{pmatrix}"),
    ],
)
def test_the_packages_commands_show_as_their_plain_tex(tex, plain):
    assert typeset_line(tex) == typeset_line(plain) is not None


def test_nested_calls_that_repeat_an_argument_end():
    assert typeset_line(r"\ev{A}{" * 60 + "x" + "}" * 60) is None
