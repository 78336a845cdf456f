"""TeX's alphabets. Unicode's own lie outside most terminal fonts, so weight and slant stand in."""

from study.render.maths.symbols import CALLIGRAPHIC, DOUBLE_STRUCK
from study.render.maths.tree import BOLD, ITALIC

# For each command: the letters that have a glyph of their own, and the mark for the others.
_ALPHABETS: dict[str, tuple[dict[str, str], str]] = {
    **{name: ({}, BOLD) for name in ("mathbf", "boldsymbol", "bm", "pmb", "textbf", "bf")},
    **dict.fromkeys(("mathbb", "mathbbm", "mathds"), (DOUBLE_STRUCK, BOLD)),
    **dict.fromkeys(("mathcal", "mathscr", "cal"), (CALLIGRAPHIC, ITALIC)),
    **{name: ({}, ITALIC) for name in ("mathfrak", "textit", "emph")},
    **{name: ({}, "") for name in ("mathrm", "mathit", "mathsf", "mathtt", "rm", "it")},
}
ALPHABETS = frozenset(_ALPHABETS)


def lettered(text: str, alphabet: str) -> str:
    if alphabet not in _ALPHABETS:
        return text
    glyphs, mark = _ALPHABETS[alphabet]
    return "".join(glyphs.get(char, char + mark) if char.isalnum() else char for char in text)
