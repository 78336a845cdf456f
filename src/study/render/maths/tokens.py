"""Cuts TeX into commands, characters, numbers and words."""

import re

from study.patterns import regex
from study.render.maths.symbols import ALIASES, CIRCLED, COMMANDS
from study.render.maths.tree import TexError

# A percent sign starts no comment here: in notes it nearly always means per cent.
_TOKEN = regex(r"\s*(\\[a-zA-Z]+|\\.|.|)", re.DOTALL)
_RUN = regex(r"\s*([0-9]+(?:,000)*(?:\.[0-9]+)?|:=|.)")
_WORD = regex(r"\s*([a-zA-Z]+(?:-[a-zA-Z]{2,})*)")
_ROW_GAP = regex(r"\[\s*-?[0-9.]+\s*(?:pt|em|ex|mm|cm)\s*\]")
_LENGTH = regex(r"\s*((\{)?-?[0-9.]+\s*(?:pt|em|ex|mm|cm|mu|px)(?(2)\}))")
_PROSE = regex(r"((?:\\.|[^$\\])*)(?:\$([^$]*)\$|\Z)", re.DOTALL)
_ARGUMENTS = regex(r"\*?(?:\[[^\[\]]*\])*(?=\s*\{)")
_PROSE_MARKUP = regex(
    r"\\(?:text(?:rm|it|bf|sf|tt|normal|up)?(?=\{)|([a-zA-Z]+|.)((?:\{[^{}]*\})*))|[{}]|\s+|~",
    re.DOTALL,
)
_COMMAND = regex(r"\\textcircled\s*\{(\w+)\}|\\([a-zA-Z]+|.)")


def without_aliases(tex: str) -> str:
    """Rewrites the commands that MathJax lacks, so that the screen and Anki read the same TeX."""
    return _COMMAND.sub(lambda found: CIRCLED.get(found[1]) or ALIASES.get(found[2], found[0]), tex)


class Tokens:
    """A position in a formula. The end reads as the empty token."""

    def __init__(self, tex: str, strict: bool = False) -> None:
        self._tex = tex
        self._at = 0
        self.strict = strict  # an unknown command is an error

    def rest(self) -> str:
        return self._tex[self._at :]

    def take_match(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self._tex, self._at):
            self._at = found.end()
        return found

    def peek(self) -> str:
        return self._match(_TOKEN)[1]

    def take(self) -> str:
        token = self._advance(_TOKEN)
        return "\\ " if token[1:].isspace() else token

    def take_if(self, token: str) -> bool:
        return self.peek() == token and self.take() == token

    def expect(self, token: str) -> None:
        if self.take() != token:
            raise TexError(f"expected {token}")

    def take_run(self, words: bool) -> str:
        """Takes a whole number, a whole word if `words`, or else one character."""
        return self._advance(_WORD if words and _WORD.match(self._tex, self._at) else _RUN)

    def skip_row_gap(self) -> None:
        self.take_match(_ROW_GAP)

    def length(self) -> str:
        """Takes a length such as -2pt, with or without braces."""
        return self._advance(_LENGTH).strip("{}")

    def verbatim(self) -> str:
        """Takes the next argument, and returns its source."""
        if not self.take_if("{"):
            return self.take()
        start, depth = self._at, 1
        while depth:
            token = self.take()
            if not token:
                raise TexError("expected }")
            depth += (token == "{") - (token == "}")
        return self._tex[start : self._at - 1]

    def unknown_call(self, name: str) -> str:
        """Takes whatever may be an unknown command's arguments, and returns the call as written."""
        if self.strict or name == "verb":
            raise TexError(f"unknown command {name}")
        start = self._at
        while self.take_match(_ARGUMENTS):
            self.verbatim()
        return " ".join(f"\\{name}{self._tex[start : self._at]}".split())

    def prose(self) -> list[tuple[str, str]]:
        """Takes the argument of a text command, as pairs of words and the formula after them."""
        source, at, parts = self.verbatim(), 0, []
        while at < len(source):
            part = _PROSE.match(source, at)
            if not part:
                raise TexError("expected $")
            parts.append((_PROSE_MARKUP.sub(self._prose_character, part[1]), part[2] or ""))
            at = part.end()
        return parts

    def _match(self, pattern: re.Pattern[str]) -> re.Match[str]:
        if found := pattern.match(self._tex, self._at):
            return found
        raise TexError("ends too soon")

    def _advance(self, pattern: re.Pattern[str]) -> str:
        found = self._match(pattern)
        self._at = found.end()
        return found[1]

    def _prose_character(self, markup: re.Match[str]) -> str:
        escaped = markup[1]
        if escaped is None:
            return "" if markup[0][0] in "{}\\" else " "
        if escaped.isspace() or escaped in COMMANDS:
            glyph = " " if escaped.isspace() else COMMANDS[escaped].text
            return (glyph.strip() or " ") + re.sub("[{}]", "", markup[2])
        if self.strict:
            raise TexError(f"unknown command {escaped}")
        return " ".join(markup[0].split())
