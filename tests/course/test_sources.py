import os
import sys
from pathlib import Path

import pytest

from study.course.sources import BUILT_IN, MAX_FOLDER_DEPTH, find_sources

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs links and pipes")


def names(root):
    sources, faults = find_sources(root)
    return [Path(source.path).relative_to(root).as_posix() for source in sources], faults


def test_a_folder_is_read_whole_in_natural_order(write):
    wanted = ["a/deep/x.TXT", "ch2.md", "Ch3.markdown", "ch10.md", "t.csv", "u.tsv"]
    ignored = [".git/x.md", ".hidden.md", "~$t.csv", "node_modules/x.md", "photo.png"]
    assert names(write(dict.fromkeys(ignored + wanted[::-1], ""))) == (wanted, [])


def test_a_chapter_folder_is_one_source_and_notes_beside_it_are_others(write):
    files = ["c/chapter.en.md", "c/chapter.zh.md", "c/exercises/e/task.md", "c/more.md"]
    root = write(dict.fromkeys([*files, "c/exercises/e/checks.py", "d/chapter.md"], "12"))
    assert names(root) == (["c", "c/more.md", "d"], [])
    both, _, single = find_sources(root)[0]
    assert (both.languages, both.has_python, both.size) == (("en", "zh"), True, 8)
    assert (single.languages, single.has_python) == ((), False)
    assert find_sources(root / "c/chapter.zh.md") == ([both], [])


@pytest.mark.parametrize("built_in", [False, True])
def test_the_stamp_follows_edits_renames_and_new_python_but_not_bytecode(
    write, monkeypatch, built_in
):
    root = write(dict.fromkeys(["c/chapter.en.md", "c/chapter.zh.md", "c/labs/a/lab.md"], ""))
    if built_in:
        monkeypatch.setattr("study.course.sources.BUILT_IN", root)

    def stamp():
        return find_sources(root)[0][0].stamp

    stamps, lab = [stamp()], root / "c/labs/a"
    (lab / "__pycache__").mkdir()
    (lab / "__pycache__/lab.py").touch()
    assert stamp() == stamps[0]
    (lab / "lab.py").touch()
    stamps.append(stamp())
    os.utime(lab / "lab.md", ns=(1, 1))
    stamps.append(stamp())
    lab.rename(lab.with_name("b"))
    stamps.append(stamp())
    (root / "c/calculations.toml").touch()
    assert len({*stamps, stamp()}) == 5


@posix
def test_bad_paths_do_not_stop_the_rest(write):
    root = write({"sub/good.md": ""})
    (root / "sub/loop").symlink_to(root)
    (root / "twice").symlink_to(root / "sub")
    (root / "self.md").symlink_to(root / "self.md")
    (root / "broken.md").symlink_to(root / "nowhere")
    os.mkfifo(root / "pipe.md")
    found, faults = names(root)
    assert found == ["sub/good.md"]
    assert {Path(fault.place.path).name for fault in faults} == {
        "loop",
        "self.md",
        "broken.md",
        "pipe.md",
    }


def test_nesting_has_a_limit(write):
    deepest = "d/" * MAX_FOLDER_DEPTH
    found, [fault] = names(write({f"{deepest}a.md": "", f"{deepest}d/b.md": ""}))
    assert found == [f"{deepest}a.md"]
    assert str(MAX_FOLDER_DEPTH) in fault.message


@pytest.mark.parametrize(("name", "reason"), [("gone.md", "no such file"), ("a.docx", ".csv")])
def test_a_path_that_is_no_notes_says_why(write, name, reason):
    sources, [fault] = find_sources(write({"a.docx": ""}) / name)
    assert not sources
    assert reason in fault.message


def test_the_built_in_course_is_found():
    sources, faults = find_sources(BUILT_IN)
    assert not faults
    assert "logistic-decisions" in {Path(source.path).name for source in sources}


def test_the_parts_of_programs_and_of_chapter_folders_are_not_notes(write):
    notes = ["a.py", "b.ipynb", "c.html", "lib/shared/d.py", "tests/deck.md", "course/one"]
    others = [
        *["b.html", "setup.py", "test_a.py", "a_test.py", "tests/a.py", "build/lib/a.py"],
        *["env/pyvenv.cfg", "env/bin/a.py", "lib/site-packages/x/a.py", "c_files/frame.html"],
        *["out/searchindex.js", "out/a.html", "work/x/.round", "work/x/solution.py"],
        *["course/one/chapter.md", "course/one/a.py", "course/one/b/c.py", "course/shared/a.py"],
    ]
    root = write(dict.fromkeys([*notes[:-1], *others], ""))
    sources, faults = find_sources(root)
    assert ({source.path for source in sources}, faults) == ({str(root / n) for n in notes}, [])
    assert find_sources(root / "test_a.py")[0] and find_sources(root / "build")[0]
