import pytest

from study.course.conversion.wiki_markup import from_any_note, from_vault
from study.course.model import fingerprint


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("[[ROC curve|ROC]] and [[Rank#Proof]] %%later%%.", "ROC and Rank › Proof."),
        ("![[a b.png|300]] ![[a.pdf]]", "![](<a b.png>) *→ a.pdf*"),
        (
            "> [!warning]- On [[Rank]]\n> x\n\n> [!tip]\n> y",
            "> **On Rank**  \n> x\n\n> **Tip**  \n> y",
        ),
    ],
)
def test_links_embeds_callouts_and_comments(written, shown):
    assert from_any_note(written) == from_vault(written) == shown


def test_what_may_be_code_changes_only_in_a_vault():
    code = "x[[name]], [[1, 2]], a %% b %% c, `[[page]]`, $[[abc]]$ and ==d=="
    assert from_any_note(code) == code
    assert from_vault("[[1]] %%\na\n\nb%% ==c== <u>d</u> ^ab12cd") == "1 **c** d"


def test_a_card_keeps_the_id_of_its_written_text(read):
    [card] = read("Q: Which [[ROC curve|curve]]?\nA: ROC").chapter.items
    assert (card.title, card.id) == (
        "Which curve?",
        fingerprint("Which [[ROC curve|curve]]?", "ROC"),
    )
