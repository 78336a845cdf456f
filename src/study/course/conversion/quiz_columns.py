"""Reads a quiz whose table has a column for each choice."""

import re
import unicodedata

_CHOICE = re.compile(
    r"(?:option|choice|选项)?[\W_]*([a-h])(?:选项)?|(?:option|choice|选项)[\W_]*(\d)"
)
_BETWEEN_LETTERS = re.compile(r"[\s,;、.()]")
# Two may be the sides of a card.
_FEWEST_CHOICES = 3


def choice_columns(header: list[str]) -> dict[int, str]:
    """The label of each column of choices, from names such as "A", "Option 1" or "选项B"."""
    names = (_CHOICE.fullmatch(_plain(cell).lower()) for cell in header)
    labels = {at: (name[1] or name[2]).upper() for at, name in enumerate(names) if name}
    in_order = "".join(sorted(labels.values()))
    is_series = "ABCDEFGH".startswith(in_order) or "123456789".startswith(in_order)
    return labels if is_series and len(labels) >= _FEWEST_CHOICES else {}


def with_choices(question: str, answer: str, choices: dict[str, str]) -> tuple[str, str]:
    """Lists the choices below the question, and spells out an answer that is only their letters."""
    lines = {label: f"- **{label}.** {text}" for label, text in sorted(choices.items()) if text}
    letters = _BETWEEN_LETTERS.sub("", _plain(answer)).upper()
    # A number may count from 0 or from 1, so it is left as it is.
    if letters.isalpha() and lines.keys() >= set(letters) and answer not in choices.values():
        answer = "\n".join(lines[letter] for letter in letters)
    if question and lines:
        question += "\n\n" + "\n".join(lines.values())
    return question, answer


def _plain(cell: str) -> str:
    return unicodedata.normalize("NFKC", cell).strip()
