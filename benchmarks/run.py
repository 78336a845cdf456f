"""Times the commands and screens at three sizes, beside Anki's library and an empty Textual app.

Usage: run.py ANKI_PYTHON [CARDS...]. Each figure is a median, of whole processes or of the time
from a key to its effect in a pseudo-terminal. It needs a POSIX system.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import median

from learner import write_history, write_notes
from terminal import Terminal

STUDY = str(Path(sys.executable).with_name("study"))
PEER = str(Path(__file__).with_name("anki_peer.py"))
BARE_IMPORT = Path(__file__).with_name("bare_import.py")
BARE_ANKI_LOOPS = Path(__file__).with_name("bare_anki_loops.py")
BARE_CARD = str(Path(__file__).with_name("bare_card.py"))
EMPTY_APP = """
from textual.app import App
from textual.widgets import Static
class Empty(App):
    def compose(self):
        yield Static("ready")
Empty().run()
"""
NOTE = """import numpy as np
def spread(X):
    centred = X - X.mean(axis=0)
    return np.sqrt(np.mean(centred**2, axis=0))
"""
BRAILLE = r"[\u2801-\u28ff]"
RATINGS_PER_CARD = 10
QUICK_RUNS, SLOW_RUNS = 7, 3
RATIOS = (
    ("study due", "Anki: first due card"),
    ("study, to the first screen", "Empty Textual app"),
    ("study review, to the first card", "Empty Textual app"),
    ("A bare card, on the same libraries", "Empty Textual app"),
    ("study export", "Anki: export"),
    ("study import", "Anki: import"),
    ("Bare loop: import of a backup", "Anki: import"),
    ("Memory in a review, MiB", "Anki: memory, MiB"),
    ("study import of an .apkg", "Anki: import"),
    ("Bare loop: import of an .apkg", "Anki: import"),
    ("study export all.csv", "Anki: export"),
    ("Bare loop: export to .csv", "Anki: export"),
    ("study export all.apkg", "Anki: export"),
    ("study export again.apkg", "Anki: export"),
    ("study recover", "Anki: import"),
    ("study due, rebuilding the cache", "Anki: import"),
    ("study sync, sending one rating", "study due"),
    ("study sync, taking one rating", "study due"),
)


class Bench:
    def __init__(self, folder: Path, anki_python: str) -> None:
        self.folder, self.anki = folder, [anki_python, PEER]
        self.figures: dict[str, list[float]] = defaultdict(list)
        self.environment = os.environ | {"STUDY_HOME": str(folder / "home"), "STUDY_LANG": "en"}

    def run(self, command: Sequence[object], name: str = "", status: int = 0) -> bytes:
        start = time.perf_counter()
        done = subprocess.run(
            list(map(str, command)),
            env=self.environment,
            cwd=self.folder,
            capture_output=True,
            check=False,
        )
        assert done.returncode == status, done
        if name:
            self.note(name, time.perf_counter() - start)
        return done.stdout

    def study(self, line: str, name: str | None = None, status: int = 0) -> bytes:
        return self.run([STUDY, *line.split()], f"study {line}" if name is None else name, status)

    def move_to(self, home: str) -> None:
        self.environment["STUDY_HOME"] = str(self.folder / home)

    def note(self, name: str, seconds: float) -> None:
        self.figures[name].append(seconds * 1000)

    def remove(self, pattern: str) -> None:
        for path in self.folder.glob(pattern):
            shutil.rmtree(path) if path.is_dir() else path.unlink()

    def fill(self, cards: int) -> None:
        """Both programs get the same cards and history, and export and import them by turns."""
        seed = int.from_bytes(os.urandom(4))
        if cards:
            write_notes(self.folder / "notes", cards, seed)
            self.study("add notes", "study add")
        items = [i["id"] for i in json.loads(self.study("list --json", "")) if i["kind"] == "card"]
        write_history(self.folder / "history.json", items, RATINGS_PER_CARD, seed)
        shutil.copytree(self.folder / "home", self.folder / "unstudied")
        for run in range(SLOW_RUNS):
            self.remove("home")
            shutil.copytree(self.folder / "unstudied", self.folder / "home")
            self.study("import history.json", "study import")
            self.study("due", "study due, the first after an import")
            if not run:
                (self.folder / "cards.json").write_bytes(self.study("list --json", ""))
                self.run([*self.anki, "build", "peer.anki2", "cards.json", "history.json"])
            self.remove("out.*")
            self.study("export out.json", "study export")
            self.run([*self.anki, "export", "peer.anki2", "out.apkg"], "Anki: export")
            self.run([*self.anki, "import", "out.anki2", "out.apkg"], "Anki: import")
            bare = [sys.executable, BARE_IMPORT, "history.json", "out.sqlite3"]
            self.run(bare, "Bare loop: import of a backup")

    def commands(self) -> None:
        reference = json.loads(self.study("show loss-grad --json", ""))["answer"]
        (self.folder / "right.py").write_text(reference, "utf-8")
        for _ in range(QUICK_RUNS):
            self.study("due")
            self.run([*self.anki, "due", "peer.anki2"], "Anki: first due card")
            for line in (
                "--help",
                "list",
                "show hand-gradient",
                "read logistic-decisions",
                "history hand-gradient",
                "stats",
                "rate hand-gradient A",
                "undo",
                "suspend ridge",
                "resume ridge",
                "start loss-grad",
                "submit loss-grad right.py",
                "attempts loss-grad",
                "explain logistic-transfer text",
                "match",
                "settings",
            ):
                self.study(line, f"study {line.split()[0]}")
            self.run([sys.executable, "-c", "import numpy"], "import numpy")

    def screens(self) -> None:
        for _ in range(QUICK_RUNS):
            with Terminal([sys.executable, "-c", EMPTY_APP], self.environment) as app:
                self.note("Empty Textual app", app.until("ready"))
            with Terminal([sys.executable, BARE_CARD], self.environment) as app:
                self.note("A bare card, on the same libraries", app.until("Review"))
            with Terminal([STUDY, "review"], self.environment) as app:
                self.note("study review, to the first card", app.until("Review|New"))
            with Terminal([STUDY], self.environment) as app:
                self.note("study, to the first screen", app.until("Chapters"))
                for name, key, sign in (
                    ("Opening a chapter", "r", "You will be able"),
                    ("Opening the browser", "/", "History"),
                    ("Opening the statistics", "s", "What to do next"),
                ):
                    self.note(name, app.press(key, sign))
                    # The browser opens with its search box in use, which Enter leaves.
                    app.press("\rq" if key == "/" else "q", "Chapters")
                app.press("e", "Exercises")
                self.note("Opening an exercise", app.press("\r", "Task"))
        for lab in ("log-odds", "descent", "separation", "thresholds", "decisions"):
            with Terminal([STUDY, "lab", lab], self.environment) as app:
                self.note("study lab, to the prediction", app.until("redict"))
                app.press("\r", BRAILLE)
                for _ in range(3):
                    self.note("A slider's move to the plots", app.press("\x1b[C", BRAILLE))
        # Named one by one, the cards come without their lessons.
        listed = json.loads(self.study("list logistic-decisions --json", ""))
        cards = [item["id"] for item in listed if item["kind"] == "card"]
        with Terminal([STUDY, "review", *cards], self.environment) as app:
            app.until("left")
            for _ in range(9):
                self.note("Space to the answer", app.press(" ", "suggested"))
                self.note("A rating to the next card", app.press("a", "space answer"))
            self.figures["Memory in a review, MiB"].append(app.mebibytes())
        memory = self.run([*self.anki, "memory", "peer.anki2"])
        self.figures["Anki: memory, MiB"].append(float(memory))

    def long_commands(self) -> None:
        (self.folder / "shared").mkdir()
        for home in "home", "unstudied", "home":
            self.move_to(home)
            self.study("sync shared", "study sync, the first of a new machine" * (home != "home"))
        for _ in range(QUICK_RUNS):
            self.study("rate hand-gradient A", "")
            self.study("sync", "study sync, sending one rating")
            self.move_to("unstudied")
            self.study("sync", "study sync, taking one rating")
            self.move_to("home")
        self.study("recover")
        self.study("due", "study due, rebuilding the cache")
        for line in ("export all.csv", "export all.apkg", "export again.apkg", "check", "optimise"):
            self.study(line)
        self.study("new topic", "study new")
        self.move_to("from-anki")
        self.study("due", "study due, the first ever")
        self.study("import out.apkg", "study import of an .apkg")
        bare = [sys.executable, BARE_ANKI_LOOPS]
        self.run([*bare, "import", "out.apkg", "bare"], "Bare loop: import of an .apkg")
        self.run([*bare, "csv", "home/progress.sqlite3", "bare.csv"], "Bare loop: export to .csv")

    def grading(self) -> None:
        """A function from the notes, right and wrong, and a project."""
        for name, code in ("notes", NOTE), ("wrong", NOTE.replace("np.mean", "np.sum")):
            (self.folder / f"{name}.py").write_text(code, "utf-8")
        project = json.loads(self.study("show screening --json", ""))["answer"]
        (self.folder / "project.py").write_text(project, "utf-8")
        self.study("add --trust notes.py", "study add --trust, one function")
        for _ in range(SLOW_RUNS):
            self.study("submit notes.spread notes.py", "study submit, a function from the notes")
            self.study("submit notes.spread wrong.py", "study submit, finding its faulty line", 1)
            self.study("submit screening project.py", "study submit, a project")
        for _ in range(SLOW_RUNS):
            with Terminal([STUDY, "review", "notes.spread"], self.environment) as app:
                self.note("study review, to a function's task", app.until("from memory"))
            with Terminal([STUDY, "test", "least-squares"], self.environment) as app:
                self.note("study test, to its first screen", app.until("Notes closed"))


def main(anki_python: str, *sizes: str) -> None:
    columns = {}
    for cards in map(int, sizes or ("0", "10000", "100000")):
        with tempfile.TemporaryDirectory() as folder:
            bench = Bench(Path(folder), os.path.abspath(anki_python))
            bench.fill(cards)
            bench.commands()
            bench.screens()
            bench.grading()
            bench.long_commands()
        name = f"{cards:,} cards" if cards else "the course"
        columns[name] = {work: median(times) for work, times in bench.figures.items()}
    print(f"| ms | {' | '.join(columns)} |\n| --- |{' ---: |' * len(columns)}")
    for work in list(columns.values())[-1]:
        cells = (f"{column[work]:,.0f}" if work in column else "" for column in columns.values())
        print(f"| {work} | {' | '.join(cells)} |")
    for ours, theirs in RATIOS:
        ratios = (f"{column[ours] / column[theirs]:.2f}" for column in columns.values())
        print(f"| {ours} ÷ {theirs} | {' | '.join(ratios)} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
