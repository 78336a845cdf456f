"""Each chapter introduces its terms before it uses them."""

import re

from study.grading.sharing import borrow

course = borrow(__file__, "course.py")


@course.each_language
@course.each_folder
def test_each_term_is_explained_in_the_paragraph_that_first_uses_it(folder, language):
    def is_explained(term):
        found = course.uses(folder, rf"\b{term}\b" if language == "en" else term, language)
        return found and re.search(rf"\*\*{term}\*\*", found[0][1], re.IGNORECASE)

    terms = [en if language == "en" else zh for en, zh in course.recomputed(folder, "TERMS")]
    assert [term for term in terms if not is_explained(term)] == []
