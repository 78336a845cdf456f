import shutil
from pathlib import Path


def test_a_chapter_is_checked_by_its_id_or_its_path(study):
    study("new", "notes/cycling")
    study("add", "notes")
    by_id = study("check", "cycling").out
    assert "1 chapter" in by_id
    assert by_id == study("check", "notes/cycling").out
    assert "Did you mean cycling?" in study("check", "cyclign", status=2).err


def test_exercises_are_proved_together_and_reported_in_order(study, monkeypatch, tmp_path):
    monkeypatch.setattr("os.cpu_count", lambda: 2)
    study("new", "cycling")
    first = Path("cycling/exercises/cycling-trip")
    second = shutil.copytree(first, first.with_name("cycling-walk"))
    done = f"from pathlib import Path\ndone = Path({str(tmp_path / 'done')!r})\n"
    # The first cannot end until the second has run.
    wait = "import time\nwhile not done.exists(): time.sleep(0.05)\nraise ValueError('first')"
    (first / "checks.py").write_text(done + wait, encoding="utf-8")
    (second / "checks.py").write_text(done + "done.touch()\nraise ValueError('second')", "utf-8")
    out = study("check", "cycling", status=1).out
    assert out.index("ValueError: first") < out.index("ValueError: second")
