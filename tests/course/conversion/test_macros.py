import pytest

from study.course.model import fingerprint
from study.course.sources import find_sources


@pytest.mark.parametrize(
    ("macros", "written", "shown"),
    [
        ("% ours\n\\euler e^{i \\pi} + 1", r"\euler = \eulers", r"e^{i \pi} + 1 = \eulers"),
        ("\\pair (#1, #2)", r"\pair a{\pair bc}", "(a, (b, c))"),
        (
            r"\newcommand{\len}[2][2]{\lVert#2\rVert_#1}",
            r"\len{x}\len[1]y",
            r"\lVert x\rVert_2\lVert y\rVert_1",
        ),
        (
            "\\DeclareMathOperator*{\\E}{E} % mean\n\\def\\T#1{#1^t}",
            r"\E\T x",
            r"\operatorname*{E}x^t",
        ),
        ("\\loop \\loop\\loop", r"\loop", r"\loop"),
        ("\\pair (#1, #2)", r"\pair a", r"\pair a"),
    ],
)
def test_macros_from_a_file_above_are_expanded_and_change_no_id(read_files, macros, written, shown):
    [card] = read_files(
        {"macros.tex": macros, "in/a.md": f"Q: `\\euler`\nA: ${written}$"}
    ).chapter.items
    assert (card.question, card.answer) == (r"`\euler`", f"${shown}$")
    assert card.id == fingerprint(r"`\euler`", f"${written}$")


def test_a_note_defines_its_own(read):
    text = "$$\\newcommand{\\w}{\\mathbf{w}}$$\n\n`\\def\\w{no}`\n\nQ: $\\w$?\nA: Weights."
    chapter = read(text).chapter
    assert (chapter.items[0].question, chapter.sections[0].text) == (
        r"$\mathbf{w}$?",
        r"`\def\w{no}`",
    )


def test_a_changed_macro_has_the_notes_read_again(write):
    folder = write({"macros.tex": "\\a b", "a.md": ""})
    [before], _ = find_sources(folder / "a.md")
    (folder / "macros.tex").write_text("\\a bc")
    assert find_sources(folder / "a.md")[0][0].stamp != before.stamp


def test_a_vaults_preamble_is_found_where_its_plugin_keeps_it(read_files):
    reading = read_files(
        {
            ".obsidian/plugins/obsidian-latex/data.json": '{"preamblePath": "tex/mine.sty"}',
            "tex/mine.sty": r"\newcommand{\half}{\frac12}",
            "notes/a.md": "Q: What is $\\half$?\nA: 0.5",
        }
    )
    assert reading.chapter.items[0].question == r"What is $\frac12$?"
