"""Writes a card as Markdown, so that none of its text is taken for the file's structure."""

import re

from study.course.markdown.spans import masked
from study.text import printable

# The sign that could make a line a tag, a heading, a rule, a one-line card, a comment or an id.
_STRUCTURAL = re.compile(
    r"""
      ^[\W_]*+(?:\d{1,3}[.)][ ]+[*_]*+)?
        (?:[A-Za-zＡ-Ｚａ-ｚ]\d{0,3}|(?i:question)|问题?)[*_ ]*+([:：])
    | ^[^\S\n]*+([#])(?=[#]{0,5}[ \t]) | ^[^\S\n]*+(-)(?=-{2,}[^\S\n]*$)
    | (?<=:)(:) | <(!)(?=~-) | [{]([#])(?=[^{}\s]+[}][^\S\n]*$)
    """,
    re.MULTILINE | re.VERBOSE,
)
_ANY_SIGN = re.compile("[-:：#]")  # much quicker to search for


def tidied(text: str) -> str:
    """As a notes file would be read: with Unix line ends, no control codes and no stray spaces."""
    lines = printable(text.replace("\r\n", "\n").replace("\r", "\n")).split("\n")
    return "\n".join(line.rstrip() for line in lines).strip()


def escaped(text: str) -> str:
    """Shows as the same text. Code and maths need no escapes, and are left alone."""
    if not _ANY_SIGN.search(text):
        return text
    # A comment is a span too, but the learner's text is to show, so it is not masked as one.
    for sign in reversed(list(_STRUCTURAL.finditer(masked(text.replace("<!--", "<!~-"))))):
        at = sign.start(sign.lastindex or 0)
        escape = f"\\{text[at]}" if text[at].isascii() else f"&#{ord(text[at])};"
        text = text[:at] + escape + text[at + 1 :]
    return text


def card_markdown(question: str, answer: str, hint: str) -> str:
    """A cloze card if there is no answer."""
    parts = {"Q" if answer else "C": question, "H": hint, "A": answer}
    return "".join(f"{tag}: {text}\n" for tag, text in parts.items() if text)
