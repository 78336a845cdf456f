import shutil
from datetime import date
from pathlib import Path

import pytest

from study.course.sources import BUILT_IN
from study.grading.sharing import borrow

FIRST_CHAPTERS = borrow(__file__, "../conftest.py").FIRST_CHAPTERS


def reference(study, exercise):
    return study("show", exercise, "--json").json["answer"]


def start(study, exercise, *options):
    return Path(study("start", exercise, *options).out.strip())


def changed_lines(file, right):
    pairs = zip(file.read_text("utf-8").split("\n"), right.split("\n"), strict=True)
    return [(at, now) for at, (now, was) in enumerate(pairs, 1) if now != was]


def types(study, exercise):
    return [event["type"] for event in study("history", exercise, "--json").json]


@pytest.mark.parametrize(
    "exercise", [f.name for id in FIRST_CHAPTERS for f in (BUILT_IN / id).glob("exercises/*")]
)
def test_a_planted_bug_is_one_line_that_fails_without_an_error(study, exercise):
    file = start(study, exercise, "--mend")
    [(line, _)] = changed_lines(file, reference(study, exercise))
    report = study("submit", exercise, "--json", "--seed", 7, status=1).json
    assert report["problem"] is None and [found["line"] for found in report["lines"]] == [line]


def test_it_comes_back_after_a_week_blank_and_with_a_new_bug_by_turns(study, clock):
    right, starts, day = reference(study, "sigmoid"), [], "2027-03-01"
    for letter in "ABAA":
        clock(f"{day} 12:00")
        file = start(study, "sigmoid")
        starts.append(file.read_text("utf-8"))
        assert start(study, "sigmoid").read_text("utf-8") == starts[-1]
        file.write_text(right, "utf-8")
        study("submit", "sigmoid", "--rate", letter)
        due = study.items()["sigmoid"]["due"]
        assert (date.fromisoformat(due) - date.fromisoformat(day)).days >= 7
        day = due
    assert ["NotImplementedError" in text for text in starts] == [True, False, True, False]
    assert len({starts[1], starts[3], right}) == 3


def test_a_pass_before_it_is_due_keeps_it_away_for_a_week_too(study, clock):
    study("rate", "sigmoid", "A", "--at", "2027-02-24")
    start(study, "sigmoid", "--fresh").write_text(reference(study, "sigmoid"), "utf-8")
    study("submit", "sigmoid", "--rate", "A")
    assert study.items()["sigmoid"]["due"] == "2027-03-08"


def test_a_miss_comes_back_soon_and_blank(study, clock):
    file = start(study, "sigmoid")
    file.write_text(reference(study, "sigmoid").replace("-z", "z"), "utf-8")
    study("submit", "sigmoid", "--rate", "B", status=1)
    assert study.items()["sigmoid"]["due"] == "2027-03-02"
    clock("2027-03-02 12:00")
    assert "NotImplementedError" in start(study, "sigmoid").read_text("utf-8")


def test_grading_the_bug_is_free_and_its_line_is_a_hint(study):
    file, right = start(study, "loss-grad", "--mend"), reference(study, "loss-grad")
    [(line, source)] = changed_lines(file, right)
    assert "one line has a bug" in study("show", "loss-grad").out
    shown = study("submit", "loss-grad", status=1).out
    assert source.strip() not in shown and "--repair" in shown
    assert types(study, "loss-grad") == []
    assert f"line {line}" in study("submit", "loss-grad", "--repair", status=1).out
    assert types(study, "loss-grad") == ["peek"]
    file.write_text(right, "utf-8")
    assert study("submit", "loss-grad", "--json").json["suggested"] == "B"


def test_mending_unaided_suggests_a_and_shows_the_bug(study):
    file, right = start(study, "sigmoid", "--mend"), reference(study, "sigmoid")
    [(_, source)] = changed_lines(file, right)
    study("submit", "sigmoid", status=1)
    file.write_text(right, "utf-8")
    shown = study("submit", "sigmoid").out
    assert source.strip() in shown and "study rate sigmoid A" in shown
    study("rate", "sigmoid", "A")
    assert "has a bug" not in study("show", "sigmoid").out


def test_the_learners_work_is_kept_and_an_untouched_bug_is_not(study):
    file = start(study, "sigmoid")
    file.write_text("mine = 1\n")
    first = start(study, "sigmoid", "--mend").read_text("utf-8")
    assert start(study, "sigmoid", "--mend").read_text("utf-8") != first
    assert "NotImplementedError" in start(study, "sigmoid", "--fresh").read_text("utf-8")
    assert [kept.read_text() for kept in file.parent.glob("earlier/*")] == ["mine = 1\n"]
    study("start", "sigmoid", "--fresh", "--mend", status=2)


def test_a_function_from_the_notes_gets_a_bug_that_follows_an_edit(study, page):
    study("add", "--trust", page.write())
    right = reference(study, "descend")
    file = start(study, "descend", "--mend")
    assert len(changed_lines(file, right)) == 1
    study("submit", "descend", status=1)
    study("accept", "descend", status=2)
    study("add", "--trust", page.write(code=page.CODE.replace("steps=50", "steps=40")))
    assert "steps=40" in start(study, "descend").read_text("utf-8")


def test_where_no_bug_can_be_planted_the_file_is_left_or_starts_blank(study, tmp_path, clock):
    (tmp_path / "tiny.py").write_text("def size(x):\n    return len(x)\n\n\nsize([1.0, 2.0])\n")
    study("add", "--trust", "tiny.py")
    file = start(study, "size")
    file.write_text("def size(x):\n    return sum(1 for _ in x)\n")
    assert "No likely slip" in study("start", "size", "--mend", status=2).err
    study("submit", "size", "--rate", "A")
    clock("2027-04-01 12:00")
    assert "NotImplementedError" in start(study, "size").read_text("utf-8")


def test_a_chapter_that_is_not_trusted_is_not_run_to_plant_a_bug(study, tmp_path, clock, workers):
    study("new", "mine")
    study("add", shutil.copytree(tmp_path / "mine", tmp_path / "other" / "theirs"))
    [exercise] = [id for id, item in study.items().items() if id.endswith("-trip")]
    study("rate", exercise, "A")
    clock("2027-04-01 12:00")
    study("start", exercise, "--mend", status=2)
    assert "NotImplementedError" in start(study, exercise).read_text("utf-8")
    assert workers == []
