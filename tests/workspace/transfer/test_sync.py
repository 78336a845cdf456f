import json
import os
import random
import shutil
from pathlib import Path

import pytest

EXHAUSTIVE = pytest.mark.exhaustive


@pytest.fixture
def own_file(study, tmp_path):
    (tmp_path / "shared").mkdir()
    study("rate", "hand-gradient", "A")
    study("sync", "shared")
    return next((tmp_path / "shared").iterdir())


@pytest.mark.parametrize(
    "spoil",
    [
        lambda data: data.replace(b'"version": 1', b'"version": 2'),
        lambda data: data.replace(b'"A"', b'"D"'),
        lambda data: data.replace(b'"A"', b'"B"'),
        lambda data: data.replace(b'"id":"', b'"id":"other')[:-2],
        lambda data: b"my essay",
    ],
    ids=["newer", "invalid", "conflicting", "cut short with an unknown event", "foreign"],
)
def test_an_unreadable_file_of_this_machine_is_left_and_sync_goes_on(study, own_file, spoil):
    own_file.write_bytes(spoilt := spoil(own_file.read_bytes()))
    study("rate", "auc-calibration", "B")
    for _ in range(2):
        assert "Left for next time" in study("sync").out
    assert own_file.read_bytes() == spoilt
    [next_file] = set(own_file.parent.iterdir()) - {own_file}
    assert b"auc-calibration" in next_file.read_bytes()


@pytest.mark.parametrize("kept", [0, 20, -9])
def test_a_half_written_file_of_this_machine_is_written_again(study, own_file, kept):
    own_file.write_bytes(own_file.read_bytes()[:kept])
    assert "Left" not in study("sync").out
    assert json.loads(own_file.read_bytes())["events"]


def ids_in(file):
    ids = [event["id"] for event in json.loads(file.read_bytes())["events"]]
    assert len(set(ids)) == len(ids)
    return set(ids)


def test_after_one_rating_each_machine_reads_and_writes_only_that(study, own_file, monkeypatch):
    study.move_to("laptop")
    study("sync", "shared")
    study.move_to("home")
    study("sync")
    monkeypatch.delattr("study.progress.backups.growing.read_backup")
    monkeypatch.delattr("study.progress.backups.growing.write_backup")
    study("rate", "auc-calibration", "B")
    study("sync")
    study.move_to("laptop")
    assert "Took in 1 rating" in study("sync").out
    assert [len(ids_in(file)) for file in own_file.parent.iterdir()] == [2, 2]


def test_a_file_that_two_copies_of_one_home_added_to_is_read_whole(study, own_file, tmp_path):
    shutil.copytree(tmp_path / "home", tmp_path / "copy")
    before, times = own_file.read_bytes(), own_file.stat()
    study("rate", "auc-calibration", "A", "--at", "2026-12-01")
    study("sync")
    study.move_to("laptop")
    study("sync", "shared")
    [laptops] = set(own_file.parent.iterdir()) - {own_file}
    laptops.unlink()
    own_file.write_bytes(before)
    os.utime(own_file, ns=(times.st_atime_ns, times.st_mtime_ns))
    study.move_to("copy")
    for _ in range(2):
        study("rate", "auc-calibration", "B", "--at", "2026-12-02")
    study("sync")
    study.move_to("laptop")
    assert "Took in 2 ratings" in study("sync").out


@pytest.mark.parametrize("seed", [1, *(pytest.param(n, marks=EXHAUSTIVE) for n in range(2, 40))])
def test_no_mishap_between_syncs_loses_a_rating_that_was_synced(study, tmp_path, seed):
    (shared := tmp_path / "shared").mkdir()
    chance, machines, synced, old_logs = random.Random(seed), ["one", "two", "three"], set(), {}

    def sync():
        return Path(study("sync", shared).out.split("Wrote ")[1].splitlines()[0])

    for _ in range(20):
        study.move_to(machine := chance.choice(machines))
        for _ in range(chance.randrange(3)):
            study("rate", "hand-gradient", chance.choice("ABC"))
        synced |= ids_in(file := sync())
        log = tmp_path / machine / "progress.sqlite3"
        match chance.randrange(6):
            case 0:
                file.write_bytes(file.read_bytes()[: -chance.randrange(2, 60)])
            case 1:
                file.unlink()
            case 2:
                log.write_bytes(old_logs.setdefault(machine, log.read_bytes()))
    for machine in machines * 2:
        study.move_to(machine)
        sync()
    assert [ids_in(file) for file in shared.iterdir()] == [synced] * 3


def test_sync_says_when_it_is_alone_and_when_notes_are_missing(study, tmp_path):
    (tmp_path / "shared").mkdir()
    (tmp_path / "deck.md").write_text("Q: Why?\nA: Because.\n")
    study("add", "deck.md")
    for id in (*study.items("deck"), "hand-gradient"):
        study("rate", id, "A")
    assert "No other machine" in study("sync", "shared").out
    study.move_to("second")
    assert "Not in your notes here: 1 item." in study("sync", "shared").out
    study.move_to("third")
    study("add", "deck.md")
    assert "Not in your notes" not in study("sync", "shared").out
