"""Finds notes on disk, and tells whether they changed, without opening any of them."""

import os
import re
import stat
from collections.abc import Container, Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from study.course.model import Fault, Place, digest_of
from study.language import LANGUAGES, Language, Phrase
from study.patterns import regex
from study.text import printable

_PACKAGE = Path(__file__).parent.parent
_IN_WHEEL = _PACKAGE / "content"
BUILT_IN: Path = _IN_WHEEL if _IN_WHEEL.is_dir() else _PACKAGE.parent.parent / "content"

MAX_FOLDER_DEPTH = 32
CHAPTER_FILES = frozenset({"chapter.md", *(f"chapter.{each}.md" for each in LANGUAGES)})
# Other tools' files, which change how the notes beside and below them are read.
OBSIDIAN_VAULT = ".obsidian"
OBSIDIAN_PLUGIN = ".obsidian/plugins/obsidian-spaced-repetition/data.json"
OBSIDIAN_DATAVIEW = ".obsidian/plugins/dataview"
LOGSEQ_SETTINGS = "logseq/config.edn"
MACRO_FILES = ("preamble.sty", "macros.tex")

_MATHJAX_PLUGIN = ".obsidian/plugins/obsidian-latex/data.json"
_PREAMBLE_PATH = regex(r'"preamblePath":\s*"/*([^":\\]+)"')
_COMPANIONS = (OBSIDIAN_VAULT, OBSIDIAN_PLUGIN, OBSIDIAN_DATAVIEW, LOGSEQ_SETTINGS, *MACRO_FILES)
_PART_FOLDERS = ("exercises", "labs")
_CHAPTER_PARTS = CHAPTER_FILES.union(_PART_FOLDERS)
_TOOL_FOLDERS = ("__pycache__", "node_modules")
# Files of these kinds are also parts of programs, and are not notes in the places below.
_SOFTWARE_SUFFIXES = (".py", ".ipynb", ".html", ".htm")
_SOFTWARE_FOLDER = regex(
    r"_?build|_site|dist|htmlcov|tests?|venv|(?:site|dist)-packages|.*(?:_files|\.egg(?:-info)?)"
)
# The file that marks an exercise's working folder.
_ROUND = ".round"
_HIDDEN_SIGNS = (_ROUND, OBSIDIAN_VAULT)
# They mark a virtual or conda environment, Sphinx's output and an exercise's working folder.
_SOFTWARE_SIGNS = frozenset({"pyvenv.cfg", "conda-meta", "searchindex.js", _ROUND})
_SOFTWARE_FILE = regex(r"(?:test_.*|.*_test|tests?|conftest|setup|noxfile)\.py")
_SUFFIXES_LINE = re.compile(r"^SUFFIXES = (.*)", re.MULTILINE)
_DIGITS = re.compile(r"([0-9]+)")

_Found = tuple[str, os.stat_result]


class Source(Struct, frozen=True):
    """A notes file or a chapter folder: what one chapter is read from."""

    path: str
    stamp: str
    size: int
    # Empty when the notes are in a single language.
    languages: tuple[Language, ...] = ()
    has_python: bool = False
    # The path of the nearest of each of the other tools' files, by its name above.
    companions: dict[str, str] = {}
    # The learner agreed that headings and bold lines which ask a question are cards.
    takes_questions: bool = False
    # And so are the titles that only name a topic.
    takes_topics: bool = False
    # `study check` has passed it, as it has the course, so its formulas need no trial run.
    is_checked: bool = False

    def taking_questions(self, *, topics: bool = False) -> "Source":
        stamp = f"{self.stamp}?{'#' * topics}"
        return replace(self, stamp=stamp, takes_questions=True, takes_topics=topics)


class _Companions(Struct, frozen=True):
    paths: dict[str, str] = {}
    stamp: str = ""

    def within(self, folder: str, names: Container[str] | None = None) -> "_Companions":
        """With those in a folder, whose `names` save looking for each if they are known."""
        paths, stamp = self.paths, self.stamp
        for name in _COMPANIONS:
            if names is None or name.partition("/")[0] in names or OBSIDIAN_VAULT in names:
                with suppress(OSError, ValueError):
                    status = os.stat(path := _companion_path(folder, name))
                    paths = paths | {name: path}
                    # Of a folder, it matters only that it is there.
                    stamp += "." if stat.S_ISDIR(status.st_mode) else _stamp({name: status})
        return self if paths is self.paths else _Companions(paths, stamp)


def _companion_path(folder: str, name: str) -> str:
    """Obsidian's Extended MathJax plugin may keep its preamble elsewhere in the vault."""
    if name == MACRO_FILES[0] and os.path.isfile(settings := os.path.join(folder, _MATHJAX_PLUGIN)):
        with suppress(OSError, ValueError), open(settings, encoding="utf-8") as file:
            chosen = _PREAMBLE_PATH.search(file.read(10_000))
            name = chosen[1] if chosen and ".." not in chosen[1] else name
    return os.path.join(folder, name)


@cache
def declared_formats() -> dict[str, list[str]]:
    """Each format's module and suffixes, read from its source so that no parser is imported."""
    return {
        module.stem: re.findall(r'"(.+?)"', line[1])
        for module in sorted((_PACKAGE / "course" / "formats").glob("*.py"))
        if (line := _SUFFIXES_LINE.search(module.read_text(encoding="utf-8")))
    }


def find_sources(root: Path) -> tuple[list[Source], list[Fault]]:
    """The sources at or under `root` in reading order, and whatever could not be used."""
    if root == BUILT_IN:  # It holds no other notes, and no other tool's files.
        folders = sorted(entry.path for entry in _listing(str(root)))
        return [_chapter_folder(each) for each in folders if is_chapter_folder(each)], []
    suffixes = tuple(sorted(set().union(*declared_formats().values())))
    search, path = _Search(suffixes), os.path.abspath(root)
    status = search.status(path)
    sources: list[Source] = []
    above = _Companions()
    for folder in reversed(Path(path).parents):
        above = above.within(str(folder))
    if status and stat.S_ISDIR(status.st_mode):
        sources += search.sources_in(path, status, above)
    elif status and root.name in CHAPTER_FILES:
        sources.append(_chapter_folder(os.path.dirname(path)))
    elif status and path.lower().endswith(suffixes):
        sources += search.notes_file(path, status, above)
    elif status:
        kinds = ", ".join(suffixes)
        search.report(path, f"Notes must be one of {kinds}.", f"笔记文件须为 {kinds} 之一。")
    return sources, search.faults


def _chapter_folder(folder: str) -> Source:
    """Looks only where a chapter's files can be, since every start does this for the course.

    Python is stamped by its name alone: reading a chapter only asks whether it is there.
    """
    parts = (each for part in _PART_FOLDERS for each in _listing(os.path.join(folder, part)))
    entries = [*_listing(folder), *(each for part in parts for each in _listing(part.path))]
    texts, scripts = {}, []
    for entry in entries:
        if (name := entry.name.lower()).endswith(".py"):
            scripts.append(entry.path)
        elif name.endswith(".md") or name == "calculations.toml":
            with suppress(OSError):  # Reading the chapter reports it.
                texts[entry.path] = entry.stat()
    bilingual = sum(entry.name in CHAPTER_FILES for entry in entries) > 1 or all(
        any(path.endswith(f".{language}.md") for path in texts) for language in LANGUAGES
    )
    return Source(
        folder,
        _stamp(texts, scripts),
        size=sum(each.st_size for each in texts.values()),
        languages=LANGUAGES if bilingual else (),
        has_python=bool(scripts),
    )


def _listing(folder: str) -> list[os.DirEntry[str]]:
    """Empty for anything but a folder that can be read."""
    try:
        with os.scandir(folder) as entries:
            return [entry for entry in entries if not is_ignored(entry.name)]
    except OSError:
        return []


def folders_at(root: Path) -> list[str]:
    """Each folder at or under `root` that could hold notes."""
    search = _Search(())
    if (status := search.status(str(root))) and stat.S_ISDIR(status.st_mode):
        search.enter_all(str(root), status)
    return list(search.entered.values())


def is_chapter_folder(path: str | Path) -> bool:
    return any(os.path.exists(os.path.join(path, name)) for name in CHAPTER_FILES)


def is_built_in(path: str | Path) -> bool:
    return Path(path).is_relative_to(BUILT_IN)


def natural_order(name: str) -> tuple[list[str | int], str]:
    """A sort key that puts ch2 before ch10."""
    parts = _DIGITS.split(name.casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], name


def is_ignored(name: str) -> bool:
    """Hidden files, a spreadsheet's lock files and folders that tools make."""
    return name.startswith((".", "~$")) or name in _TOOL_FOLDERS


def may_be_software(name: str) -> bool:
    return name.lower().endswith(_SOFTWARE_SUFFIXES)


def _is_notes(entry: os.DirEntry[str], names: set[str]) -> bool:
    """False for a project's tests and set-up, and for a page exported from the notes beside it."""
    stem, _, suffix = entry.name.rpartition(".")
    if suffix in ("html", "htm"):
        return names.isdisjoint(f"{stem}.{each}" for each in ("md", "txt", "ipynb"))
    return not (suffix == "py" and _SOFTWARE_FILE.fullmatch(entry.name))


def _is_software_folder(path: str, beside: list[os.DirEntry[str]]) -> bool:
    if (name := os.path.basename(path)) == "shared":
        return any(is_chapter_folder(entry.path) for entry in beside)
    return bool(_SOFTWARE_FOLDER.fullmatch(name))


def why_unreadable(error: OSError) -> Phrase:
    if isinstance(error, FileNotFoundError):
        return Phrase("There is no such file or folder.", "文件或文件夹不存在。")
    if isinstance(error, PermissionError):
        return Phrase("You have no permission to read this.", "没有读取权限。")
    return Phrase(f"This cannot be read: {error.strerror}.", f"无法读取：{error.strerror}。")


class _Search:
    """One walk over a tree. It enters each folder once, however many links lead there."""

    def __init__(self, suffixes: tuple[str, ...]) -> None:
        self.faults: list[Fault] = []
        self._suffixes = suffixes
        # The path by which each folder was entered, by its device and inode.
        self.entered: dict[tuple[int, int], str] = {}

    def report(self, path: str, en: str, zh: str) -> None:
        self.faults.append(Place(printable(path)).fault(en, zh))

    def status(self, path: str) -> os.stat_result | None:
        try:
            path.encode()
            return os.stat(path)
        except OSError as error:
            self.report(path, *why_unreadable(error))
        except ValueError:
            self.report(path, "The name is not valid text: rename it.", "名称含乱码，请重命名。")
        return None

    def sources_in(
        self,
        folder: str,
        status: os.stat_result,
        above: _Companions,
        depth: int = 0,
        in_software: bool = False,
    ) -> Iterator[Source]:
        entries = self._enter(folder, status, depth)
        names = {entry.name for entry in entries}
        around = above.within(folder, names)
        if around.paths.get(LOGSEQ_SETTINGS) != above.paths.get(LOGSEQ_SETTINGS):
            entries = [entry for entry in entries if entry.name != "logseq"]  # old copies of pages
        if names & CHAPTER_FILES:
            yield _chapter_folder(folder)
            entries = [entry for entry in entries if entry.name not in _CHAPTER_PARTS]
        in_software |= bool(names & CHAPTER_FILES or names & _SOFTWARE_SIGNS)
        entries = [
            entry
            for entry in entries
            if not may_be_software(entry.name) or (not in_software and _is_notes(entry, names))
        ]
        for path, inner in self._relevant(entries):
            if stat.S_ISDIR(inner.st_mode):
                within = in_software or _is_software_folder(path, entries)
                yield from self.sources_in(path, inner, around, depth + 1, within)
            else:
                yield from self.notes_file(path, inner, around)

    def notes_file(
        self, path: str, status: os.stat_result, around: _Companions
    ) -> Iterator[Source]:
        if stat.S_ISREG(status.st_mode):
            stamp = _stamp({os.path.basename(path): status}) + around.stamp
            yield Source(path, stamp, status.st_size, companions=around.paths)
        else:
            self.report(path, "This is not an ordinary file.", "这不是普通文件。")

    def enter_all(self, folder: str, status: os.stat_result, depth: int = 0) -> None:
        for path, inner in self._relevant(self._enter(folder, status, depth)):
            self.enter_all(path, inner, depth + 1)

    def _relevant(self, entries: list[os.DirEntry[str]]) -> Iterator[_Found]:
        """The folders, and the files with this search's suffixes."""
        for entry in entries:
            wanted = entry.name.lower().endswith(self._suffixes)
            if wanted or (entry.name != OBSIDIAN_VAULT and (entry.is_symlink() or entry.is_dir())):
                status = self.status(entry.path)
                if status and (wanted or stat.S_ISDIR(status.st_mode)):
                    yield entry.path, status

    def _enter(self, folder: str, status: os.stat_result, depth: int) -> list[os.DirEntry[str]]:
        identity = status.st_dev, status.st_ino
        # Some network drives number no inodes. The limit on depth then ends a loop.
        if status.st_ino and identity in self.entered:
            if Path(folder).is_relative_to(self.entered[identity]):
                self.report(
                    folder, "This link leads back to a folder above it.", "此链接指回了上层文件夹。"
                )
            return []
        if depth > MAX_FOLDER_DEPTH:
            self.report(
                folder,
                f"Folders nested more than {MAX_FOLDER_DEPTH} deep are not read.",
                f"嵌套超过 {MAX_FOLDER_DEPTH} 层的文件夹不会读取。",
            )
            return []
        self.entered[identity] = folder
        try:
            with os.scandir(folder) as listing:
                entries = [e for e in listing if not is_ignored(e.name) or e.name in _HIDDEN_SIGNS]
        except OSError as error:
            self.report(folder, *why_unreadable(error))
            return []
        return sorted(entries, key=lambda entry: natural_order(entry.name))


def _stamp(files: dict[str, os.stat_result], names: Sequence[str] = ()) -> str:
    # The mode counts so that a file is read again once it has been made readable.
    state = [(name, each.st_mtime_ns, each.st_size, each.st_mode) for name, each in files.items()]
    return digest_of(ascii([*sorted(state), *sorted(names)]).encode(), 12)
