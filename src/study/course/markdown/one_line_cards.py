"""Decides which lines with :: are cards, and which are code, prose or metadata.

`house::maison` and `status::draft` have one shape. So a line that could be read in two ways is a
card only within a list of cards. Anywhere else it is reported.
"""

import re
from enum import Enum, auto
from itertools import pairwise

from study.course.markdown.lexer import LineKind, Mark
from study.course.markdown.spans import masked, verbatim_spans, without_comments

_ASKS = re.compile(r"(?:(?<=[?？])|(?<=[?？] ))::(?!:)")
# A line is parted at the first of these that it has.
_SEPARATORS = _ASKS, re.compile("(?<= )::(?= )"), re.compile("::")
_INDENT = re.compile(r"^ *+(?:> *+)*+(?:[-*+] )?")
# No question, ::=, a :: that is itself spoken of, C++'s own names, a statement or a cloze.
_CODE = re.compile(
    r"::(?:(?<!.::)|[:=]|[,.;)] |~\w|.*(?:\{|\);)$|(?<=std::)(?!.* :: )|(?<=\{\{c\d::))"
)
_SIGNATURE = re.compile(r"[a-z_(]\S*+ ++:: (?=.*(?:[-=]>|→|\(\)|Int$))(?!.*\b(?!forall)[a-z]{3})")
# A name such as f(x), read_csv, MatrixXd or CSS's ::before; or one after "Call", test.py, fe80 or
# a known package.
_CODE_NAME = re.compile(
    r"::[A-Za-z][a-z]*+(?:[<(]|_[a-z]|[A-Z][a-z])|^(?:Use|Call) \w++::"
    r"|::operator(?:[-=+<(\[]| new| delete)|(?<=.)\*\*[A-Za-z]++::[A-Za-z]++\*\*"
    r"|(?<!\w)::(?:before|after|first-l|selection)"
    r"|(?:\.py|\b(?:[a-f]{2}\d\d|boost|cv|dplyr|Eigen|ggplot2|purrr|readr|stats|tidyr|torch))::"
)
# A sentence about the sign itself, or with a name like a::b inside it or as its subject.
_SENTENCE = re.compile(
    r""".*(?:\b[Tt]he|,)[ ]:: | (?=.*[.。]$)(?:
          .*[ ]::\w
        | .*[^\w.'’-](?!(?:is|are|the|an?|of|called)::)[\w.]++::(?:[a-z]\w|\w++[ ][a-z])
        | \w++::\w++[ ](?:[a-z]+s|are|can|to|for)[ ])""",
    re.ASCII | re.VERBOSE,
)
_FIELD = re.compile(r"\**+([\w-]++(?: [A-Z]\w++(?=\**:: ))?)\**+::( ?)")
_FIELD_NAME = re.compile(
    r"[ >*+-]*+(?:alias(es)?|authors?|category|context|created|date|deck|due|id|modified|mood"
    "|parent|priority|project|rating|related|source|status|summary|tags?|title|topics?|type|up"
    r"|updated|url|作者|标签|来源|状态|(card|hl|ls|query|file)-[\w-]+)\**::",
    re.IGNORECASE,
)
_FIELD_VALUE = re.compile(r"\[\[|#\w|\[.*\]\(|https?:|\{\{|<%|$|(?<= )(?:true$|false$|\d{4}-\d\d-)")
_STRAY, _LONG_LIST = 2, 7


class _Shape(Enum):
    """What a line is, judged by itself."""

    CARD = auto()
    DOUBTFUL = auto()  # a list may be made of such lines
    LIKE_SENTENCE = auto()  # only a long list may
    LIKE_CODE = auto()
    LIKE_FIELD = auto()  # such as `tags:: notes`, which is too common to report
    NO_CARD = auto()


def settle_pairs(text: str, marks: list[Mark], *, among_answers: bool = False) -> None:
    """Gives each mark of a line with :: its final kind. A card's mark then ends at its ::.

    Among answers in prose, a stray line that does not ask is far more often code than a card.
    """
    if "::" not in text:
        return
    in_formulas = {
        start + newline.end()
        for _, start, end in verbatim_spans(text)
        if text.startswith(("$$", "\\"), start)
        for newline in re.finditer("\n", text[start:end])
    }
    pairs = [mark for mark in marks if mark.kind is LineKind.PAIR and mark.start not in in_formulas]
    fills_file = 4 * len(pairs) > 3 * len(re.findall(r"\n[^#\n]", f"\n{text}"))
    # In a note that is marked for flashcards, a link or a date may well be an answer.
    values_tell = "#flashcard" not in text and "<!--SR:" not in text
    for run in _runs(text, pairs):
        has_field = any(_FIELD_NAME.match(text, mark.start) for mark in run)
        shapes = [_shape(text, mark, values_tell, has_field) for mark in run]
        asks = (_ASKS.match(text, mark.end) for mark in run)
        if among_answers and len(run) <= _STRAY and not any(asks):
            shapes = [_Shape.LIKE_CODE if each is _Shape.CARD else each for each in shapes]
        is_long = len(run) >= _LONG_LIST or (fills_file and (len(run) > 1 or not has_field))
        clear, doubtful = shapes.count(_Shape.CARD), shapes.count(_Shape.DOUBTFUL)
        doubtful += shapes.count(_Shape.LIKE_SENTENCE) * (len(run) >= _LONG_LIST)
        is_list = 2 * clear > len(run) or (is_long and 5 * (clear + doubtful) > 4 * len(run))
        is_metadata = _Shape.LIKE_FIELD in shapes
        for mark, shape in zip(run, shapes, strict=True):
            if shape is _Shape.CARD or (is_list and shape is not _Shape.NO_CARD):
                mark.kind = LineKind.ONE_LINE_CARD
            elif shape in (_Shape.LIKE_CODE, _Shape.LIKE_SENTENCE) or (
                shape is _Shape.DOUBTFUL and not is_metadata
            ):
                mark.kind = LineKind.UNCLEAR_PAIR


def separators_in(line: str) -> list[re.Match[str]]:
    """The clearest kind of :: that the line has. The first of them parts question and answer."""
    return next(filter(None, (list(each.finditer(line)) for each in _SEPARATORS)), [])


def is_metadata(line: str) -> bool:
    """Whether it is a usual field with a usual value, such as `up:: [[Algebra]]`."""
    name = _FIELD_NAME.match(line)
    return bool(name and _FIELD_VALUE.match(line, name.end() + line.startswith(" ", name.end())))


def _runs(text: str, pairs: list[Mark]) -> list[list[Mark]]:
    """Groups the lines that have no other text between them. Metadata on top ends at a gap."""
    runs = [pairs[:1]]
    has_metadata = pairs and _FIELD_NAME.match(text, pairs[0].start)
    for above, mark in pairwise(pairs):
        between = text[text.index("\n", above.start) + 1 : mark.start]
        if between and ((has_metadata and len(runs) == 1) or without_comments(between).strip()):
            runs.append([])
        runs[-1].append(mark)
    return runs


def _shape(text: str, mark: Mark, values_tell: bool, beside_field: bool) -> _Shape:
    """Judges the line, and ends its mark at the :: that would part question and answer."""
    line = masked(text[mark.start : mark.end]).rstrip()
    found = separators_in(line)
    if not found or line.startswith(("    ", "\t", "|")) or _in_brackets(line, found[0].start()):
        return _Shape.NO_CARD
    mark.end = mark.start + found[0].start()
    if len(found) == 1 and found[0].re is _ASKS:
        return _Shape.CARD
    quoted, line = line[0] == ">", _INDENT.sub("", line)
    line = line if len(line) < 1000 else line[:500] + line[-500:]  # some patterns backtrack
    field = _FIELD.match(line)
    if _CODE.search(line) or (field and values_tell and _FIELD_VALUE.match(line, field.end())):
        return _Shape.NO_CARD
    if len(found) > 1 or _SIGNATURE.match(line) or _CODE_NAME.search(line):
        return _Shape.NO_CARD if _SENTENCE.match(line) else _Shape.LIKE_CODE
    if _SENTENCE.match(line):
        return _Shape.LIKE_SENTENCE
    name, space = field.groups() if field else ("", "")
    if _FIELD_NAME.match(line):
        return _Shape.LIKE_FIELD if space else _Shape.DOUBTFUL
    like_key = space and (beside_field or (name.islower() and name.isascii()))
    return _Shape.DOUBTFUL if quoted or like_key else _Shape.CARD


def _in_brackets(line: str, at: int) -> bool:
    return any(
        line.count(opener, 0, at) > line.count(closer, 0, at)
        and line.count(closer, at) > line.count(opener, at)
        for opener, closer in zip("([{（", ")]}）", strict=True)
    )
