import time

import pytest

from study.tui.dialogs.background_job import JobDialog
from study.workspace.transfer.backup import import_backup

pytestmark = pytest.mark.anyio


@pytest.mark.parametrize(("share", "says"), [(0, "Nothing is left"), (0.7, "1 event had already")])
async def test_a_stopped_import_says_what_it_saved(study, open_app, backup_of, share, says):
    backup = backup_of(("ridge", "2026-10-12T09:00:00+08:00", "A"))

    def job(workspace, tick):
        def stopping(done, total):
            if done / total >= share:
                dialog.action_stop()
            tick(done, total)

        import_backup(workspace, backup, dry_run=False, tick=stopping)

    async with open_app() as user:
        dialog = JobDialog("Import", job)
        user.app._read_changes = lambda: None
        await user.app.push_screen(dialog)
        await user.sees(says)
    assert study.items()["ridge"]["reviews"] == bool(share)


@pytest.mark.parametrize("key", ["escape", "ctrl+c"])
async def test_a_key_stops_the_job(open_app, key):
    def job(workspace, tick):
        for _ in range(3000):
            tick(0, 1)
            time.sleep(0.01)
        return "It ran to its end."

    async with open_app() as user:
        await user.app.push_screen(JobDialog("Import", job))
        await user.press(key)
        await user.sees("Nothing is left")
