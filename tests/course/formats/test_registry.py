import shutil
import subprocess
import sys
from pathlib import Path

import msgspec
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from study.course import chapter_builder
from study.course.authoring.content_faults import content_faults
from study.course.formats.registry import Reading, read_chapter
from study.course.notes_file import MAX_FAULTS, MAX_FILE_MEGABYTES
from study.course.sources import find_sources

NAMES = st.sampled_from(["a.md", "a.txt", "a.csv", "a.tsv", "chapter.md"])
PIECES = [
    *("\n" * 12),
    *'[]()$`\\*",;\t \0\x1b字x',
    *["Q:", "A:", "H:", "C:", "q：", "a:", "c:", "::", "# ", "---", "+++", "```", "~~~", "$$"],
    *["<!--", "-->", "{#x}", "![", "\\[", "\\]", "<<", ">>", "id = ", "title: ", "sep=", "q,a\n"],
    *["\nRECALL / 自测\n", "\nTRANSFER / 练习\n", "\nIMPLEMENT / 代码\n", "\nQ01\n", "\n01\n"],
    *[
        "\n一级提示\n",
        "\n参考答案与条件\n",
        "学完后，你应能",
        "a.py / 码",
        "import x",
        "{",
        "xxx",
        "•",
    ],
]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join) | st.binary(), NAMES)
def test_no_input_crashes_and_what_is_read_can_be_stored_and_checked(read, content, name):
    reading = read(content, name)
    assert reading.chapter or reading.faults
    stored = msgspec.json.encode(reading)
    assert msgspec.json.decode(stored, type=Reading) == reading
    assert b"\\u001b" not in stored
    if reading.chapter:
        assert all(fault.message for fault in content_faults({"en": [reading.chapter]}, ()))


LINES = ["Q: @", "Q：@", "C: [@]", "C: @", "A: x", "a: x", "H: x", "q: x", "x::y", "text", ""]
LINES += ["---", "# Heading", "<!--", "-->", "```python", "$$", "  Q: @", "- Q: @"]


@settings(max_examples=300)
@example(["---", "A: x", "  Q: @", "---"])
@given(st.lists(st.sampled_from(LINES), max_size=14))
def test_every_line_that_opens_a_card_gives_a_card_or_a_fault(read, lines):
    reading = read("\n".join(line.replace("@", f"n{n}") for n, line in enumerate(lines)))
    accounted = {each.place.line for each in (*reading.chapter.items, *reading.faults)}
    assert {number for number, line in enumerate(lines, 1) if "@" in line} <= accounted


TEXT = st.lists(
    st.sampled_from(["word", "汉字", "$x[i]$", "`Q: x`", "- item", "```\nQ: x\n```"]),
    min_size=1,
    max_size=4,
).map("\n".join)


@given(
    st.lists(st.tuples(TEXT, TEXT)), st.sampled_from(["\n", "\n\n", "\n---\nProse\n", "\n## H\n"])
)
def test_whatever_cards_are_written_are_read_back(cards, written, between):
    written = [(f"{n}\n{question}", answer) for n, (question, answer) in enumerate(written)]
    assert (
        cards(between.join(f"Q: {question}\nA: {answer}" for question, answer in written))
        == written
    )


def test_escape_sequences_stay_text(cards):
    assert cards("Q: \x1b]0;title\x07 [red]\nA: \u202eb") == [("␛]0;title␇ [red]", "⟨U+202E⟩b")]


def test_a_file_past_the_size_limit_is_refused(write):
    root = write({"big.md": ""})
    with (root / "big.md").open("wb") as file:
        file.truncate(MAX_FILE_MEGABYTES * 2**20 + 1)
    reading = read_chapter(find_sources(root)[0][0], "en")
    assert reading.chapter is None
    assert "64 MB" in reading.faults[0].message


def test_a_file_with_too_many_cards_or_faults_is_refused(read, monkeypatch):
    monkeypatch.setattr(chapter_builder, "MAX_PARTS", 2)
    assert read("a::1\nb::2\n", "a.md").chapter
    assert read("a::1\nb::2\nc::3\n").chapter is None
    flooded = read("Q: x\n" * MAX_FAULTS * 3)
    assert (flooded.chapter, len(flooded.faults)) == (None, MAX_FAULTS + 1)


@pytest.mark.parametrize("name", ["a.md", "chapter.md"])
def test_a_file_that_vanished_is_a_fault(write, name):
    root = write({name: ""})
    [source], _ = find_sources(root)
    (root / name).unlink()
    reading = read_chapter(source, "en")
    assert reading.chapter is None
    assert "does not exist" in reading.faults[0].message


def test_a_new_format_is_one_file_and_finding_its_notes_imports_no_parser(tmp_path, write):
    package = shutil.copytree(Path(chapter_builder.__file__).parents[1], tmp_path / "study")
    (package / "course" / "formats" / "outline.py").write_text(
        "from study.course.chapter_builder import ChapterBuilder\n"
        'SUFFIXES = (".org",)\n'
        "PRIORITY = 0\n"
        "def recognises(file): return True\n"
        "def read(file): return ChapterBuilder(file).chapter(file.text)\n"
    )
    script = (
        "import sys, pathlib; from study.course.sources import find_sources;"
        "[source], _ = find_sources(pathlib.Path(sys.argv[1]));"
        "assert not [name for name in sys.modules if '.formats' in name or '.markdown' in name];"
        "from study.course.formats.registry import read_chapter;"
        "assert read_chapter(source, 'en').chapter.title == 'Outline'"
    )
    command = [sys.executable, "-c", script, write({"a.org": "Outline"})]
    assert subprocess.run(command, cwd=tmp_path, check=False).returncode == 0
