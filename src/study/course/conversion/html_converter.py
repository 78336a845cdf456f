"""What a web page and a card's field convert alike: images, and raised and lowered text."""

import re
import unicodedata

from bs4 import Tag
from markdownify import MarkdownConverter

_SCRIPTS = {
    name: {unicodedata.normalize("NFKC", glyph).replace("−", "-"): glyph for glyph in glyphs}
    for name, glyphs in (("sup", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁿⁱ"), ("sub", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎"))
}


class HtmlConverter(MarkdownConverter):
    # What stands for an image that is no file.
    inline_image = "🖼"

    def convert_sup(self, tag: Tag, text: str, parent_tags: set[str]) -> str:
        glyphs, sign = _SCRIPTS[tag.name], "^" if tag.name == "sup" else "_"
        if text.strip().startswith("["):  # the mark of a footnote
            return text
        if all(character in glyphs for character in text):
            return "".join(glyphs[character] for character in text)
        if re.fullmatch(r"[\w+−,=-]++", tag.text) and "_noformat" not in parent_tags:
            return f"${{}}{sign}{{{tag.text}}}$"
        return f"{sign}({text})" if re.search(r"\w", text) else text

    convert_sub = convert_sup

    def convert_img(self, tag: Tag, text: str, parent_tags: set[str]) -> str:
        source = str(tag.get("src", ""))
        if not re.fullmatch(r"(?!data:)[^<>\n]++", source):
            return self.inline_image if source else ""
        caption = re.sub(r"[\[\]\s]+", " ", str(tag.get("alt", "")))
        return f"![{caption}]({f'<{source}>' if re.search('[ ()]', source) else source})"
