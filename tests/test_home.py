import os

import pytest

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")


@pytest.fixture(autouse=True)
def usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


def use(study):
    study("settings")
    study("add", "--trust", "deck.md")
    study("start", "loss-grad")
    study("rate", "hand-gradient", "A")


def open_to_others(folder):
    return {path for path in (folder, *folder.rglob("*")) if path.stat().st_mode & 0o077}


@pytest.fixture(autouse=True)
def deck(tmp_path):
    (tmp_path / "deck.md").write_text("Q: a?\nA: b\n")


def test_a_new_home_is_the_owners_alone(study, study_home, backup_of):
    use(study)
    study("import", backup_of(("ridge", "2026-10-12T09:00:00+08:00", "A")))
    assert open_to_others(study_home) == set()
    (study_home / "progress.sqlite3").unlink()
    study("recover")
    assert open_to_others(study_home) == set()


def test_a_home_that_the_first_release_made_is_closed_to_others(study, study_home):
    use(study)
    for path in (study_home, *study_home.rglob("*")):
        path.chmod(0o755 if path.is_dir() else 0o644)
    study("due")
    assert open_to_others(study_home) == set()


def test_folders_that_hold_other_things_keep_their_modes(study, study_home):
    others = [study_home / name for name in (".profile", "work/job/plan.txt", "backups/photos.tar")]
    for file in others:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.touch()
    before = open_to_others(study_home)
    use(study)
    (study_home / "progress.sqlite3").chmod(0o644)
    study("due")
    assert open_to_others(study_home) == before
