"""The links and images in a text, and the files that images name."""

import re
from collections.abc import Iterator
from os.path import isfile
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from study.course.markdown.spans import masked

_LINK = re.compile(
    r"(!?)\[[^\[\]]*+\]"
    r"\( *+(?:<([^<>\n]*+)>|((?:[^\s()]|\([^\s()]*+\))++))(?: ++\"[^\"\n]*+\")? *+\)"
)
_SCHEME = re.compile(r"[A-Za-z][\w+.-]++:|//")


class Link(NamedTuple):
    target: str
    is_image: bool

    @property
    def is_file(self) -> bool:
        return not _SCHEME.match(self.target)


def links_in(markdown: str) -> Iterator[Link]:
    if "](" in markdown:
        for bang, bracketed, bare in _LINK.findall(masked(markdown)):
            yield Link(bracketed or bare, bool(bang))


def find_image(base: Path, target: str) -> Path | None:
    """In the notes' folder or one above, since hashcards counts from the collection's top."""
    for folder in (base, *base.parents):
        for name in (unquote(target), target):
            if isfile(path := folder / name.removeprefix("@/")):
                return path
    return None
