"""Other people's text: from bytes as they were saved, to characters that are safe to show."""

import re

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "gb18030", "cp1252")

# C0 and C1 controls but newline and tab, bidirectional overrides and isolates, lone surrogates.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def decode(data: bytes) -> str:
    """The text of a file, without its byte order mark. Raises UnicodeError if it is not text."""
    import chardet

    encoding = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) or 1)[
        "encoding"
    ]
    if encoding is None:
        raise UnicodeError("not text")
    return data.decode(encoding)


def printable(text: str) -> str:
    """The text with whatever would steer a terminal shown as a symbol: ESC becomes ␛."""
    return _UNSAFE.sub(_symbol, text.replace("\r\n", "\n"))


def _symbol(match: re.Match[str]) -> str:
    code = ord(match[0])
    if code < 0x20:
        return chr(0x2400 + code)
    return "␡" if code == 0x7F else f"⟨U+{code:04X}⟩"
