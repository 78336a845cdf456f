"""Making text safe to show in a terminal."""

import re

from study.patterns import regex

# C0 and C1 controls but newline and tab, bidirectional overrides and isolates, lone surrogates.
_UNSAFE = regex("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def has_picture(text: str) -> bool:
    """Whether it has a character of the last plane, which stands in for a row of a picture."""
    return not text.isascii() and b"\xf4" in text.encode(errors="ignore")


def printable(text: str) -> str:
    """The text with whatever would steer a terminal shown as a symbol: ESC becomes ␛."""
    return text if text.isprintable() else _UNSAFE.sub(_symbol, text.replace("\r\n", "\n"))


def _symbol(match: re.Match[str]) -> str:
    code = ord(match[0])
    if code < 0x20:
        return chr(0x2400 + code)
    return "␡" if code == 0x7F else f"⟨U+{code:04X}⟩"
