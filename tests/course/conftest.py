import itertools

import pytest

from study.course.formats.registry import read_chapter
from study.course.sources import find_sources


@pytest.fixture(scope="session")
def write(tmp_path_factory):
    """Writes files into a new folder called my-notes, and returns the folder."""
    top, numbers = tmp_path_factory.mktemp("notes"), itertools.count()

    def write(files):
        folder = top / str(next(numbers)) / "my-notes"
        for name, content in files.items():
            path = folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return folder

    return write


@pytest.fixture(scope="session")
def read_files(write):
    def read_files(files, language="en"):
        [source], faults = find_sources(write(files))
        assert not faults
        return read_chapter(source, language)

    return read_files


@pytest.fixture(scope="session")
def read(read_files):
    return lambda content, name="deck.md": read_files({name: content})


@pytest.fixture(scope="session")
def cards(read):
    """The questions and answers of a file that must have no faults."""

    def cards(content, name="deck.md"):
        reading = read(content, name)
        assert not reading.faults
        return [(card.question, card.answer) for card in reading.chapter.items]

    return cards
