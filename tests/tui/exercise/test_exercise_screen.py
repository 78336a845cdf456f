import threading

import psutil
import pytest

from study.grading.host.grader import Grader
from study.tui.review.review_screen import Review

pytestmark = pytest.mark.anyio


@pytest.fixture
def solution(study_home):
    return study_home / "work" / "sigmoid" / "solution.py"


def sigmoid():
    return Review(["sigmoid"])


async def test_unsaved_text_survives_a_sudden_quit(open_app, solution):
    async with open_app(sigmoid) as user:
        await user.press("enter", *"if z:", "enter", *"return 一", "ctrl+q")
    assert "    if z:\n        return 一\n" in solution.read_text("utf-8")


async def test_an_edit_from_two_sides_keeps_both(open_app, solution):
    async with open_app(sigmoid) as user:
        await user.press("enter")
        user.app.focused.insert("mine")
        solution.write_text("theirs")
        await user.sees("Another program")
    [kept] = solution.parent.glob("earlier/*")
    assert kept.read_text() == "theirs" and "mine" in solution.read_text("utf-8")


async def test_a_save_from_outside_is_graded(study, open_app, solution):
    async with open_app(sigmoid) as user:
        await user.sees("Task")
        solution.write_text(study("show", "sigmoid", "--json").json["answer"])
        await user.sees("Passed")
        assert user.screen.count("in 7 days") == 2 and "at least a week" in user.screen
        await user.press("a")
    assert study.items()["sigmoid"]["rating"] == "A"


async def test_an_endless_loop_blocks_no_key_and_is_cancelled(study, open_app):
    async with open_app(sigmoid) as user:
        await user.press("enter", *"while True: pass", "ctrl+s")
        await user.sees("Grading")
        await user.press("escape", "h")
        await user.sees("Hint 1/")
        await user.press("ctrl+c")
        await user.sees("Cancelled")
    assert "No attempts" in study("attempts", "sigmoid").out
    assert not [child for child in psutil.Process().children() if "worker" in str(child.cmdline())]


async def test_the_reference_is_folded_away_and_counts_as_a_hint(study, open_app, solution):
    async with open_app(sigmoid, size=(140, 40)) as user:
        await user.sees("Task")
        assert "logaddexp" not in user.screen
        await user.press("v")
        await user.sees("logaddexp")
    solution.write_text(study("show", "sigmoid", "--json").json["answer"])
    assert "study rate sigmoid B" in study("submit", "sigmoid").out


async def test_a_written_exercise_keeps_the_answer(study, open_app, tmp_path):
    (folder := tmp_path / "essay" / "exercises" / "why").mkdir(parents=True)
    (tmp_path / "essay" / "chapter.md").write_text("# Essay\n\nSome prose.\n")
    (folder / "task.md").write_text("# Why\n\nExplain why.\n")
    study("add", "essay")
    async with open_app(lambda: Review(["why"])) as user:
        await user.press("enter", *"because", "ctrl+s", "a")
        await user.sees("Done")
    assert "because" in study("history", "why").out and study.items()["why"]["rating"] == "A"


@pytest.mark.parametrize("finish", [["ctrl+s"], ["escape", "space"]])
async def test_a_written_exercise_shows_its_answer_once_finished(study, open_app, tmp_path, finish):
    (folder := tmp_path / "essay" / "exercises" / "why").mkdir(parents=True)
    (tmp_path / "essay" / "chapter.md").write_text("# Essay\n\nSome prose.\n")
    (folder / "task.md").write_text("# Why\n\nExplain.\n\nQ: Why?\nA: The key point.\n")
    study("add", "essay")
    async with open_app(lambda: Review(["why"])) as user:
        await user.press("enter", *"mine")
        assert "The key point" not in user.screen
        await user.press(*finish)
        assert "The key point" in user.screen and "mine" in user.screen
        await user.press("enter", "b")
        await user.sees("Done")
    assert study("history", "why").out.count("mine") == 1
    assert "The key point" in study("show", "why", "--answer").out
    assert "The key point" not in study("show", "why").out


@pytest.mark.parametrize(
    ("typed", "ticks", "suggested", "missed"),
    [("x", "", "C", 2), ("x", "122", "C", 1), ("x", "129", "A", 0), ("", "", "A", 0)],
)
async def test_a_written_exercise_has_points_to_tick(
    study, open_app, tmp_path, typed, ticks, suggested, missed
):
    (folder := tmp_path / "essay" / "exercises" / "why").mkdir(parents=True)
    (tmp_path / "essay" / "chapter.md").write_text("# Essay\n\nSome prose.\n")
    answer = f"Twice:\n\n- **A leak.** {'More words. ' * 130}\n- [ ] Too few\n  rows."
    (folder / "task.md").write_text(f"# Why\n\nExplain.\n\nQ: Why?\nA: {answer}\n")
    study("add", "essay")
    async with open_app(lambda: Review(["why"])) as user:
        await user.press("enter", *typed, "ctrl+s")
        assert "1 [ ] A leak." in user.screen
        await user.press(*ticks)
        assert ("1 [✓]" in user.screen) == bool(ticks)
        await user.press("space")
        await user.sees("Too few rows.")
        await user.press("space")
        frames = user.screen.split("╭─ suggested")[0].split("\n")[-1]
        assert "ABC"[frames.count("╭")] == suggested
        await user.press("b")
        await user.sees("Done")
        assert ("You left out" in user.screen) == bool(missed)
    assert study("history", "why").out.count("✗") == missed


async def test_the_app_asks_before_it_runs_python_from_elsewhere(study, open_app):
    study("new", "theirs")
    study.move_to("second")
    study("add", "theirs")
    exercise = list(study.items("theirs"))[-1]
    async with open_app(lambda: Review([exercise])) as user:
        await user.press("ctrl+s")
        await user.sees("Run this chapter's Python?")
        await user.press("n")
        assert "Not yet" not in user.screen
        await user.press("ctrl+s", "y")
        await user.sees("Not yet")


async def test_typing_on_after_a_save_is_still_typing(study, open_app, solution):
    async with open_app(sigmoid) as user:
        await user.press("enter", *"return z", "ctrl+s")
        await user.sees("Not yet")
        await user.press(*" a v")
        assert "return z a v" in user.screen
    assert "reference" not in study("history", "sigmoid").out
    assert study.items()["sigmoid"]["rating"] is None


SLIP = """import numpy as np
from scipy.special import expit

def sigmoid(z):
    return np.exp(-np.logaddexp(0, -z))

def logit(p):
    odds = p / (1 + p)
    return np.log(odds)
"""


@pytest.fixture
def slip(study, solution):
    study("start", "sigmoid")
    solution.write_text(SLIP)


@pytest.fixture
def search_may_begin(monkeypatch):
    """Holds back the real search until this event is set."""
    allowed, locate = threading.Event(), Grader.locate
    monkeypatch.setattr(Grader, "locate", lambda *a, **k: allowed.wait(30) and locate(*a, **k))
    yield allowed
    allowed.set()


async def test_the_line_joins_the_verdict_and_its_repair_is_the_last_hint(
    study, open_app, slip, search_may_begin
):
    hints = study("show", "sigmoid", "--json").json["hints"]
    async with open_app(sigmoid, size=(140, 40)) as user:
        await user.press("enter", "ctrl+s")
        await user.sees("Not yet")
        editor = user.app.focused
        search_may_begin.set()
        await user.sees("line 8  odds = p / (1 + p)")
        await user.pilot.pause()
        assert user.app.focused is editor and "The fine print" in user.screen
        assert editor.get_line(7).spans and not editor.get_line(4).spans
        await user.press("escape", *"h" * len(hints))
        assert "odds = p / (1 - p)" not in user.screen
        await user.press("h")
        await user.sees("odds = p / (1 - p)")
    assert study("history", "sigmoid").out.count("repair") == 1


async def test_the_lines_do_not_move_what_is_being_read(open_app, slip, search_may_begin):
    async with open_app(sigmoid) as user:
        await user.press("ctrl+s")
        await user.sees("Not yet")
        await user.press("d", *"j" * 8)
        before = [row[:76].rstrip() for row in user.screen.split("\n")[3:-2]]
        search_may_begin.set()
        await user.sees("m repair")
        await user.pilot.pause(0.2)
        assert [row[:76].rstrip() for row in user.screen.split("\n")[3:-2]] == before


async def test_a_new_save_cancels_the_search_and_the_run_before_it(
    study, open_app, slip, solution, search_may_begin
):
    async with open_app(sigmoid) as user:
        await user.press("ctrl+s")
        await user.sees("Not yet")
        solution.write_text("while True: pass")
        await user.sees("Grading")
        search_may_begin.set()
        solution.write_text(study("show", "sigmoid", "--json").json["answer"])
        await user.sees("Passed")
        await user.pilot.pause(1)
        assert "line 8" not in user.screen
    assert len(study("attempts", "sigmoid").out.splitlines()) == 2


async def test_the_file_runs_from_inside_the_editor(study, open_app, slip, solution, monkeypatch):
    solution.write_text("from matplotlib import pyplot\nif __name__ == '__main__':\n    ")
    async with open_app(sigmoid, size=(140, 40)) as user:
        monkeypatch.setattr("study.tui.dialogs.image_opening.open_image", (opened := []).append)
        await user.press("enter", "pagedown", "end")
        user.app.focused.insert("print(6 * 7, '[b]'); pyplot.plot([1])")
        await user.press("ctrl+r")
        await user.sees("42 [b]")
        await user.click(str(solution)[:5])
    assert opened == [solution.parent / "figures" / "figure-1.png"]
    assert study("history", "sigmoid", "--json").json == []


async def test_one_key_goes_from_the_code_to_the_task_and_back(open_app):
    async with open_app(sigmoid) as user:
        await user.press("enter", *"return 12", "left", "ctrl+s")
        await user.sees("Not yet")
        assert "\n" + "─" * 80 + "\n" in user.screen
        await user.press("ctrl+l")
        assert "For example" in user.screen and "return 12" not in user.screen
        await user.press("ctrl+l", "0")
        assert "return 102" in user.screen and "Not yet" in user.screen
