import csv
import json
import sqlite3
import zipfile
from contextlib import closing

import pytest

from study.progress.log import Log

RATED = ("hand-gradient", "2026-10-12T09:00:00+08:00", "A")
EVENT = {"id": "x", "type": "rating", "item": "hand-gradient", "at": RATED[1], "rating": "A"}


def test_the_documented_backup_imports_once_however_often_it_is_given(study, backup_of):
    backup = backup_of(RATED)
    assert "1 rating" in study("import", backup).out
    assert "nothing new" in study("import", backup).out
    item = study.items()["hand-gradient"]
    assert (item["rating"], item["due"], item["reviews"]) == ("A", "2026-10-14", 1)


def test_a_dry_run_says_what_would_change_and_changes_nothing(study, backup_of):
    out = study("import", backup_of(RATED, ("elsewhere", RATED[1], "B")), "--dry-run").out
    assert "2 ratings" in out and "hand-gradient" in out and "1 item" in out
    assert study.items()["hand-gradient"]["reviews"] == 0


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030"])
def test_a_backup_saved_again_in_another_encoding_imports_whole(study, backup_of, encoding):
    text = "数据可分时，损失的下确界是零，但没有任何有限的参数能取到它。"
    backup = backup_of(EVENT | {"type": "explanation", "text": text})
    backup.write_bytes(backup.read_text("utf-8").replace("\n", "\r\n").encode(encoding))
    study("import", backup)
    assert study("history", "hand-gradient", "--json").json[0]["text"] == text


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (lambda text: text[:-20], "truncated"),
        (lambda text: "", "not a study backup"),
        (lambda text: '{"cards": []}', "not a study backup"),
        (lambda text: "[" * 100_000, "not a study backup"),
        (lambda text: text.replace('"version": 1', '"version": 2'), "newer release"),
        (lambda text: text.replace('"B"', '"D"'), "given.json:12: event 2"),
        (lambda text: text.replace('"B"', "B"), "given.json:17"),
        (lambda text: text.replace('"B"', '"B", "x":' + "[" * 500 + "]" * 500), "nested"),
        (lambda text: text.replace('"y"', r'"y\u0000"'), "NUL"),
        (lambda text: text.replace('"rating",', '"ｒating.",'), "event 1"),
        (lambda text: text.replace("+08:00", ""), "timezone"),
        (lambda text: text.replace("2026", "0001"), "year"),
        (lambda text: text.replace('"y"', '"x"'), "two different events"),
        (lambda text: text.replace('"rating",', '"Rating",'), "event 1"),
    ],
)
def test_a_bad_backup_is_refused_whole_with_the_reason(study, backup_of, spoil, reason):
    backup = backup_of(EVENT, EVENT | {"id": "y", "rating": "B"})
    backup.write_text(spoil(backup.read_text()), "utf-8")
    assert reason in study("import", backup, status=2).err
    assert study.items()["hand-gradient"]["reviews"] == 0


def test_an_old_backup_does_not_bring_back_an_undone_rating(study):
    study("rate", "hand-gradient", "A")
    study("export", "old.json")
    study("undo")
    study("import", "old.json")
    study("export", "new.json")
    assert study.items()["hand-gradient"]["rating"] is None
    study.move_to("second")
    study("import", "new.json")
    study("import", "old.json")
    assert study.items()["hand-gradient"]["rating"] is None


@pytest.mark.parametrize("name", ["essay.json", "essay.csv", "essay.apkg"])
def test_export_replaces_its_own_files_and_no_others(study, tmp_path, name):
    study("export", name)
    study("export", name)
    (tmp_path / name).write_text("my essay")
    assert "not replaced" in study("export", name, status=2).err
    assert (tmp_path / name).read_text() == "my essay"


def test_export_does_not_replace_a_backup_that_knows_more(study, backup_of):
    backup = backup_of(RATED)
    before = backup.read_bytes()
    assert "import it first" in study("export", backup, status=2).err
    assert backup.read_bytes() == before


def test_the_learner_is_reminded_of_an_old_export(study, clock):
    study("rate", "hand-gradient", "A")
    assert "export" not in study("due").err
    clock("2027-03-20 12:00")
    assert "not exported a backup yet" in study("due").err
    study("export")
    assert "export" not in study("due").err
    clock("2027-03-21 12:00")
    study("rate", "hand-gradient", "A")
    clock("2027-04-08 12:00")
    assert "19 days" in study("due").err


def test_sync_keeps_machines_in_step_and_a_half_copied_file_harms_nothing(study, tmp_path):
    (shared := tmp_path / "shared").mkdir()
    study("rate", "hand-gradient", "A")
    study("sync", shared)
    [first] = shared.iterdir()
    whole = first.read_bytes()
    first.write_bytes(whole[:-9])

    study.move_to("second")
    study("rate", "auc-calibration", "B")
    assert "truncated" in study("sync", shared).out
    assert first.read_bytes() == whole[:-9] and study.items()["hand-gradient"]["reviews"] == 0
    first.write_bytes(whole)
    study("sync")
    assert first.read_bytes() == whole and len(list(shared.iterdir())) == 2
    second = study.items()

    study.move_to("home")
    study("sync")
    assert study.items() == second and second["hand-gradient"]["reviews"] == 1


def test_the_spreadsheet_keeps_chinese_and_has_no_formula(study, tmp_path, backup_of):
    (tmp_path / "=deck.md").write_text("Q: =SUM(A1) 是什么？ {#sum}\nA: 公式\n", "utf-8")
    study("add", "=deck.md")
    study("rate", "sum", "B")
    study("rate", "sum", "C")
    study("undo")
    study("import", backup_of(("@cmd", RATED[1], "A")))
    assert "not a backup" in study("export", "history.csv").out
    data = (tmp_path / "history.csv").read_bytes()
    rows = list(csv.DictReader(data.decode("utf-8-sig").splitlines()))
    assert data.startswith(b"\xef\xbb\xbf")
    assert [(row["id"], row["title"], row["rating"]) for row in rows] == [
        ("'@cmd", "", "A"),
        ("sum", "'=SUM(A1) 是什么？", "B"),
    ]
    assert not [cell for row in rows for cell in row.values() if cell.startswith(tuple("=+-@"))]


def test_anki_notes_keep_their_guids_through_an_edit(study, tmp_path):
    def exported():
        assert "not a backup" in study("export", "cards.apkg").out
        with zipfile.ZipFile(tmp_path / "cards.apkg") as package:
            collection = package.extract("collection.anki2", tmp_path)
        with closing(sqlite3.connect(collection)) as connection:
            return dict(connection.execute("SELECT guid, flds FROM notes"))

    deck = tmp_path / "deck.md"
    deck.write_text("Q: Is <b> bold when $a<b$ holds?\nH: Look closely\nA: It is onyl text.\n")
    study("add", deck)
    first = exported()
    deck.write_text(deck.read_text().replace("onyl", "only") + "\n")
    second = exported()
    [changed] = [fields for guid, fields in second.items() if fields != first[guid]]
    assert first.keys() == second.keys()
    assert all(part in changed for part in ("&lt;b&gt;", r"\(a&lt;b\)", "Look closely", "only"))


def test_a_backup_is_one_readable_document(study, tmp_path):
    study("explain", "logistic-transfer", "没有有限的最优解")
    study("export", "out.json")
    text = (tmp_path / "out.json").read_text("utf-8")
    assert "没有有限的最优解" in text
    assert json.loads(text).keys() == {"format", "version", "events"}


@pytest.mark.parametrize(
    "at",
    [
        "2026-10-12T09:00+08:00",
        "2026-10-12T09+08",
        "2026/10/12 9:00+0800",
        "2026年10月12日 09：00+08:00",
        "2026-10-12t01:00z",
    ],
)
def test_a_backup_takes_the_times_that_the_command_line_takes(study, backup_of, at):
    study("rate", "ridge", "A", "--at", at)
    backup = backup_of(EVENT | {"at": at, "mood": [1]}, {"id": "y", "type": "other", "at": at})
    study("import", backup)
    assert "nothing new" in study("import", backup).out
    imported, typed = (study("history", id, "--json").json for id in ("hand-gradient", "ridge"))
    assert imported[0]["at"] == typed[0]["at"]


@pytest.mark.parametrize("at", ["2026-10-12T09:00", "2026-10-12", "2026-10-12T25:00+08:00", 5])
def test_a_time_in_a_backup_needs_a_clock_and_an_offset(study, backup_of, at):
    assert "event 1" in study("import", backup_of(EVENT | {"at": at}), status=2).err


@pytest.mark.parametrize("command", [["import", "given.study.json"], ["sync", "."]])
@pytest.mark.parametrize(("during", "saved"), [("insert", 0), ("keys", 1)])
def test_an_interrupted_import_says_what_it_saved(
    study, backup_of, monkeypatch, command, during, saved
):
    study("due")
    backup_of(RATED, name="given.study.json")
    work = getattr(Log, during)

    def interrupted(log, *arguments, **options):
        result = work(log, *arguments, **options)
        if log.size():
            raise KeyboardInterrupt
        return result

    with monkeypatch.context() as patch:
        patch.setattr(Log, during, interrupted)
        error = study(*command, status=130).err
    assert ("1 event had already been saved" if saved else "Cancelled") in error
    assert study.items()["hand-gradient"]["reviews"] == saved


def test_a_tilde_that_the_shell_left_alone_is_the_users_folder(study, tmp_path, monkeypatch):
    (user := tmp_path / "user").mkdir()
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(user))
    (user / "solution.py").write_text("x = 1\n")
    for command in ("export", "import", "recover"):
        study(command, "~/out.json")
    study("sync", "~")
    study("submit", "loss-grad", "~/solution.py", status=1)
    assert len(list(user.glob("*.json"))) == 2


def test_an_import_names_own_cards_by_their_ids(study, tmp_path):
    (tmp_path / "deck.md").write_text("Q: What is the rank? {#rank}\nA: A dimension\n")
    study("add", "deck.md")
    study("rate", "rank", "A")
    study("export", "out.json")
    study.move_to("second")
    assert study("import", "out.json", "--dry-run", "--json").json["items"] == ["rank"]
    assert "Not in your notes here: 1 item" in study("import", "out.json", "--dry-run").out
    study("add", "deck.md")
    assert "Not in" not in study("import", "out.json", "--dry-run").out
    assert "Not in" not in study("import", "out.json").out
