import pytest

from study.course.embeds import with_embeds
from study.course.formats.registry import read_chapter
from study.course.sources import find_sources

RANK = """---
tags: algebra
---
Opening. ^first

## Proof: short
Count ==pivots==.
### Aside
![[Rank]]
## Uses
- one
- two ^item
"""


@pytest.fixture
def answer(write):
    def answer(embed):
        folder = write(
            {
                ".obsidian/app.json": "{}",
                "a/cards.md": f"Q: Why?\nA: {embed}",
                "b/Rank.md": RANK,
                "c/Rank.md": "Another.",
            }
        )
        [source], _ = find_sources(folder / "a")
        text = with_embeds(read_chapter(source, "en").chapter.items[0].answer, folder / "a")
        return [line.removeprefix("> ") for line in text.splitlines()]

    return answer


@pytest.mark.parametrize(
    ("embed", "expected"),
    [
        ("![[c/Rank]]", ["Another."]),
        ("![[rank#^first]]", ["Opening."]),
        ("![[Rank#^item|the second]]", ["- two"]),
        (
            "![[Rank#Proof short]]",
            ["Count **pivots**.", "### Aside", '[*→ Rank*](<Rank.md> "embed")'],
        ),
        ("`![[Rank]]`", []),
    ],
)
def test_an_embed_quotes_the_part_that_it_names(answer, embed, expected):
    assert answer(embed)[1:] == expected


@pytest.mark.parametrize(
    ("embed", "reason"),
    [("![[Missing]]", "no such note"), ("![[Rank#Nowhere]]", "part of the note is missing")],
)
def test_an_embed_with_nothing_to_quote_says_why(answer, embed, reason):
    [line] = answer(embed)
    assert reason in line
