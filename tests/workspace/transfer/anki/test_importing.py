import os
import sqlite3
import zipfile
from contextlib import closing

import pytest

from study.workspace.transfer.anki.unpacking import package
from study.workspace.transfer.incoming import import_file
from study.workspace.workspace import Workspace


def contents(folder):
    files = (each for each in folder.rglob("*") if each.is_file() and "cache" not in each.parts)
    return {each: each.read_bytes() for each in files}


def test_importing_again_adds_what_is_new_and_keeps_every_edit(study, anki, shown, tmp_path):
    edited = anki.add("Edited", "<img src=a.png>")
    anki.add("Deleted", "soon")
    anki.add("{{c1::one}} two", kind="Cloze")
    anki.review(edited, "2026-11-01T10:00", 3)
    anki.media = {"a.png": b"first"}
    study("import", anki.package(), "--to", "decks")
    study("rate", shown()[0]["id"], "A")
    deck = tmp_path / "decks/Words.md"
    entries = deck.read_text().replace("Edited", "Other words").split("\n\n")
    deck.write_bytes(mine := "\n\n".join(e for e in entries if "Deleted" not in e).encode())

    anki.notes[0][-1], anki.notes[2][-1] = "Changed\x1fin Anki", "{{c1::one}} {{c2::two}}\x1f"
    anki.cards.append(anki.cards[2] | {"id": 4, "ord": 1})
    anki.add("New", "<img src=a.png>")
    anki.review(edited, "2026-11-05T10:00", 4)
    anki.media = {"a.png": b"second"}
    came = study("import", anki.package(), "--json").json
    assert (came["cards"], came["reviews"], came["deleted_here"]) == (2, 1, 1)
    assert deck.read_bytes().startswith(mine)
    cards = shown()
    assert [card["question"] for card in cards] == ["Other words", "[…] two", "one […]", "New"]
    assert study.items()[cards[0]["id"]]["reviews"] == 3
    images = [(deck.parent / cards[at]["answer"][4:-1]).read_bytes() for at in (0, 3)]
    assert images == [b"first", b"second"]

    before = contents(deck.parent)
    assert "Imported 0 cards and 0 reviews" in study("import", anki.package()).out
    assert contents(deck.parent) == before


@pytest.mark.parametrize(
    "spoil",
    [
        lambda text: text.encode("utf-16"),
        lambda text: f"{text}\n<!-- left open".encode(),
        lambda text: b"Q: My own file?\nA: Yes.\n",
    ],
)
def test_a_file_that_cannot_safely_grow_is_left_alone(study, anki, shown, tmp_path, spoil):
    anki.add("One", "1")
    study("import", anki.package(), "--to", "decks")
    deck = tmp_path / "decks/Words.md"
    deck.write_bytes(spoilt := spoil(deck.read_text()))
    anki.add("Two", "2", tags="closes")
    study("import", anki.package())
    assert deck.read_bytes() == spoilt
    assert "Two" in [card["question"] for card in shown()]


def test_a_folder_from_another_machine_gets_no_second_copy(study, anki, shown, tmp_path):
    anki.add("One", "1")
    study("import", anki.package(), "--to", "decks")
    (tmp_path / "decks/.imported-from-anki").unlink()
    study.move_to("other")
    assert study("import", anki.package(), "--to", "decks", "--json").json["cards"] == 0
    assert len(shown()) == 1


def test_a_dry_run_writes_nothing(study, anki, tmp_path):
    anki.review(anki.add("One", "1"), "2026-11-01T10:00", 3)
    path, _ = anki.package(name="renamed.zip"), study("list")
    before = contents(tmp_path)
    assert "Would import 1 card and 1 review" in study("import", path, "--dry-run").out
    assert contents(tmp_path) == before


def cut_short(anki):
    (path := anki.package()).write_bytes(path.read_bytes()[:-200])
    return path


def with_escaping_media(anki):
    anki.media["../../outside.png"] = b"x"
    return anki.package()


def without_collection(anki):
    with zipfile.ZipFile(anki.folder / "deck.apkg", "w") as archive:
        archive.writestr("essay.txt", "")
    return anki.folder / "deck.apkg"


@pytest.mark.parametrize(
    ("build", "reason"),
    [
        (cut_short, "damaged"),
        (lambda anki: anki.package(2, **{"collection.anki21": b"no database" * 99}), "damaged"),
        (lambda anki: anki.package(**{"0": package.zstd.compress(b"picture")[:-3]}), "damaged"),
        (lambda anki: anki.package(2, media="[1]"), "damaged"),
        (lambda anki: anki.package(sql="UPDATE templates SET config = x'0aff'"), "damaged"),
        (lambda anki: anki.package(sql="UPDATE cards SET ord = 'one'"), "damaged"),
        (lambda anki: anki.package(sql="CREATE VIEW endless AS SELECT 1"), "damaged"),
        (lambda anki: anki.package(meta=b"\x08\x04"), "newer format"),
        (without_collection, "not an Anki package"),
        (with_escaping_media, "leaves its folder"),
        (lambda anki: anki.package(1, **{"/etc/a": ""}), "leaves its folder"),
        (lambda anki: anki.package(1, **{"0": bytes(2**22)}), "over the limit"),
        (lambda anki: anki.package(**{"0": package.zstd.compress(bytes(2**22))}), "over the limit"),
    ],
)
def test_a_bad_package_is_refused_with_nothing_changed(
    study, anki, tmp_path, monkeypatch, build, reason
):
    monkeypatch.setattr(package, "FREE_MB", 1)
    anki.review(anki.add("One", "<img src=a.png>"), "2026-11-01T10:00", 3)
    anki.media["a.png"] = b"picture"
    path, _ = build(anki), study("list")
    before = contents(tmp_path)
    assert reason in study("import", path, "--to", "decks", status=2).err
    assert contents(tmp_path) == before and not (tmp_path / "decks").exists()


@pytest.mark.parametrize("writes", range(5))
def test_an_interrupted_import_is_finished_by_the_next(
    study, study_home, anki, shown, monkeypatch, writes
):
    anki.review(anki.add("One", "<img src=a.png>"), "2026-11-01T10:00", 3)
    anki.add("Two", "2", deck="Other")
    anki.media["a.png"] = b"picture"
    path, allowed, replace = anki.package(), iter(range(writes)), os.replace
    study("list")

    def failing(*paths):
        if next(allowed, None) is None:
            raise KeyboardInterrupt
        replace(*paths)

    with monkeypatch.context() as patch, Workspace() as opened, pytest.raises(KeyboardInterrupt):
        patch.setattr(os, "replace", failing)
        import_file(opened, path, None, dry_run=False)
    study("import", path)
    assert sorted(study.items()[card["id"]]["reviews"] for card in shown()) == [0, 1]
    study("check", study_home / "anki")


NOTES = """# Mine

Q: Odds of $p$? ![](plots/odds.png) ![](secret.txt)
H: A *ratio*.
H: Of chances.
A: $p/(1-p)$
- [ ] It is a ratio
More: See the logit.

Q: Plain?
A: Yes.

Q: Named? {#named}
A: ```python
x = 1
```

"""
CLOZES = """C: The [logit] is a [logarithm].
H: Think of odds.

C: A [prior] comes first. {#prior}

C: {{c1::Lasso}} uses {{c2::L1::norm}}. {#lasso}
<!-- tags: ml::penalty easy -->

C: {{c1::Ridge}} shrinks.
More: Always.
"""


def test_our_own_export_comes_back_as_the_same_cards(study, tmp_path):
    (tmp_path / "notes/plots").mkdir(parents=True)
    (tmp_path / "notes/plots/odds.png").write_bytes(b"picture")
    (tmp_path / "notes/secret.txt").write_text("Q: Not an image?\nA: No.")
    (tmp_path / "notes/mine.md").write_text(NOTES + CLOZES)
    study("add", "notes/mine.md")

    def cards(chapter):
        keys = "id", "question", "hints", "answer", "points", "more"
        every = [study("show", id, "--json").json for id in study.items(chapter)]
        return [[card[key] for key in keys] for card in every]

    mine = cards("mine")
    study("export", "out.apkg")
    assert study("import", "out.apkg", "--json").json["cards"] == 0
    study.move_to("other")
    assert study("import", "out.apkg", "--to", "back", "--json").json["cards"] == len(mine)
    [deck], [image] = (tmp_path / "back").rglob("*.md"), (tmp_path / "back/media").iterdir()
    assert image.read_bytes() == b"picture"
    mine[0][1] = f"Odds of $p$? ![](../media/{image.name}) ![](../media/secret.txt)"
    assert cards(deck.stem.lower().replace(" ", "-")) == mine
    assert deck.read_text("utf-8").endswith(CLOZES)
    image.rename(image.with_name("renamed.png"))
    assert study("import", "out.apkg", "--json").json["media"] == 0


@pytest.mark.parametrize(
    "change",
    [
        "DELETE FROM cards WHERE nid IN (SELECT id FROM notes WHERE sfld = 'The logit is a […].')",
        "UPDATE notes SET flds = 'Say: ' || flds WHERE sfld = 'The logit is a […].'",
    ],
)
def test_a_cloze_that_was_changed_in_anki_comes_back_card_by_card(study, tmp_path, change):
    (tmp_path / "mine.md").write_text("C: The [logit] is a [logarithm].\n")
    study("add", "mine.md")
    ids = list(study.items("mine"))
    study("export", "out.apkg")
    with zipfile.ZipFile(tmp_path / "out.apkg") as exported:
        stored = exported.extract("collection.anki2", tmp_path)
    with closing(sqlite3.connect(stored)) as collection, collection:
        collection.execute(change)
    with zipfile.ZipFile(tmp_path / "changed.apkg", "w") as changed:
        changed.write(stored, "collection.anki2")
    study.move_to("other")
    study("import", "changed.apkg", "--to", "back")
    [deck] = (tmp_path / "back").rglob("*.md")
    assert "C:" not in deck.read_text("utf-8")
    assert [id in study.items() for id in ids] == [True, change.startswith("UPDATE")]


def test_tags_are_searched(study, anki):
    anki.add("One", "1", tags=" Maths::Zebra quagga ")
    anki.add("{{c1::Two}} {{c2::zebra}}", "More", kind="Cloze", tags="quagga", ordinals=(0, 1))
    anki.add("A quagga", "<pre>&lt;!-- tags: okapi::x --></pre>")
    study("import", anki.package())
    for words, number in {"quagga": 4, "#quagga": 3, "#maths::zebra": 1, "#okapi": 0}.items():
        assert len(study("list", "--search", words, "--json").json) == number
