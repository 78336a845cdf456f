"""Every figure that the chapters print, recomputed, and their code, run."""

import re
from functools import cache

import pytest

from study.grading.sharing import borrow

course = borrow(__file__, "course.py")
HAS_ALPHA = borrow(__file__, "conftest.py").HAS_ALPHA
NUMBER = re.compile(r"-?\d+(?:\.\d+|/\d+)?")


def printed_numbers(text):
    prose = course.CODE.sub("", text).replace("−", "-")
    return NUMBER.findall(re.sub(r"(?<=\d),(?=\d{3})", "", prose))


@cache
def figures(folder):
    return {section: list(runs()) for section, runs in course.recomputed(folder, "FIGURES").items()}


@course.each_language
@course.each_folder
def test_a_section_prints_its_recomputed_figures(folder, language):
    for section, runs in figures(folder).items():
        printed = f" {' '.join(printed_numbers(course.sections(folder, language)[section]))} "
        assert [run for run in runs if f" {' '.join(run)} " not in printed] == [], section


@course.each_language
@course.each_folder
def test_no_decimal_goes_unchecked(folder, language):
    # The first chapters' tables of figures leave out some short decimals.
    decimal = r"\.\d{3}" if folder == "first-three" else r"\."
    for section, text in course.sections(folder, language).items():
        printed = {number for number in printed_numbers(text) if re.search(decimal, number)}
        checked = {number for run in figures(folder).get(section, []) for number in run}
        assert printed - checked == set(), section


@course.each_folder
def test_both_languages_print_the_same_decimals_and_formulas(folder):
    def facts(text):
        decimals = {number for number in printed_numbers(text) if "." in number}
        return decimals, re.findall(r"\$\$[^$]+\$\$", text)

    for section, text in course.sections(folder, "en").items():
        assert facts(text) == facts(course.sections(folder, "zh")[section]), section


@course.each_language
@pytest.mark.parametrize(
    ("folder", "section"),
    [
        (folder, section)
        for folder in course.FOLDERS
        for section, text in course.sections(folder, "en").items()
        if course.CODE.search(text)
    ],
)
def test_code_prints_what_its_comments_say(folder, section, language, capsys):
    code = "".join(course.CODE.findall(course.sections(folder, language)[section]))
    promised = re.findall(r"^print\(.*\) +# (.*)$", code, re.MULTILINE)
    assert promised
    if HAS_ALPHA and "C=np.inf" in code:
        # No spelling turns the penalty off in both versions, so the text gives the other one.
        assert "`alpha=0`" in course.sections(folder, language)[section]
        with pytest.warns(FutureWarning, match="'C' was deprecated"):
            exec(code, {})
        assert capsys.readouterr().out.splitlines() == promised
        code = code.replace("C=np.inf", "alpha=0")
    exec(code, {})
    assert capsys.readouterr().out.splitlines() == promised
    assert max(map(len, code.splitlines())) < 72
