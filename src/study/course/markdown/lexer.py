"""Finds the lines that give a Markdown file its structure: card tags, headings and separators."""

import re
from enum import Enum, auto

from msgspec import Struct

from study.course.markdown.spans import LONGEST_FENCE
from study.course.notes_file import NotesFile

_FENCE = rf"`{{3,{LONGEST_FENCE}}}+(?![^\n]*`)|~{{3,{LONGEST_FENCE}}}+(?![^\n]*~)"
# It is matched against the text with a newline in front, as a literal start is quicker than ^.
_LINE = re.compile(
    rf"""\n(?:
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
      | (?P<pair>[^\n:]*+(?::(?!:)[^\n:]*+)*+::.*+)
    )""",
    re.MULTILINE | re.VERBOSE,
)
# A ruled line under a colon, or a long one between two lines of text, is part of that text.
_RULE_IN_TEXT = re.compile(r"(?:(?<=..[:：]\n)|(?<=.\n)(?=-{4})).*+\n.")


class LineKind(Enum):
    QUESTION = auto()
    ANSWER = auto()
    HINT = auto()
    CLOZE = auto()
    HEADING = auto()
    RULE = auto()
    ONE_LINE_CARD = auto()
    PROSE = auto()
    # Such as "**Q:**" or "Q1:".
    NEAR_TAG = auto()
    # A line with ::. `settle_pairs` changes its kind if it is a card, or may be one.
    PAIR = auto()
    UNCLEAR_PAIR = auto()


_TAGS = dict(zip("QAHCqahcＱＡＨＣｑａｈｃ", list(LineKind)[:4] * 4, strict=True))
_KINDS = {
    "heading": LineKind.HEADING,
    "rule": LineKind.RULE,
    "indented": LineKind.ANSWER,
    "almost": LineKind.NEAR_TAG,
    "pair": LineKind.PAIR,
}


class Mark(Struct, gc=False):
    """The start of a line that may give the file structure."""

    kind: LineKind
    line: int
    start: int
    # Where the text after the mark begins.
    end: int
    # A tag in lower case, or indented. It counts only where it completes a card.
    weak: bool = False


def find_marks(file: NotesFile, start: int) -> list[Mark]:
    """The marks from offset `start` on that stand outside code blocks and comments."""
    text = file.text
    marks: list[Mark] = []
    in_code: list[int] = []
    unclosed: set[str] = set()
    line, position, code_end, comment_end = 1, 0, 0, 0
    for match in _LINE.finditer(f"\n{text}", start):
        line += text.count("\n", position, position := match.start())
        tag, fence, end = match["tag"], match["fence"] or match["opened"], match.end() - 1
        if position < code_end:
            if tag in ("Q", "C"):
                in_code.append(line)
            continue
        if position < comment_end:
            if tag in ("Q", "q", "C") or match["almost"]:
                file.report(
                    line,
                    "This card is inside a comment, so it is not taken.",
                    "此卡片在注释中，未收录。",
                )
            continue
        if tag:
            marks.append(Mark(_TAGS[tag], line, position, end, tag.islower()))
        elif match["comment"]:
            if "<!--" not in unclosed and (comment_end := text.find("-->", end)) < 0:
                unclosed.add("<!--")
        elif match["asks"]:
            kinds = (LineKind.NEAR_TAG, LineKind.HEADING)
            marks += [Mark(kind, line, position, end) for kind in kinds]
        elif not fence and not (match["rule"] and _is_in_text(text, match)):
            marks.append(Mark(_KINDS[str(match.lastgroup)], line, position, end, weak=True))
        if fence:
            code_end = _end_of_code(text, fence, end, unclosed)
            if not code_end:
                unclosed.add("")
                file.report(
                    line,
                    f"This code block is never closed: end it with a line of {fence}.",
                    f"代码块没有结束，请另起一行写 {fence}。",
                )
    # With one fence missing, those before it may have paired up wrongly.
    for line in in_code if "" in unclosed else ():
        file.report(
            line,
            "This is read as code. If it is a card, close the code block above it.",
            "这一行被当作代码。如果它是卡片，请先结束上方的代码块。",
        )
    return marks


def _is_in_text(text: str, rule: re.Match[str]) -> bool:
    return bool(_RULE_IN_TEXT.match(text, rule.start())) and not _LINE.match(
        rule.string, rule.end()
    )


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
