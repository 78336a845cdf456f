import json
import os
from datetime import UTC, date, datetime

import fsrs
import pytest

from study.workspace.workspace import Workspace

pytestmark = pytest.mark.usefixtures("clock")
DAYS = ["2026-11-01T10:00", "2026-11-04T10:00", "2026-11-20T10:00"]


def standings():
    with Workspace() as workspace:
        return [entry.standing for entry in workspace.catalogue.entries_in("words")]


def events(study, tmp_path):
    (tmp_path / "all.json").unlink(missing_ok=True)
    study("export", "all.json")
    return json.loads((tmp_path / "all.json").read_bytes())["events"]


@pytest.mark.skipif(os.name == "nt", reason="a test cannot set the time zone there")
def test_every_button_schedules_as_fsrs_has_it(study, anki, tmp_path):
    histories, expected = [(2, 2, 2), (3, 3, 3), (4, 4, 4), (4, 1, 2)], []
    for number, buttons in enumerate(histories):
        card, oracle = anki.add(f"Card {number}", "Yes"), fsrs.Card(1)
        for day, button in zip(DAYS, buttons, strict=True):
            anki.review(card, f"{day}:0{number}", button)
            at = datetime.fromisoformat(day).replace(tzinfo=UTC)
            oracle, _ = fsrs.Scheduler().review_card(oracle, fsrs.Rating(button), at)
        expected.append(oracle.stability)
    study("import", anki.package())
    assert [each.stability for each in standings()] == pytest.approx(expected, rel=1e-3)
    first = events(study, tmp_path)[0]
    assert (first["at"], first["grade"], first["seconds"]) == (f"{DAYS[0]}:00+08:00", 2, 4.5)


def test_the_first_scheduler_had_three_buttons_for_learning(study, anki, tmp_path):
    anki.scheduler, card = 1, anki.add("Old", "Yes")
    for day, kind in zip(DAYS, (0, 1, 2), strict=True):
        anki.review(card, day, 2, kind)
    study("import", anki.package(1))
    assert [event["grade"] for event in events(study, tmp_path)] == [3, 2, 3]


@pytest.mark.skipif(os.name == "nt", reason="a test cannot set the time zone there")
def test_changes_by_hand_are_no_reviews_but_a_reset_is_honoured(study, anki):
    moved, reset, relearnt, fresh = cards = [anki.add(name, "Yes") for name in "abcd"]
    for second, card in enumerate(cards[:3]):
        anki.review(card, f"2027-02-27T10:00:0{second}", 4)
    anki.review(moved, "2027-02-27T11:00", 0, kind=4)
    anki.review(reset, "2027-02-27T12:00", 0, kind=4, factor=0)
    anki.review(relearnt, "2027-02-27T13:00", 0, kind=4, factor=0)
    anki.review(relearnt, "2027-02-28T10:00", 3, kind=0)
    anki.review(fresh, "2027-02-28T11:00", 3, kind=0)
    reset["type"] = 0
    came = study("import", anki.package(), "--json").json
    assert (came["reviews"], came["reschedules"]) == (5, 3)
    assert [study("show", id, "--json").json["question"] for id in study.due("words")] == ["b"]
    assert [each.stability for each in standings() if each.due == date(2027, 3, 2).toordinal()] == [
        2.3065
    ] * 2


def test_a_suspension_follows_anki_only_when_it_changes_there(study, anki):
    kept, resumed_here, resumed_there = cards = [anki.add(name, "Yes") for name in "abc"]
    for card in cards:
        card["queue"] = -1
    assert "Suspended, as in Anki: 3 cards" in study("import", anki.package()).out
    study("resume", list(study.items("words"))[1])
    resumed_here["mod"] = resumed_there["mod"] = kept["mod"] + 10**8
    resumed_there["queue"] = 0
    study("import", anki.package())
    assert [each.suspended for each in standings()] == [True, False, False]


def test_two_machines_that_import_one_package_have_each_review_once(study, anki, clock, tmp_path):
    anki.review(anki.add("One", "Yes"), DAYS[0], 3)
    (tmp_path / "shared").mkdir()
    for machine, zone in (("here", "Asia/Shanghai"), ("there", "Europe/Paris")):
        study.move_to(machine)
        clock("2027-03-01T12:00", zone)
        study("import", anki.package())
        study("sync", "shared")
    assert [each.reviews for each in standings()] == [1]


def test_a_cloze_that_hides_nothing_has_its_reviews_once_it_is_mended(study, anki):
    anki.review(anki.add("No gap", kind="Cloze"), DAYS[0], 3)
    came = study("import", anki.package(), "--json").json
    assert (came["cards"], came["reviews"]) == (0, 1)
    anki.notes[0][-1], anki.log = "A {{c1::gap}}\x1f\x1f", []
    study("import", anki.package())
    assert [each.reviews for each in standings()] == [1]


@pytest.mark.skipif(os.name == "nt", reason="a test cannot set the time zone there")
def test_reviews_keep_their_local_time_on_the_day_that_clocks_change(study, anki, clock, tmp_path):
    clock("2027-03-01T12:00", "Europe/Paris")
    card = anki.add("One", "Yes")
    for time in ("2026-10-24T09:30", "2026-10-25T08:30", "2026-10-25T09:30", "2026-10-26T09:30"):
        anki.review(card, time, 3)
    study("import", anki.package())
    times = [event["at"][11:] for event in events(study, tmp_path)]
    assert times == ["03:30:00+02:00", "02:30:00+02:00", "02:30:00+01:00", "02:30:00+01:00"]
