"""The links and images in a text, and the files that images name."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from os import walk
from os.path import isdir, isfile
from pathlib import Path
from time import monotonic
from urllib.parse import unquote

from study.course.markdown.spans import masked
from study.course.sources import OBSIDIAN_VAULT, is_ignored
from study.files import IMAGE_SUFFIXES
from study.patterns import regex

# How a link to an embedded note ends.
EMBED_TITLE = ' "embed")'

_LISTING_SECONDS = 10
_LINK = regex(
    r"(!?)\[[^\[\]]*+\]"
    r"\( *+(?:<([^<>\n]*+)>|((?:[^\s()]|\([^\s()]*+\))++))(?: ++\"[^\"\n]*+\")? *+\)"
)
_SCHEME = regex(r"[A-Za-z][\w+.-]++:|//")


def links_in(markdown: str) -> Iterator[tuple[str, bool]]:
    """The target of each link, and whether it is an image."""
    for bang, bracketed, bare in _LINK.findall(masked(markdown)):
        yield bracketed or bare, bool(bang)


def with_targets(markdown: str, target_for: Callable[[str, bool], str]) -> str:
    """The text with another target for each link, given the old one and whether it is an image."""
    for link in reversed(list(_LINK.finditer(masked(markdown)))) if "](" in markdown else ():
        bracketed = link[2] is not None
        start, end = link.span(2 if bracketed else 3)
        if (target := target_for(markdown[start:end], bool(link[1]))) != markdown[start:end]:
            written = f"<{target}>" if set(target) & set(" ()") else target
            markdown = markdown[: start - bracketed] + written + markdown[end + bracketed :]
    return markdown


def names_file(target: str) -> bool:
    return not _SCHEME.match(target)


def find_image(base: Path, target: str) -> Path | None:
    """In the notes' folder or one above, since hashcards counts from the collection's top."""
    for folder in (base, *base.parents):
        for name in (unquote(target), target):
            if isfile(path := folder / name.removeprefix("@/")):
                return path
    return find_in_vault(base, unquote(target))


def find_in_vault(base: Path, target: str) -> Path | None:
    """Obsidian finds a note or an image by the end of its path, and prefers one beside the link."""
    vault = next((each for each in (base, *base.parents) if isdir(each / OBSIDIAN_VAULT)), None)
    files = _files_in(vault, int(monotonic() / _LISTING_SECONDS)) if vault else {}
    return min(
        files.get(target.rpartition("/")[2].casefold(), ()),
        key=lambda path: (not path.as_posix().endswith(f"/{target}"), path.parent != base),
        default=None,
    )


@lru_cache(maxsize=4)
def _files_in(vault: Path, period: int) -> dict[str, list[Path]]:
    """The notes and images by name. The listing is made again in the next `period`."""
    files: dict[str, list[Path]] = {}
    for folder, folders, names in walk(vault):
        folders[:] = sorted(name for name in folders if not is_ignored(name))
        for name in names:
            if name.lower().endswith((".md", *IMAGE_SUFFIXES)):
                files.setdefault(name.casefold(), []).append(Path(folder, name))
    return files
