import pytest

pytestmark = pytest.mark.anyio


@pytest.mark.parametrize(("key", "added"), [("y", 1), ("n", 0)])
async def test_questions_in_headings_are_offered_when_added(study, open_app, tmp_path, key, added):
    (tmp_path / "a.md").write_text("## Why scale?\nSpeed.\n")
    known = len(study.items())
    async with open_app() as user:
        await user.press("+", *"a.md", "enter")
        await user.sees("1 question")
        await user.press(key)
        await user.sees("Added 1 card" if added else "Added 1 chapter")
    assert len(study.items()) == known + added


@pytest.mark.parametrize(("key", "added"), [("y", 3), ("n", 1)])
async def test_topics_are_offered_after_the_questions(study, open_app, tmp_path, key, added):
    (tmp_path / "a.md").write_text("## Why scale?\nSpeed.\n## Bias\nError.\n## Noise\nChance.\n")
    known = len(study.items())
    async with open_app() as user:
        await user.press("+", *"a.md", "enter")
        await user.sees("1 question")
        await user.press("y")
        await user.sees("2 titles")
        await user.press(key)
        await user.sees("Added 2 cards" if key == "y" else "Added 1 card")
    assert len(study.items()) == known + added
