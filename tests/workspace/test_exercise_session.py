import json
import signal
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from study.grading.host.grader import Grader
from study.grading.report import FaultyLine
from study.workspace.exercise_session import ExerciseSession
from study.workspace.workspace import Workspace


def reference(study, exercise):
    return study("show", exercise, "--json").json["answer"]


def submit(study, exercise, code, *options, status=0):
    Path("mine.py").write_text(code, "utf-8")
    return study("submit", exercise, "mine.py", *options, status=status).out


def recorded(study, exercise, kind):
    return [event for event in study("history", exercise, "--json").json if event["type"] == kind]


WRONG_SIGMOID = "def sigmoid(z):\n    return z * 0 + 0.123\n"
UNWRITTEN = "\ndef logit(p):\n    raise NotImplementedError\n"


@pytest.mark.parametrize(
    ("keeps_reference", "ending", "letter"),
    [
        (True, "import math\ndef sigmoid(z):\n    return math.exp(z)\n", "B"),
        (False, WRONG_SIGMOID + UNWRITTEN, "B"),
        (False, WRONG_SIGMOID, "B"),
        (True, "def sigmoid(z:\n", "A"),
        (True, "sigmoid = print（1）\n", "A"),
        (True, UNWRITTEN, "A"),
        (True, "del sigmoid, logit\n", "A"),
    ],
)
@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_wrong_result_or_an_exception_costs_the_a_but_a_typo_does_not(
    study, monkeypatch, language, keeps_reference, ending, letter
):
    monkeypatch.setenv("STUDY_LANG", language)
    right = reference(study, "sigmoid")
    submit(study, "sigmoid", right * keeps_reference + ending, status=1)
    assert f"study rate sigmoid {letter}" in submit(study, "sigmoid", right)


@pytest.mark.parametrize(
    ("logged", "letter"),
    [
        ({"problem": "exception"}, "B"),
        ({"problem": "timeout"}, "B"),
        ({"problem": "unwritten", "mistakes": ["sign-flipped"]}, "B"),
        ({"problem": "untouched"}, "A"),
    ],
)
def test_attempts_already_in_the_log_count_the_same_way(study, backup_of, logged, letter):
    attempt = {"type": "attempt", "id": "1", "at": "2020-01-01T09:00:00Z", "item": "sigmoid"}
    study("import", backup_of(attempt | {"code": "", "passed": False, "seed": 1} | logged))
    assert f"study rate sigmoid {letter}" in submit(study, "sigmoid", reference(study, "sigmoid"))


def test_an_a_given_with_submit_before_it_is_due_is_practice(study, clock):
    right = reference(study, "sigmoid")
    # Twice, so that it is due later than the week for which any pass keeps it away.
    for day in "2027-03-01", "2027-03-21":
        clock(f"{day} 12:00")
        submit(study, "sigmoid", right, "--rate", "A")
    due = study.items()["sigmoid"]["due"]
    clock("2027-03-27 12:00")
    submit(study, "sigmoid", right, "--rate", "A")
    assert study.items()["sigmoid"]["due"] == due
    study("undo")
    study("rate", "sigmoid", "A")
    assert study.items()["sigmoid"]["due"] > due


def test_only_the_hints_that_were_shown_are_counted(study):
    available = len(study("show", "ridge", "--json").json["hints"])
    study("show", "ridge", "--hint", "--check", "1", status=2)
    assert not recorded(study, "ridge", "peek")
    for _ in range(3):
        study("show", "ridge", "--hint")
    assert len(recorded(study, "ridge", "peek")) == 1
    study("show", "ridge", *["--hint"] * 20, "--answer")
    looks = [event["what"] for event in recorded(study, "ridge", "peek")]
    assert looks == ["hint"] * available + ["reference"]


def test_help_that_an_exercise_does_not_have_is_not_counted(study, tmp_path):
    (folder := tmp_path / "essay" / "exercises" / "why").mkdir(parents=True)
    (tmp_path / "essay" / "chapter.md").write_text("# Essay\n\nSome prose.\n")
    (folder / "task.md").write_text("# Why\n\nExplain why.\n")
    study("add", "essay")
    study("show", "why", "--hint", "--answer")
    assert not recorded(study, "why", "peek")


@pytest.mark.parametrize("command", ["submit", "watch"])
def test_the_untouched_starter_is_no_attempt(study, monkeypatch, command):
    # The learner presses Ctrl-C as soon as `watch` waits for a save.
    monkeypatch.setattr(
        "watchfiles.watch", lambda *_, **__: map(signal.default_int_handler, [2], [None])
    )
    study("--lang", "zh", "start", "sigmoid")
    assert "still the starter" in study(command, "sigmoid", status=command == "submit").out
    assert not recorded(study, "sigmoid", "attempt")


def test_only_the_course_s_checks_are_loaded_before_they_are_asked_for(study):
    study("new", "mine")
    study("add", "mine")
    loaded = []
    with Workspace() as workspace:
        workspace.refresh()
        for id in "sigmoid", "mine-trip":
            ExerciseSession(workspace, workspace.item(id)).warm(SimpleNamespace(warm=loaded.append))
    assert [folder and folder.name for folder in loaded] == ["sigmoid", None]


SLIP = """import numpy as np
from scipy.special import expit

def logistic_loss_grad(Z, y, theta):
    z = Z @ theta
    p = expit(z + y)
    return np.mean(np.logaddexp(0, z) - y * z), Z.T @ (p - y) / len(y)
"""
READY_MADE = "from scipy.special import expit as sigmoid, logit\n"


def test_the_repair_is_kept_back_until_asked_for_and_is_recorded_as_help(study):
    out = submit(study, "loss-grad", SLIP, status=1)
    assert (
        out.index("line 6  p = expit(z + y)")
        < out.index("After this line, p ")
        < out.index("tried")
    )
    assert "--repair" in out and "p = expit(z)" not in out
    report = json.loads(submit(study, "loss-grad", SLIP, "--json", status=1))
    assert report["lines"] == [{"line": 6, "function": "logistic_loss_grad"}]
    assert (report["suggested"], report["remarks"]) == ("C", [])
    assert not recorded(study, "loss-grad", "peek")

    assert "p = expit(z)\n" in submit(study, "loss-grad", SLIP, "--repair", status=1)
    # The task's own first hint is still to be opened.
    study("show", "loss-grad", "--hint")
    looks = [(peek["what"], "repair" in peek) for peek in recorded(study, "loss-grad", "peek")]
    assert looks == [("hint", True), ("hint", False)]


@pytest.mark.parametrize(
    ("functions", "is_said"), [("f", False), ("ff", True), ("fg", False), ("ffg", False)]
)
def test_two_lines_may_be_one_fault_only_if_no_other_is_shown(
    study, monkeypatch, functions, is_said
):
    lines = tuple(FaultyLine(at, name, "x = 1", "Seen.") for at, name in enumerate(functions, 1))
    monkeypatch.setattr(Grader, "locate", lambda *_, **__: lines)
    out = submit(study, "sigmoid", WRONG_SIGMOID + UNWRITTEN, status=1)
    assert ("two places to mend one" in out) == is_said


def test_a_notebook_s_faulty_line_is_given_within_its_cell(study):
    cells = [{"cell_type": "code", "source": source} for source in SLIP.split("\n\n")]
    Path("mine.ipynb").write_text(json.dumps({"nbformat": 4, "cells": cells}))
    lines = study("submit", "loss-grad", "mine.ipynb", "--json", status=1).json["lines"]
    assert lines == [{"line": 3, "cell": 2, "function": "logistic_loss_grad"}]
    assert "cell 2, line 3  p =" in study("submit", "loss-grad", "mine.ipynb", status=1).out


def test_only_code_that_ran_and_was_wrong_is_searched_and_after_its_verdict(study, monkeypatch):
    printed = []
    monkeypatch.setattr(
        Grader, "locate", lambda *_, **__: printed.append(sys.stdout.getvalue()) or ()
    )
    starter = Path(study("start", "sigmoid").out.strip()).read_text("utf-8")
    for code in (starter, starter + "# Later.\n", "def sigmoid(z:\n"):
        submit(study, "sigmoid", code, "--repair", status=1)
    submit(study, "sigmoid", reference(study, "sigmoid"), "--repair")
    assert not printed
    assert "repair" not in submit(study, "sigmoid", WRONG_SIGMOID, "--repair", status=1)
    assert len(printed) == 1 and "Not yet" in printed[0]
    assert not recorded(study, "sigmoid", "peek")


@pytest.mark.parametrize(("looks", "letter"), [((), "A"), (("--answer",), "B")])
def test_a_ready_made_pass_suggests_b_until_one_s_own_code_passes(study, looks, letter):
    report = json.loads(submit(study, "sigmoid", READY_MADE, "--json"))
    assert report["suggested"] == "B" and "expit" in report["remarks"][0]
    with Workspace() as workspace:
        workspace.refresh()
        later = ExerciseSession(workspace, workspace.item("sigmoid"))
        assert later.offer().suggested == "B"
    study("show", "sigmoid", *looks)
    own = submit(study, "sigmoid", later.reference, "--json", "--rate", "C")
    assert json.loads(own)["suggested"] == letter
