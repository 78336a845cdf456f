"""A large import or export is shared with a second process, and may be stopped at any point."""

import os
import sqlite3
import time
import zipfile
from contextlib import closing, contextmanager

import pytest

from study import second_process
from study.index.catalogue import Catalogue
from study.workspace.transfer import csv, export
from study.workspace.transfer.anki import decks, exporting, importing
from study.workspace.transfer.anki.folder import DeckFolder


@pytest.fixture
def package(anki):
    for number in range(3):
        anki.review(anki.add(f"<b>Case</b> {number}", "<img src=a.png>"), "2026-11-01T10:00", 3)
    anki.add("{{c1::One}} {{c2::two}}", kind="Cloze", deck="Other", ordinals=(1, 0, 2))
    anki.media["a.png"] = b"picture"
    return anki.package()


def test_a_second_process_gives_the_same_decks_rows_and_notes(
    study, package, tmp_path, monkeypatch
):
    def outcome(home):
        study.move_to(home)
        study("due")
        came = study("import", package, "--to", folder := tmp_path / f"{home}-decks", "--json").json
        study("export", sheet := tmp_path / f"{home}.csv")
        study("export", exported := tmp_path / f"{home}.apkg")
        with zipfile.ZipFile(exported) as archive:
            stored, media = archive.extract("collection.anki2", folder), archive.read("media")
        with closing(sqlite3.connect(stored)) as collection:
            notes = collection.execute("SELECT guid, flds FROM notes ORDER BY id").fetchall()
        texts = [file.read_bytes() for file in sorted(folder.glob("*.md"))]
        return came | {"folder": ""}, texts, study.items(), sheet.read_bytes(), notes, media

    alone, share, sizes = outcome("alone"), second_process.shared, []

    @contextmanager
    def all_done_there(jobs, worthwhile):
        with share([os.getpid, *jobs], worthwhile=True) as (which_process, *started):
            deadline = time.monotonic() + 60
            while which_process() == os.getpid():
                assert time.monotonic() < deadline
                time.sleep(0.02)
            sizes.append(len(jobs))
            yield started

    for module in second_process, csv, decks, exporting:
        monkeypatch.setattr(module, "shared", all_done_there)
    monkeypatch.setattr(decks, "_NOTES_IN_A_JOB", 3)
    monkeypatch.setattr(csv, "_ITEMS_IN_A_JOB", 2)
    assert outcome("shared") == alone
    assert sizes[-4:-1] == [2, 2, 2] and sizes[-1] > 2


def stop_after(monkeypatch, owner, name):
    work = getattr(owner, name)

    def stopping(*arguments, **options):
        work(*arguments, **options)
        monkeypatch.setattr(owner, name, work)
        raise KeyboardInterrupt

    monkeypatch.setattr(owner, name, stopping)


@pytest.mark.parametrize(
    ("owner", "step", "told"),
    [
        (decks, "write_note", ["Cancelled"]),
        (DeckFolder, "add_to_deck", ["Stopped.", "Import it again"]),
        (importing, "store_imported", ["3 events had already been saved", "Import it again"]),
    ],
)
def test_a_stopped_import_says_what_it_left(study, package, monkeypatch, owner, step, told):
    stop_after(monkeypatch, owner, step)
    error = study("import", package, status=130).err
    assert all(words in error for words in told)
    study("import", package)
    assert sum(item["reviews"] for item in study.items("words").values()) == 3


@pytest.mark.parametrize(
    ("name", "owner", "step", "is_written"),
    [
        ("out.apkg", exporting, "keep_wordings", False),
        ("out.csv", Catalogue, "labels", False),
        ("out.csv", export, "export_spreadsheet", True),
    ],
)
def test_a_stopped_export_says_whether_the_file_is_there(
    study, tmp_path, monkeypatch, name, owner, step, is_written
):
    stop_after(monkeypatch, owner, step)
    error = study("export", name, status=130).err
    assert (tmp_path / name).exists() == is_written
    assert ("is complete" if is_written else "Nothing was written") in error
