import random
from datetime import UTC, datetime, timedelta

START = datetime(2025, 1, 1, 12, tzinfo=UTC)


def history(recall_early, recall_late):
    """Cards reviewed on a fixed plan by a learner whose memory may change in the last fifth."""
    chance, plan = random.Random(3), []
    for card in range(200):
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


def test_too_little_history_says_so(study):
    study("rate", "hand-gradient", "A")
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
    monkeypatch.setattr("study.progress.scheduling.fitting._MOST_RATINGS", 900)
    study("import", backup_of(*history(0.99, 0.99)))
    assert "Fitted on 3" in study("optimise").out
