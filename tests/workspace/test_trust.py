import json
import shutil

import pytest

from study.workspace.trust import trust_question
from study.workspace.workspace import Workspace

CHECKS = "theirs/exercises/theirs-trip/checks.py"


@pytest.fixture
def append(study, tmp_path):
    """Two chapters that were written on another machine, and a way to change any file."""
    study.move_to("author")
    study("new", "theirs")
    study("new", "other")
    study.move_to("home")

    def append(name, text="# changed\n"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        with (tmp_path / name).open("a", encoding="utf-8") as file:
            file.write(text)

    return append


def submit(study, status=0):
    return study("submit", "theirs-trip", CHECKS.replace("checks", "reference"), status=status)


@pytest.mark.parametrize(
    "changed",
    [
        CHECKS,
        "theirs/new_helper.py",
        "shared/helper.py",
        "loose/borrowed.py",
        "loose/borrowed_in_turn.py",
        "other/its_helper.py",
        "outside/imported.py",
        "beside.py",
    ],
)
def test_a_change_to_any_code_that_a_chapter_runs_is_asked_about(study, append, tmp_path, changed):
    borrowing = "from study.grading.sharing import borrow\nborrow(__file__, {!r})\n".format
    append(CHECKS, borrowing("../../../loose/borrowed.py"))
    append(CHECKS, borrowing("../../../other/exercises/other-trip/reference.py"))
    append("loose/borrowed.py", borrowing("borrowed_in_turn.py"))
    append("loose/borrowed_in_turn.py")
    append(CHECKS, "from ....outside import imported\nfrom .... import beside\n")
    append("outside/imported.py")
    append("beside.py")
    study("add", "--trust", "theirs")
    append(changed)
    assert "has changed" in submit(study, status=2).err
    with Workspace() as workspace:
        assert "has changed" in trust_question(workspace, str(tmp_path / "theirs"))
    study("add", "--trust", "theirs")
    submit(study)


def test_prose_and_other_chapters_may_change(study, append, tmp_path):
    study("add", "--trust", "theirs")
    append(next((tmp_path / "theirs").glob("chapter*.md")), "\nMore prose.\n")
    append("other/helper.py")
    append("theirs/__pycache__/helper.cpython-311.pyc")
    submit(study)


def test_another_chapter_at_a_trusted_path_is_asked_about(study, append, tmp_path):
    study("add", "--trust", "theirs")
    shutil.rmtree(tmp_path / "theirs")
    (tmp_path / "other").rename(tmp_path / "theirs")
    assert "has changed" in study("check", "theirs").err


def test_ones_own_folder_may_change_until_it_is_removed(study, append, tmp_path):
    (tmp_path / "own").mkdir()
    (tmp_path / "own" / "deck.md").write_text("Q: a?\nA: b\n")
    study("add", "--mine", "own")
    (tmp_path / "theirs").rename(tmp_path / "own" / "theirs")
    assert study("check", "own").err == ""
    study("remove", "own")
    assert "--trust" in study("check", "own").err


def test_a_new_chapter_is_ones_own(study, append):
    study.move_to("author")
    append(CHECKS)
    study("add", "theirs")
    submit(study)


def test_what_the_first_release_trusted_stays_trusted_as_it_stands(study, append, tmp_path):
    folders = [str(tmp_path / "theirs")]
    append("home/machine.json", json.dumps({"notes": folders, "trusted": folders}))
    study("due")
    append(CHECKS)
    assert "has changed" in submit(study, status=2).err
    (tmp_path / CHECKS).write_bytes((tmp_path / CHECKS).read_bytes().rpartition(b"# changed")[0])
    submit(study)
