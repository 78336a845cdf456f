"""The lines that give a Markdown file its structure: card tags, headings and separators."""

import re
import unicodedata
from collections.abc import Iterator

from msgspec import Struct

from study.course.markdown.spans import LONGEST_FENCE
from study.course.notes_file import NotesFile
from study.language import tr

_FENCE = rf"`{{3,{LONGEST_FENCE}}}+(?![^\n]*`)|~{{3,{LONGEST_FENCE}}}+(?![^\n]*~)"
_LINE = re.compile(
    rf"""^(?:
        (?P<tag>[QAHCqahcＱＡＨＣｑａｈｃ])[ ]?[:：](?!:|\\\w++[\\\n])
            (?=[ ]*+(?:[-*+][ ])?(?P<opened>{_FENCE})|)
      | (?P<heading>\#{{1,6}})[ \t]++(?=\S)(?=(?P<asks>Q[:：])|)
      | [ \t\u3000]*+(?:
            (?P<rule>-{{3,}}+)[^\S\n]*+$
          | (?:(?:[-*+]|\d{{1,3}}[.)])[ ]++)?(?P<fence>{_FENCE})(?P<info>[^\n]*+)
          | (?P<comment><!--)
          | (?P<indented>A)[:：](?!:)
          | (?P<almost>(?:[-*+>][ ]++|\d{{1,3}}[.)][ ]++|[\u200b-\u200f]++|␛\[[\d;]*+m)?[*_]{{0,2}}
                (?:(?:[Qq]\d{{0,3}}|(?i:question)|问题?)[*_]{{0,2}}[ ]?[:：](?!:)
                  | C[:：](?=[^\n]*\])))
        )
      | (?P<pair>)(?=[^\n:]*+(?::(?!:)[^\n:]*+)*+::)
    )""",
    re.MULTILINE | re.VERBOSE,
)
_KINDS = {"heading": "#", "rule": "-", "indented": "a", "almost": "?", "pair": ":"}


class Mark(Struct, gc=False):
    """`kind` is a tag's letter as written, "#", "-", ":" for a line with ::, "?" for a near tag."""

    kind: str
    line: int
    start: int
    # Where the text after the mark begins.
    end: int


def find_marks(file: NotesFile, start: int) -> list[Mark]:
    """The marks from offset `start` on that stand outside code blocks and comments."""
    text = file.text
    marks: list[Mark] = []
    in_code: list[int] = []
    unclosed: set[str] = set()
    code_end = comment_end = 0
    for line, match in _numbered_lines(text, start):
        tag, fence = match["tag"], match["fence"] or match["opened"]
        if match.start() < code_end:
            if tag in ("Q", "C"):
                in_code.append(line)
            continue
        if match.start() < comment_end:
            if tag in ("Q", "q", "C") or match["almost"]:
                file.report(
                    line,
                    tr(
                        "This card is inside a comment, so it is not taken.",
                        "此卡片在注释中，未收录。",
                    ),
                )
            continue
        if tag:
            kind = tag if tag.isascii() else unicodedata.normalize("NFKC", tag)
            marks.append(Mark(kind, line, match.start(), match.end()))
        elif match["comment"]:
            if "<!--" not in unclosed and (comment_end := text.find("-->", match.end())) < 0:
                unclosed.add("<!--")
        elif match["asks"]:
            marks += [Mark(kind, line, match.start(), match.end()) for kind in "?#"]
        elif not fence:
            marks.append(Mark(_KINDS[str(match.lastgroup)], line, match.start(), match.end()))
        if fence:
            code_end = _end_of_code(text, fence, match.end(), unclosed)
            if not code_end:
                unclosed.add("")
                file.report(
                    line,
                    tr(
                        f"This code block is never closed: end it with a line of {fence}.",
                        f"代码块没有结束，请另起一行写 {fence}。",
                    ),
                )
    # With one fence missing, those before it may have paired up wrongly.
    for line in in_code if "" in unclosed else ():
        file.report(
            line,
            tr(
                "This is read as code. If it is a card, close the code block above it.",
                "这一行被当作代码。如果它是卡片，请先结束上方的代码块。",
            ),
        )
    return marks


def _numbered_lines(text: str, start: int) -> Iterator[tuple[int, re.Match[str]]]:
    line, counted = 1, 0
    for match in _LINE.finditer(text, start):
        line += text.count("\n", counted, match.start())
        counted = match.start()
        yield line, match


def _end_of_code(text: str, fence: str, start: int, unclosed: set[str]) -> int:
    """The offset after the closing fence, or 0. `unclosed` remembers searches that found none."""
    if fence in unclosed:
        return 0
    next_fence = re.compile(rf"\n[ \t]*+(?:[QAH][:：] *+)?({fence}{fence[0]}*+)([^\n]*+)")
    following = next_fence.search(text, start)
    if following is None:
        unclosed.add(fence)
        return 0
    # A fence that names a language opens the next block.
    return 0 if following[2].strip() else following.end()
