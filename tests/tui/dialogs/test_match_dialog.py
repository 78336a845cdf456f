import os
import shutil

import pytest

from study.tui.review.review_screen import Review

pytestmark = pytest.mark.anyio

DECK = "Q: What is 2 x 3?\nA: Six\n\nQ: What is 4 x 5?\nA: Twenty\n"


@pytest.fixture
def deck(study, tmp_path):
    (path := tmp_path / "deck.md").write_text(DECK)
    study("add", path)
    for id in study.items("deck"):
        study("rate", id, "A", "--at", "2026-01-05")
    return path


def reviews(study):
    return [item["reviews"] for item in study.items("deck").values()]


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ("y space a n space a", [2, 1]),
        ("* space a space a", [2, 2]),
        ("- space a space a", [1, 1]),
        ("escape space a escape", [1, 0]),
    ],
)
async def test_an_edit_is_asked_about_when_its_card_comes_up(study, deck, open_app, keys, expected):
    deck.write_text(DECK.replace(" x ", " × "), "utf-8")
    ids = list(study.items("deck"))
    async with open_app(lambda: Review(ids)) as user:
        await user.sees("2 edits put “×” for “x”")
        assert any("2 x 3" in line and "2 × 3" in line for line in user.screen.split("\n"))
        for key in keys.split():
            await user.press(key)
    assert reviews(study) == expected


async def test_m_takes_back_an_edit_that_was_followed_unasked(study, deck, open_app):
    deck.write_text(DECK.replace("Six", "Seven"))
    ids = list(study.items("deck"))
    async with open_app(lambda: Review(ids)) as user:
        await user.sees("Edited since you rated it")
        await user.press("space", "=")
        await user.sees("Six")
        await user.press("n")
        await user.sees("New")
        assert "2 x 3" in user.screen
    assert reviews(study) == [0, 1]


@pytest.mark.skipif(os.name == "nt", reason="an open file cannot be deleted there")
async def test_a_correction_shows_after_the_cache_is_deleted(study, study_home, deck, open_app):
    ids = list(study.items("deck"))
    async with open_app(lambda: Review(ids)) as user:
        await user.press("space")
        shutil.rmtree(study_home / "cache")
        deck.write_text(DECK.replace("Six", "Half a dozen"))
        await user.sees("Half a dozen")
        await user.press("a")
    assert reviews(study) == [2, 1]
