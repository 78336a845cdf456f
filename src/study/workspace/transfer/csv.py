"""The history of ratings as a CSV file that spreadsheets open safely."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import msgspec

from study.files import replacing
from study.progress.days import Day, date_of
from study.progress.events import Response
from study.progress.scheduling.replay import DayRating, steps_of
from study.text import printable
from study.ticker import Ticker, silent, stage
from study.workspace.workspace import Workspace

_COLUMNS = ("time", "day", "id", "kind", "chapter", "title", "rating", "seconds", "practice")
_RESPONSE_COLUMNS = ("typed", "right", "ticked", "missed")
# Without the byte order mark, Excel reads the Chinese in the system's own encoding.
_ENCODING = "utf-8-sig"
_PAGE = 20_000
_FRACTION = re.compile(rb"\.\d+")
_NO_RESPONSE = b'"","","",""'


def is_spreadsheet_export(path: Path) -> bool:
    """Earlier releases wrote no response columns."""
    names = (_COLUMNS, _COLUMNS + _RESPONSE_COLUMNS)
    with path.open("rb") as file:
        return file.readline(1000) in [f"{','.join(each)}\r\n".encode(_ENCODING) for each in names]


def export_spreadsheet(workspace: Workspace, path: Path, tick: Ticker = silent) -> int:
    """One row for each rating that stands, oldest first. Returns how many."""
    log, catalogue = workspace.log, workspace.catalogue
    entries = {entry.history: entry for entry in catalogue.entries(catalogue.search(""))}
    times: list[float] = []
    rows: list[bytes] = []
    for item, events in log.histories(log.keys(), tick=stage(tick, 0, 0.85)):
        entry = entries.get(item)
        about = (entry.id, entry.kind, entry.chapter, entry.title) if entry else (item, "", "", "")
        if steps := steps_of(events, workspace.settings.day_starts_at):
            times += [step.rating.at.timestamp() for step in steps]
            rows += _rows(",".join(map(_text_cell, about)).encode(), steps)
    order = sorted(range(len(rows)), key=times.__getitem__)
    with replacing(path) as file:
        file.write(f"{','.join(_COLUMNS + _RESPONSE_COLUMNS)}\r\n".encode(_ENCODING))
        for start in range(0, len(rows), _PAGE):
            stage(tick, 0.85, 1)(start, len(rows))
            file.write(b"".join([rows[at] for at in order[start : start + _PAGE]]))
    return len(rows)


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
