import os
import shutil
from pathlib import Path

import pytest

from study.tui.app import screen_class

pytestmark = pytest.mark.anyio


@pytest.fixture
def vault(study, tmp_path):
    for name in ("art/oil", "art/ink", "law/[b]tort", "law/crime", "law/plan"):
        path = tmp_path / "vault" / f"{name}.md"
        path.parent.mkdir(parents=True, exist_ok=True)
        card = f"Q: What of {path.stem}?\nA: Much.\n"
        path.write_text("Prose to read.\n" if name == "law/plan" else card)
    study("add", "vault")
    return tmp_path / "vault"


async def test_a_file_without_cards_is_hidden_and_can_be_read(open_app, vault):
    async with open_app() as user:
        assert f"▸ vault{os.sep}" in user.screen
        assert "oil" not in user.screen
        await user.press("end", "right", "down")
        await user.click("open")
        await user.sees("Chapters › vault › law")
        assert "[b]tort" in user.screen
        assert "plan" not in user.screen
        await user.press("end", "r", "r")
        await user.sees("Prose to read.")
        await user.press("escape", "escape", "left")
        await user.sees(f"▌▸ law{os.sep}")


async def test_one_folder_is_studied_until_nothing_in_it_is_due(open_app, study, vault):
    async with open_app() as user:
        await user.press("end", "right", ";")
        await user.sees("2 left")
        await user.press("enter", "a", "enter", "a", "enter")
        await user.sees("Chapters › vault")
        await user.press("；")
        await user.sees("Nothing more is due here")
    assert {item["chapter"] for item in study.items().values() if item["rating"]} == {"oil", "ink"}


async def test_the_course_is_put_away_and_brought_back_with_one_key(open_app, study, vault):
    before = study.due()
    async with open_app() as user:
        await user.press("x")
        await user.sees("The built-in course, put away")
        assert "4 new" in user.screen
        assert f"▸ art{os.sep}" in user.screen
        assert "Logistic" not in user.screen
        await user.press("x")
        assert len(study.due()) == 4
        await user.press("end", "right", "p")
        assert isinstance(user.app.screen_stack[1], screen_class("review"))
        assert "Summary" not in user.screen
    async with open_app() as user:
        await user.press("end", "x")
        await user.sees("Logistic regression from scratch")
    assert study.due() == before


async def test_the_list_steps_out_of_a_folder_that_is_deleted(open_app, vault):
    async with open_app() as user:
        await user.press("end", "right", "right")
        await user.sees("Chapters › vault › art")
        shutil.rmtree(vault)
        await user.sees("Logistic regression from scratch")


async def test_today_opens_with_the_course_away_and_no_notes(open_app, study):
    study("remove", "--course")
    async with open_app() as user:
        await user.press(";", "#", "@", "escape", "s", "escape")
        await user.click("bring the course back")
        await user.sees("Logistic regression from scratch")


async def test_the_exercises_open_at_the_selected_chapter_and_skip_its_title(open_app):
    async with open_app() as user:
        await user.press("down", "e")
        await user.sees("▌·      The sigmoid")
        await user.press("up", "up", "enter")
        await user.sees("finite_difference")


async def test_the_list_and_the_labs_open_where_the_learner_has_got_to(open_app, study):
    study("suspend", "loss-and-optimisation", "logistic-intro")
    async with open_app() as user:
        assert "▌Logistic regression and decisions" in user.screen
        await user.press("l")
        lines = user.screen.split("\n")
        at = next(at for at, line in enumerate(lines) if "▌  " in line)
        assert "Logistic regression and decisions" in lines[at - 1]


async def test_many_chapters_are_counted_on_today_and_folded_in_the_statistics(open_app, study):
    for number in range(12):
        (folder := Path(f"folder{number}")).mkdir()
        (folder / f"deck{number}.md").write_text(f"Q: What is {number}?\nA: A number.\n")
        study("add", folder)
    study("rate", *study.items("deck7"), "A")
    async with open_app() as user:
        await user.press("end")
        assert "↑↓ 15/15" in user.screen
        await user.pilot.resize_terminal(140, 40)
        await user.press("home")
        assert "/15" not in user.screen
        await user.press("s")
        assert "14 more chapters" in user.screen and "deck7" in user.screen
        assert "deck8" not in user.screen


async def test_a_focus_names_the_chapters_before_it_that_are_not_begun(open_app, study):
    async with open_app() as user:
        await user.press("@", "down", "enter")
        await user.sees("It builds on “Loss")
    study("rate", "mean-loss", "A")
    assert "builds on" not in study("focus", "logistic-intro").out
    assert "on “Logistic regression from scratch”," in study("focus", "logistic-decisions").out
