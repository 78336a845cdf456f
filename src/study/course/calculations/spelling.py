"""Turns a formula, as people type it in NumPy, MATLAB, TeX or an input method, into tokens."""

import re
import unicodedata
from collections.abc import Collection, Iterator
from functools import cache

from study.course.calculations.formula_values import FUNCTIONS
from study.course.calculations.syntax import INDICES, NUMERAL, UnknownName
from study.patterns import regex

_RAISED = regex("[⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁿˣʸᶻ]+")
_VULGAR = regex("([0-9]*) ?([¼-¾⅐-⅞])")
# With what a Chinese input method gives for / . [ ] and $.
_SIGNS = str.maketrans(
    dict.fromkeys("−–—‐‑", "-")
    | dict.fromkeys("⋅∙•", "·")
    | dict.fromkeys("×∗", "*")
    | dict.fromkeys("÷⁄∕、", "/")
    | dict.fromkeys("’‘′", "'")
    | dict.fromkeys("$¥", "")
    | {"【": "[", "】": "]", "。": ".", "≈": "=", "√": " sqrt "}
)
_GREEK = {
    letter: name.replace("lamda", "lambda")
    for letter in "αβγδεζηθικλμνξπρστυφχψω"
    for name in [unicodedata.name(letter).split()[-1].lower()]
}
_GREEK |= {letter.upper(): name.title() for letter, name in _GREEK.items()}
_LETTERS = {name: letter for letter, name in _GREEK.items()}
_SYNONYMS = {
    **dict.fromkeys(("σ", "expit", "logistic"), "sigmoid"),
    "maximum": "max",
    "minimum": "min",
    "matmul": "dot",
    "tr": "trace",
    "pow": "power",
    "asin": "arcsin",
    "acos": "arccos",
    "atan": "arctan",
    "identity": "eye",
    "diagflat": "diag",
    "average": "mean",
    "avg": "mean",
    "π": "pi",
    "Σ": "∑",
    "Π": "∏",
}
_LIMIT = r"(?:\{[^{}]*\}|\([^()]*\)|[^\W_])"
_LIMITS = rf"(?:_? ?[ijk] ?= ?[01]|_{_LIMIT})(?:\^{_LIMIT})?"
# In order. Each pattern is replaced wherever it occurs.
_REWRITES = (
    (r"^ *`+|`+ *$|^ *return ", ""),
    (
        r"\\(?:left|right|[bB]igg?[lr]?|displaystyle)(?![a-z])|\\[,;:! ()\[\]]",
        " ",
    ),
    (r"`", "'"),
    (r"\\limits", ""),
    (r"\\(?:math[a-z]+|operatorname|text|boldsymbol|bm|vec)(?: *\{([^{}]*)\}| +)", r"\1"),
    (r"\b(?:(?:np|numpy|math|scipy|torch|special|linalg)\.)+(?=[a-z])", ""),
    (r"\\(?:top|intercal)(?![a-z])|⊤", "T"),
    (r"←|\\leftarrow|:=", "="),
    (r"\\cdot", "·"),
    (r"\\times", "*"),
    (r"\\odot|\\circ|[∘○]|\.\*", "⊙"),
    (r"\\[lr]?vert", "|"),
    (r"(?:\\\||\|\||[∥‖]|\\[lr]?Vert)(?:_2|_\{2\})?", "‖"),
    (r"\\[dt]?frac *([0-9])([0-9])", r"(\1/\2)"),
    (r"\\[dt]?frac", " ⁄ "),
    (r"\\(?:var)?(?=[a-zA-Z])", " "),
    (r"\./", "/"),
    (r"\.\^", "**"),
    (r"\.'", "'"),
    (r"\[ *: *, *(?:None|newaxis) *\]|\.reshape\( *\(? *-1 *, *1 *(?:\) *(?=\)))?\)", " ⫶ "),
    (r"\[ *(?:None|newaxis) *(?:, *: *)?\]", "'"),
    (r"\.shape\[(?:1|-1)\]", ".T.len()"),
    (r"\.shape\[0\]|\.size\b", ".len()"),
    (r"\baxis *= *", ""),
    (r"\b(?:where(?!\()|with|and)\b|其中|这里", ";"),
    (rf"(?:sum|[∑Σ]){_LIMITS}", " ∑ "),
    (rf"(?:prod|[∏Π]){_LIMITS}", " ∏ "),
    (r"_\{(\w+)\}", r"_\1"),
    (r"(?<=[^\W\d])\[([ijk])\]", r"_\1"),
    (r"_(?=[0-9])", ""),
    (r"[\[{]", "("),
    (r"[\]}]", ")"),
    (r"\^\(([0-9]+)\)", r"^\1 "),
)
_TOKEN = regex(rf"{NUMERAL}|\.T(?![a-z])|\.[a-z]+(?= *\()|[^\W\d]\w*|\*\*|[-+*/<>=!]=|\S")
# One character stands for each of these while the text is rewritten.
_STAND_INS = {"⁄": "\\frac", "⫶": "[:,None]"}
_SYMBOL = regex(r"[^\W\d_](?:[0-9]*|_[^\W_]+)")


def plain_signs(text: str) -> str:
    """The text with ordinary signs in place of full-width and typographic ones."""
    # Before NFKC, which would make 22 of 2², 11/2 of 1½ and six dots of an input method's ^.
    text = _VULGAR.sub(lambda part: f"({part[1] or 0}+{part[2]})", text)
    text = _RAISED.sub(lambda raised: f"^({raised[0]})", text)
    text = re.sub("…+", "^", text).replace("ᵀ", "'").replace("ᵢ", "_i").replace("ⱼ", "_j")
    return unicodedata.normalize("NFKC", text).translate(_SIGNS)


def symbol_name(written: str) -> str:
    """One spelling for each symbol: theta_0, θ₀ and \\theta_{0} are all θ0."""
    name = re.sub(r"[\\{} ]|_(?=\{?[0-9])", "", plain_signs(written))
    return re.sub("[A-Za-z]+", lambda word: _LETTERS.get(word[0], word[0]), name)


def raw_tokens(text: str, symbols: Collection[str]) -> list[str]:
    """The tokens, with each run of letters still whole."""
    text = plain_signs(text.replace("——", "_"))
    for pattern, replacement in _REWRITES:
        text = re.sub(pattern, replacement, text)
    for letter in {"T", "t"}.difference(symbols):
        text = re.sub(rf"\^ *(?:\( *{letter} *\)|{letter}(?!an|heta|au))", "'", text)
    return [_STAND_INS.get(token, token) for token in _TOKEN.findall(text.strip().rstrip("."))]


def lone_symbols(tokens: list[str]) -> Iterator[str]:
    """The letters that stand alone, as x, v_0 and theta do, and are not e, pi or a function."""
    for token, following in zip(tokens, [*tokens[1:], ""], strict=True):
        name = symbol_name(token)
        if _SYMBOL.fullmatch(name) and name not in ("e", "π") and (name, following) != ("σ", "("):
            yield name


def resolved(tokens: list[str], symbols: Collection[str]) -> list[str]:
    """Cuts each run of letters into known names, so that `ylnp` is y ln p. Raises BadArithmetic."""
    vocabulary = _vocabulary(frozenset(symbols))
    found: list[str] = []
    for token in tokens:
        if token[0] == "." and token[1:].isalpha() and token != ".T":
            found.append("." + _SYNONYMS.get(token[1:], token[1:]))
        elif not token.isidentifier():
            found.append(token)
        elif names := _cut(token, vocabulary):
            found += names
        else:
            raise UnknownName(token)
    # In `sum (p_i - y_i) x_i` the brackets do not end the sum.
    if any(token in INDICES for token in found):
        return [{"sum": "∑", "prod": "∏"}.get(token, token) for token in found]
    return found


@cache
def _vocabulary(symbols: frozenset[str]) -> dict[str, str]:
    """The token for each spelling. A symbol outranks all else, and the right case the wrong."""
    known = {name: name for name in (*FUNCTIONS, "e")} | _SYNONYMS
    known |= {"sigma": "sigmoid", "Sigma": "∑", "In": "ln", "T": "'"}
    known |= {f"_{index[1]}": index for index in INDICES}
    # Beside a symbol p, the letters pi are its entry p_i. The constant is then typed as π.
    known |= {"i": "[i]"} | ({} if "p" in symbols else {"pi": "pi"})
    exact: dict[str, str] = {}
    for symbol in symbols:
        spelt = "".join(_GREEK.get(letter, letter) for letter in symbol)
        exact |= dict.fromkeys((symbol, spelt, spelt.replace("lambda", "lam")), symbol)
    loose = {
        form: token
        for name, token in (known | exact).items()
        for form in (name.lower(), name.upper(), name.title())
        if name.isascii() and (len(name) > 1 or name in exact)
    }
    return loose | known | exact


def _cut(word: str, vocabulary: dict[str, str]) -> list[str]:
    """The longest known names that make up the word, or nothing."""
    cuts: dict[int, list[str]] = {len(word): []}
    for start in reversed(range(len(word))):
        for end in sorted(cuts, reverse=True):
            token = vocabulary.get(word[start:end])
            if token and not (start == 0 and token in INDICES):
                cuts[start] = [token, *cuts[end]]
                break
        else:
            # ln2 is ln 2, but x2 is no product.
            digits = re.fullmatch("([a-z]+)([0-9]+)", word[start:])
            if digits and digits[1] in FUNCTIONS:
                cuts[start] = list(digits.groups())
    return cuts.get(0, [])
