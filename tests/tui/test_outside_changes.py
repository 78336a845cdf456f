import os
from functools import partial
from types import SimpleNamespace

import pytest
from textual.events import AppFocus

pytestmark = pytest.mark.anyio


async def test_notes_in_a_new_folder_and_their_later_edits_show(open_app, study, tmp_path):
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes" / "first.md").write_text("Q: One?\nA: 1\n")
    async with open_app() as user:
        study("add", "notes")
        await user.sees("first")
        (tmp_path / "notes" / "first.md").unlink()
        (tmp_path / "notes" / "inner").mkdir()
        (tmp_path / "notes" / "inner" / "new.md").write_text("# Second\n\nQ: Two?\nA: 2\n")
        await user.sees("Second")
        (tmp_path / "notes" / "inner" / "new.md").write_text("# Third\n\nQ: Two?\nA: 2\n")
        await user.sees("Third")


async def test_a_single_file_is_followed_through_saves_that_rename(open_app, study, tmp_path):
    (tmp_path / "one.md").write_text("Q: One?\nA: 1\n")
    study("add", "one.md")
    async with open_app() as user:
        for title in ("Second", "Third", "Fourth"):
            (tmp_path / "draft").write_text(f"# {title}\n\nQ: One?\nA: 1\n")
            os.replace(tmp_path / "draft", tmp_path / "one.md")
            await user.sees(title)


@pytest.mark.skipif(os.name == "nt", reason="a link needs a privilege")
@pytest.mark.parametrize("cause", ["focus", "clock"])
async def test_an_edit_that_sends_no_notice_shows_later(
    open_app, study, tmp_path, monkeypatch, cause
):
    for folder in "notes", "elsewhere":
        (tmp_path / folder).mkdir()
    linked = tmp_path / "elsewhere" / "one.md"
    linked.write_text("Q: One?\nA: 1\n")
    (tmp_path / "notes" / "one.md").symlink_to(linked)
    study("add", "notes")
    async with open_app() as user:
        for hours, title in enumerate(("Second", "Third")):
            linked.write_text(f"# {title}\n\nQ: One?\nA: 1\n")
            if cause == "focus":
                user.app.post_message(AppFocus())
            else:
                clock = SimpleNamespace(time=partial(float, 3600 * hours))
                monkeypatch.setattr("study.tui.outside_changes.time", clock)
            await user.sees(title)


async def test_where_nothing_can_be_watched_it_keeps_looking(
    open_app, study, tmp_path, monkeypatch
):
    def no_watches_left(*folders, **settings):
        raise OSError("OS file watch limit reached")

    monkeypatch.setattr("watchfiles.watch", no_watches_left)
    monkeypatch.setattr("study.tui.outside_changes._RETRY_SECONDS", 0.1)
    (tmp_path / "one.md").write_text("Q: One?\nA: 1\n")
    study("add", "one.md")
    async with open_app() as user:
        for title in ("Second", "Third"):
            (tmp_path / "one.md").write_text(f"# {title}\n\nQ: One?\nA: 1\n")
            await user.sees(title)
