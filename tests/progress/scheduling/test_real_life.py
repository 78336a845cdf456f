"""Spread, mixing, siblings, rests and a date to know a chapter by, through the command line."""

import json
import tempfile
from datetime import date, timedelta
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from study.home import Home
from study.progress.scheduling.spread import spread
from study.workspace import ratings
from study.workspace.transfer.backup import import_backup
from study.workspace.workspace import Workspace

SIBLINGS = """C: [Paris] lies on the [Seine], in [France].

Q: dog
A: chien

Q: chien
A: dog

Q: The sky is […]
A: blue

Q: The sea is […]
A: blue
"""


@pytest.fixture
def notes(study, tmp_path, clock):
    study("suspend", *{item["chapter"] for item in study.items().values()})

    def add(text=20, name="deck.md"):
        if isinstance(text, int):
            text = "".join(f"Q: q{n} {{#{name[0]}{n}}}\nA: a{n}\n\n" for n in range(text))
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, "utf-8")
        study("add", name)
        return list(study.items(Path(name).stem))

    return add


def live(clock, first, days):
    """Works through each day's queue, opening it anew for every card. Yields what was asked."""
    for day in range(days):
        clock(f"{date.fromisoformat(first) + timedelta(day)} 12:00")
        asked = []
        while True:
            with Workspace() as workspace:
                workspace.refresh()
                if not (items := workspace.queue().items):
                    break
                ratings.rate(workspace, workspace.item(items[0]), "A")
                asked.append(items[0])
        yield asked


@given(st.integers(1, 36_500), st.text(min_size=1))
def test_a_spread_is_small(interval, id):
    assert abs(spread(interval, id) - interval) <= (interval > 2) * max(1, interval // 4)


def test_a_spread_is_even_and_the_same_in_every_release():
    days = [spread(46, f"{number:04x}") for number in range(9000)]
    assert set(days) == set(range(42, 51)) and all(900 < days.count(d) < 1100 for d in set(days))
    assert [spread(11, id) for id in ("0000", "beef", "a rating")] == [11, 10, 12]


def test_cards_learnt_together_return_apart_on_the_day_that_was_offered(study, notes, clock):
    ids = notes(12)
    list(live(clock, "2027-03-01", 1))
    clock("2027-03-03 12:00")
    with Workspace() as workspace:
        workspace.refresh()
        offers = [ratings.next_days(workspace, workspace.item(id), practice=False) for id in ids]
    list(live(clock, "2027-03-03", 1))
    dues = [date.fromisoformat(item["due"]).toordinal() for item in study.items("deck").values()]
    assert dues == [offer["A"] for offer in offers] and len(set(dues)) >= 4


def test_ratings_from_before_the_spread_keep_their_dates(study, notes, backup_of):
    ids = notes()
    rated = [(id, f"2027-01-{day}T12:00:00+08:00", "A") for id in ids for day in ("01", "03")]
    study("import", backup_of(*rated))
    assert {item["due"] for item in study.items("deck").values()} == {"2027-01-14"}


def test_due_cards_are_mixed_alike_at_each_start_and_anew_each_day(study, notes, backup_of):
    ids = notes()
    study("import", backup_of(*((id, "2027-01-01T12:00:00+08:00", "A") for id in ids)))
    order = study.due()
    assert sorted(order) == sorted(ids) and order not in (ids, sorted(ids))
    assert study.due("--on", "2027-03-02") != order
    study("rate", order[0], "A")
    assert study.due() == order[1:]


def test_siblings_never_share_a_day_and_each_gets_its_turn(notes, clock):
    ids = notes(SIBLINGS)
    days = list(live(clock, "2027-03-01", 8))
    assert days[0] == [ids[0], ids[3], ids[5], ids[6]]
    for asked in days:
        assert len(set(asked) & set(ids[:3])) <= 1 and len(set(asked) & set(ids[3:5])) <= 1
    assert {id for asked in days for id in asked} == set(ids)


def test_siblings_that_wait_hold_up_no_other_card(study, notes, backup_of, settings_file):
    settings_file("reviews_per_day = 3")
    clozes = "".join(f"C: {n}: " + " ".join(f"[w{k}]" for k in range(9)) + "\n\n" for n in range(3))
    ids = notes(clozes + "Q: new\nA: card\n")
    study("import", backup_of(*((id, "2027-01-01T12:00:00+08:00", "A") for id in ids[:-1])))
    assert sorted(ids.index(id) // 9 for id in study.due()) == [0, 1, 2, 3]
    assert "more review" not in study("due").out


def test_a_c_comes_back_today_and_its_sibling_only_after_an_undo(study, notes):
    first, second = notes("C: [one] and [two]")
    study("rate", second, "C")
    assert study.due() == [second]
    study("undo")
    assert study.due() == [first]


def test_due_takes_chapters_files_and_folders(study, notes, tmp_path):
    deck, other = notes(), notes(name="more/other.md")
    assert study.due("deck") == deck[:12]
    assert study.due("more") == study.due(tmp_path / "more" / "other.md") == other[:12]
    study("rate", "d19", "C")
    assert study.due("other") == other[:11] and study.due("deck", "more") == study.due()
    (tmp_path / "loose.md").write_text("Q: a\nA: b\n")
    assert "study add loose.md" in study("due", "loose.md", status=2).err
    assert "deck" in study("due", "dekc", status=2).err


def test_an_item_that_keeps_failing_is_offered_an_edit_and_a_rest(study, notes, clock):
    notes(1)
    study("rest", "d0", status=2)
    told = [study("rate", "d0", "C").out for _ in range(3)]
    assert "study rest" not in told[1] and "study rest d0" in told[2] and "deck.md:1" in told[2]
    study("rest", "d0")
    assert study.due() == study.due("--on", "2027-03-07") == []
    assert study.due("--on", "2027-03-08") == ["d0"]
    study("undo")
    assert study.due() == ["d0"]


def test_a_date_adds_reviews_until_the_chapter_is_known(study, notes, clock):
    def least_recall(*focus):
        study.move_to(f"machine{len(focus)}")
        study("suspend", *{item["chapter"] for item in study.items().values()})
        clock("2027-03-01 12:00")
        notes()
        told = study("focus", "deck", *focus).out
        list(live(clock, "2027-03-01", 10))
        clock("2027-03-11 12:00")
        return min(item["recall"] for item in study.items("deck").values()), told

    (usual, _), (dated, told) = least_recall(), least_recall("--by", "2027-03-11")
    assert usual < 0.94 and dated > 0.975 and "is in reach" in told


def test_ending_the_focus_gives_the_usual_dates_back(study, notes, backup_of):
    ids = notes(3)
    rated = [(id, f"2027-02-{day}T12:00:00+08:00", "A") for id in ids for day in (24, 26)]
    study("import", backup_of(*rated))
    usual = study.items()
    study("focus", "deck", "--by", "2027-03-05")
    assert study.items()["d0"]["due"] < "2027-03-05" < usual["d0"]["due"]
    study("focus", "--none")
    assert study.items() == usual


def test_a_date_out_of_reach_says_what_would_do_and_that_does(study, notes, clock, settings_file):
    notes(60)
    told = study("focus", "deck", "--by", "2027-03-06").out
    assert "out of reach" in told and "2027-03-08" in told and "new_cards_per_day = 20" in told
    assert "is in reach" in study("focus", "deck", "--by", "2027-03-08").out
    settings_file("new_cards_per_day = 20")
    assert "is in reach" in study("focus", "deck", "--by", "2027-03-06").out
    list(live(clock, "2027-03-01", 5))
    assert all(item["reviews"] >= 2 for item in study.items("deck").values())
    study("focus", "deck", "--by", "2027-02-01", status=2)
    study("focus", "deck", "--by", "soon", status=2)


_IDS = [f"e{number}" for number in range(14)]
_TIMES = st.sampled_from([f"2027-02-{day:02}T09:00:00+08:00" for day in (1, 1, 3, 14, 20, 28)])


def _event(kind, **fields):
    return st.fixed_dictionaries({"type": st.just(kind), "at": _TIMES, **fields})


_ITEMS = st.sampled_from(["hand-gradient", "gradient-form", "loss-grad", "sigmoid"])
_EVENTS = st.one_of(
    *[
        _event(
            "rating",
            item=_ITEMS,
            rating=st.sampled_from("AAABC"),
            spread=st.booleans(),
            passed=st.booleans(),
        )
    ]
    * 2,
    _event("rest", item=_ITEMS, days=st.integers(1, 30), rating_id=st.sampled_from(_IDS)),
    _event("undo", item=_ITEMS, target=st.sampled_from(_IDS)),
    _event(
        "focus",
        chapter=st.sampled_from(["logistic-decisions", "logistic-intro", ""]),
        by=st.sampled_from([None, "2027-02-22", "2027-03-02", "2027-03-09"]),
    ),
)


@settings(max_examples=12)
@given(st.lists(_EVENTS, min_size=8, unique_by=repr, max_size=len(_IDS)), st.data())
def test_any_order_of_merging_gives_the_same_dates_and_queue(events, data):
    def schedule(folder, batches):
        with Workspace(Home(folder, folder, folder / "cache")) as workspace:
            for batch in batches:
                document = {"format": "study-backup", "version": 1, "events": batch}
                (folder / "in.json").write_text(json.dumps(document))
                workspace.refresh()
                import_backup(workspace, folder / "in.json", dry_run=False)
            workspace.refresh()
            entries = workspace.catalogue.entries(workspace.catalogue.search(""))
            return entries, workspace.queue(date(2027, 3, 1).toordinal())

    events = [event | {"id": id} for event, id in zip(events, _IDS, strict=False)]
    one_by_one = [[event] for event in data.draw(st.permutations(events))]
    with tempfile.TemporaryDirectory() as one, tempfile.TemporaryDirectory() as other:
        assert schedule(Path(one), [events]) == schedule(Path(other), one_by_one)
