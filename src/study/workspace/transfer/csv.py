"""The history of ratings as a CSV file that spreadsheets open safely."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from contextlib import closing
from functools import cache, partial
from pathlib import Path

import msgspec

from study.files import replacing
from study.progress.days import Day, date_of
from study.progress.events import Response
from study.progress.log import Log
from study.progress.scheduling.replay import DayRating, steps_of
from study.second_process import shared
from study.text import printable
from study.ticker import Ticker, silent, stage
from study.workspace.workspace import Workspace

_COLUMNS = ("time", "day", "id", "kind", "chapter", "title", "rating", "seconds", "practice")
_RESPONSE_COLUMNS = ("typed", "right", "ticked", "missed")
# Without the byte order mark, Excel reads the Chinese in the system's own encoding.
_ENCODING = "utf-8-sig"
_PAGE = 20_000
_ITEMS_IN_A_JOB = 2000
_EVENTS_WORTH_SHARING = 200_000
_FRACTION = re.compile(rb"\.\d+")
_NO_RESPONSE = b'"","","",""'


def is_spreadsheet_export(path: Path) -> bool:
    """Earlier releases wrote no response columns."""
    names = (_COLUMNS, _COLUMNS + _RESPONSE_COLUMNS)
    with path.open("rb") as file:
        return file.readline(1000) in [f"{','.join(each)}\r\n".encode(_ENCODING) for each in names]


def export_spreadsheet(workspace: Workspace, path: Path, tick: Ticker = silent) -> int:
    """One row for each rating that stands, oldest first. Returns how many."""
    log, labels = workspace.log, workspace.catalogue.labels()
    size, day_starts_at = log.size(), workspace.settings.day_starts_at
    ids = sorted(set(map(log.aliases(size).item, log.keys())))
    read = partial(_timed_rows, log.path, size, day_starts_at)
    jobs = [
        partial(
            read, {id: labels.get(id) or [id, "", "", ""] for id in ids[at : at + _ITEMS_IN_A_JOB]}
        )
        for at in range(0, len(ids), _ITEMS_IN_A_JOB)
    ]
    times: list[float] = []
    rows: list[bytes] = []
    with shared(jobs, worthwhile=size > _EVENTS_WORTH_SHARING) as started:
        for done, job in enumerate(started):
            stage(tick, 0, 0.7)(done, len(jobs))
            more_times, more_rows = job()
            times += more_times
            rows += more_rows
    order = sorted(range(len(rows)), key=times.__getitem__)
    with replacing(path) as file:
        file.write(f"{','.join(_COLUMNS + _RESPONSE_COLUMNS)}\r\n".encode(_ENCODING))
        for start in range(0, len(rows), _PAGE):
            stage(tick, 0.7, 1)(start, len(rows))
            file.write(b"".join([rows[at] for at in order[start : start + _PAGE]]))
    return len(rows)


def _timed_rows(
    log_file: Path, size: int, day_starts_at: int, labels: Mapping[str, Sequence[str]]
) -> tuple[list[float], list[bytes]]:
    """The times and the rows of these histories' ratings, when the log had `size` events."""
    times: list[float] = []
    rows: list[bytes] = []
    with closing(Log(log_file, may_create=False)) as log:
        for id, events in log.histories(labels, size):
            if steps := steps_of(events, day_starts_at):
                times += [step.rating.at.timestamp() for step in steps]
                rows += _rows(",".join(map(_text_cell, labels[id])).encode(), steps)
    return times, rows


def _rows(about: bytes, steps: Sequence[DayRating]) -> list[bytes]:
    """One item's rows. `isoformat` and the csv module would take three times as long."""
    ratings = [step.rating for step in steps]
    moments = _FRACTION.sub(b"", msgspec.json.encode([rating.at for rating in ratings]))
    durations = msgspec.json.encode([rating.seconds or "" for rating in ratings])
    times, seconds = moments[1:-1].replace(b"Z", b"+00:00").split(b","), durations[1:-1].split(b",")
    return [
        b'%b,%b,%b,"%b",%b,%d,%b\r\n'
        % (
            time,
            _day_cell(step.day),
            about,
            rating.rating.encode(),
            duration,
            rating.practice,
            _response_cells(rating.response) if rating.response else _NO_RESPONSE,
        )
        for time, duration, step, rating in zip(times, seconds, steps, ratings, strict=True)
    ]


@cache
def _day_cell(day: Day) -> bytes:
    return f'"{date_of(day)}"'.encode()


def _response_cells(response: Response) -> bytes:
    right = '""' if response.right is None else f"{response.right:d}"
    points = (_text_cell("\n".join(each)) for each in (response.ticked, response.missed))
    return ",".join((_text_cell(response.text), right, *points)).encode()


def _text_cell(text: str) -> str:
    """Always quoted, so that a spreadsheet which splits at semicolons finds no new cell in it."""
    text = printable(text).replace('"', '""')
    opening = unicodedata.normalize("NFKC", text.lstrip()[:1])
    # A leading apostrophe keeps a spreadsheet from reading the cell as a formula.
    return f'"\'{text}"' if opening in ("=", "+", "-", "@") else f'"{text}"'
