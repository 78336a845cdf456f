import json

import pytest


@pytest.fixture
def own_file(study, tmp_path):
    (tmp_path / "shared").mkdir()
    study("rate", "hand-gradient", "A")
    study("sync", "shared")
    return next((tmp_path / "shared").iterdir())


@pytest.mark.parametrize(
    "spoil",
    [
        lambda data: data.replace(b'"version": 1', b'"version": 2'),
        lambda data: data.replace(b'"A"', b'"D"'),
        lambda data: data.replace(b'"A"', b'"B"'),
        lambda data: data.replace(b'"id":"', b'"id":"other')[:-2],
        lambda data: b"my essay",
    ],
    ids=["newer", "invalid", "conflicting", "cut short with an unknown event", "foreign"],
)
def test_an_unreadable_file_of_this_machine_is_left_and_sync_goes_on(study, own_file, spoil):
    own_file.write_bytes(spoilt := spoil(own_file.read_bytes()))
    study("rate", "auc-calibration", "B")
    for _ in range(2):
        assert "Left for next time" in study("sync").out
    assert own_file.read_bytes() == spoilt
    [next_file] = set(own_file.parent.iterdir()) - {own_file}
    assert b"auc-calibration" in next_file.read_bytes()


@pytest.mark.parametrize("kept", [0, 20, -9])
def test_a_half_written_file_of_this_machine_is_written_again(study, own_file, kept):
    own_file.write_bytes(own_file.read_bytes()[:kept])
    assert "Left" not in study("sync").out
    assert json.loads(own_file.read_bytes())["events"]
