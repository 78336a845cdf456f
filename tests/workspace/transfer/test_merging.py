import json
import tempfile
from datetime import UTC, datetime, timedelta, timezone
from pathlib import Path
from unittest.mock import patch

from hypothesis import given, settings
from hypothesis import strategies as st

from study.home import Home, clear_cache
from study.index.standings import STANDING_COLUMNS
from study.workspace.transfer.backup import export_backup, import_backup
from study.workspace.workspace import Workspace

START = datetime(2026, 10, 12, 9, tzinfo=UTC)
IDS = [f"e{number}" for number in range(12)]
items = st.sampled_from(["one", "two", "三", "four"])
times = st.builds(
    lambda hours, zone: (
        (START + timedelta(hours=hours)).astimezone(timezone(timedelta(minutes=zone))).isoformat()
    ),
    # Ties, ordinary gaps, and clocks that are ten years out.
    st.sampled_from([0, 0, 0, 5, 30, 200, -90_000, 90_000]),
    st.sampled_from([-720, -300, 0, 345, 480, 840]),
)


def event(kind, **fields):
    return st.fixed_dictionaries({"type": st.just(kind), "at": times, "item": items, **fields})


rating = event("rating", rating=st.sampled_from("ABC"))
events = st.one_of(
    rating,
    event("rating", rating=st.just("A"), seconds=st.integers(0, 50), mood=st.text(max_size=3)),
    event("undo", target=st.sampled_from(IDS)),
    event("suspension", suspended=st.booleans()),
    event("rename", alias=items, if_unused=st.booleans()),
    event("distinction", other=items),
    event("explanation", text=st.text(max_size=20)),
    event("from-a-script", anything=st.lists(st.integers(), max_size=2)),
)


def state(workspace):
    return (
        workspace.index._cache.run(
            f"SELECT history, {STANDING_COLUMNS} FROM items WHERE reviews OR suspended"
        ),
        workspace.index._cache.run("SELECT * FROM days WHERE ratings"),
    )


def merged(folder, name, backups):
    home = Home(folder / name, folder / name, folder / name / "cache")
    with Workspace(home) as workspace:
        for backup in backups:
            import_backup(workspace, backup, dry_run=False)
        export_backup(workspace, folder / f"{name}.json")
        step_by_step = state(workspace)
    clear_cache(home.cache)
    with Workspace(home) as workspace:
        workspace.catch_up()
        assert state(workspace) == step_by_step
    return step_by_step, json.loads((folder / f"{name}.json").read_bytes())["events"]


@settings(max_examples=30)
@given(st.lists(events, min_size=len(IDS), max_size=len(IDS)), st.data())
def test_any_order_and_any_repeats_give_one_state_and_lose_nothing(drawn, data):
    everything = [{"id": id, **event} for id, event in zip(IDS, drawn, strict=True)]
    cut = data.draw(st.integers(0, len(IDS)))
    parts = [everything[:cut], everything[cut:], data.draw(st.lists(st.sampled_from(everything)))]
    with tempfile.TemporaryDirectory() as name:
        folder, backups = Path(name), []
        for number, part in enumerate(parts):
            backups.append(folder / f"{number}.json")
            backups[-1].write_text(
                json.dumps({"format": "study-backup", "version": 1, "events": part})
            )
        first = merged(folder, "first", backups)
        with (
            patch.multiple("study.progress.log", _PACKED_FROM=3, _PAGE=5),
            patch("study.progress.batch._RATINGS_IN_A_GROUP", 2),
        ):
            assert merged(folder, "second", data.draw(st.permutations(backups * 2))) == first
            assert merged(folder, "third", [folder / "first.json"]) == first
    assert first[1] == sorted(everything, key=lambda event: event["id"])
