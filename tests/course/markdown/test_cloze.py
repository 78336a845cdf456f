import pytest

from study.course.markdown.cloze import MAX_CLOZE_CHARACTERS, MAX_DELETIONS


def test_each_deletion_is_a_card(cards):
    assert cards("C: [Bern] is in [瑞士].") == [
        ("[…] is in 瑞士.", "**Bern** is in 瑞士."),
        ("Bern is in […].", "Bern is in **瑞士**."),
    ]


@pytest.mark.parametrize(
    ("text", "question", "answer"),
    [
        ("![a](b.png) [c]", "![a](b.png) […]", "![a](b.png) **c**"),
        ("[a](https://b.c) [d]", "[a](https://b.c) […]", "[a](https://b.c) **d**"),
        (r"\[a\] [`\[b\]`]", "[a] […]", "[a] **`[b]`**"),
        ("[$E[X]$] is", "[…] is", "**$E[X]$** is"),
        ("[f](x)", r"[…]\(x)", "**f**(x)"),
        ("[Term]: sense", r"[…]\: sense", "**Term**: sense"),
        ("a[ b ]c", "a[…]c", "a **b** c"),
        ("[$n$]th", "[…]th", "**$n$\u2060**th"),
        ("Is $1 + [2]$.", "Is $1 + […]$.", "Is **$1 + [2]$**."),
        ("$x^[2]$", "$x^{[…]}$", "**$x^{[2]}$**"),
        ("`np.[mean](x)`", "`np.[…](x)`", "**`np.[mean](x)`**"),
        ("$$\na = [b]\n$$", "$$\na = […]\n$$", "$$\na = [b]\n$$"),
        (
            r"$\left[\sqrt[3]{x}\right]$ [y]",
            r"$\left[\sqrt[3]{x}\right]$ […]",
            r"$\left[\sqrt[3]{x}\right]$ **y**",
        ),
        ("[one\n\n- two]", "[…]", "**one**\n\n- **two**"),
    ],
)
def test_the_blank_and_the_answer_suit_where_they_stand(cards, text, question, answer):
    assert cards(f"C: {text}") == [(question, answer)]


def test_an_index_keeps_its_brackets_on_the_other_cards(cards):
    assert cards("C: $E[X]$ of `x[i]` is [linear]")[2][0] == "$E[X]$ of `x[i]` is […]"


def test_cloze_cards_take_hints_and_an_id(read):
    [card] = read("c: It is [red] {#colour}\nH: Blood.\n").chapter.items
    assert (card.id, card.question, card.hints) == ("colour", "It is […]", ("Blood.",))


@pytest.mark.parametrize(
    "text", ["[a] " * (MAX_DELETIONS + 1), "[a]" + "b" * MAX_CLOZE_CHARACTERS], ids=["many", "long"]
)
def test_a_cloze_past_the_limits_is_refused(read, text):
    reading = read(f"C: {text}")
    assert (len(reading.chapter.items), len(reading.faults)) == (0, 1)


@pytest.mark.parametrize("interval", ["[0, 1)", "(0,1] or [-1,0)", r"$[a, \infty)$"])
def test_a_half_open_interval_hides_nothing(cards, interval):
    assert cards(f"C: {interval} is [short].") == [
        (f"{interval} is […].", f"{interval} is **short**.")
    ]


def test_a_price_is_not_taken_for_the_start_of_a_formula(cards):
    assert cards("C: $5 [each] ($x$)") == [("$5 […] ($x$)", "$5 **each** ($x$)")]
