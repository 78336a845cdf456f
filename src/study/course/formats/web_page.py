"""Reads HTML: a page with the notes site's labels like its text, and any other as one to read."""

import re
from collections.abc import Iterator
from itertools import count, islice

from bs4 import ParserRejectedMarkup, Tag
from bs4.element import NavigableString

from study.course.chapter_builder import ChapterBuilder
from study.course.code.function_exercises import with_functions
from study.course.conversion.html_cleaning import content_of, has_own_text
from study.course.conversion.html_converter import HtmlConverter
from study.course.conversion.plain_text import escaped
from study.course.formats import saved_page
from study.course.markdown.spans import fenced
from study.course.model import Chapter
from study.course.notes_file import NotesFile

SUFFIXES = (".html", ".htm")
PRIORITY = 0

MAX_TAGS = 300_000

_START_TAG = re.compile("<[a-zA-Z]")
_INLINE = re.compile(
    r"[abisuq]|em|strong|span|code|kbd|tt|var|su[bp]|small|mark|font|label|time|abbr|cite"
    r"|button|img|input|wbr|td|th"
)
_SPACES = re.compile(r"[ \t\n]++")
_WRAPPED_CHINESE = re.compile(
    "(?<=[\u2e80-\u9fff\uff00-\uffef]) *+\n\\s*+(?=[\u2e80-\u9fff\uff00-\uffef])"
)
# These mark the end of a block and the start of code while a text is put together.
# The page's own text has no control characters.
_BREAK, _KEPT = "\x01", "\x02"
_HEADING = re.compile(f"{_BREAK}([1-6])([^{_BREAK}]*+){_BREAK}")


def recognises(file: NotesFile) -> bool:
    return True


def read(file: NotesFile) -> Chapter | None:
    if next(islice(_START_TAG.finditer(file.text), MAX_TAGS, None), None):
        raise file.refusal(
            0,
            f"A page may have {MAX_TAGS:,} elements: save only the part that you study.",
            f"一个网页最多含 {MAX_TAGS:,} 个元素，请只保存要学习的部分。",
        )
    try:
        page, title = content_of(file.text)
    except ParserRejectedMarkup:
        raise file.refusal(
            0, "This is not valid HTML: save it again.", "这不是有效的 HTML，请重新保存。"
        ) from None
    articles = page.find_all("article", limit=2)
    main = (
        (articles[0] if len(articles) == 1 else page.find("main")) or page.find(role="main") or page
    )
    heading = main.find("h1") or page.find("h1")
    text = file.excerpt(_as_text(page, heading), None)
    if saved_page.recognises(text):
        return saved_page.read(text)
    return _to_read(text, main, heading.text if heading else title)


def _as_text(page: Tag, heading: Tag | None) -> str:
    """What a browser would save as text, from the page's heading on if no label is above that."""
    blocks = [
        block[1:] if block.startswith(_KEPT) else block.strip(" \t\n")
        for block in "".join(_texts(page)).split(_BREAK)
    ]
    title = " ".join(heading.text.split()) if heading else None
    start = blocks.index(title) if title in blocks else 0
    start = 0 if any(map(saved_page.is_label, blocks[:start])) else start
    return "\n\n".join(filter(None, blocks[start:]))


def _texts(parent: Tag) -> Iterator[str]:
    """The text within an element, with a break around each block and each of the site's labels."""
    at_start, among_text = True, has_own_text(parent)
    marks = (f"{number}." if parent.name == "ol" else "•" for number in count(1))
    for each in parent.children:
        if isinstance(each, Tag):
            text = _text_of(each, marks, at_start, among_text)
        elif type(each) is NavigableString:
            text = _SPACES.sub(" ", _WRAPPED_CHINESE.sub("", each))
        else:
            continue
        yield text
        at_start = text.endswith(_BREAK) or (at_start and not text.strip())


def _text_of(tag: Tag, marks: Iterator[str], at_start: bool, among_text: bool) -> str:
    if tag.name == "pre":
        return f"{_BREAK}{_KEPT}{tag.text}{_BREAK}"
    text = "".join(_texts(tag))
    words = text.strip(f" {_BREAK}")
    if tag.name == "br" or (tag.name == "tr" and _BREAK not in text):
        return text.strip(" \t") + "\n"
    if tag.name == "li" and not saved_page.is_label(words.partition(_BREAK)[0].strip()):
        return f"{_BREAK}{next(marks)} {words}{_BREAK}" if words else ""
    is_label = saved_page.is_label(words) and _stands_alone(tag, words, at_start, among_text)
    if is_label or not _INLINE.fullmatch(tag.name):
        return f"{_BREAK}{text}{_BREAK}"
    if words.startswith(saved_page.LINE_OPENERS):
        return _BREAK + text
    if tag.name in ("td", "th"):
        return f"{text.strip()}\t"
    return "" if tag.name == "button" else text


def _stands_alone(label: Tag, words: str, at_start: bool, among_text: bool) -> bool:
    """Whether an inline element is a label, and not a word in a sentence or a number in a table."""
    if words.isdigit():
        return at_start and label.name in ("span", "a", "b", "strong", "i", "em", "small")
    return at_start or not among_text


class _Converter(HtmlConverter):
    inline_image = ""  # on a page, these are mostly icons

    def escape(self, text: str, parent_tags: set[str]) -> str:
        words = escaped(_SPACES.sub(" ", text))
        return " " * text[:1].isspace() + words + " " * (text[-1:].isspace() and bool(words))

    def convert_hN(self, level: int, tag: Tag, text: str, parent_tags: set[str]) -> str:
        if parent_tags & {"_inline", "li", "blockquote", "a"} or not text.strip():
            return text
        return f"{_BREAK}{min(max(level, 1), 6)}{' '.join(text.split())}{_BREAK}"

    def convert_pre(self, tag: Tag, text: str, parent_tags: set[str]) -> str:
        return f"\n\n{fenced(text, str(tag['lang']))}\n\n"

    def convert_a(self, tag: Tag, text: str, parent_tags: set[str]) -> str:
        """Only links to the web lead anywhere from a saved page."""
        target = str(tag.get("href"))
        is_link = re.fullmatch(r"https?://[^\s()]++", target) and text.strip() and "\n" not in text
        return f"[{text}]({target})" if is_link else text

    def convert_button(self, tag: Tag, text: str, parent_tags: set[str]) -> str:
        return ""


def _to_read(file: NotesFile, content: Tag, title: str) -> Chapter | None:
    markdown = _Converter(bullets="-", table_infer_header=True).convert_soup(content)
    opening, *rest = (file.excerpt(part, None).text for part in _HEADING.split(markdown))
    draft, title = ChapterBuilder(file), escaped(" ".join(file.excerpt(title, None).text.split()))
    draft.add_prose(opening.strip())
    for level, heading, text in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        if level != "1" or heading != title:
            draft.open_section(heading, int(level), 0)
        draft.add_prose(text.strip())
    chapter = draft.chapter(title)
    return with_functions(file, chapter) if chapter.has_prose else None
