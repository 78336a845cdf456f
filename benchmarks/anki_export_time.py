"""Times `study export` to .apkg and .csv, and Anki's export, by turns, in processor seconds.

Usage: anki_export_time.py ANKI_PYTHON RUNS CARDS...

Both have the same cards, with ten reviews each. The first .apkg export also stores every wording.
"""

import json
import os
import shutil
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from anki_import_time import PEER, seconds
from learner import write_history, write_notes

STUDY = sys.executable, "-m", "study"


def fill(anki: str, size: int, folder: Path) -> None:
    def study(*words: str | Path) -> bytes:
        environment = os.environ | {"STUDY_HOME": str(folder / "filled")}
        return subprocess.check_output([*STUDY, *words], env=environment)

    write_notes(folder / "notes", size, 1)
    study("add", folder / "notes")
    cards = [item["id"] for item in json.loads(study("list", "--json")) if item["kind"] == "card"]
    write_history(history := folder / "history.json", cards, 10, 1)
    study("import", history)
    (folder / "cards.json").write_bytes(study("list", "--json"))
    seconds(anki, PEER, "build", folder / "peer.anki2", folder / "cards.json", history)


def main(anki: str, runs: str, *sizes: str) -> None:
    for size in map(int, sizes):
        with TemporaryDirectory() as name:
            folder, times = Path(name), defaultdict(list)
            fill(anki, size, folder)
            for _ in range(int(runs)):
                home = shutil.copytree(folder / "filled", folder / "home")
                for job in (".csv", "first .apkg", "later .apkg"):
                    times[job].append(seconds(*STUDY, "export", folder / f"ours {job}", home=home))
                peer = anki, PEER, "export", folder / "peer.anki2", folder / "theirs.apkg"
                times["Anki"].append(seconds(*peer))
                shutil.rmtree(home)
        for job, each in times.items():
            ratio = median(each) / median(times["Anki"])
            print(f"{size:,} cards, {job}: {median(each):.2f} s, {ratio:.2f} times")


if __name__ == "__main__":
    main(*sys.argv[1:])
