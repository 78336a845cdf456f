import pytest

from study.course.markdown import cloze
from study.course.model import Card, fingerprint

# The ids that the first release gave. Histories hang on them, so they must never change.
RELEASED = [
    ("a.md", "C: [Bern] is in [瑞士].", "48e78710a557 a50d4856e270"),
    ("a.md", "C: An un[biased] L[2] norm", "37040af150e6 ebe3675094f3"),
    (
        "a.md",
        "C: The [$n$]th x[(a)] [f](x) [Term]: y",
        "286b3f2f1e22 590c05646d0c 9c200f5c5d84 2d43fe77ec5a",
    ),
    (
        "a.md",
        "C: $x^[2] + E[X]$ and `np.[mean](x)` \\[a\\]",
        "fb9c05778a5a f6c43c6183d8 13e81bf1c278",
    ),
    ("a.md", "C: $$\na = [b]\n$$", "e5835a163134"),
    ("a.md", "C: [one\n\n- two]", "4f7d11e75a78"),
    ("a.md", "C: [__init__] and [*args]", "22943c1e6ea7 cdef7d5a720d"),
    ("a.md", "C: \\(a = [b]\\)", "cc629b583941"),
    ("a.md", "C: $HOME/[bin]:$PATH", "ca0eed2848f3"),
    ("a.md", "Q: Which?\nA: __call__\n- V(s)", "73647ec4d576"),
    ("a.md", "Logit of 0.5?::0", "775e5abe303c"),
    (
        "a.txt",
        "RECALL / 自测\nQ01\nIs it $HOME/$USER?\n参考答案与条件\n是\n"
        "TRANSFER / 练习\n题\n用 $A_B/$C。\n",
        "aa922940ee47 43ac50913697",
    ),
]


@pytest.mark.parametrize("emphasis", ["**", "__"])
@pytest.mark.parametrize(("name", "text", "ids"), RELEASED)
def test_ids_are_the_released_ones_however_cards_are_displayed(
    read, monkeypatch, emphasis, name, text, ids
):
    monkeypatch.setattr(cloze, "EMPHASIS", emphasis)
    items = read(text, name).chapter.items
    assert [item.id for item in items] == ids.split()
    for card in (item for item in items if isinstance(item, Card)):
        assert card.id == fingerprint(*(card.wording or (card.question, card.answer)))


def test_the_wording_is_kept_only_where_the_display_differs(read, monkeypatch):
    assert read("C: It is [red].").chapter.items[0].wording is None
    monkeypatch.setattr(cloze, "EMPHASIS", "__")
    [card] = read("C: It is [red].").chapter.items
    assert (card.answer, card.wording) == ("It is __red__.", ("It is […].", "It is **red**."))
