import io
import json
from contextlib import redirect_stderr, redirect_stdout
from datetime import datetime
from typing import NamedTuple
from zoneinfo import ZoneInfo

import pytest
import time_machine
from hypothesis import settings

from study.cli.main import run
from study.language import use_language

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def study_home(tmp_path, monkeypatch):
    """Keeps every test away from a real user's data, and in English unless it asks."""
    home = tmp_path / "home"
    monkeypatch.setenv("STUDY_HOME", str(home))
    monkeypatch.setenv("STUDY_LANG", "en")
    use_language("en")
    return home


class Run(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


class CommandLine:
    """Runs `study` in this process. A status other than the expected one fails the test."""

    def __init__(self, monkeypatch, folder):
        self._monkeypatch, self._folder = monkeypatch, folder

    def __call__(self, *arguments, status=0):
        with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err:
            result = Run(run(list(map(str, arguments))), out.getvalue(), err.getvalue())
        assert result.status == status, result
        return result

    def move_to(self, machine):
        self._monkeypatch.setenv("STUDY_HOME", str(self._folder / machine))

    def items(self, *arguments):
        return {item["id"]: item for item in self("list", "--json", *arguments).json}

    def due(self, *arguments):
        return [item["id"] for item in self("due", "--json", *arguments).json]


@pytest.fixture
def study(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    return CommandLine(monkeypatch, tmp_path)


@pytest.fixture
def clock():
    """Sets the time, and with it the time zone."""
    with time_machine.travel(
        datetime(2027, 3, 1, 12, tzinfo=ZoneInfo("Asia/Shanghai"))
    ) as traveller:

        def set_to(time, zone="Asia/Shanghai"):
            traveller.move_to(datetime.fromisoformat(time).replace(tzinfo=ZoneInfo(zone)))

        yield set_to


@pytest.fixture
def settings_file(study_home):
    def write(text):
        study_home.mkdir(exist_ok=True)
        (study_home / "settings.toml").write_text(text, "utf-8")

    return write


@pytest.fixture
def backup_of(tmp_path):
    """Writes a backup of (item, time, letter) ratings, and of any whole events."""

    def write(*events, name="given.json"):
        events = [
            event
            if isinstance(event, dict)
            else dict(
                zip(("item", "at", "rating"), event, strict=True), id=" ".join(event), type="rating"
            )
            for event in events
        ]
        document = {"format": "study-backup", "version": 1, "events": events}
        (tmp_path / name).write_text(json.dumps(document, ensure_ascii=False, indent=1), "utf-8")
        return tmp_path / name

    return write
