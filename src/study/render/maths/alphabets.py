"""TeX's alphabets: bold and italic become the terminal's styles, the others Unicode's letters."""

import unicodedata
from contextlib import suppress

from study.render.maths.tree import BOLD, ITALIC

# For each command: Unicode's name for the alphabet, and the mark for the terminal's style.
ALPHABETS = {
    **dict.fromkeys(("mathbf", "boldsymbol", "pmb", "textbf", "bf"), ("", BOLD)),
    **dict.fromkeys(("mathrm", "mathit", "rm", "it"), ("", "")),
    **dict.fromkeys(("mathcal", "cal"), ("SCRIPT", "")),
    "mathscr": ("SCRIPT", ITALIC),
    "mathbb": ("DOUBLE-STRUCK", ""),
    "mathfrak": ("FRAKTUR", ""),
    "mathsf": ("SANS-SERIF", ""),
    "mathtt": ("MONOSPACE", ""),
    "textit": ("", ITALIC),
}


def in_alphabet(text: str, commands: tuple[str, ...]) -> str:
    r"""The text in the innermost of these nested alphabets. \boldsymbol adds to any other."""
    alphabet, mark = ALPHABETS.get(commands[-1] if commands else "", ("", ""))
    mark = BOLD if "boldsymbol" in commands else mark
    return "".join(_letter(char, alphabet) + mark if char.isalnum() else char for char in text)


def _letter(char: str, alphabet: str) -> str:
    name = unicodedata.name(char, "").removeprefix("LATIN ").replace("LETTER ", "")
    # Unicode had a few letters, such as ℝ, before the whole alphabets, and names them differently.
    for prefix in (f"MATHEMATICAL {alphabet}", alphabet.replace("FRAKTUR", "BLACK-LETTER")):
        with suppress(KeyError):
            return unicodedata.lookup(f"{prefix} {name}")
    return char
