"""The interface's two languages. Each message holds both wordings, so neither can go missing."""

from typing import Literal, NamedTuple

Language = Literal["en", "zh"]
LANGUAGES: tuple[Language, ...] = ("en", "zh")

_current: Language = "en"


def use_language(language: Language) -> None:
    global _current
    _current = language


def current_language() -> Language:
    return _current


def tr(en: str, zh: str) -> str:
    """The wording for the current language."""
    return zh if _current == "zh" else en


class Phrase(NamedTuple):
    """Both wordings, for text that is defined before the language is known."""

    en: str
    zh: str

    def __str__(self) -> str:
        return tr(self.en, self.zh)


def counted(number: int, noun: str, zh: str) -> str:
    """'1 card', '2 cards' or '2 张卡片'."""
    return tr(f"{number:,} {noun}{'' if number == 1 else 's'}", f"{number:,} {zh}")
