"""What a release has stored opens whole. The files in released/ are never changed."""

import json
import shutil
from pathlib import Path

import pytest

FIRST = Path(__file__).with_name("released") / "1"


@pytest.mark.parametrize("way", ["store", "backup"])
def test_version_one_opens_whole(study, study_home, tmp_path, way):
    study_home.mkdir()
    shutil.copy(FIRST / "settings.toml", study_home)
    if way == "store":
        shutil.copy(FIRST / "progress.sqlite3", study_home)
    else:
        study("import", FIRST / "backup.json")
    study("add", shutil.copy(FIRST / "deck.md", tmp_path))

    items = study.items()
    rated = {
        i["title"] if i["chapter"] == "deck" else id: i["due"]
        for id, i in items.items()
        if i["due"]
    }
    assert rated == {"hand-gradient": "2026-10-25", "What is the rank of a matrix?": "2026-10-13"}
    assert items["ridge"]["suspended"]
    assert len(study.due("--on", "2027-06-01")) == 3
    study("export", "again.json")
    exported, released = (tmp_path / "again.json", FIRST / "backup.json")
    assert (
        json.loads(exported.read_bytes())["events"] == json.loads(released.read_bytes())["events"]
    )
