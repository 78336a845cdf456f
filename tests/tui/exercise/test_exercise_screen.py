import psutil
import pytest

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
