import os

import pytest


@pytest.fixture
def deck(study, tmp_path):
    """Thirty own cards, with the built-in course out of the way."""
    (tmp_path / "deck.md").write_text("".join(f"Q: q{n} {{#c{n}}}\nA: a{n}\n\n" for n in range(30)))
    study("suspend", *{item["chapter"] for item in study.items().values()})
    study("add", "deck.md")
    return [f"c{n}" for n in range(30)]


def test_new_material_comes_in_teaching_order_with_each_exercise_after_its_cards(study, clock):
    course, met = list(study.items()), []
    cards = {id for id, item in study.items().items() if item["kind"] == "card"}
    for day in range(1, 13):
        clock(f"2027-03-{day:02} 12:00")
        new = [item for item in study("due", "--json").json if item["rating"] is None]
        assert sum(item["kind"] == "card" for item in new) <= 12
        assert sum(item["kind"] == "exercise" for item in new) <= 2
        for item in new:
            assert cards.intersection(course[: course.index(item["id"])]) <= set(met)
            met.append(item["id"])
        for id in study.due():
            study("rate", id, "A")
        assert study.due() == []
    assert cards < set(met)


def test_own_notes_share_the_new_cards_with_the_course(study, tmp_path):
    (tmp_path / "deck.md").write_text("".join(f"Q: q{n}\nA: a{n}\n\n" for n in range(30)))
    study("add", "deck.md")
    assert [item["chapter"] for item in study("due", "--json").json].count("deck") == 6


def test_a_backlog_comes_in_portions_longest_overdue_first(
    study, deck, backup_of, settings_file, clock
):
    settings_file("reviews_per_day = 10")
    rated = [(id, f"2027-01-{25 - n:02}T09:00:00+08:00", "A") for n, id in enumerate(deck[:25])]
    study("import", backup_of(*rated))
    assert study.due() == deck[24:14:-1]
    assert "15 more reviews" in study("due").out
    assert study.due("--all") == deck[24::-1]
    for id in study.due():
        study("rate", id, "A")
    assert study.due() == []
    clock("2027-03-02 12:00")
    assert study.due() == deck[14:4:-1]


def test_c_stays_in_todays_queue_and_b_waits_for_tomorrow(study, deck, settings_file, clock):
    settings_file("new_cards_per_day = 2")
    study("rate", "c0", "C")
    study("rate", "c1", "B")
    assert study.due() == ["c0"]
    assert study.due("--on", "2027-03-02") == ["c0", "c1", "c2", "c3"]


def test_suspend_and_resume(study, deck):
    study("suspend", "c0")
    assert "c0" not in study.due() and study.items()["c0"]["suspended"]
    study("resume", "c0")
    assert study.due()[0] == "c0"


def test_an_item_that_keeps_getting_c_points_to_its_section(study):
    outputs = [study("rate", "hand-gradient", "C").out for _ in range(3)]
    assert ["logistic-decisions#likelihood" in out for out in outputs] == [False, False, True]


@pytest.mark.skipif(os.name == "nt", reason="a test cannot set the time zone there")
def test_daylight_saving_neither_skips_nor_repeats_a_day(study, deck, clock):
    for eve, morning in (("2027-03-13", "2027-03-14"), ("2027-11-06", "2027-11-07")):
        clock(f"{eve} 22:00", "America/New_York")
        study("rate", "c0", "C")
        study("rate", "c0", "A")
        clock(f"{morning} 03:30", "America/New_York")
        assert "c0" not in study.due()
        clock(f"{morning} 04:00", "America/New_York")
        assert "c0" in study.due()


@pytest.mark.skipif(os.name == "nt", reason="a test cannot set the time zone there")
def test_a_flight_west_does_not_repeat_a_day(study, deck, settings_file, clock):
    settings_file("new_cards_per_day = 1")
    clock("2027-03-02 08:00", "Asia/Tokyo")
    study("rate", "c0", "B")
    clock("2027-03-01 20:00", "Pacific/Honolulu")
    assert study.due() == []
    clock("2027-03-03 09:00", "Pacific/Honolulu")
    assert study.due() == ["c0", "c1"]


def test_a_rating_from_a_fast_clock_does_not_hide_its_item(study, deck, clock):
    clock("2037-03-01 12:00")
    study("rate", "c9", "A")
    clock("2027-03-01 12:00")
    assert study.due()[0] == "c9"
    study("rate", "c9", "B")
    item = study.items()["c9"]
    assert (item["rating"], item["due"], item["reviews"]) == ("B", "2027-03-02", 2)
    assert "c9" not in study.due()


def test_retention_and_the_start_of_the_day_reschedule_what_is_there(study, settings_file):
    study("rate", "hand-gradient", "A", "--at", "2026-10-12T05:00+08:00")
    assert study.items()["hand-gradient"]["due"] == "2026-10-14"
    settings_file("day_starts_at = 6\nretention = 0.8")
    assert "2026-10-17" <= study.items()["hand-gradient"]["due"] <= "2026-10-21"


def test_a_rating_from_a_slow_clock_does_not_rewrite_the_past(study, deck, clock):
    for day in ("2026-10-01", "2026-10-03", "2026-10-14", "2026-11-29"):
        study("rate", "c0", "A", "--at", day)
        study("rate", "c1", "A", "--at", day)
    clock("2020-01-01 12:00")
    study("rate", "c0", "A")
    clock("2027-03-01 12:00")
    assert "c0" in study.due()
    study("rate", "c0", "A")
    study("rate", "c1", "A")
    items = study.items()
    assert items["c0"]["due"] == items["c1"]["due"]
    assert min(study("stats", "--json").json["calendar"]) == "2026-10-01"


def test_the_day_begun_before_a_flight_west_goes_on_through_further_ratings(study, deck, clock):
    clock("2027-03-02 09:00", "Asia/Shanghai")
    study("rate", "c0", "C")
    clock("2027-03-01 20:00", "America/Los_Angeles")
    study("rate", "c1", "A")
    assert study.due()[0] == "c0" and study.items()["c1"]["due"] == "2027-03-04"


def test_resume_wins_over_a_suspension_from_a_fast_clock(study, deck, backup_of):
    future = {"id": "z", "type": "suspension", "item": "c0", "suspended": True}
    study("import", backup_of(future | {"at": "2099-01-01T00:00:00Z"}))
    study("resume", "c0")
    assert study.items()["c0"]["suspended"] is False


def test_an_earlier_days_c_waits_its_turn_while_todays_comes_beyond_the_limit(
    study, deck, backup_of, settings_file, clock
):
    settings_file("reviews_per_day = 2")
    rated = [(id, f"2027-02-{10 + n}T09:00:00+08:00", "C") for n, id in enumerate(deck[:5])]
    study("import", backup_of(*rated))
    assert study.due() == ["c0", "c1"]
    study("rate", "c4", "C")
    assert study.due() == ["c4", "c0"]
    study("rate", "c0", "A")
    assert study.due() == ["c4"]


def test_reviews_new_cards_and_exercises_each_use_up_their_own_limit(
    study, deck, backup_of, settings_file, clock
):
    settings_file("reviews_per_day = 2\nnew_cards_per_day = 2\nexercises_per_day = 1")
    study("import", backup_of(*((id, "2027-02-01T09:00:00+08:00", "B") for id in deck[:2])))
    study("resume", "loss-grad")
    assert set(study.due()) == {"c0", "c1", "c2", "c3", "loss-grad"}
    study("rate", "c29", "A")
    assert set(study.due()) == {"c0", "c1", "c2", "loss-grad"}
    other = next(
        id for id, item in study.items().items() if item["kind"] == "exercise" and id != "loss-grad"
    )
    study("rate", other, "A")
    assert study.due() == ["c0", "c1", "c2"]
    study("rate", "c0", "A")
    assert study.due() == ["c1", "c2"]
