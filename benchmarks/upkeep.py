"""What it costs to keep up with notes that change: edits, and an app that waits for one.

Usage: upkeep.py [CARDS [FILES]]. It needs a POSIX system.
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from learner import write_history, write_notes
from run import EMPTY_APP, STUDY
from terminal import Terminal

# As long as from one of the looks that the app takes unasked to the next.
IDLE_SECONDS = 300


def study(*words: str | Path) -> bytes:
    return subprocess.check_output([STUDY, *words], stderr=subprocess.DEVNULL)


def time_due(name: str) -> None:
    quiet = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_WRONLY, 0) for stream in (1, 2)]
    child = os.posix_spawn(STUDY, [STUDY, "due"], os.environ, file_actions=quiet)
    _, status, usage = os.wait4(child, 0)
    assert not status
    mebibytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    print(f"{name}: {usage.ru_utime + usage.ru_stime:.2f} s of CPU, {mebibytes:.0f} MiB")


def edits(folder: Path, cards: int, per_file: int) -> None:
    """Every card has been rated and has a stored wording, so each edit must be traced."""
    seed, notes = int.from_bytes(os.urandom(4)), folder / "notes"
    write_notes(notes, cards, seed, per_file)
    study("add", notes)
    # In another process, since a child's peak memory starts at its parent's.
    if not os.fork():
        listed = json.loads(study("list", "--json"))
        ids = [item["id"] for item in listed if item["chapter"].startswith("deck")]
        write_history(folder / "history.json", ids, 2, seed)
        os._exit(0)
    os.wait()
    study("import", folder / "history.json")
    study("export", folder / "cards.apkg")
    for name, files, count in ("One", "deck-0.md", 1), ("All", "*.md", -1):
        for deck in notes.glob(files):
            text = deck.read_text("utf-8")
            deck.write_text(text.replace("What links", "What joins", count), "utf-8")
        time_due(f"{name} of {cards:,} cards reworded, {per_file:,} to a file")


def idle(folder: Path, files: int) -> None:
    write_notes(folder / "notes", 5 * files, 1, 5)
    study("add", folder / "notes")
    with (
        Terminal([STUDY], os.environ) as app,
        Terminal([sys.executable, "-c", EMPTY_APP], os.environ) as empty,
    ):
        app.until("Chapters")
        empty.until("ready")
        time.sleep(5)
        before = app.cpu_seconds(), empty.cpu_seconds()
        time.sleep(IDLE_SECONDS)
        ours, bare = (
            1000 * (each.cpu_seconds() - start) / IDLE_SECONDS
            for each, start in zip((app, empty), before, strict=True)
        )
    print(f"Idle with {files:,} files: {ours:.1f} ms of CPU a second; an empty app, {bare:.1f}")


def main(cards: int = 50_000, files: int = 2000) -> None:
    for job, *sizes in (edits, cards, 1000), (edits, cards, cards), (idle, files):
        with TemporaryDirectory() as name:
            os.environ.update(STUDY_HOME=f"{name}/home", STUDY_LANG="en")
            job(Path(name), *sizes)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
