"""Finds the lines that could be questions in notes without cards, and tells which of them ask."""

import re
from typing import NamedTuple

from study.course.conversion.inline_html import lines_without_html
from study.course.markdown.spans import block_masked

# Headings have the levels 1 to 6. An item's level grows with its indent.
BOLD, _SUMMARY, ITEM = 7, 8, 9

ANSWER_LABEL = (
    r"(?:<details[^<>\n]*+>\s*+)?(?:<summary>)?(?:<b>|<strong>)?"
    r"(?:(?<=>)[^\w<\n]*+(?:(?:show|view|see|reveal|click)[a-z ]{0,20}? |点?击?(?:查看|显示))?)?"
    r"(?:A\d*+(?=[*_ ]*+[:：])|Ans|Answers?|Solution|(?:参考)?(?:答案?|回答|解答|解析))"
    r"[*_ ]*+(?:[:：][*_]*+(?:</b>)?(?:</summary>)?|(?:</b>|</strong>)?</summary>|$)"
)
# "Why it works" and "What to avoid" name a part of a text.
_OPENING_WORDS = (
    r"^(?:(?:explain|describe|define|compare|discuss|tell|give|name|list the|mention|write a"
    r"|(?:what|why)(?! (?:to|this|it|you|we|i|actually)\b)"
    r"|how (?:do|does|is|are|can|would|to)|differen\w+ between)\b"
    r"|请[问写说简解列描用]|简述|[说谈讲聊][说谈讲聊一]|手写|列举)"
)
ASKS = re.compile(
    rf"[?？]|{_OPENING_WORDS}"
    r"|(?<!没)什么|如何|怎[么样]|为何|何为|哪[些个里种几]|是否|[吗呢]$|区别|简述|[说谈讲][说谈讲一]|[介绍解释]一?下",
    re.IGNORECASE | re.MULTILINE,
)
# Bold type also stresses a statement, or leads in to a list.
_STATEMENT = re.compile(rf"(?!{_OPENING_WORDS})[^?？]*+(?<=[。：:])", re.IGNORECASE)
# The steps of an answer have words such as 是否 and "define" too.
ENDS_ASKING = re.compile(r"[?？](?: *+[(（][^()（）]*+[)）])?[^\w?？]*+$")
_LABEL = (
    r"(?:Q(?:uestion)?|问题?|题目)[ .\#-]?\d*+(?:\.\d++)*+[ ]?[:：.)、-]"
    r"|Q\d++[ ]|(?:Question[ ]|问题|题目)\d++$"
)
_NUMBER = re.compile(
    rf"(?:(?P<label>{_LABEL})|[(（]\d++[)）]|[一二三四五六七八九十]++、"
    r"|\d++(?:[._-]\d++)*+(?:\\?[.)、．:：]| (?=[^\0-\x7f]))"
    r"|\d++(?:[.-]\d++)++(?: |(?=\[))|\d{1,3}+ (?=[A-Z`]))\s*+"
)
# These are matched against the text with a newline in front, as a literal start is quicker than ^.
_TITLE = re.compile(
    rf"""\n(?P<indent>[ ]{{0,3}}+)(?:
        (?:(?:[-*+]|\d{{1,4}}\.)[ ]++)?(?P<marks>\#{{1,6}})
            (?:[ \t]++|(?<=\#\#)(?=\w))(?P<heading>\S.*)
      | <h(?P<rank>[1-6])[^<>\n]*+>(?P<element>.+?)</h(?P=rank)>
      | (?P<bold>(?:(?:[-*+]|\d{{1,4}}[.)、])[ ]*+)??
            \*\*(?:[^*\n]|\*(?!\*))++\*\*[^\w\n\0]{{0,12}}+$)
      | (?:<details[^<>\n]*+>[ ]*+)?<summary>(?P<summary>(?:(?!</?summary>)(?s:.))++)</summary>
      | (?P<opening>(?:(?:[-*+]|\d{{1,4}}[.)、])[ ]*+)??
            \*\*(?:[^*\n]++(?<=[?？])|(?:{_LABEL})[^*\n]++)\*\*)
      | (?P<item>(?:[-*+][ ]|[(（]?\d{{1,4}}[.)）、．]|(?!Q[ ]?[:：])(?:{_LABEL})).++)
    )""",
    re.MULTILINE | re.VERBOSE,
)
_MAYBE_TITLE = re.compile(r"\n[-+ \d.)、]*+(?:\* )?(?:#|\*\*|<h\d)[-#* \d.)、\\．:：]*+(.*+)")
_LABELLED = re.compile(rf"^(?:{_LABEL})", re.MULTILINE)
_FENCED = re.compile(
    r"""^[ \t>]*+(?:(?:[-*+]|\d++\.)[ ])?(```++|~~~++)[^`\n]*+\n
        (?:(?![ \t>]*+\1)(?!.*[^`\s]\1$).*+\n)*+(?:[ \t>]*+\1[`~]*+[ \t]*+$|.*[^`\s]\1$)""",
    re.MULTILINE | re.VERBOSE,
)
_ALL_ONES = re.compile(r"(?:\n1\. .*+\n?){2}\n1\. ")
_BULLET = re.compile(r"\A[-*+] ++(?:\[[ xX]\] ++)?")
_WRAPPER = re.compile(r"</?(?:b|strong|h\d|span|font|a)(?: [^<>]*+)?>")
_LINK = re.compile(r"(?<=\])\([^()]*+\)")
_SOURCE = re.compile(r"\[\[[^\[\]]*+\]\([^()]*+\)\]|\[\[[^\[\]]*+\]\]\([^()]*+\)")
_CONTENTS_ENTRY = re.compile(r"\[(.*)\]\([^()]*+\)")
_ANSWER_BELOW = re.compile(r"\s*+(?![#<]|\*\*.*\*\*\s*\n|.*\]\(.*\)\s*?(?:\n|$)).*[\w\0]")
_NO_TOPIC = re.compile(
    r"\W*+(?:(?:参考|推荐|相关)(?:资料|文献|链接|文章|阅读)?|[总小]结|目录|前言|导航|(?:写在)?最后|待完成|todo|展开|问题|references?"
    r"|(?:[实示]例代码|代码实现)(?:\]\(.*)?|.*interview questions.*"
    r"|table of contents.*|contents|summary|conclusion|licen[cs]e|contribut\w++|resources)\W*+",
    re.IGNORECASE,
)
_NO_SUBJECT = re.compile(
    r"\W*+(?:[是有为]?(?:什么|哪些)\w{0,2}|(?:如何|怎么|咋|为什么要)\w{0,2}|\w{0,2}(?:区别|简述)|它.*"
    r"|(?:why|how|what|when)(?:(?: \w++){0,2} (?:it|this|they)(?: \w++){0,2})?)\W*+",
    re.IGNORECASE,
)
_OPENS_ANSWER = re.compile(ANSWER_LABEL, re.IGNORECASE)


class Title(NamedTuple):
    start: int
    end: int
    line: int
    level: int
    text: str
    asks: bool
    # It begins like Q1: or 问：.
    is_labelled: bool
    # The number that it has in a list.
    number: int | None
    # Where the heading above it starts.
    section: int = 0
    # It asks nothing itself, but most titles of its kind do.
    is_peer: bool = False
    # There is text between it and the next title.
    has_text: bool = True

    @property
    def is_question(self) -> bool:
        return self.asks or self.is_peer

    @property
    def is_folded(self) -> bool:
        return self.level == _SUMMARY

    @property
    def is_listed(self) -> bool:
        """It has a number or folds its text away, as one of a list of questions does."""
        return self.number is not None or self.is_folded

    @property
    def names_section(self) -> bool:
        """Its words ask nothing, and another title follows at once."""
        return self.level < BOLD and not (self.has_text or ASKS.search(self.text))

    @property
    def lacks_subject(self) -> bool:
        """Like 是什么 or "How does it work?", it means nothing without the heading above it."""
        return bool(_NO_SUBJECT.fullmatch(self.text))

    @property
    def may_ask(self) -> bool:
        is_topic = self.is_listed or (self.has_text and self.level < BOLD)
        return is_topic and not _NO_TOPIC.fullmatch(self.text)


def may_have_questions(text: str) -> bool:
    """Most notes ask nothing, which their titles show at a glance."""
    if "<summary>" in text or text.count("?") + text.count("？") > 2:
        return True
    glance = "\n".join(_MAYBE_TITLE.findall(f"\n{text}"))
    return bool(ASKS.search(glance) or _LABELLED.search(f"{glance}\n{text}"))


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
    titles: list[Title] = []
    line, counted, section = 1, 0, 0
    # For each level of item: the number of the last question, and of the last step below it.
    numbers: dict[int, tuple[int | None, int | None]] = {}
    # Markdown counts by itself, so a list may give every item the number 1.
    stride = 0 if _ALL_ONES.search(prose) else 1
    for found in _TITLE.finditer(f"\n{prose}", start):
        line += text.count("\n", counted, counted := found.start())
        if not (title := _title(text, found, line, section)):
            continue
        if title.level < BOLD:
            section, numbers = title.start, {}
        if title.level >= ITEM and not _is_in_list_of_questions(title, numbers, stride):
            continue
        if titles and not text[titles[-1].end : title.start].strip():
            titles[-1] = titles[-1]._replace(has_text=False)
        titles.append(title)
    return titles


def _is_in_list_of_questions(
    item: Title, numbers: dict[int, tuple[int | None, int | None]], stride: int
) -> bool:
    """An item that asks nothing is, if its number follows a question's and not an answer's step."""
    question, step = numbers.get(item.level, (None, None))
    follows = question is not None and item.number == question + stride and step != question
    is_next_bullet = item.number is None and question is None and item.level in numbers
    is_member = item.asks or follows or is_next_bullet
    if is_member:
        numbers[item.level] = item.number or question, None
    elif item.level in numbers:
        numbers[item.level] = question, item.number or step
    return is_member


def _title(text: str, found: re.Match[str], line: int, section: int) -> Title | None:
    group = str(found.lastgroup)
    written = _BULLET.sub("", text[found.start(group) - 1 : found.end(group) - 1])
    written = _WRAPPER.sub("", _SOURCE.sub("", written)).strip().removesuffix("#").rstrip("# ")
    if group in ("bold", "opening") or written.startswith("**"):
        written = written.replace("**", "").strip()
    if group == "item" and (entry := _CONTENTS_ENTRY.fullmatch(written)):
        if not _ANSWER_BELOW.match(found.string, found.end()):
            return None
        written = entry[1]
    number = _NUMBER.match(written)
    words = written[number.end() :] if number else written
    words = words.replace("**", "") if words.startswith("**") else words
    is_labelled = bool(number and number["label"])
    if group in ("item", "opening"):
        if _CONTENTS_ENTRY.fullmatch(words):
            return None
        level, asks = ITEM + len(found["indent"]), ENDS_ASKING.search(words)
    else:
        level = len(found["marks"] or "") or int(found["rank"] or 0)
        level = level or (BOLD if group == "bold" else _SUMMARY)
        is_statement = level == BOLD and _STATEMENT.fullmatch(words)
        asks = None if is_statement else ASKS.search(_LINK.sub("", words))
    if _OPENS_ANSWER.match(f"<summary>{words}") and not is_labelled:
        return None
    digits = re.findall(r"\d{1,9}", number[0]) if number else []
    counts = int(digits[-1]) if digits else 0 if number else None
    words = lines_without_html(words).strip() if level < ITEM or asks or number else words
    is_question = bool(asks) or is_labelled
    return Title(
        found.start(),
        found.end() - 1,
        line,
        level,
        words,
        is_question,
        is_labelled,
        counts,
        section,
    )
