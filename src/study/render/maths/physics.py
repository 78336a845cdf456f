r"""Rewrites the physics package's commands, such as `\pdv{f}{x}`, as ordinary TeX."""

import re

from study.patterns import regex
from study.render.maths.symbols import pairs
from study.render.maths.tokens import Tokens
from study.render.maths.tree import TexError

# Each name has its number of arguments. With another number, it may be somebody's own macro.
_FORMS = pairs(r"""
    vb1 \mathbf{#1} vb*1 \boldsymbol{#1} va1 \vec{\mathbf{#1}} va*1 \vec{\boldsymbol{#1}}
    vu1 \hat{\mathbf{#1}} vu*1 \hat{\boldsymbol{#1}} vdot0 \cdot cross0 \times
    grad0 \nabla divergence0 \nabla\cdot curl0 \nabla\times laplacian0 \nabla^2
    dd0 \mathrm{d}^{#0} dd1 \mathrm{d}^{#0}{#1} order1 \mathcal{O}(#1) qq1 \quad\text{#1}\quad
    Tr0 \operatorname{Tr} tr0 \operatorname{tr}
    dv1 \frac{d^{#0}}{d{#1}^{#0}} dv2 \frac{d^{#0}{#1}}{d{#2}^{#0}}
    pdv1 \frac{∂^{#0}}{∂{#1}^{#0}} pdv2 \frac{∂^{#0}{#1}}{∂{#2}^{#0}}
    pdv3 \frac{∂^2{#1}}{∂{#2}∂{#3}} fdv2 \frac{δ^{#0}{#1}}{δ{#2}^{#0}}
    ev1 \left<#1\right> expval1 \left<#1\right> ev2 \left<#2|#1|#2\right>
    expval2 \left<#2|#1|#2\right> mel3 \left<#1|#2|#3\right> ip2 \left<#1|#2\right>
    braket2 \left<#1|#2\right> op2 \ket{#1}\bra{#2} ketbra2 \ket{#1}\bra{#2}
    comm2 \left[#1,#2\right] acomm2 \left\{#1,#2\right\} qty1 \left\{#1\right\}
    mqty1 \begin{matrix}#1\end{matrix}
""")
_NAMES = "|".join(sorted({form.rstrip("*0123") for form in _FORMS}))
_CALL = regex(rf"\\({_NAMES})(?![a-zA-Z])(\*?)")
_ORDER = regex(r"\[(\w{1,3})\](?=\s*[{\\\w])")
_BRACKET = regex(r"\\.|[()\[\]]")


def without_physics(tex: str) -> str:
    position = 0
    while call := _CALL.search(tex, position):
        written = _rewritten(call[1], call[2], Tokens(tex[call.end() :]))
        position = call.end() if written is None else call.start()
        tex = tex if written is None else tex[:position] + written
        if len(tex) > 20_000:  # an argument may be used twice, at each depth
            raise TexError("too long")
    return tex


def _rewritten(name: str, star: str, tokens: Tokens) -> str | None:
    """The call and all that follows it; None if the package has no such form."""
    if name in ("qty", "mqty") and tokens.peek() in ("(", "[", "|"):
        return tokens.rest() if name == "qty" else _matrix(tokens.rest().lstrip())
    order = tokens.take_match(_ORDER) if name == "dd" or name.endswith("dv") else None
    name += star * name.startswith("v")
    most = max(count for count in range(4) if f"{name}{count}" in _FORMS or not count)
    given = [order[1] if order else ""]
    # siunitx has a \qty with two arguments.
    while len(given) <= most + (name == "qty") and tokens.peek() == "{":
        given.append(tokens.verbatim())
    if not (form := _FORMS.get(f"{name}{len(given) - 1}")):
        return None
    form = form if order else form.replace("^{#0}", "")
    form = f"{{{form}}}" if name.startswith("v") and given[1:] else form  # as in x_\vb{k}
    return re.sub(r"#(\d)", lambda it: f" {given[int(it[1])]}", form) + " " + tokens.rest()


def _matrix(tex: str) -> str | None:
    """Rewrites a matrix. `tex` begins with the bracket around it."""
    depth = 0
    for bracket in _BRACKET.finditer(tex) if tex[0] != "|" else ():
        depth += (bracket[0] in "([") - (bracket[0] in ")]")
        if not depth:
            kind = "pmatrix" if tex[0] == "(" else "bmatrix"
            return (
                rf"\begin{{{kind}}}{tex[1 : bracket.start()]}\end{{{kind}}}{tex[bracket.end() :]}"
            )
    return None
