"""Decides which lines with :: are cards, and which are code, prose or metadata.

`house::maison`, `status::draft` and `dplyr::filter` have one shape. So a line that could be read
in two ways is judged with the lines around it, and is reported if it is left out.
"""

import re
from collections.abc import Iterator

from msgspec import Struct

from study.course.markdown.lexer import LineKind, Mark
from study.course.markdown.spans import masked, verbatim_spans, without_comments

# Patterns for a search begin with ::, since a literal start makes them many times quicker.
_SEPARATOR = re.compile(
    r"::(?:(?P<asks>(?<=[?？]::)|(?<=[?？] ::))(?!:)|(?P<spaced>(?<= ::)(?= ))|)"
)
_INDENT = re.compile(r"^ *+(?:> *+)*+(?:[-*+] )?")
# No question, ::=, a :: that is itself spoken of, C++'s own names, or a statement.
_CODE = re.compile(r"::(?:(?<!.::)|[:=]|[,.;)] |~\w|.*(?:\{|\);)$|(?<=std::)(?!.* :: ))")
_TYPE = r"(?:[A-Z][\w.]*+|[a-z]\d?+\b|forall|[-=]>|[→()\[\],.*' ])"
_SIGNATURE = re.compile(
    rf"[a-z_(]\S*+ ++:: (?=.*(?:[-=]>|→|\[\w+\]|\b(?:Int|IO|Bool|Maybe|Char)\b)){_TYPE}++$"
)
# A name such as f(x), read_csv or MatrixXd; or one that follows test.py:: or fe80::.
_CODE_NAME = re.compile(
    r"::(?:[A-Za-z][a-z]*+(?:[<(]|_[a-z]|[A-Z][a-z])|(?<=\.py::)|(?<=\b[a-f]{2}\d\d::))"
)
_PACKAGE = re.compile(r"(?:base|boost|core|cv|dplyr|Eigen|ggplot2|purrr|readr|stats|tidyr|torch)::")
_SENTENCE = re.compile(
    r"""(?:Use|Call|See|Try|Prefer)[ ][\w.]++::[a-z]\w*+[ ]                  # Use A::b here
      | (?=.*[.:。：]$)(?:
            [A-Z].*[ ](?!(?:is|are|the|an?|of|called)::)[a-z_.]++::[a-z_]++.$  # Load it with a::b.
          | .*\b[a-z_.]++::[A-Za-z_]\w*+[ ][a-z]                             # a::b loads it.
          | .*\w::(?:[a-z]\w++[ ](?:is|to|for)|\w+[A-Z]\w*+)[ ][a-z]         # A::new is safe.
          | (?:.*[ ])?(?i:the|uses?|with)[ ]::[ ][a-z]++[ ] | .*,[ ]::\w     # The :: sign is old.
          | .*[\u4e00-\u9fff].*\w::[A-Za-z_].*[\u4e00-\u9fff])""",
    re.ASCII | re.VERBOSE,
)
_CLOSER = re.compile(r"::.*[)\]}]")
_FIELD = re.compile(r"\**+([\w-]++(?: [A-Z]\w++(?=\**:: ))?)\**+::( ?)")
_FIELD_NAME = re.compile(
    "alias(es)?|authors?|category|collapsed|completed|context|created|date|deck|description|down"
    "|due|energy|icon|id|links?|modified|mood|next|parent|prev(ious)?|priority|project|public"
    "|rating|related|source|status|summary|tags?|title|topics?|type|up|updated|url"
    r"|作者|标签|来源|状态|(card|hl|ls|query|file)-.+"
)
_FIELD_VALUE = re.compile(r"\[\[|#\w|\[.*\]\(|https?:|\{\{|<%|(?:true|false)?$|(?<= )\d{4}-\d\d-")

# From this many doubts on, a line is not a card whatever its neighbours are; then, not reported.
_LIKE_CODE, _SURELY_CODE = 2, 9
_SURELY_FIELD = 4


class _Pair(Struct, gc=False):
    mark: Mark
    # How many signs of code or prose the line has.
    doubts: int
    # Signs of metadata: 2 for a usual name, 2 or 3 for a usual value, 1 for `key:: value`.
    field_points: int = 0


def settle_pairs(text: str, marks: list[Mark]) -> None:
    """Gives each mark of a line with :: its final kind. A card's mark then ends at its ::."""
    if "::" not in text:
        return
    in_formulas = {
        start + newline.end()
        for _, start, end in (verbatim_spans(text) if "$$" in text or "\\" in text else ())
        if text.startswith(("$$", "\\"), start)
        for newline in re.finditer("\n", text[start:end])
    }
    # In a note that is marked for flashcards, a link or a number may well be an answer.
    values_tell = "#flashcard" not in text and "<!--SR:" not in text
    unsettled, card = LineKind.PAIR, LineKind.ONE_LINE_CARD
    marks = [mark for mark in marks if mark.kind is unsettled and mark.start not in in_formulas]
    pairs = [_pair(text, mark, values_tell) for mark in marks]
    is_list = 4 * len(pairs) > 3 * len(re.findall(r"\n[^#\n]", f"\n{text}"))
    has_cards = any(not (pair.doubts or pair.field_points) for pair in pairs)
    for run in _runs(text, pairs):
        points = [pair.field_points for pair in run]
        on_top = run[0] is pairs[0] and (len(run) == 1 or len(run) < len(pairs))
        is_metadata = 3 * sum(points) >= 4 * len(run) and (
            not is_list or on_top or max(points) >= _SURELY_FIELD or min(points) > 2
        )
        # Many different words in a row are a vocabulary list, however each of them looks.
        words = {text[pair.mark.start : pair.mark.end] for pair in run[:20]}
        cards = sum(not pair.doubts for pair in run) + (len(words) > (6 if any(points) else 3))
        among_cards = cards > 2 * sum(pair.doubts >= _LIKE_CODE for pair in run)
        for pair, field in zip(run, points, strict=True):
            mark, doubts = pair.mark, pair.doubts
            if doubts == _SURELY_CODE or field >= _SURELY_FIELD or (is_metadata and field):
                if field == 2 and (is_list or has_cards):  # `author::auteur` may be a card
                    mark.kind = LineKind.UNCLEAR_PAIR
            elif not doubts or (doubts == 1 and (among_cards or (field and is_list))):
                mark.kind = card
            else:
                mark.kind = LineKind.UNCLEAR_PAIR


def _runs(text: str, pairs: list[_Pair]) -> Iterator[list[_Pair]]:
    """Groups the lines that have no other text between them. Metadata on top ends at a gap."""
    first = 0
    for index in range(1, len(pairs)):
        above, mark = pairs[index - 1].mark, pairs[index].mark
        if mark.line > above.line + 1 and (
            (first == 0 and pairs[0].field_points > 1)
            or without_comments(text[text.index("\n", above.start) : mark.start]).strip()
        ):
            yield pairs[first:index]
            first = index
    if pairs:
        yield pairs[first:]


def _pair(text: str, mark: Mark, values_tell: bool) -> _Pair:
    line = masked(text[mark.start : mark.end]).rstrip()
    found = list(_SEPARATOR.finditer(line))
    if len(found) > 1:
        found = [each for each in found if each.lastgroup] or found
    if not found or line.startswith(("    ", "\t", "|")) or _in_brackets(line, found[0].start()):
        return _Pair(mark, _SURELY_CODE)
    mark.end = mark.start + found[0].start()
    if len(found) == 1 and found[0].lastgroup == "asks":
        return _Pair(mark, 0)
    quoted, line = line[0] == ">", line if line[0].isalpha() else _INDENT.sub("", line)
    line = line if len(line) < 1000 else line[:500] + line[-500:]  # some patterns backtrack
    if _CODE.search(line):
        return _Pair(mark, _SURELY_CODE)
    if len(found) > 1 or (found[0].lastgroup and _SIGNATURE.match(line)):
        return _Pair(mark, _LIKE_CODE)
    word_start = line.rfind(" ", 0, line.find("::")) + 1
    doubts = quoted + bool(_CODE_NAME.search(line) or _PACKAGE.match(line, word_start))
    doubts += bool(_SENTENCE.match(line))
    if not (field := _FIELD.match(line)):
        return _Pair(mark, doubts)
    name, space = field.groups()
    usual_value = values_tell and bool(_FIELD_VALUE.match(line, field.end()))
    points = 2 * bool(_FIELD_NAME.fullmatch(name.lower())) + len(space)
    points += usual_value * (2 + len(space))
    like_field = points > 2 or bool(space and name.islower() and name.isascii())
    return _Pair(mark, doubts or like_field, points)


def _in_brackets(line: str, at: int) -> bool:
    return bool(_CLOSER.match(line, at)) and any(
        line.count(opener, 0, at) > line.count(closer, 0, at)
        and line.count(closer, at) > line.count(opener, at)
        for opener, closer in zip("([{", ")]}", strict=True)
    )
