"""A large import packs ratings into fewer rows. Nothing that a learner sees may depend on that."""

import json
import random
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

ITEMS = ("hand-gradient", "auc-calibration", "mean-loss")
RATINGS = [
    (item, f"2026-10-{day:02}T09:00:00+08:00", "ABC"[day % 3])
    for day in range(1, 21)
    for item in ITEMS
]
RELEASED = Path(__file__).with_name("released") / "1" / "progress.sqlite3"
# Ends the process without any clean-up, once SQLite has taken so many steps in the log.
IMPORT_AND_DIE = """
import os, sys
from pathlib import Path
from study.progress import log
from study.workspace.transfer.backup import import_backup
from study.workspace.workspace import Workspace
log._PACKED_FROM, steps = 10, iter(range(int(sys.argv[2])))
workspace = Workspace()
connection = workspace.log._database._connection
connection.set_progress_handler(lambda: next(steps, None) is None and os._exit(9), 20)
import_backup(workspace, Path(sys.argv[1]), dry_run=False)
print(int(sys.argv[2]) - len(list(steps)))
"""


@pytest.fixture
def packed(study, study_home, backup_of, monkeypatch):
    """Returns what is listed after the same import on a machine that does not pack."""
    study.move_to("plain")
    study("import", backup_of(*RATINGS))
    expected = study.items()
    study.move_to("home")
    monkeypatch.setattr("study.progress.log._PACKED_FROM", 10)
    study("import", backup_of(*RATINGS))
    with closing(sqlite3.connect(study_home / "progress.sqlite3")) as log:
        assert log.execute("SELECT count(*) FROM events").fetchone() == (6,)
    return expected


def exported(study, folder):
    (folder / "out.json").unlink(missing_ok=True)
    study("export", folder / "out.json")
    return json.loads((folder / "out.json").read_bytes())["events"]


def test_an_event_inside_a_packed_row_is_known(study, packed, backup_of):
    assert study("import", backup_of(RATINGS[7]), "--json").json["already_here"] == 1
    assert study.items() == packed


def test_an_id_inside_a_packed_row_cannot_go_to_another_event(study, packed, backup_of):
    other = {"type": "rating", "item": "ridge", "at": RATINGS[7][1], "rating": "A"}
    refused = study("import", backup_of(other | {"id": " ".join(RATINGS[7])}), status=2)
    assert "two different events" in refused.err


def test_packed_ratings_are_salvaged_from_a_damaged_log(study, study_home, packed):
    shutil.rmtree(study_home / "backups")
    log = study_home / "progress.sqlite3"
    log.write_bytes(bytes(100) + log.read_bytes()[100:])
    study("recover")
    assert study.items() == packed


def test_a_kill_leaves_a_released_log_as_it_was_or_with_the_whole_import(
    study, study_home, backup_of, tmp_path
):
    def import_until(steps):
        shutil.rmtree(study_home, ignore_errors=True)
        study_home.mkdir()
        shutil.copy(RELEASED, study_home)
        command = [sys.executable, "-c", IMPORT_AND_DIE, backup_of(*RATINGS), str(steps)]
        return subprocess.run(command, capture_output=True, check=False)

    steps = int(import_until(10**6).stdout)
    after = exported(study, tmp_path)
    before = [event for event in after if " " not in event["id"]]
    assert len(after) - len(before) == len(RATINGS)
    chance, outcomes = random.Random(1), []
    for part in range(8):
        assert import_until(int(steps * (part + chance.random()) / 8)).returncode == 9
        outcomes.append(exported(study, tmp_path))
    assert all(each in (before, after) for each in outcomes)
    assert before in outcomes and after in outcomes
