import pytest

COLUMNS = "#separator:tab\n#guid column:1\n#notetype column:2\n#deck column:3\n#tags column:7\n"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('#separator:tab\n#html:true\n<b>a</b>\t"say ""b"""\n', [("**a**", 'say "b"')]),
        ("#separator:Semicolon\n#html:false\n<b>a</b>;b\n# a remark\n", [("<b>a</b>", "b")]),
        ("#html:true\nWhy?\tWhy?<br><br>So.\n", [("Why?", "So.")]),
        ("#tags column:1\nt,a,b\n", [("a", "b")]),
        ("#separator:|\n#columns:Back|Front\nb|a\n", [("a", "b")]),
        ("#separator:comma,\nFront,Back\na,b\n", [("a", "b")]),
        (f"{COLUMNS}g\tBasic (and reversed card)\tD\ta\tb\t\tt\n", [("a", "b"), ("b", "a")]),
        (f"{COLUMNS}g\tBasic (optional reversed card)\tD\ta\tb\t\tt\n", [("a", "b")]),
        (f"{COLUMNS}g\tCloze\tD\t{{{{c1::a}}}} b\t\t\tt\n", [("[…] b", "**a** b")]),
    ],
)
def test_an_export_is_read_by_its_opening_lines(cards, text, expected):
    assert cards(text, "a.txt") == expected


def test_decks_are_sections_and_further_fields_are_folded(read):
    chapter = read(f"{COLUMNS}g\tWords\tML::Trees\ta\tb\tc\tt\n", "a.txt").chapter
    assert (chapter.sections[0].title, chapter.items[0].more) == ("ML › Trees", "c")


def test_thousands_of_image_occlusions_cost_no_other_card(read):
    reading = read("#html:true\na\tb\n" + "{{c1::image-occlusion:rect}}\tx\n" * 2000, "a.txt")
    [fault] = reading.faults
    assert (len(reading.chapter.items), fault.place.line) == (1, 3)
    assert "2,000" in fault.message
