import re

import pytest

from study.course.formats.registry import read_chapter
from study.course.sources import find_sources

PUZZLES = "Output", "What is logged", "Why does this fail", "Hoisting"


@pytest.fixture
def agreed(write):
    def agreed(text, name="a.md", *, topics=False):
        [source], _ = find_sources(write({name: text}))
        return read_chapter(source.taking_questions(topics=topics), "en")

    return agreed


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "# Notes\n## Why?\na\n### Detail\nb\n## References\nc",
            [("Why?", "a\n### Detail\nb")],
        ),
        (
            "**Why? ⭐**\n\na\n\n<br/>\n\n**How?**\nb\n\n---\n# End",
            [("Why? ⭐", "a"), ("How?", "b")],
        ),
        (
            "### Q1: Bias. ###\nAnswer:\n\na\n### Q2: Why?\n**A:** b",
            [("Bias.", "a"), ("Why?", "b")],
        ),
        (
            "## 1. 什么是熵\n甲\n## 2. 方差\n乙\n## 3. 为何归一化\n丙\n## 4. 说说正则化\n丁",
            [("什么是熵", "甲"), ("方差", "乙"), ("为何归一化", "丙"), ("说说正则化", "丁")],
        ),
        ("<details><summary><b>Why?</b></summary>\n\na\n</details>", [("Why?", "a")]),
        (
            "<summary>Why?</summary><br><b>\na\n</b></details>\n<summary>How?</summary>\nb\n"
            "<summary>Scale it</summary>\nc\n<summary>Explain bias</summary>\nd",
            [("Why?", "a"), ("How?", "b"), ("Scale it", "c"), ("Explain bias", "d")],
        ),
        ("How do you go up?\n\n---\n\n`cd ..`\n", [("How do you go up?", "`cd ..`")]),
        (
            "1. Why?\n\n1. a\n2. b\n\n2. How?\n\nc\n\n3. Is it so?\n\nd\n\n4. **When?** Now.",
            [("Why?", "1. a\n2. b"), ("How?", "c"), ("Is it so?", "d"), ("When?", "Now.")],
        ),
        (
            "- [Why?](#1)\n- [How?](#2)\n\n# All\n- [ ] [1-1 Why?](#1)\n\n  a\n"
            "- [ ] [1-2 How?](#2)\n\n  b\n- [ ] <span>1-3 When?</span>\n\n  c",
            [("Why?\n\n> ↑ All", "a"), ("How?\n\n> ↑ All", "b"), ("When?\n\n> ↑ All", "c")],
        ),
        ("问：偏差\n答：甲\n\n问题2：方差\n答：乙", [("偏差", "甲"), ("方差", "乙")]),
        ("<h3>Why?</h3>\n\na\n\n##怎么办？\nb", [("Why?", "a"), ("怎么办？", "b")]),
        (
            "## And?\n```\nf()\n```\n<details><summary>Answer</summary>\n\n1\n</details>",
            [("And?\n\n```\nf()\n```", "1")],
        ),
        (
            "##### Which?\nx or y\n<details>\n<summary><b>💡 Show Answer</b></summary>\n\n"
            "#### Answer: x\n</details>\n\n**[Back to Top](https://a.org/b)**",
            [("Which?\n\nx or y", "x")],
        ),
        ("## 题目1\n排序。\n\n**解析**\n\n用堆。", [("排序。", "用堆。")]),
        ("## Question:\nSort it.\n\nSolution:\nUse a heap.", [("Sort it.", "Use a heap.")]),
        ("## Why?\n<details>\n<summary>展开</summary>\n\na\n</details>", [("Why?", "a")]),
        ("## What is it?\na\n**Q1: Why?**\nA. So.", [("What is it?", "a"), ("Why?", "So.")]),
        ("# Question 1 - Bias\n## Why so?\na", [("Why so?", "a")]),
        ('## Why?\na\n<div align="right">\n<b><a href="#">↥ top</a></b>\n</div>', [("Why?", "a")]),
        ("**Q2: Implement it.** With a heap.", [("Implement it.", "With a heap.")]),
        (
            "## Why?\nUse ``` to fence.\n## How?\n```\n# Or?\nx\n```",
            [("Why?", "Use ``` to fence."), ("How?", "```\n# Or?\nx\n```")],
        ),
        (
            "## 1. What is a hash?\na\n### Why salt it?\nb\n\n**How long?**\n\nc\n### Cost\nd",
            [
                ("What is a hash?", "a\n### Why salt it?\nb\n\n**How long?**\n\nc\n### Cost\nd"),
                ("Why salt it?\n\n> ↑ What is a hash?", "b\n\n**How long?**\n\nc"),
                ("How long?\n\n> ↑ Why salt it?", "c"),
            ],
        ),
        (
            "## What does this code print?\n```\nf()\n```\nOne.\n"
            "## How do I call it?\n```\nf()\n```\nSo.",
            [
                ("What does this code print?\n\n```\nf()\n```", "One."),
                ("How do I call it?", "```\nf()\n```\nSo."),
            ],
        ),
        (
            "## 为何过拟合？\n- **问题**：样本太少。\n- 甲",
            [("为何过拟合？", "- **问题**：样本太少。\n- 甲")],
        ),
        (
            "# 说说堆？\n![](a.png)\n## 一、是什么\n树\n# 总结",
            [("说说堆？", "![](a.png)\n## 一、是什么\n树")],
        ),
        ("## Heaps\n### How does it work?\na", [("How does it work?\n\n> ↑ Heaps", "a")]),
        ("---\ntitle: 'What is a heap?'\n---\nA tree.", [("What is a heap?", "A tree.")]),
        ("## [What is a heap?](https://a.org)\n---\nA tree.", [("What is a heap?", "A tree.")]),
        (
            "## Why does it fail?\nIt overflows.\n\nSolution: Shift it.",
            [("Why does it fail?", "It overflows.\n\nSolution: Shift it.")],
        ),
        ("## Object.create(proto, fields?)\na\n## How to run\nb", []),
        ("## 谁先？\n**答：甲**", [("谁先？", "**甲**")]),
        ("## Q. ***What is a heap?***\nA) A tree.", [("What is a heap?", "A tree.")]),
        (
            "- **What is a loop?**\n\n  This:\n\n```\nfor\n```\n\nThe end.",
            [("What is a loop?", "This:\n\n```\nfor\n```")],
        ),
        (
            "Why?\n====\n\nSo.\n-----\n\nHow?\n-----\nb\n\nLicence\n===\nc",
            [("Why?", "So.\n-----\n\nHow?\n-----\nb"), ("How?", "b")],
        ),
        (
            "<summary>How to list pods?</code></summary>\nWith get :-)",
            [("How to list pods?", "With get :-)")],
        ),
        ("## What does <div> do?\nIt groups.", [("What does <div> do?", "It groups.")]),
        ("# ====\n# What is a heap?\n# ====\nA tree.\n# ====", [("What is a heap?", "A tree.")]),
        (
            "# ✅ **1. Why?**\na\n# 2️⃣ How?\nb\n# 第3题 什么是熵\nc",
            [("Why?", "a"), ("How?", "b"), ("什么是熵", "c")],
        ),
        (
            "**1**. **What is bias?**\n\na\n\n**2**. **What is noise?**\n\nb",
            [("What is bias?", "a"), ("What is noise?", "b")],
        ),
        (
            "## Q1: Why?\n**Question:**\nx or y\n\n**Answer:** x",
            [("Why?\n\n**Question:**\nx or y", "x")],
        ),
        (
            "## 哪个对？\nA 甲\nB 乙\n## 正确答案：B\n因为乙。",
            [("哪个对？\n\nA 甲\nB 乙", "B\n因为乙。")],
        ),
        (
            "".join(f"## {title}?\n```\n{n}\n```\nSo.\n" for n, title in enumerate(PUZZLES)),
            [(f"{title}?\n\n```\n{n}\n```", "So.") for n, title in enumerate(PUZZLES)],
        ),
        (
            "#### Wahr?\n- A: ja\n- B: nein\n\n<details><summary>Antwort</summary>\n"
            "\n## B\nx\n</details>",
            [("Wahr?\n\n- A: ja\n- B: nein", "## B\nx")],
        ),
        ("## 何为熵？\n知识点：甲\n\n回答：乙", [("何为熵？", "知识点：甲\n\n回答：乙")]),
        (
            "## 1. Why?\na\n### 1.2 How?\nb",
            [("Why?", "a\n### 1.2 How?\nb"), ("How?\n\n> ↑ Why?", "b")],
        ),
        ("## 18. Why?\na\n#### 19. Bias\nb", [("Why?", "a")]),
        ("## 没什么用的参数\nb", []),
        (f"## 何为熵？\n{'甲' * 210}\n答：乙", [("何为熵？", f"{'甲' * 210}\n答：乙")]),
        ("**先判断是否为空。**\n\n甲", []),
        ("```\n# Why?\nx\n```\nIt is **odd?** here.\n\nmore", []),
    ],
)
def test_questions_are_counted_and_taken_only_when_agreed(read, agreed, text, expected):
    chapter, reading = read(text).chapter, agreed(text)
    assert (chapter.items, chapter.questions_offered) == ((), len(expected))
    assert [(card.question, card.answer) for card in reading.chapter.items] == expected
    assert not reading.faults


def test_other_cards_stay_and_a_question_without_an_answer_is_reported(agreed):
    reading = agreed("## Why?\nQ: a\nA: b\n## How?\n- [ ] TODO\n\n<https://a.org>\n## When?\nNow.")
    assert [card.question for card in reading.chapter.items] == ["a", "When?"]
    assert ["(lines 1, 4)" in fault.message for fault in reading.faults] == [True]


@pytest.mark.parametrize(
    ("text", "cards", "lines"),
    [
        ("## Why?\na\n## Contents\nAnd how?\n\nc", 1, "line 4"),
        ("3. **What is a heap?**\n7. Trees", 0, "line 1"),
        ("## Why?\na\n## Why?\nb\n## Why?\nc", 0, "lines 1, 3, 5"),
        ("**What is a heap?**\n- Follow-up: Draw one.", 0, "line 1"),
        (f"**What is a heap?**\n{'It goes on. ' * 20}Like this:", 0, "line 1"),
        ("**为何要归一化？**\n\n见 2-3", 0, "line 1"),
        ("## What is a race?\nYou can find the answer in my post: https://a.org", 0, "line 1"),
        ("## What is the value of `x`?\n```\nx = 1\n```", 0, "line 1"),
        ("**Why is it so?**\n\nAnswer here", 0, "line 1"),
        ("## What is in this repository?\nNotes.", 0, "line 1"),
        ("- Why?\n- Cost\n- How?\n- Speed\n- When?\n- Size", 0, "lines 1, 3, 5"),
        ("## Why?\na\n$$\nx\n## How?\n$$\nb", 1, "line 5"),
        ("## Why?\na\n\n\t### How?\n\tb", 1, "line 4"),
        ("## Why?\nSo.\n\nQ: a\nA: b", 1, "line 1"),
        ("## Why?\na\n# More\n1. Why not?\n2. How?\n3. When?\n\nGood luck.", 1, "lines 4, 5, 6"),
        ("- Bias\n  - Why?\n- Cost\n  - How?\n- Size\n  - When?\n- End", 0, "lines 2, 4, 6"),
        (
            "1. Why?\n    - So?\n2. How?\n    - So?\n3. When?\n    - So?",
            0,
            "lines 1, 2, 3, 4, 5, 6",
        ),
        ("1. Why?\n1. Define bias.\n1. How?\n1. When?\n", 0, "lines 1, 3, 4"),
    ],
)
def test_whatever_else_may_be_a_question_is_reported_with_its_line(agreed, text, cards, lines):
    reading = agreed(text)
    listed = re.findall(r"\(lines? ([\d, ]+)\)", " ".join(it.message for it in reading.faults))
    reported = sorted(", ".join(listed).split(", "), key=int)
    assert (len(reading.chapter.items), reported) == (cards, re.findall(r"\d+", lines))


@pytest.mark.parametrize(
    ("text", "cards", "lines"),
    [
        ("## Why?\na\n## Bias\nb", 1, (3,)),
        ("## 问题 1：配置\n甲\n## 问题 2：示例\n乙\n## 问题 3：打包\n丙", 0, (1, 3, 5)),
        ("## Q2 2026\nPlans.", 0, (1,)),
        ("- Ready?\n\nGo on.", 0, (1,)),
        ("**为什么这样有效：**\n\n甲", 0, (1,)),
        ("## 1. Bias\na\n## 2. Variance\nb\n## 3. Noise\nc", 0, (1, 3, 5)),
        ("<summary>List pods</summary>\nls\n" * 3, 0, (1, 3, 5)),
    ],
)
def test_topics_are_offered_with_their_lines_and_are_no_faults(agreed, text, cards, lines):
    reading = agreed(text)
    assert (len(reading.chapter.items), reading.chapter.topics_offered) == (cards, lines)
    assert not reading.faults


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("## Why scale?\n- [ ] TODO\n- Dropout", 1),
        ("## Why scale?\nFor speed.\n\nIt goes like this:\n## Contents", 1),
        ("## Which is odd?\n- [ ] 2\n- [x] 3", 1),
        ("## Which is odd?\nA. 2\nB. 3\nC. 4\nD. 6", 1),
        ("## How to scale?\n```python\nimport numpy\n# Contents", 1),
        ("## 方差的作?\n它?来衡量?组数据的离散程度，是?种统计量。", 1),
        ("## ??????\nAVL ?????????? 1", 1),
        ("**Q1: Why?**\n\n**Q2: How?**\n\n**Q3: When?**\n\nThe answers are in my book.", 5),
        ("1. Why?\n2. How?\n\nAdvanced\n\n3. When?\n4. Who?\n5. Where?", 2),
    ],
)
def test_a_question_with_a_doubtful_answer_is_reported_and_left_to_the_second_choice(
    agreed, text, line
):
    first, both = agreed(text), agreed(text, topics=True)
    assert (first.chapter.items, first.chapter.topics_offered) == ((), (line,))
    assert [it.place.line for it in first.faults if "unfinished" in it.message] == [line]
    assert [card.place.line for card in both.chapter.items] == [line]


def test_a_stray_pair_among_answers_is_no_card_unless_it_asks(agreed):
    reading = agreed("## Why?\nSo.\n# Contents\n记为Mode::FRICTION即可\n\nText.\n\nHow?::Thus.")
    assert [card.question for card in reading.chapter.items] == ["Why?", "How?"]
    assert [fault.place.line for fault in reading.faults] == [4]


def test_a_thousand_unanswered_questions_cost_no_other_card(agreed):
    reading = agreed("## Why?\nSo.\n" + "".join(f"## How, {n}?\n" for n in range(1001)))
    assert (len(reading.chapter.items), len(reading.faults)) == (1, 1)


def test_topics_are_a_second_choice(agreed):
    text = "# All\n## Why?\na\n## Bias\nb\n## 1. Noise\nc\n### Cost\nd\n## Licence\ne\n## Empty"
    first, both = agreed(text), agreed(text, topics=True)
    assert (len(first.chapter.items), first.chapter.topics_offered) == (1, (4, 6))
    assert [(card.question, card.answer) for card in both.chapter.items] == [
        ("Why?", "a"),
        ("Bias", "b"),
        ("Noise", "c\n### Cost\nd"),
    ]
    assert both.chapter.items[0].id == first.chapter.items[0].id
    assert (both.faults, both.chapter.topics_offered) == ((), ())


@pytest.mark.parametrize(
    ("name", "cards"), [("README.md", 0), ("README-fr.md", 0), ("HEAPS.md", 1)]
)
def test_a_lone_question_in_a_projects_own_file_is_only_offered(agreed, name, cards):
    reading = agreed("# Tool\n## Install\na\n## Why use it?\nb\n## Run\nc", name)
    assert (len(reading.chapter.items), len(reading.chapter.topics_offered)) == (cards, 3 - cards)


def test_a_question_about_code_that_holds_its_answer_is_reported(agreed):
    reading = agreed("## What is the output of each line?\nHint.\n```\nf()  # 1\n```")
    assert (reading.chapter.items, [fault.place.line for fault in reading.faults]) == ((), [1])


def test_an_item_is_not_answered_by_the_next_question(agreed):
    reading = agreed("1. **Why?**\n2. Bias\n3. Variance")
    assert (reading.chapter.items, [fault.place.line for fault in reading.faults]) == ((), [1])


def test_what_is_added_to_a_question_leaves_its_id(agreed, read):
    shown = agreed("## 1. What is f?\na\n### What does this code print?\n```\nf()\n```\nOne.")
    written = read("Q: What does this code print?\nA: ```\nf()\n```\nOne.")
    assert shown.chapter.items[1].id == written.chapter.items[0].id


@pytest.mark.parametrize(
    "line",
    [
        "伪元素 ::before 不在树中",
        "可以重载::operator new()",
        "写成**Class::method**即可：",
        "1. list::operator= 的实现",
        "限定（scope::name）的写法",
    ],
)
def test_a_name_from_code_in_chinese_prose_is_no_card(agreed, line):
    assert not agreed(f"# 笔记\n\n正文。\n\n{line}\n\n正文。").chapter.items


def test_a_heading_that_only_says_question_is_not_asked(agreed):
    reading = agreed("## 问题\n何为熵？\n## 为何取对数？\n甲\n## 如何算？\n乙\n## 有何用？\n丙")
    assert [card.answer for card in reading.chapter.items] == ["甲", "乙", "丙"]
    assert [fault.place.line for fault in reading.faults] == [2]
