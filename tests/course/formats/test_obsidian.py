import json

import pytest

from study.course.formats.registry import read_chapter
from study.course.links import find_image, links_in
from study.course.sources import OBSIDIAN_DATAVIEW, OBSIDIAN_PLUGIN, find_sources


def sides(reading):
    return [(card.question, card.answer) for card in reading.chapter.items]


@pytest.fixture
def in_vault(read_files):
    def in_vault(text, name="a/note.md", **settings):
        return read_files({OBSIDIAN_PLUGIN: json.dumps({"settings": settings}), name: text})

    return in_vault


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "- a::b <!--SR:!2026-12-20,30,250-->\nc:::d ^ab12cd",
            [("a", "b"), ("c", "d"), ("d", "c")],
        ),
        ("# Topic\na\nb\n?\nc\n<!--SR:!2026-12-20,30,250-->\n\nProse.", [("a  \nb", "c")]),
        ("### Why?\n??\nBecause.", [("Why?", "Because."), ("Because.", "Why?")]),
        ("a\n?\n```\nx::y\n\nz\n```", [("a", "```\nx::y\n\nz\n```")]),
        (
            "==a== and ==b;;which==",
            [("[…] and b", "**a** and b"), ("a and […] (which)", "a and **b**")],
        ),
        ("==1;;a== ==2;;b== ==1;;c==", [("[…] b […]", "**a** b **c**"), ("a […] c", "a **b** c")]),
        ("==as;;a== ==ha;;b==", [("[…] …", "**a** …"), ("a […]", "a **b**")]),
        (
            "#flashcards/deep a::b\n\n`x == y == z`\nup:: [[Algebra]]\n\n<!--\nc::d\n-->",
            [("a", "b")],
        ),
        ("Q: a::b\n?\nA: ==c==", [("a::b\n?", "**c**")]),
        ("a::b\n> [!sr|card-metadata]\n> <!--SR:!2026-12-20,30,250-->", [("a", "b")]),
    ],
)
def test_each_kind_of_card(cards, text, expected):
    assert cards(f"#flashcards\n\n{text}") == expected


@pytest.mark.parametrize(
    "tags", ["tags: [x, flashcards/ml]", 'tags:\n  - "#card"\n  - "#flashcards"']
)
def test_a_tag_in_the_front_matter_makes_a_deck(read, tags):
    [card] = read(f"---\n{tags}\n---\n# T\n## Part\nThe ==mean==.").chapter.items
    assert (card.question, card.section) == ("The […].", "part")
    assert card.place.line == 6 + tags.count("\n")


def test_front_matter_is_no_part_of_the_lesson(read):
    chapter = read("---\ntags: [flashcards]\nsr-ease: 250\n---\nSome prose.\n\na::b").chapter
    assert [section.text.strip() for section in chapter.sections] == ["Some prose."]


def test_an_untagged_note_has_no_clozes(cards):
    assert cards("The ==mean==, as `#flashcards` says.\n\na\n?\nb") == [("a", "b")]


def test_the_vaults_settings_are_followed(in_vault):
    reading = in_vault(
        "#ml\n\na;;b\n\nc\n>?\nd\n\ne\n+++\n{{f}} ==g==\n+++\nh::i",
        flashcardTags=["#ml"],
        singleLineCardSeparator=";;",
        multilineCardSeparator=">?",
        multilineCardEndMarker="+++",
        clozePatterns=["{{[123::]answer[::hint]}}", "no pattern"],
    )
    assert sides(reading) == [("a", "b"), ("c", "d  \n  \ne"), ("[…] **g**", "**f** **g**")]


def test_folders_as_decks_need_no_tag_and_ignored_ones_have_no_cards(in_vault):
    settings = {"convertFoldersToDecks": True, "noteFoldersToIgnore": ["old"]}
    assert len(sides(in_vault("==a==", **settings))) == 1
    assert not sides(in_vault("==a==", "old/note.md", **settings))


def test_cards_in_no_deck_are_reported(in_vault):
    reading = in_vault("Prose.\n\na\n?\nb")
    assert (sides(reading), [fault.place.line for fault in reading.faults]) == ([], [3])


def test_damaged_settings_are_reported_and_a_change_rereads_the_notes(write):
    folder = write({OBSIDIAN_PLUGIN: "{", "in/a.md": "#flashcards\n==a=="})
    [source], _ = find_sources(folder / "in")
    reading = read_chapter(source, "en")
    assert (len(sides(reading)), reading.faults[0].place.path[-9:]) == (1, "data.json")
    (folder / OBSIDIAN_PLUGIN).write_text("{}")
    assert find_sources(folder / "in")[0][0].stamp != source.stamp


@pytest.mark.parametrize(
    "line", ["Logit of [[p|0.5]]?::0 <!--SR:!2026-12-20,30,250-->", "- a::b :: c"]
)
def test_a_card_on_one_line_has_the_id_that_it_has_in_any_note(read, line):
    assert (
        read(f"#flashcards\n{line}").chapter.items[0].id == read(line, "a.txt").chapter.items[0].id
    )


def test_an_embedded_image_is_found_anywhere_in_the_vault(write):
    folder = write(
        {".obsidian/app.json": "{}", "a/n.md": "Q: ![[a b.png|300]]\nA: x", "pics/a b.png": ""}
    )
    [card] = read_chapter(find_sources(folder)[0][0], "en").chapter.items
    [(target, is_image)] = links_in(card.question)
    assert is_image
    assert find_image(folder / "a", target) == folder / "pics/a b.png"


def test_dataviews_fields_are_no_cards_and_are_reported(read_files):
    note = "charge::1\nacts on::Charged particles\n\nWhy?::So.\n\ndog :: chien"
    reading = read_files({f"{OBSIDIAN_DATAVIEW}/main.js": "", "a.md": note})
    assert sides(reading) == [("Why?", "So."), ("dog", "chien")]
    [fault] = reading.faults
    assert "#flashcards (lines 1, 2)" in str(fault)


def test_usual_fields_are_not_reported(read_files):
    note = "up:: [[Algebra]]\nstatus:: draft\n\nProse.\n\n- Workout:: 5"
    assert not read_files({f"{OBSIDIAN_DATAVIEW}/main.js": "", "a.md": note}).faults
