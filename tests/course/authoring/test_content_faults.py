import pytest

from study.course.authoring.content_faults import content_faults, texts_of
from study.course.formats.registry import read_chapter
from study.course.sources import find_sources

TEXT = """---
prerequisites = ["elsewhere", "Some algebra"]
[[objectives]]
text = "Divide"
items = ["inverse", "essay"]
---
# Title
## Part {#part}
See [this](study:my-notes#part), [that](study:slide), `[no](study:code)` and ![a](a%20b.png).
Q: One over <<x>>? {#inverse}
H: Divide.
A: <<1/x>>
"""
PART = '---\nsection = "part"\n---\n# T\nText\n'
FILES = {
    "a b.png": "",
    "calculations.toml": '[inverse]\ngiven = { x = [2, 4] }\nanswer = "1/x"\n',
    "labs/slide/lab.py": "",
    **{
        f"{stem}.{language}.md": text
        for language in ("en", "zh")
        for stem, text in {
            "chapter": TEXT,
            "exercises/essay/task": PART + "H: Hint",
            "labs/slide/lab": PART + "Q: Up?\nA: Down",
        }.items()
    },
}


@pytest.fixture
def check(write):
    def check(files):
        sources, _ = find_sources(
            write({name: text for name, text in files.items() if text is not None})
        )
        chapters = {
            language: [read_chapter(source, language).chapter for source in sources]
            for language in ("en", "zh")
        }
        return [fault.message for fault in content_faults(chapters, {"elsewhere"})]

    return check


def test_a_sound_chapter_has_no_faults(check):
    assert check(FILES) == []


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("chapter.zh.md", "study:slide", "study:gone", "Nothing has the id gone"),
        ("chapter.zh.md", "notes#part", "notes#gone", "my-notes#gone"),
        ("chapter.zh.md", "elsewhere", "nowhere", "Nothing has the id nowhere"),
        ("chapter.zh.md", '"essay"', '"gone"', "Nothing has the id gone"),
        ("chapter.zh.md", ', "essay"', "", "differ in the objectives"),
        ("chapter.zh.md", "a%20b", "gone", "image gone.png"),
        ("chapter.zh.md", "H: Divide.", "", "no hint"),
        ("chapter.zh.md", "H: Divide.", "H: a\nH: b", "number of hints of inverse"),
        ("chapter.zh.md", "## Part", "## More {#more}\n## Part", "#more is only in Chinese"),
        ("chapter.en.md", "Q:", "Q: a {#more}\nH: b\nA: c\nQ:", "more is only in English"),
        ("chapter.en.md", "Q:", "Q: a {#slide}\nH: b\nA: c\nQ:", "id slide is also used"),
        ("chapter.en.md", "<<1/x>>", "<<1/x>", "placeholder is left"),
        ("chapter.en.md", "<<1/x>>", "<<1/(x-4)>>", "With x = 4: <<1/(x-4)>>"),
        ("exercises/essay/task.zh.md", '"part"', '"gone"', "sections include part"),
        ("exercises/essay/task.zh.md", "Hint", "Hint\nQ: a\nA: b", "closing question"),
        ("labs/slide/lab.zh.md", '"part"', '"gone"', "my-notes#gone"),
        ("calculations.toml", "[2, 4]", "[2, 4, 0]", "With x = 0"),
        ("calculations.toml", "answer", 'require = ["x < 3"]\nanswer', "rules out all"),
        ("calculations.toml", "answer", 'slips = [{value="y", en="a", zh="b"}]\nanswer', "slip y"),
    ],
)
def test_each_kind_of_fault_is_found(check, name, old, new, message):
    assert any(message in found for found in check(FILES | {name: FILES[name].replace(old, new)}))


@pytest.mark.parametrize(
    ("lost", "name"),
    [("exercises/essay/task.zh.md", "essay"), ("labs/slide/lab.zh.md", "slide")],
)
def test_a_missing_translation_is_found(check, lost, name):
    assert check(FILES | {lost: None}) == [f"{name} is only in English."]


def test_plain_decks_need_no_hints_and_find_images_from_the_top_of_the_collection(check):
    assert (
        check({"sub/deck.md": "Q: ![](img/a.png) ![](https://a.b/c)\nA: b", "img/a.png": ""}) == []
    )


def test_a_card_in_two_decks_is_reported_once(check):
    [message] = check({"a.md": "one::two", "b.md": "one::two"})
    assert "repeats the card" in message


def test_texts_have_their_numbers_filled_in(read_files):
    texts = [text for _, text in texts_of(read_files(FILES).chapter)]
    assert texts[0] == "Divide"
    assert texts[2:] == ["One over 2?", "Divide.", "0.5", "Text", "Hint", "Text", "Up?", "Down"]


def test_files_may_share_a_name_but_not_a_written_id(study, tmp_path):
    for name in "ab":
        (tmp_path / "all" / name).mkdir(parents=True)
        (tmp_path / "all" / name / "notes.md").write_text(f"Q: {name}?\nA: yes\n")
    study("check", "all")
    for name in "ab":
        (tmp_path / "all" / f"{name}.md").write_text('---\nid = "mine"\n---\nProse.\n')
    assert "id mine is also used" in study("check", "all", status=1).out
