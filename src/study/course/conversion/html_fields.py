"""Turns the HTML in a table's cell, or in a field of an Anki note, into Markdown."""

import re
from html import escape, unescape
from textwrap import indent

from bs4 import ParserRejectedMarkup, Tag

from study.course.conversion.clozes import ANKI_CLOZE
from study.course.conversion.html_cleaning import MAX_DEPTH, parsed
from study.course.conversion.html_converter import HtmlConverter
from study.course.markdown.spans import fenced, pieces, verbatim_spans
from study.text import printable

_ANKI_MATHS = re.compile(
    r"\\\((?P<inline>(?:[^\\]++|\\[^()])++)\\\)|\\\[(?P<display>(?:[^\\]++|\\[^\[\]])++)\\\]"
    r"|\[(?P<sign>\$\$?|latex)\](?P<latex>(?:(?!\[/?(?:\$\$?|latex)\]).)*+)\[/(?P=sign)\]"
    r"|<anki-mathjax(?P<block> block[^<>]*+)?>(?P<element>(?:(?!</?anki-m).)*+)</anki-mathjax>",
    re.DOTALL,
)
_LATEX_PROSE = re.compile(r"\$|(?<!\\)\\[(\[]|\\item|^[^\\^_]*+$")
_DOLLARS = re.compile(r"(?<!\\)(\$\$?)((?:[^\\$]++|\\.)++)\1", re.DOTALL)
_LATEX_AS_HTML = {
    r"\\textbf\{([^{}]*+)\}": r"<b>\1</b>",
    r"\\(?:emph|textit)\{([^{}]*+)\}": r"<i>\1</i>",
    r"\\(?:begin|end)\{(?:itemize|enumerate|center)\}|\\newline\b|(?<= )\\\\(?= *+(?:<|$))": "<br>",
    r"\\item\b": "<br>• ",
}
# What Markdown would take for a mark. A star between spaces, or one that opens an item, is none.
_MARK = re.compile(
    r"""(?<![^\s])\*(?=\S)|(?<=\S)\*|\*$|`|(?<![^\W_])_(?=\S)|(?<=\S)_(?![^\W_])|~(?=~)|\\(?![^\W_])
      | <(?=br|[\w.+-]++[:@]) | &(?=\#?\w++;) | \](?=[(:])
      | (?:^|(?<=^\s))(?:>|\#(?=\#*+(?!\S))) | %(?=%)""",
    re.VERBOSE | re.MULTILINE,
)
_MAYBE_MARK = re.compile(r"[*`_~\\<&\]>#%]")  # much quicker to search for
_INDENT = re.compile(r"^(?=\xa0[\xa0 ])[\xa0 ]++")
_MONOSPACE = re.compile(r"font(?:-family)?:[^;]*?(?:mono|courier|consolas|menlo|monaco)", re.I)
_SOUND = re.compile(r"\[sound:([^\[\]<>\n]++)\]")
_TAG = re.compile(r"</?[a-zA-Z][^<>]*+>")
# Python's HTML parser would search the rest of the text for the end of each.
_OPENS_NO_TAG = re.compile(r"""<(?!!--|(?:=\s*+"[^"]{0,2000}+"|[^<>])*+>)""")
_ENDS_LINE = re.compile(r"<br[^<>]*+>|(?:</?(?:div|p)\b[^<>]*+>)++", re.IGNORECASE)
_OPENER = re.compile(r"<(?=([a-zA-Z][\w-]*+))")
_CLOSER = re.compile(r"</([a-zA-Z][\w-]*+)")
_CODE = re.compile(r"(<(pre|code)\b(?:(?!</?\2\b).)*+</\2>)", re.DOTALL)
# These mark the edge of a line, a <br> and a piece that is kept aside. Fields hold none of them.
_EDGE, _BREAK, _HELD = "\x01", "\x02", "\x03"
_GAP = re.compile(rf"(?<! ) *+[{_EDGE}{_BREAK}][ \n{_EDGE}{_BREAK}]*+")
_HELD_PIECE = re.compile(rf"{_HELD}(\d++){_HELD}")
_EDITOR_TAG = re.compile(
    r'(</?div>|<br ?/?>|<b>[^<>]++</b>|<i>[^<>]++</i>|<img src="[\w.-]++" ?/?>)'
)
_BEYOND_EDITOR = re.compile(r"[\n\t]|&(?!nbsp;|lt;|gt;|amp;|quot;)|<div>(?:\s|&nbsp;)*+</div>")
_SPACES = re.compile("  +")
_PUNCTUATION_BY_LETTER = re.compile(r"\w[^\w\s]")
_LINE_OF_WORDS = re.compile(
    rf"(?!(?:-|\d+\.) )[^\s{_EDGE}{_BREAK}](?:[^\n{_EDGE}{_BREAK}]*[^\s{_EDGE}{_BREAK}])?"
)


def field_as_markdown(html: str) -> str:
    """Anki's clozes stay as they are. Its kinds of maths become `$…$` and `$$…$$`."""
    held: list[str] = []
    html = printable(html)
    if "\\" in html or "[" in html or "<anki-m" in html:
        html = _with_maths_and_sounds_held(html, held)
    return _restored(_converted(html, _FIELD_CONVERTER), held)


def cell_as_markdown(cell: str) -> str:
    """A cell is Markdown too, so its code and its line breaks stay, and so does `List<T>`."""
    held: list[str] = []
    closed = {"br", "img", "hr", *map(str.lower, _CLOSER.findall(cell))}
    html = "".join(
        _hold(held, piece if kind == "code" else _text_of(piece, closed))
        if kind
        else _OPENER.sub(lambda tag: "<" if tag[1].lower() in closed else "&lt;", piece)
        for kind, piece in pieces(cell)
    )
    return _restored(_converted(re.sub("\n\n++", "<br><br>", html), _CELL_CONVERTER), held)


def _with_maths_and_sounds_held(html: str, held: list[str]) -> str:
    parts = _CODE.split(html)
    # The split gives prose, code and the code's tag by turns.
    parts[::3] = [_ANKI_MATHS.sub(lambda m: _held_maths(m, held), part) for part in parts[::3]]
    del parts[2::3]
    return _SOUND.sub(lambda m: _hold(held, unescape(m.expand(r"[♪ \1](<\1>)"))), "".join(parts))


def _hold(held: list[str], piece: str) -> str:
    held.append(piece)
    return f"{_HELD}{len(held) - 1}{_HELD}"


def _restored(markdown: str, held: list[str]) -> str:
    return printable(_HELD_PIECE.sub(lambda mark: held[int(mark[1])], markdown)).strip()


def _text_of(html: str, names: set[str] | None = None) -> str:
    """Without its tags, or only without those of the given names."""

    def dropped(tag: re.Match[str]) -> str:
        return "" if names is None or re.split(r"\W", tag[0].lstrip("</"))[0] in names else tag[0]

    return unescape(_TAG.sub(dropped, _ENDS_LINE.sub(" ", html))).replace("\xa0", " ")


def _held_maths(found: re.Match[str], held: list[str]) -> str:
    """[latex] may hold one formula, or prose with formulas in it."""
    if found["sign"] != "latex" or not _LATEX_PROSE.search(found["latex"]):
        return _hold(held, _formula(found))
    prose = _DOLLARS.sub(
        lambda m: rf"\[{m[2]}\]" if m[1] == "$$" else rf"\({m[2]}\)", found["latex"]
    )
    prose = _ANKI_MATHS.sub(lambda each: _hold(held, _formula(each)), prose)
    for command, html in _LATEX_AS_HTML.items():
        prose = re.sub(command, html, prose)
    return prose


def _formula(found: re.Match[str]) -> str:
    source = found["inline"] or found["display"] or found["latex"] or found["element"] or ""
    tex = " ".join(_text_of(source, {*_CLOSER.findall(source)}).split())
    if not tex:
        return tex
    if found["display"] or found["block"] or found["sign"] in ("$$", "latex"):
        return f"$${tex}$$"
    # Beside a digit, a dollar sign could be taken for a price.
    return rf"\({tex}\)" if found.string[found.end() : found.end() + 1].isdigit() else f"${tex}$"


def _converted(html: str, converter: "_Converter") -> str:
    if "<" not in html:
        return converter.escape(unescape(html), set()).replace("\xa0", " ")
    text = _from_editor(html, converter) or _from_tree(html, converter)
    text = _GAP.sub(_line_ends, text.replace("\xa0", " "))
    if "****" not in text and "\n" not in text:
        return text
    return "".join(piece if kind else _tidied(piece) for kind, piece in pieces(text))


def _from_tree(html: str, converter: "_Converter") -> str:
    try:
        page = parsed(_OPENS_NO_TAG.sub("&lt;", html))
    except ParserRejectedMarkup:
        page = parsed(escape(html))
    _mark_code_lines(page)
    return converter.convert_soup(page)


def _from_editor(html: str, converter: "_Converter") -> str | None:
    """Converts the few tags that Anki's editor usually writes, without the cost of a tree.

    None if there is anything else.
    """
    html = html.strip(" \n")
    parts = _EDITOR_TAG.split(_SPACES.sub(" ", html))
    texts, tags = parts[::2], [*parts[1::2], ""]
    if "<" in "".join(texts) or _BEYOND_EDITOR.search(html):
        return None
    texts = [*map(unescape, texts), ""]
    markdown, depth, follows_div = "", 0, False
    for text, tag, after in zip(texts, tags, texts[1:], strict=False):
        is_div = tag.endswith("div>")
        if text and not (text.isspace() and (is_div or follows_div)):
            shown = converter.escape(text, set())
            markdown += shown.rstrip() if is_div else shown
        if follows_div := is_div:
            markdown, depth = markdown + _EDGE, depth + (1 if tag == "<div>" else -1)
            if not 0 <= depth < MAX_DEPTH:
                return None
        elif tag.startswith("<br"):
            markdown += _BREAK
        elif tag.startswith("<img"):
            markdown += "![]({})".format(tag.split('"')[1])
        elif tag:
            words = converter.escape(unescape(tag[3:-4]), set())
            # Where a tag touches punctuation, it takes the tree to find the letter beside it.
            if not ((text or words[0].isalnum()) and (after or words[-1].isalnum())):
                return None
            markdown += _emphasised(words, "**" if tag[1] == "b" else "*", text, after)
    return None if depth else markdown


def _emphasised(text: str, mark: str, before: str, after: str) -> str:
    """Markdown's emphasis cannot run over blocks, so each line gets its own."""
    # Emphasis that opens or ends with punctuation does not count beside a letter.
    if any(map(_PUNCTUATION_BY_LETTER.fullmatch, (before[-1:] + text[:1], after[:1] + text[-1:]))):
        return text
    # Only a cloze's mark may part it from other emphasis, and four stars in a row would show.
    if before.lstrip() == "}}" or ANKI_CLOZE.fullmatch(after.rstrip()):
        return text
    return _LINE_OF_WORDS.sub(lambda words: mark + words[0] + mark, text)


def _tidied(prose: str) -> str:
    prose = re.sub(r"\n(?: *+\n){2,}+", "\n\n", re.sub(r"(?<!\\)\*{4}", "", prose))
    # Markdown drops the spaces that open a paragraph, but not an entity.
    return prose.replace("\n\n\u2002", "\n\n&ensp;")


def _mark_code_lines(page: Tag) -> None:
    """Pasted code is often a run of lines in a fixed-width font. Each run becomes a <pre>."""
    # Setting up `find_all` would take a tenth of a field's whole time.
    for line in [tag for tag in page.descendants if isinstance(tag, Tag) and "style" in tag.attrs]:
        if (
            line.name not in ("div", "p")
            or not _MONOSPACE.search(str(line["style"]))
            or _HELD in line.text
            or line.find(["img", "pre", "li", "table"])
            or line.find_parent("pre")
        ):
            continue
        above = next((each for each in line.previous_siblings if str(each.text).strip()), None)
        line.name = "div"
        if isinstance(above, Tag) and above.name == "pre":
            above.append(line)
        else:
            line.wrap(Tag(name="pre"))


def _line_ends(gap: re.Match[str]) -> str:
    """Anki's editor makes a <div> of each line, and puts a <br> in the empty ones."""
    marks = gap[0].replace(" ", "")
    is_empty_line = marks.count(_BREAK) > 1 or _EDGE + _BREAK in marks or "\n\n" in marks
    return "\n\n" if is_empty_line else "  \n"


def _beside(tag: Tag, side: str) -> str:
    """The text that touches an element on its "previous" or "next" side."""
    while (other := getattr(tag, f"{side}_sibling")) is None:
        if tag.parent is None or tag.parent.name not in ("span", "font", "a", "u"):
            return ""
        tag = tag.parent
    return str(other.text)


class _Converter(HtmlConverter):
    def escape(self, text: str, parent_tags: set[str]) -> str:
        """A cell is Markdown already."""
        return text

    def convert_ul(self, tag: Tag, text: str, parent_tags: set[str]) -> str:
        """Editors put an inner list beside the item that it belongs to, not within it."""
        if tag.parent and tag.parent.name in ("ul", "ol"):
            return indent(text.strip("\n"), "    ") + "\n"
        return str(super().convert_list(tag, text, parent_tags))  # type: ignore[misc]

    convert_ol = convert_ul

    def convert_div(self, tag: Tag, text: str, parent_tags: set[str]) -> str:
        if "_inline" in parent_tags:
            return f" {text} "
        return f"{_EDGE}{text}{_EDGE}" if text.strip() else ""

    def convert_br(self, tag: Tag, text: str, parent_tags: set[str]) -> str:
        return "<br>" if "_inline" in parent_tags else _BREAK

    def convert_li(self, tag: Tag, text: str, parent_tags: set[str]) -> str:
        lines = _GAP.sub(_line_ends, text)
        return str(super().convert_li(tag, lines, parent_tags))  # type: ignore[misc]

    def convert_blockquote(self, tag: Tag, text: str, parent_tags: set[str]) -> str:
        return "\n\n> " + _GAP.sub(_line_ends, text).strip().replace("\n", "\n> ") + "\n\n"

    def convert_pre(self, tag: Tag, text: str, parent_tags: set[str]) -> str:
        if "pre" in parent_tags:
            return f"{_EDGE}{text}{_EDGE}"
        code = re.sub(f"{_BREAK}?{_EDGE}++|{_BREAK}", "\n", text).strip("\n")
        return f"\n\n{fenced(code, '')}\n\n" if code.strip() else ""

    def convert_code(self, tag: Tag, text: str, parent_tags: set[str]) -> str:
        if "_noformat" not in parent_tags and re.search(f"[\n{_BREAK}{_EDGE}]", text.strip()):
            return self.convert_pre(tag, text, parent_tags)
        return str(super().convert_code(tag, text, parent_tags))  # type: ignore[misc]

    def convert_b(self, tag: Tag, text: str, parent_tags: set[str]) -> str:
        names = {"b", "strong"} if tag.name in ("b", "strong") else {"i", "em"}
        if parent_tags & {"_noformat", *names} or "```" in text:
            return text
        mark = "**" if "b" in names else "*"
        return _emphasised(text, mark, _beside(tag, "previous"), _beside(tag, "next"))

    convert_strong = convert_i = convert_em = convert_b

    def convert_hr(self, tag: Tag, text: str, parent_tags: set[str]) -> str:
        return "\n\n"


class _FieldConverter(_Converter):
    def escape(self, text: str, parent_tags: set[str]) -> str:
        """Anki shows a field's marks as they are. Maths between dollar signs is left alone."""
        # En spaces keep an indent, which ordinary ones would not.
        if text.startswith("\xa0"):
            text = _INDENT.sub(lambda spaces: "\u2002" * len(spaces[0]), text)
        if not (_MAYBE_MARK.search(text) and _MARK.search(text)):
            return text
        maths = (span for span in verbatim_spans(text) if text[span.start] == "$")
        return "".join(
            piece if kind else _MARK.sub(r"\\\g<0>", piece) for kind, piece in pieces(text, maths)
        )


_CELL_CONVERTER, _FIELD_CONVERTER = (
    kind(bullets="-", heading_style="atx", table_infer_header=True)
    for kind in (_Converter, _FieldConverter)
)
