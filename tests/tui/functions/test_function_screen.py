import threading

import pytest

from study.tui.review.review_screen import Review
from study.workspace.functions import note_exercise

pytestmark = pytest.mark.anyio
LOSS = "squares.squared_loss_grad"


async def write(user, code):
    await user.press("enter")
    user.app.focused.load_text(code)
    await user.press("ctrl+s")


@pytest.mark.parametrize("suffix", [".txt", ".ipynb", ".html"])
async def test_from_adding_notes_to_a_scheduled_exercise(study, open_app, page, workers, suffix):
    page.write(suffix)
    async with open_app() as user:
        await user.press("+", *"notes", "enter")
        await user.sees("Run the Python in these notes?")
        assert workers == []
        await user.press("y")
        await user.sees("[x] squared_loss_grad")
        await user.press("enter")
        await user.sees("Example")
        await write(user, page.WRONG)
        await user.sees("Differs from your notes")
        await user.press("escape")
        await user.sees("ine 6")
        await write(user, page.RIGHT)
        await user.sees("Agrees with your notes")
        await user.press("escape", "b")
    assert study.items()[LOSS]["rating"] == "B" and LOSS not in study.due()


async def test_earlier_notes_are_offered_until_refused_and_can_still_be_ticked(
    study, open_app, page
):
    study("add", page.write())
    async with open_app() as user:
        await user.sees("You can practise 2 functions")
        await user.press("&")
        await user.sees("Run the Python in these notes?")
        await user.press("n")
        await user.sees("Functions in your notes")
        await user.sees("Not agreed to: 2 functions")
        await user.press("q")
        assert "You can practise" not in user.screen
        await user.press("&", "y")
        await user.sees("Run the Python in these notes?")
        await user.press("*")
        await user.sees("3 of 3 ticked")
        await user.sees("graded")
        await user.press("*", "space")
        await user.sees("1 of 3 ticked")
    exercises = [i for i in study.items("squares").values() if i["kind"] == "exercise"]
    assert [item["id"] for item in exercises if not item["suspended"]] == [LOSS]


async def test_changed_code_is_asked_about_and_keys_work_while_it_is_prepared(
    study, open_app, page, workers, monkeypatch
):
    study("add", "--trust", page.write())
    page.write(code=page.CODE.replace("error", "miss"))
    workers.clear()
    gate, prepare = threading.Event(), note_exercise.prepare
    monkeypatch.setattr(note_exercise, "prepare", lambda *given: gate.wait(30) and prepare(*given))
    async with open_app(lambda: Review([LOSS])) as user:
        await user.sees("Run the Python")
        await user.press("n")
        await user.sees("was not run")
        assert workers == []
        await user.press("enter", "y")
        await user.sees("Preparing")
        await user.press("?")
        await user.sees("Pass over it")
        gate.set()
        await user.press("escape")
        await user.sees("Example")
        page.write()
        study("due")
        await write(user, page.RIGHT)
        await user.sees("Run the Python")
        await user.press("*")
        await user.sees("Agrees with your notes")


async def test_a_pages_task_asks_for_the_explanation_and_keeps_earlier_prose(
    study, open_app, page, study_home
):
    study("add", page.write())
    [id] = [id for id, item in study.items("squares").items() if item["kind"] == "exercise"]
    async with open_app(lambda: Review([id])) as user:
        await user.press("enter", *"so far", "ctrl+q")
    study("add", "--trust", "notes")
    async with open_app(lambda: Review([id])) as user:
        await write(user, page.RIGHT)
        await user.sees("Agrees with your notes")
        await user.press("escape", "space")
        await user.sees("so far")
        await user.press("ctrl+s", "enter", "a")
    assert study.items()[id]["rating"] == "A"
    assert (study_home / "work" / id / "answer.md").read_text() == "so far"


async def test_what_is_not_graded_is_compared_and_rated(study, open_app, awkward):
    async with open_app(lambda: Review(["tools.save"])) as user:
        await user.sees("Not graded")
        await write(user, "def save(x):\n    print('mine', x)\n")
        await user.sees("Your notes")
        assert any("'mine'" in row and "with open(" in row for row in user.screen.splitlines())
        await user.press("a")
    assert study.items()["tools.save"]["rating"] == "A"
    assert "'mine'" in study("attempts", "tools.save", 1).out


async def test_an_example_call_makes_it_graded(study, open_app, awkward):
    async with open_app(lambda: Review(["tools.decode"])) as user:
        await user.sees("press the ( key")
        await user.press("(", *"decode(nonsense", "enter")
        await user.sees("not valid Python")
        await user.press("end", ")", "enter")
        await user.sees("did not help")
        await user.press("(", *"decode('ff|101|abc', 2.5)", "enter")
        await user.sees("the exercise is graded")
        await write(user, "def decode(q, k):\n    return 3\n")
        await user.sees("Differs from your notes")


async def test_mine_is_right_too_here_and_on_another_machine(study, open_app, awkward):
    unbiased = "import numpy as np\ndef spread(x):\n    return np.std(x, ddof=1)\n"
    async with open_app(lambda: Review(["tools.spread"])) as user:
        await write(user, unbiased)
        await user.sees("Differs")
        await user.press("escape", "=")
        await user.sees("╭─ suggested")
        assert "  ╭─ suggested" in user.screen
        study("export", "backup.json")
        await user.press("=", "y")
        await user.sees("Differs")
        assert "suggested" not in user.screen
    study.move_to("laptop")
    study("add", "--trust", awkward)
    study("import", "backup.json")
    async with open_app(lambda: Review(["tools.spread"])) as user:
        await user.sees("another machine")
        await user.press("y")
        await user.sees("ddof=1")
        await user.press("y")
        await user.sees("used from now on")
        await write(user, unbiased)
        await user.sees("Agrees")


async def test_the_list_asks_once_about_all_the_changed_files(study, open_app, page):
    more = page.write().with_name("more.py")
    more.write_text("def double(x):\n    return 2 * x\n")
    study("add", "--trust", "notes")
    page.write(code=page.CODE.replace("error", "miss"))
    more.write_text("def double(x):\n    return x + x\n")
    async with open_app() as user:
        await user.press("&")
        await user.sees("Not agreed to: 3 functions")
        await user.press("y")
        await user.sees("Run the Python")
        await user.press("y")
        await user.sees("graded")
    assert "code changed" not in study("functions").out
