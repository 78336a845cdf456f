import re
from io import BytesIO

import pytest
from PIL import Image

from study.render.markdown.html import to_html


def sides(cards):
    return [(card["question"], card["answer"]) for card in cards]


@pytest.mark.parametrize("generation", [1, 2, 3])
def test_each_kind_of_note_becomes_markdown(study, anki, shown, tmp_path, generation):
    deck = {"deck": "Maths::Odds"}
    anki.add("<b>Odds</b>?", r"\(p/(1-p)\)<br><img src='a b.png'>", tags=" logit easy ", **deck)
    anki.add("dog", "chien", kind="Reversed", ordinals=(0, 1), **deck)
    anki.add("Add one", "<pre>x += 1</pre>", kind="Typed", **deck)
    anki.add(
        "{{c1::Ridge}} uses {{c2::L2::norm}}", "Or Tikhonov", kind="Cloze", ordinals=(0, 1), **deck
    )
    anki.media = {"a b.png": b"picture", "run.py": b"print()"}
    out = study("import", anki.package(generation), "--to", "decks").out
    assert "Imported 6 cards, 0 reviews and 1 media file" in out
    assert re.sub(
        "anki-[0-9a-f]{12}", "x", (tmp_path / "decks/Maths/Odds.md").read_text("utf-8")
    ) == (
        "# Odds\n\nQ: **Odds**? {#x-1}\nA: $p/(1-p)$  \n![](../media/a_b.png)\n"
        "<!-- tags: logit easy -->\n\n"
        "Q: dog {#x-1}\nA: chien\n\nQ: chien {#x-2}\nA: dog\n\n"
        "Q: Add one {#x-1}\nA:\n```\nx += 1\n```\n\n"
        "C: {{c1::Ridge}} uses {{c2::L2::norm}} {#x}\nMore: Or Tikhonov\n"
    )
    assert [each.read_bytes() for each in (tmp_path / "decks/media").iterdir()] == [b"picture"]
    assert sides(shown())[-2:] == [
        ("[…] uses L2", "**Ridge** uses L2"),
        ("Ridge uses […] (norm)", "Ridge uses **L2**"),
    ]
    study("check", "decks")


@pytest.mark.parametrize(
    ("front", "back", "expected"),
    [
        ("{{#Third}}no{{/Third}}{{^Third}}{{Front}}{{/Third}}", "{{Back}}", ("f", "b", [])),
        ("{{Front}}{{hint:Back}}", "{{FrontSide}}{{hint:Back}}", ("f", "b", ["b"])),
        ("{{=<% %>=}}<%Front%>", "{{Back}}", ("f", "b", [])),
        ("{{Deck}}: {{text:Front}}", "{{addon:Back}} {{Tags}}", ("Words: f", "b tag", [])),
        ("{{Front}}<script>'{{Back}}'</script>", "{{Back}}<hr id=answer>!", ("f", "b\n\n!", [])),
        ("{{Front}}<p style='display: none'>{{Back}}</p>", "{{Back}}", ("f", "b", [])),
        ("{{Front}} <p class='x secret'>{{Back}}</p>", "<p class=secret>{{Back}}", ("f", "b", [])),
        ("{{Front}} <p id=my-hint class=secret>{{Back}}</p>", "!", ("f", "!", ["b"])),
        ("{{Front}}", "<ul><li>a<h4>{{Back}}</h4></ul>", ("f", "- a\n\n  **b**", [])),
        ("{{tts en_US:Front}}", "<h1>{{Back}}</h1>{{tts en_US:Back}}", ("f", "**b**", [])),
        ("{{Front}}", "{{FrontSide}}{{Third}}", ("f", "f", [])),
    ],
)
def test_a_custom_template_shows_what_anki_shows(study, anki, shown, front, back, expected):
    anki.types["Custom"], anki.css = [(front, back)], ".a, .secret { display:none }"
    anki.add("f", "b", "<br>", kind="Custom", tags="tag")
    study("import", anki.package())
    [card] = shown()
    assert (card["question"], card["answer"], card["hints"]) == expected


def test_readings_are_split_as_the_template_asks(study, anki, shown):
    anki.types["Kana"] = [("{{kanji:Front}}", "{{kana:Front}} / {{furigana:Front}}")]
    anki.add("日本[にほん]の 本[ほん]", kind="Kana")
    study("import", anki.package())
    assert sides(shown()) == [("日本の本", "にほんのほん / 日本(にほん)の本(ほん)")]


def test_a_cloze_with_a_back_of_its_own_keeps_it(study, anki, shown):
    anki.types["My Cloze"] = [("Say: {{cloze:Front}}", "{{Back}}: {{cloze:Front}}")]
    anki.add("{{c1::a}} {{c2::b}}", "So", kind="My Cloze", ordinals=(0, 1))
    study("import", anki.package())
    assert sides(shown()) == [("Say: […] b", "So: **a** b"), ("Say: a […]", "So: a **b**")]


@pytest.mark.parametrize("kind", ["Basic", "Cloze"])
def test_text_that_looks_like_a_notes_file_stays_in_its_card(study, anki, shown, kind):
    lines = ["Q: a", "A: b", "", "# c", "", "---", "", "d?::e", "", "More: f", "```", "g {#h}"]
    lines += ["&lt;!-- i", "C: [j]", "?", "k #card", "==l=="]
    anki.add(
        "<br>".join([*lines, "{{c1::z}}"]), "<br>".join(lines), kind=kind, tags="--> #flashcards"
    )
    anki.add("Next", "card")
    study("import", anki.package())
    first, second = shown()
    for text in (first["question"], first["more"] or first["answer"]):
        assert all(line in to_html(text) for line in lines)
    assert sides([second]) == [("Next", "card")]


def test_cards_that_cannot_come_are_named_with_the_reason(study, anki):
    anki.types["Huge"] = [("{{Front}}" * 200, "")]
    anki.add("Fine", "<img src='gone.png'>")
    anki.add("No cloze", kind="Cloze")
    anki.add("x" * 9000, kind="Huge")
    anki.add("Lost", "note")["nid"] = 99
    came = study("import", anki.package(), "--json").json
    reasons = {each["anki_id"]: each["reason"] for each in came["left_out"]}
    assert (came["cards"], came["missing_media"]) == (1, ["gone.png"])
    assert "blank" in reasons[2] and "1,000,000" in reasons[3] and "missing" in reasons[4]
    assert "search Anki for cid:2" in study("import", anki.package()).out


def test_twins_and_awkward_deck_names_all_come(study, anki, shown, tmp_path):
    for deck in ("..::..::up", "chapter", ".hidden", "a/b", "a:b", "CON", "长" * 200, "x::" * 40):
        anki.add("Same", "text", deck=deck)
    anki.notes[1][1] = anki.notes[0][1]
    study("import", anki.package(), "--to", "deep/decks")
    assert len(shown()) == 8
    assert all(each.is_relative_to(tmp_path / "deep/decks") for each in tmp_path.rglob("*.md"))


def test_image_occlusion_covers_what_is_asked_and_uncovers_it(study, anki, shown, tmp_path):
    Image.new("RGB", (100, 100), "black").save(picture := BytesIO(), "PNG")
    anki.media = {"map.png": picture.getvalue()}
    masks = "{{c1::image-occlusion:rect:left=.1:top=.1:width=.3:height=.3:oi=1}}"
    masks += "{{c2::image-occlusion:ellipse:left=.6:top=.6:rx=.15:ry=.15}}"
    anki.add(masks, '<img src="map.png">', "Name it", kind="Cloze", ordinals=(0, 1))
    anki.add(masks, '<img src="lost.png">', kind="Cloze")
    assert "Left out 1 card: its image" in study("import", anki.package(), "--to", "decks").out

    def covered(side):
        with Image.open(tmp_path / "decks" / re.search(r"\((.*)\)", side)[1]) as image:
            return [image.getpixel((at, at))[0] > 200 for at in (25, 75)]

    first, second = sides(shown())
    assert first[0].startswith("Name it")
    assert list(map(covered, first)) == [[True, False], [False, False]]
    assert list(map(covered, second)) == [[True, True], [True, False]]
