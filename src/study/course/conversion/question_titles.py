"""Finds the lines of a note that may be questions: headings, folds, bold lines and list items."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from study.course.conversion.inline_html import cell_without_html
from study.course.conversion.question_wording import ANSWER_LABEL, LABEL, ends_asking, points_for
from study.course.markdown.spans import block_masked

# Headings have the levels 1 to 6. An item's level grows with its indent.
SUMMARY, BOLD, ITEM = 7, 8, 9

_NUMBER = re.compile(
    rf"(?:(?P<label>{LABEL})|[(（]\d++[)）]|[一二三四五六七八九十]++[、 ]"
    r"|第 ?\d++ ?题[：:.、]?|(?:\d\ufe0f?\u20e3)++"
    r"|\d++(?:[._-]\d++)*+(?:\\?[.)）、．:：]| (?=[^\0-\x7f]))"
    r"|\d++(?:[.-]\d++)++(?: |(?=\[))|\d{1,3}+ (?=[A-Z`]))\s*+"
)
_MARKER = r"(?:(?:[-*+]|\d{1,4}[.)、])[ ]*+)??"
# It is matched against the text with a newline in front, as a literal start is quicker than ^.
_TITLE = re.compile(
    rf"""\n(?P<indent>[ ]{{0,3}}+)(?:>[ ]?)?(?:
        {_MARKER}(?P<marks>\#{{1,6}})(?:[ \t]++|(?<=\#\#)(?=\w))(?P<heading>\S.*)
      | <h(?P<rank>[1-6])[^<>\n]*+>(?P<element>.+?)</h(?P=rank)>
      | (?:(?<![^\n]\n)|(?=.*[?？]\n))(?P<ruled>[\w*].*+)(?<![.。|])
            \n(?P<rule>={{3,}}+|-{{4,}}+)[ ]*+$
      | (?P<bold>{_MARKER}(?:\*\*(?:[^*\n]|\*(?!\*))++\*\*[^\w\n\0*]{{0,12}}+)++\**+$)
      | (?:<details[^<>\n]*+>[ ]*+)?<summary>(?P<summary>(?:(?!</?summary>)(?s:.))++)</summary>
      | (?P<opening>{_MARKER}\*\*(?:[^*\n]++(?<=[?？])|(?:{LABEL})[^*\n]++)\*\*)
      | (?P<item>(?:[-*+][ ]|[(（]?\d{{1,4}}[.)）、．]|(?!Q[ ]?[:：])(?:\*\*)?(?:{LABEL})).++)
    )""",
    re.MULTILINE | re.VERBOSE,
)
_FENCED = re.compile(
    r"""^[ \t>]*+(?:(?:[-*+]|\d++\.)[ ])?(```++|~~~++)[^`\n]*+\n
        (?:(?![ \t>]*+\1)(?!.*[^`\s]\1$).*+\n)*+(?:[ \t>]*+\1[`~]*+[ \t]*+$|.*[^`\s]\1$)""",
    re.MULTILINE | re.VERBOSE,
)
_BULLET = re.compile(r"\A(?:[-*+] ++(?:\[[ xX]\] ++)?|[☀-⭕🌀-🫿\ufe0f ]++(?=[*\dQ]))")
_WRAPPER = re.compile(r"</?(?:b|strong|h\d|span|font|a)(?: [^<>]*+)?>")
_SOURCE = re.compile(r"\[\[[^\[\]]*+\](?:\([^()]*+\)\]|\]\([^()]*+\))")
_WHOLE_LINK = re.compile(r"\A([\d. ]*+)\[([^\[\]]++)\]\([^()]*+\)\Z")
_ITALIC = re.compile(r"\A\*([^*]++)\*\Z")
# Q2 may be a quarter, 问题 a problem, and "Question 2" the name of a section.
_CLEAR_LABEL = re.compile(r"Q[\d .]*[:：.)]")
_ONLY_RULE = re.compile(r"[-=.*_~ ]{3,}+")
_DECLARED = re.compile(r"""^title *+[:=] *+["']?(.*[^"'\n])""", re.MULTILINE)
_OPENS_ANSWER = re.compile(ANSWER_LABEL, re.IGNORECASE)


class Title(NamedTuple):
    start: int
    end: int
    line: int
    level: int
    text: str
    # How clearly its words and its label ask.
    points: int
    # What it begins with, such as Q1: or 问：.
    label: str
    # The number that it has in a list.
    number: int | None
    # How many parts that has: two in 5.1.
    depth: int = 0

    @property
    def asks(self) -> bool:
        return self.points >= 2

    @property
    def is_heading(self) -> bool:
        return self.level < SUMMARY

    @property
    def is_listed(self) -> bool:
        """It has a number or folds its text away, as one of a list of questions does."""
        return self.number is not None or self.level == SUMMARY


def prose_of(text: str) -> str:
    """Masks code and maths but keeps the lines. A fence that is left open hides nothing."""
    prose = _FENCED.sub(lambda block: "\0" * len(block[0]), text)
    prose = block_masked(prose.replace("```", "\0\0\0").replace("~~~", "\0\0\0"))
    lines, position = [], 0
    for line in text.split("\n"):
        lines.append(prose[position : position + len(line)])
        position += len(line) + 1
    return "\n".join(lines)


def titles_in(text: str, prose: str, start: int) -> list[Title]:
    """The titles from offset `start` on. A title that asks in the front matter has level 0."""
    titles, line, counted = [], 1, 0
    for found in _TITLE.finditer(f"\n{prose}", start):
        line += text.count("\n", counted, counted := found.start())
        if title := _title(text, found, line):
            titles.append(title)
    declared = _DECLARED.search(text, 0, start)
    if declared and (points := points_for(declared[1])) >= 2 and not (titles and titles[0].asks):
        line = text.count("\n", 0, declared.start()) + 1
        titles.insert(0, Title(declared.start(), start, line, 0, declared[1], points, "", None))
    return list(_without_plain_items(titles))


def _title(text: str, found: re.Match[str], line: int) -> Title | None:
    group = "ruled" if found["rule"] else str(found.lastgroup)
    written = _BULLET.sub("", text[found.start(group) - 1 : found.end(group) - 1])
    written = _WRAPPER.sub("", _SOURCE.sub("", written)).strip().removesuffix("#").rstrip("# ")
    if group in ("bold", "opening") or written.startswith("**"):
        written = written.replace("**", "").strip()
    written = _WHOLE_LINK.sub(r"\1\2", _BULLET.sub("", written))
    number = _NUMBER.match(written := _ITALIC.sub(r"\1", written))
    words = written[number.end() :] if number else written
    words = words.replace("**", "") if words.startswith("**") or words.count("**") == 1 else words
    words = _ITALIC.sub(r"\1", words)
    label = (number and number["label"]) or ""
    # A heading such as `# =====` only decorates the one beside it.
    if _ONLY_RULE.fullmatch(written) or (_OPENS_ANSWER.match(f"<summary>{words}") and not label):
        return None
    level = len(found["marks"] or "") or int(found["rank"] or 0)
    level = 1 + found["rule"].startswith("-") if found["rule"] else level
    level = level or {"summary": SUMMARY, "bold": BOLD}.get(group, ITEM + len(found["indent"]))
    digits = re.findall(r"\d{1,9}", number[0]) if number else []
    counts = int(digits[-1]) if digits else 0 if number else None
    # An item may be any sentence, so its words alone mean nothing.
    points = points_for(words) if level < ITEM or number or ends_asking(words) else 0
    if label:
        is_clear = _CLEAR_LABEL.fullmatch(label) or not (words or label.startswith("问题"))
        points += 2 if is_clear and level < ITEM else 1
    words = cell_without_html(words).strip() if level < ITEM or points or number else words
    return Title(
        found.start(), found.end() - 1, line, level, words, points, label, counts, len(digits)
    )


def _without_plain_items(titles: Iterable[Title]) -> Iterator[Title]:
    """An item that asks nothing is a title only if it goes on with a list of questions."""
    # For each level of item: the number of the last question, and of the last step below it.
    numbers: dict[int, tuple[int | None, int | None]] = {}
    for title in titles:
        if title.is_heading:
            numbers = {}
        question, step = numbers.get(title.level, (None, None))
        follows = question is not None and title.number == question + 1 and step != question
        is_next_bullet = title.level in numbers and title.number is question is None
        if title.level < ITEM:
            yield title
        elif title.label or ends_asking(title.text) or follows or is_next_bullet:
            numbers[title.level] = title.number or question, None
            yield title
        elif title.level in numbers:
            numbers[title.level] = question, title.number or step
