"""Real processes, killed, crowded, and starved of disk."""

import os
import random
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import threading
from contextlib import closing
from datetime import date, timedelta
from pathlib import Path

import pytest

from study.progress.backups.snapshots import worth_keeping

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX limits and permissions")
RATE_FOR_EVER = """
from study.workspace import ratings
from study.workspace.workspace import Workspace
workspace = Workspace()
workspace.refresh()
item = workspace.item("hand-gradient")
while True:
    print(ratings.rate(workspace, item, "A").rating.id, flush=True)
    workspace.catch_up()
    workspace.back_up()
"""


def python(code, *arguments, **options):
    command = [sys.executable, "-c", code, *arguments]
    return subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options
    )


def cli(*arguments, before=""):
    return python(
        f"import study.cli.main\nfrom study.__main__ import main\n{before}\nmain()", *arguments
    )


def test_a_kill_at_any_moment_loses_no_acknowledged_rating(study):
    chance, acknowledged = random.Random(1), set()
    for _ in range(8):
        with python(RATE_FOR_EVER) as writer:
            lines = [writer.stdout.readline() for _ in range(chance.randint(1, 8))]
            assert all(lines), writer.stderr.read()
            with pytest.raises(subprocess.TimeoutExpired):
                writer.wait(chance.uniform(0, 0.02))
            writer.kill()
            acknowledged.update("".join([*lines, writer.stdout.read()]).split())
        stored = {event["id"] for event in study("history", "hand-gradient", "--json").json}
        assert acknowledged <= stored
        assert study.items()["hand-gradient"]["reviews"] == len(stored)
    assert "sound" in study("recover").out


def test_a_dozen_writers_on_a_new_store_all_land(study):
    writers = [cli("rate", "hand-gradient", "A") for _ in range(12)]
    assert [(writer.communicate()[1], writer.returncode) for writer in writers] == [("", 0)] * 12
    assert study.items()["hand-gradient"]["reviews"] == 12


@posix_only
@pytest.mark.parametrize("command", ["rate", "import", "export"])
def test_a_full_disk_gives_a_message_and_damages_nothing(study, backup_of, tmp_path, command):
    study("rate", "hand-gradient", "A")
    study("export", "kept.json")
    study("rate", "hand-gradient", "B")
    before, kept = study.items(), (tmp_path / "kept.json").read_bytes()
    arguments = {
        "rate": ["auc-calibration", "A"],
        "import": [str(backup_of(("auc-calibration", "2026-10-12T09:00:00+08:00", "A")))],
        "export": ["kept.json"],
    }[command]
    # The cache is opened first, so that it is the write of the rating itself that meets the limit.
    full = (
        "import resource; from study.workspace.workspace import Workspace\n"
        "workspace = Workspace(); workspace.refresh()\n"
        # Python would keep bytecode that the limit has cut short, and fail on it in later tests.
        "import sys; sys.dont_write_bytecode = True\n"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))"
    )
    process = cli(command, *arguments, before=full)
    error = process.communicate()[1]
    assert process.returncode == 2 and "Cannot write" in error and "Traceback" not in error
    assert study.items() == before and (tmp_path / "kept.json").read_bytes() == kept
    assert not list(tmp_path.rglob("*.partial"))


@posix_only
def test_a_read_only_folder_gives_a_message_and_damages_nothing(study, monkeypatch):
    with tempfile.TemporaryDirectory() as name:
        monkeypatch.setenv("STUDY_HOME", name)
        study("rate", "hand-gradient", "A")
        before, paths = study.items(), [Path(name), *Path(name).rglob("*")]
        for path in paths:
            path.chmod(0o555)
        # Permissions do not bind root, so the process gives that up once it has its modules.
        as_user = "import os, study.cli.commands.rating_commands, shutil\n"
        as_user += "if os.getuid() == 0: os.setuid(65534)"
        process = cli("rate", "hand-gradient", "C", before=as_user)
        error = process.communicate()[1]
        for path in paths:
            path.chmod(0o755)
        assert process.returncode == 2 and "read-only" in error and "Traceback" not in error
        assert study.items() == before


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"not a database" * 10 + data[140:],
        lambda data: data[:5000],
        lambda data: data[:4096] + bytes(len(data) - 4096),
        lambda data: data.replace(b'"rating":"A"', b'"rating":"\xff"'),
        lambda data: b"",
    ],
    ids=["header", "truncated", "zeroed", "one-byte", "emptied"],
)
def test_a_damaged_log_is_set_aside_and_recovered(study, study_home, damage):
    study("rate", "hand-gradient", "A")
    study("rate", "auc-calibration", "B")
    before, log = study.items(), study_home / "progress.sqlite3"
    log.write_bytes(damaged := damage(log.read_bytes()))
    assert "study recover" in study("rate", "hand-gradient", "A", status=2).err
    study("recover")
    assert study.items() == before
    assert [file.read_bytes() for file in study_home.glob("set-aside-*.sqlite3")] == [damaged]


def test_a_vanished_log_is_not_replaced_by_an_empty_one(study, study_home):
    study("rate", "hand-gradient", "A")
    (study_home / "progress.sqlite3").unlink()
    assert "study recover" in study("list", status=2).err
    study("recover")
    assert study.items()["hand-gradient"]["reviews"] == 1


def test_recovery_salvages_what_no_backup_holds_and_passes_over_a_bad_backup(study, study_home):
    study("rate", "hand-gradient", "A")
    study("rate", "auc-calibration", "B")
    before, log = study.items(), study_home / "progress.sqlite3"
    for backup in (study_home / "backups").iterdir():
        backup.write_bytes(backup.read_bytes()[:90])
    log.write_bytes(bytes(100) + log.read_bytes()[100:])
    assert "truncated" in study("recover").err
    assert study.items() == before


def test_the_backup_made_before_an_import_takes_it_back(study, study_home, backup_of):
    study("rate", "hand-gradient", "A")
    before = study.items()
    study("import", backup_of(("auc-calibration", "2026-10-12T09:00:00+08:00", "C")))
    [backup] = (study_home / "backups").glob("*before-import.json")
    study("recover", backup)
    study("recover")
    assert study.items() == before


def test_a_damaged_cache_costs_nothing(study, study_home):
    study("rate", "hand-gradient", "A")
    before = study.items()
    for file in (study_home / "cache").iterdir():
        file.write_bytes(b"rubbish" * 1000)
    assert study.items() == before


@pytest.mark.parametrize("command", [["list"], ["rate", "hand-gradient", "A"], ["recover"]])
def test_a_newer_store_is_refused_untouched(study, study_home, command):
    study("rate", "hand-gradient", "A")
    log = study_home / "progress.sqlite3"
    with closing(sqlite3.connect(log)) as connection:
        connection.execute("PRAGMA user_version = 3")
    newer = log.read_bytes()
    assert "newer release" in study(*command, status=2).err
    assert log.read_bytes() == newer


def test_each_day_of_study_leaves_a_backup_and_old_ones_thin_out(study, study_home, clock):
    for day in range(1, 21):
        clock(f"2027-03-{day:02} 12:00")
        study("rate", "hand-gradient", "A")
    days = sorted(int(file.stem[-2:]) for file in (study_home / "backups").iterdir())
    assert days == [7, *range(14, 21)]


def test_years_of_backups_thin_to_a_few_that_reach_back_a_year():
    days = [date(2024, 1, 1) + timedelta(number) for number in range(1000)]
    kept = worth_keeping(days)
    assert len(kept) <= 24 and set(days[-7:]) <= kept and (days[-1] - min(kept)).days > 300


def test_a_log_that_went_back_does_not_destroy_the_days_backup(study, study_home):
    log = study_home / "progress.sqlite3"
    study("rate", "hand-gradient", "A")
    older = log.read_bytes()
    study("rate", "auc-calibration", "B")
    log.write_bytes(older)
    study("rate", "mean-loss", "A")
    study("recover")
    assert sum(item["reviews"] for item in study.items().values()) == 3


def test_a_truncated_backup_gives_up_the_events_that_it_still_has(study, study_home):
    study("rate", "auc-calibration", "A")
    study("rate", "hand-gradient", "C", "--at", "2026-12-01")
    before = study.items()
    (study_home / "progress.sqlite3").unlink()
    for backup in (study_home / "backups").iterdir():
        backup.write_bytes(backup.read_bytes()[:-3])
    study("recover")
    assert study.items() == before
    assert "hand-gradient" in study("undo").out


def test_commands_at_once_each_do_their_own_work(study, tmp_path):
    for number in range(5):
        study("rate", "hand-gradient", "A")
        (tmp_path / f"{number}.md").write_text(f"Q: {number}?\nA: yes\n")
    processes = [p for number in range(5) for p in (cli("undo"), cli("add", f"{number}.md"))]
    assert [process.communicate()[1] for process in processes] == [""] * 10
    assert study.items()["hand-gradient"]["reviews"] == 0 and len(study("add").out.split()) == 5


def test_a_later_command_backs_up_what_a_killed_sitting_recorded(study, study_home):
    study("rate", "auc-calibration", "A")
    with python(RATE_FOR_EVER.replace("workspace.back_up()", "break")) as sitting:
        rating = sitting.communicate()[0].strip()
    [backup] = (study_home / "backups").iterdir()
    assert rating not in backup.read_text("utf-8")
    study("due")
    assert rating in backup.read_text("utf-8")
    written = backup.stat()
    study("due")
    assert (backup.stat().st_ino, backup.stat().st_mtime_ns) == (
        written.st_ino,
        written.st_mtime_ns,
    )


@pytest.mark.parametrize("way", ["deleted", "damaged", "gone back", "from a backup"])
def test_undo_after_a_recovery_takes_back_this_machines_rating(study, study_home, backup_of, way):
    log = study_home / "progress.sqlite3"
    study("due")
    empty = log.read_bytes()
    study("rate", "hand-gradient", "A", "--at", "2026-10-01")
    study("import", backup_of(("ridge", "2026-10-12T09:00:00+08:00", "A")))
    study("export", "all.json")
    if way == "deleted":
        log.unlink()
    elif way != "from a backup":
        log.write_bytes(empty if way == "gone back" else bytes(100) + log.read_bytes()[100:])
    study("recover", *["all.json"] * (way == "from a backup"))
    assert "hand-gradient" in study("undo").out


def test_recovering_with_the_store_open_works_or_says_to_close_it(study, study_home):
    study("rate", "hand-gradient", "A")
    study("export", "all.json")
    with closing(sqlite3.connect(study_home / "progress.sqlite3")):
        process = cli("recover", "all.json")
        error = process.communicate()[1]
    assert "close study" in error if os.name == "nt" else error == ""
    assert study.items()["hand-gradient"]["reviews"] == 1 and not list(study_home.glob("rebuilt*"))


def test_a_backup_is_replaced_once_its_reader_has_closed_it(study, study_home):
    study("rate", "hand-gradient", "A")
    [backup] = (study_home / "backups").iterdir()
    reader = backup.open("rb")
    (closer := threading.Timer(1, reader.close)).start()
    assert study("rate", "ridge", "A").err == ""
    closer.cancel()
    reader.close()
    assert b"ridge" in backup.read_bytes()


@posix_only
@pytest.mark.parametrize("cached", [True, False])
def test_a_backup_is_exported_from_a_home_that_cannot_be_written(study, monkeypatch, cached):
    with tempfile.TemporaryDirectory() as name, tempfile.TemporaryDirectory() as other:
        monkeypatch.setenv("STUDY_HOME", name)
        study("rate", "hand-gradient", "A")
        if not cached:
            shutil.rmtree(Path(name, "cache"))
        paths = [Path(name), *Path(name).rglob("*")]
        for path in paths:
            path.chmod(0o555)
        Path(other).chmod(0o777)
        as_user = "import os, study.cli.commands.backup_commands, shutil\n"
        as_user += "if os.getuid() == 0: os.setuid(65534)"
        process = cli("export", f"{other}/out.json", before=as_user)
        error = process.communicate()[1]
        for path in paths:
            path.chmod(0o755)
        assert (process.returncode, error) == (0, "")
        assert b"hand-gradient" in Path(other, "out.json").read_bytes()


def test_a_backup_that_cannot_be_opened_does_not_stop_a_recovery(study, study_home):
    study("rate", "hand-gradient", "A")
    (study_home / "backups" / "2026-12-01.json").mkdir()
    (study_home / "progress.sqlite3").write_text("junk")
    assert "2026-12-01.json" in study("recover").err
    assert study.items()["hand-gradient"]["reviews"] == 1


def test_a_rating_with_a_typed_answer_is_salvaged(study, study_home, backup_of):
    rating = {"type": "rating", "id": "1", "item": "mean-loss", "at": "2026-10-12T09:00:00Z"}
    study("import", backup_of(rating | {"rating": "A", "response": {"text": "a } b"}}))
    before, log = study.items(), study_home / "progress.sqlite3"
    shutil.rmtree(study_home / "backups")
    log.write_bytes(bytes(100) + log.read_bytes()[100:])
    study("recover")
    assert study.items() == before
