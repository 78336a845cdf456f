"""Parses HTML down to its content: no navigation, formulas as TeX, and code as plain text."""

import re
import warnings
from itertools import islice
from textwrap import dedent
from typing import Any

from bs4 import BeautifulSoup, Tag
from bs4.element import NavigableString, PreformattedString

from study.course.code.python_shapes import PYTHON_START

# Elements nested deeper than this are read as if they stood side by side.
MAX_DEPTH = 40
# markdownify counts the items above each item of a numbered list.
_LONGEST_NUMBERED_LIST = 1000

# HTML may leave out end tags. Each start tag here closes the open elements that it lists.
_CLOSES = {
    **dict.fromkeys(["p", "div", "pre", "ul", "ol", "table", "details", "section"], ("p",)),
    **dict.fromkeys(["h1", "h2", "h3", "h4", "h5", "h6"], ("p",)),
    **dict.fromkeys(["dt", "dd"], ("p", "dt", "dd")),
    **dict.fromkeys(["td", "th"], ("p", "td", "th")),
    "tr": ("p", "td", "th", "tr"),
    "li": ("p", "li"),
}
_NOISE_TAGS = {"title", "script", "style", "noscript", "nav", "svg", "select", "iframe"}
_NOISE_CLASS = re.compile(
    r"(?:^| )(?:headerlink|anchor-link|(?:in|out)put_prompt|jp-\w+Prompt|toc|copy-?b\S*"
    r"|MathJax(?:_\w+)?|MJX_\w+|mwe-math-fallback\S*|navigation|breadcrumbs?)(?: |$)"
)
_CODE_OPENING = re.compile(r"(?:1\s*+)?(?:(?:def|class|import|from)\b|$)")
_CODE_ROWS = ("div", "li", "tr", "p")
_LINE_NUMBER_CLASS = re.compile(r"line-?n|gutter|\blnt?\b|blob-num", re.IGNORECASE)
_LINE_CLASS = re.compile(r"(?:^| )(?:code-|token-)?line(?: |$)")
_NUMBERED = re.compile(r"^ *+([0-9]{1,5})(?![,.]?[0-9])[.:|]?", re.MULTILINE)
_LANGUAGE = re.compile(r"\b(?:lang(?:uage)?-|highlight-(?:source-)?|hl-|sourceCode |brush: ?)(\w+)")
_OUTPUT_CLASS = re.compile(r"\b(?:cell.output|output_area|jp-OutputArea)")


class _Element(Tag):
    def find_parent(self, name: Any = None, *arguments: Any, **options: Any) -> Tag | None:
        """markdownify asks this of every element, and a general filter is slow to set up."""
        if isinstance(name, str) and not arguments and not options:
            return next((parent for parent in self.parents if parent.name == name), None)
        return super().find_parent(name, *arguments, **options)


class _Page(BeautifulSoup, _Element):
    def handle_starttag(self, name: str, *arguments: Any, **options: Any) -> Tag | None:
        # Code and formulas have room to spare, so that they stay whole at any depth.
        while self.tagStack[-1].name in _CLOSES.get(name, ()) or (
            len(self.tagStack) > MAX_DEPTH * (1 if name in ("div", "p", "pre") else 2)
        ):
            self.endData()
            self.popTag()
        return super().handle_starttag(name, *arguments, **options)


def parsed(html: str) -> BeautifulSoup:
    # Beautiful Soup warns of text that looks like XML or like a file's name.
    with warnings.catch_warnings(action="ignore"):
        return _Page(html, "html.parser", element_classes={Tag: _Element})


def content_of(html: str) -> tuple[BeautifulSoup, str]:
    """The page and its title. Each `pre` holds only its code, and has its language in `lang`."""
    page = parsed(html)
    title = page.title.get_text() if page.title else ""
    _clean(page)
    return page, title


def has_own_text(tag: Tag) -> bool:
    return any(
        type(each) is NavigableString and str(each).strip(" \n\t|·") for each in tag.children
    )


def _classes(tag: Tag) -> str:
    return " ".join([*tag.get_attribute_list("class"), *tag.get_attribute_list("role")])


def _clean(parent: Tag) -> bool:
    """Cleans what is within an element, and tells whether there is a block of code in it."""
    has_code = False
    in_sentence = has_own_text(parent) or re.fullmatch(r"h\d|summary", parent.name)
    for tag in [each for each in parent.children if isinstance(each, Tag)]:
        if (formula := _formula(tag)) is not None:
            _replace(tag, "span", formula)
        elif _is_noise(tag) or (not in_sentence and _is_entry_of_contents(tag)):
            _replace(tag, "span", "")
        elif _is_code(tag):
            language, code = _language(tag), _without_numbers(_code(tag))
            _replace(tag, "pre" if code.strip() else "span", code)
            tag["lang"], has_code = language, True
        elif _clean(tag):
            has_code = True
            # Highlighters lay out line numbers and code as a table.
            tag.name = "div" if tag.name in ("table", "tbody", "tr", "td") else tag.name
        elif tag.name == "ol" and len(tag) > _LONGEST_NUMBERED_LIST:
            tag.name = "ul"
    return has_code


def _is_noise(tag: Tag) -> bool:
    if tag.name == "footer":
        return not tag.find_parent(["main", "article", "section", "details", "li"])
    if _LINE_NUMBER_CLASS.search(classes := _classes(tag)):
        return bool(re.fullmatch(r"\s*+(?!0)[\d\s]*+", tag.text))
    return tag.name in _NOISE_TAGS or bool(_NOISE_CLASS.search(classes))


def _is_entry_of_contents(tag: Tag) -> bool:
    """A link to another place in the same page."""
    if tag.name != "a" or not re.match("#.", target := str(tag.get("href"))):
        return False
    return all(each.get("id") != target[1:] for each in (tag, *islice(tag.parents, 3)))


def _is_code(tag: Tag) -> bool:
    """A `pre`, a `code` of several lines, or any element that holds lines of Python."""
    if tag.name in ("pre", "code"):
        return tag.name == "pre" or "\n" in _code(tag).strip()
    if tag.name not in ("div", "p", "table") or not _CODE_OPENING.match(
        next(tag.stripped_strings, "-")
    ):
        return False
    first, _, rest = _without_numbers(_code(tag)).strip().partition("\n")
    return bool(rest and PYTHON_START.match(first)) and not tag.find(["pre", "code", "p", "a"])


def _replace(tag: Tag, name: str, text: str) -> None:
    # Taking the element out would search its siblings, of which there may be very many.
    tag.name = name
    tag.clear()
    tag.extend([text] if text else [])


def _formula(tag: Tag) -> str | None:
    """The TeX that KaTeX, MathJax or MathML keeps beside a typeset formula, with delimiters."""
    classes, kind = _classes(tag).split(), str(tag.get("type"))
    if tag.name == "script" and kind.startswith("math/tex"):
        tex, display = tag.string or "", "display" in kind
    elif tag.name in ("math", "mjx-container") or {"katex", "katex-display"}.intersection(classes):
        parts = [tag, *tag.find_all(True)]
        kept = (e.get(name) for e in parts[:3] for name in ("data-tex", "data-latex", "alttext"))
        source = tag.find("annotation") or tag.find("math") or tag
        tex = str(next(filter(None, kept), source.get_text()))
        display = "katex-display" in classes or any(
            e.get("display") in ("block", "true") for e in parts
        )
    else:
        return None
    return (r"\[%s\]" if display else r"\(%s\)") % tex.strip() if tex.strip() else ""


def _code(tag: Tag) -> str:
    """The text of highlighted code, whose lines may be elements with no line break after them."""
    code = []
    in_rows = tag.find([*_CODE_ROWS, "td", "tbody"], recursive=False) if len(tag) > 1 else None
    for each in tag.children:
        if not isinstance(each, Tag):
            is_layout = isinstance(each, PreformattedString) or (in_rows and not str(each).strip())
            code.append("" if is_layout else str(each))
        elif each.name == "br":
            code.append("\n")
        elif each.name != "button" and not _is_noise(each):
            text, after = _code(each), each.next_sibling
            ended = after.name == "br" if isinstance(after, Tag) else str(after).startswith("\n")
            is_line = each.name in _CODE_ROWS or (_LINE_CLASS.search(_classes(each)) and not ended)
            code.append(text.removesuffix("\n") + "\n" if is_line else text)
    return "".join(code)


def _without_numbers(code: str) -> str:
    """Takes off line numbers that nothing marks as such, with the gap after them."""
    code = code.strip("\n").rstrip()
    numbers = [int(number) for number in _NUMBERED.findall(code)]
    if len(numbers) < 2 or numbers != list(range(1, code.count("\n") + 2)):
        return code
    return dedent(_NUMBERED.sub("", code))


def _language(tag: Tag) -> str:
    around = [tag, *tag.find_all("code", limit=1), *islice(tag.parents, 6)]
    if any(_OUTPUT_CLASS.search(_classes(each)) for each in around):
        return "output"
    for each in around:
        found = _LANGUAGE.search(_classes(each))
        if language := (found and found[1]) or each.get("data-lang") or each.get("data-language"):
            return "" if language in ("default", "none", "rouge") else str(language).split()[0]
    return ""
