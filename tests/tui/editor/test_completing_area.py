import psutil
import pytest

from study.tui.review.review_screen import Review

pytestmark = pytest.mark.anyio

START = "import numpy as np\ndef f(weights):\n    "


def completion_processes():
    return [child for child in psutil.Process().children() if "completion" in str(child.cmdline())]


async def test_tab_completes_and_enter_only_after_an_arrow(open_editor):
    async with open_editor(START) as user:
        await user.type("\twei")
        await user.sees("weights  tab")
        await user.type("\t = np.loga")
        await user.sees("logaddexp2")
        await user.type("\nnp.loga")
        await user.sees("logaddexp2")
        await user.press("down", "enter")
        assert user.editor.text == START + "    weights = np.loga\n        np.logaddexp2"
        await user.type(" + np.hsta")
        await user.click("hstack")
        assert user.editor.text.endswith("+ np.hstack")


async def test_escape_closes_the_popup_before_it_leaves(open_editor):
    async with open_editor(START) as user:
        await user.type("np.sum(weights.")
        await user.sees("argmax")
        assert "sum(a, axis=None" in user.screen
        await user.press("escape")
        assert "argmax" not in user.screen and "axis" not in user.screen
        assert user.editor.has_focus
        await user.press("escape")
        assert not user.editor.has_focus


async def test_the_popup_fits_in_the_bottom_corner(open_editor):
    line = "    x = '汉字' + " + "1 + " * 5 + "np.sum(weights, initial=weights.arg"
    async with open_editor(START + "\n" * 40 + line) as user:
        await user.type("m")
        await user.sees("argmin")
        assert all(text in user.screen for text in (line, "argmax  tab", "initial=…"))


async def test_nothing_beside_the_solution_runs_and_no_process_stays(open_editor, study_home):
    async with open_editor("import mine, numpy\nopen('ran', 'w')\n") as user:
        for folder in (study_home.parent, study_home / "work" / "sigmoid"):
            for name in ("mine.py", "numpy.py"):
                (folder / name).write_text("open('ran', 'w')")
        await user.type("mine.x + numpy.hsta")
        await user.sees("hstack")
        [process] = completion_processes()
    assert not process.is_running() and not (study_home.parent / "ran").exists()


async def test_typing_goes_on_if_completion_dies(open_editor):
    async with open_editor(START) as user:
        completion_processes()[0].kill()
        await user.type("np.e\t")
        assert user.editor.text == START + "np.e    "


async def test_prose_is_left_alone(study, open_app, tmp_path):
    (folder := tmp_path / "essay" / "exercises" / "why").mkdir(parents=True)
    (tmp_path / "essay" / "chapter.md").write_text("# Essay\n\nSome prose.\n")
    (folder / "task.md").write_text("# Why\n\nExplain why.\n")
    study("add", "essay")
    async with open_app(lambda: Review(["why"])) as user:
        await user.press("enter", *"因为 (so:", "enter", *"pri", "ctrl+underscore")
        assert user.app.focused.text == "因为 (so:\npri" and not completion_processes()
