import pytest

from study.render.maths.one_line import typeset_line
from study.render.maths.two_dimensions import typeset_display


@pytest.mark.parametrize(
    ("tex", "expected"),
    [
        (r"\ce{2H2 + O2 -> 2H2O}", "2H₂ + O₂ → 2H₂O"),
        (r"\ce{Ba^2+ + SO4^2- <=> BaSO4 v}", "Ba²⁺ + SO₄²⁻ ⇌ BaSO₄ ↓"),
        (r"\ce{NH4+ +OH- -> NH3 ^}", "NH₄⁺ + OH⁻ → NH₃ ↑"),
        (r"\ce{[Cu(NH3)4]^{2+}_{(aq)}}", "[Cu(NH₃)₄]²⁺(aq)"),
        (r"\ce{CuSO4*5H2O}", "CuSO₄·5H₂O"),
        (r"\ce{^14_6C}", "₆¹⁴C"),
        (r"\ce{CH3-CH=CH-C#N}", "CH₃-CH=CH-C≡N"),
        (r"\ce{H_{2}0}", "H₂0"),
        (r"\ce{H_}", "H"),
        (r"\ce{-CO-}", "-CO-"),
        (r"\ce{A ->[H2O] B}", "A →^(H₂O) B"),
        (r"\ce{A \xlongequal [x]{2} B}", "A =ₓ² B"),
        (r"\ce{C_nH_{2n}\ (n\geq2)}", "CₙH₂ₙ (n ≥ 2)"),
        (r"K = \frac{1}{\ce{[H+]}}", "K = 1/[H⁺]"),
        (r"\pu{8.31 J K-1 mol^-1}", "8.31 J K⁻¹ mol⁻¹"),
        (r"\pu{6.02e23}", "6.02 × 10²³"),
        (r"\pu{4 J//g K}", "4 (J/(g K))"),
        (r"\pu{25 ^oC}", "25 °C"),
    ],
)
def test_chemistry_is_typeset(tex, expected):
    assert typeset_line(tex) == expected


def test_equations_align_and_may_have_a_rule():
    box = typeset_display(r"\begin{align}\ce{2A &-> B}\\\hline\ce{C &-> D}\end{align}", 40)
    assert [row.rstrip() for row in box.rows] == ["2A → B", "━━━━━━", " C → D"]
