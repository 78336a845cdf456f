"""Imports packages with study and with Anki's library, and compares cards, text and reviews.

Usage: anki_agreement.py ANKI_PYTHON PACKAGE...

ANKI_PYTHON is the Python of an environment with `anki`. Each difference goes to standard error.
"""

import json
import os
import re
import subprocess
import sys
import unicodedata
from collections import Counter
from difflib import SequenceMatcher
from pathlib import Path
from tempfile import TemporaryDirectory

from bs4 import BeautifulSoup

from study.course.calculations.posing import pose
from study.course.model import digest_of
from study.progress.scheduling.replay import standing_ratings
from study.render.markdown.markdown_parser import parse
from study.workspace.transfer.incoming import import_file
from study.workspace.workspace import Workspace

_MARKUP = re.compile(r"\[/?(?:\$\$?|latex)\]|\[anki:play:.*?\]|\[\[type:.*?\]\]")
# Each side has its own way to mark maths, blanks, hints, powers and the items of a list.
_NOT_COMPARED = re.compile(
    r"(?m)^(?:[ \t\[]*(?:[-*+•]|\d+[.)]) )+|\\+[()\[\]]|[\s$(){}\[\].^_\u200b\u2060\ufeff]"
)


def characters(text: str) -> str:
    return _NOT_COMPARED.sub("", unicodedata.normalize("NFKC", text).replace("−", "-"))


def shown_by_anki(html: str, *, hints_last: bool = False) -> str:
    page = BeautifulSoup(f"<p>{html}", "html.parser")
    for hint in page.select("div.hint") if hints_last else ():
        page.append(hint.extract())
    for unseen in page.select("script, style, a.hint"):
        unseen.extract()
    for image in page.select("img[src]"):
        image.replace_with("🖼")
    for block in page.select("br, hr, div, p, li"):
        block.insert_before("\n")
        block.insert_after("\n")
    return characters(_MARKUP.sub("", page.text))


def shown_here(markdown: str) -> str:
    """The text as the renderer's parser reads it, so that a stray mark shows as a difference."""
    text = ""
    for block in parse(re.sub(r"\[♪ .*?\]\(.*?\)", "", markdown)):
        for token in block.children or [block]:
            text += "\n" * (token.block or token.type == "hardbreak")
            formula = token.meta.get("formula")
            text += formula.tex if formula else "🖼" if token.type == "image" else token.content
    return characters(text)


def difference(theirs: str, ours: str) -> str:
    changes = SequenceMatcher(None, theirs, ours, autojunk=False).get_opcodes()
    _, a, b, c, d = next(change for change in changes if change[0] != "equal")
    return f"after {theirs[max(a - 15, 0) : a]!r}: {theirs[a:b][:40]!r} became {ours[c:d][:40]!r}"


def compare(workspace: Workspace, cards: list[dict], name: str) -> Counter[str]:
    counts: Counter[str] = Counter()

    def check(what: str, agrees: bool, detail: object = "") -> None:
        counts[what] += agrees
        if not agrees:
            print(f"{name} {id}: not the {what}: {detail}", file=sys.stderr)

    for card in cards:
        guid = digest_of(card["guid"].encode(), 6)
        id = f"anki-{guid}-{'c' * card['is_cloze']}{card['number']}"
        # Of notes that share a guid, each but the first also has its own number in its id.
        shared = id.replace(guid, digest_of(f"{card['guid']} {card.get('note')}".encode(), 6))
        id = shared if workspace.catalogue.entry(shared) else id
        entry = workspace.catalogue.entry(id)
        counts.update({"cards in Anki": 1, "reviews in Anki": len(card["reviews"])})
        ratings = standing_ratings(workspace.history(id))
        ours = [[round(rating.at.timestamp() * 1000), rating.grade] for rating in ratings]
        counts["same reviews"] += len(ours) * (ours == card["reviews"])
        check("same history", ours == card["reviews"], (card["reviews"], ours))
        check("same card", entry is not None, shown_by_anki(card["question"])[:60])
        if entry is None:
            continue
        posed = pose(workspace.item(id), 0)
        front, back = shown_by_anki(card["question"]), shown_by_anki(card["answer"])
        question = "".join(map(shown_here, (posed.question, *posed.hints)))
        answer = shown_here(posed.full_answer)
        asked = shown_by_anki(card["question"], hints_last=True)
        check("same question", asked == question, asked != question and difference(asked, question))
        # Anki's back may repeat the front.
        same = back in (answer, front + answer)
        check("same answer", same, same or difference(back.removeprefix(front), answer))
        check("same suspension", card["suspended"] == entry.standing.suspended)
        if stability := card["stability"]:
            counts["stabilities in Anki"] += 1
            pair = stability, entry.standing.stability or 0
            check("same stability", abs(pair[0] - pair[1]) <= max(0.01 * stability, 0.002), pair)
    return counts


def main(anki_python: str, *packages: str) -> None:
    total: Counter[str] = Counter()
    for package in map(Path, packages):
        with TemporaryDirectory() as folder:
            peer = [anki_python, Path(__file__).with_name("anki_peer.py"), "describe"]
            described = subprocess.run([*peer, f"{folder}/a.anki2", package], capture_output=True)
            if described.returncode:
                print(f"{package.name}: Anki refuses it", file=sys.stderr)
                continue
            os.environ["STUDY_HOME"] = folder
            with Workspace() as workspace:
                workspace.refresh()
                came = import_file(workspace, package, None, dry_run=False)
                cards = json.loads(described.stdout.splitlines()[-1])
                counts = compare(workspace, cards, package.name)
                counts.update(
                    {"packages": 1, "cards here": came.cards, "reviews here": came.reviews}
                )
                counts["faults in the Markdown"] = len(workspace.catalogue.faults())
        print(package.name, dict(counts), flush=True)
        total.update(counts)
    print("In all", dict(total))


if __name__ == "__main__":
    main(*sys.argv[1:])
