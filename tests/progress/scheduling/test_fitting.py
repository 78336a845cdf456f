import json
import random
import subprocess
import sys
from datetime import UTC, datetime, timedelta

START = datetime(2025, 1, 1, 12, tzinfo=UTC)


def history(recall_early, recall_late, cards=400):
    """Cards reviewed on a fixed plan by a learner whose memory may change in the last fifth."""
    chance, plan = random.Random(3), []
    for card in range(cards):
        day = chance.randrange(200)
        for gap in (0, 2, 5, 11, 25):
            day += gap
            plan.append((day, f"card-{card}"))
    plan.sort()
    return [
        (
            card,
            (START + timedelta(day)).isoformat(),
            "A"
            if chance.random() < (recall_early if n < 0.8 * len(plan) else recall_late)
            else "B",
        )
        for n, (day, card) in enumerate(plan)
    ]


def first_interval(study):
    study("rate", "hand-gradient", "A", "--at", "2026-10-12T09:00+08:00")
    due = study.items()["hand-gradient"]["due"]
    study("undo")
    return due


def test_too_little_history_says_so(study, backup_of):
    study("import", backup_of(*history(0.99, 0.99, cards=399)))
    assert "Too little history" in study("optimise").out


def test_a_better_fit_is_adopted_and_travels_in_backups(study, backup_of):
    study("import", backup_of(*history(0.99, 0.99)))
    usual = first_interval(study)
    assert "now in use" in study("optimise").out
    fitted = first_interval(study)
    assert fitted > usual
    study("export", "out.json")
    study.move_to("second")
    study("import", "out.json")
    assert first_interval(study) == fitted


def test_a_fit_that_predicts_later_reviews_worse_is_not_adopted(study, backup_of):
    study("import", backup_of(*history(0.99, 0.6)))
    usual = first_interval(study)
    assert "no better" in study("optimise").out
    assert first_interval(study) == usual


def test_a_history_too_long_to_use_whole_is_sampled(study, backup_of, monkeypatch):
    monkeypatch.setattr("study.progress.scheduling.fitting._MOST_RATINGS", 3000)
    study("import", backup_of(*history(0.99, 0.99, cards=800)))
    assert "Fitted on 1,2" in study("optimise").out


def test_a_fitting_for_another_version_of_fsrs_is_kept_and_not_used(study, backup_of, tmp_path):
    usual = first_interval(study)
    fitting = {"id": "f", "type": "fitting", "at": START.isoformat(), "parameters": [-1.5] * 34}
    study("import", backup_of(fitting))
    assert first_interval(study) == usual
    study("export", "out.json")
    assert fitting in json.loads((tmp_path / "out.json").read_bytes())["events"]


def test_only_fitting_needs_the_compiled_library(study, backup_of):
    study("import", backup_of(*history(0.99, 0.99)))
    script = (
        "import sys; sys.modules['fsrs_rs_python'] = None; from study.cli.main import run\n"
        "run('rate hand-gradient A --at 2026-10-12'.split()); run(['optimise'])"
    )
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    assert b"not built for this Python" in result.stderr
    assert study.items()["hand-gradient"]["due"] == "2026-10-14"
