"""A card's keys. The exercise screen shares those that have a constant here."""

from study.tui.keys import Key
from study.tui.review.letter_choice import LETTER_KEYS

HINT = Key("h", "hint", ("hint", "提示"), ("Open the next hint", "显示下一条提示"))
READ = Key(
    "r",
    "read",
    ("read", "读讲解"),
    ("Open the section that teaches this; r comes back", "打开相关小节，再按 r 返回"),
)
UNDO = Key(
    "u",
    "undo",
    ("undo", "撤销"),
    ("Take back the last rating or suspension", "撤销上一次评级或暂停"),
)
LEAVE = Key(
    "q escape",
    "back",
    ("quit", "退出"),
    ("Leave; everything so far is saved", "结束本轮；已完成的内容都已保存"),
)
SKIP = Key("n", "skip", ("skip", "跳过"), ("Pass over it this time", "本轮先跳过"))
SUSPEND = Key(
    "x",
    "suspend",
    ("suspend", "暂停"),
    (
        "Keep it out of the queue until you resume it in the browser",
        "暂停；在浏览页恢复之前不再进入队列",
    ),
)
MATCH = Key(
    "m",
    "match",
    help=("Say whether an edited card is the same one", "确认改过的卡片是否还是同一张"),
)
CARD_KEYS = (
    Key(
        "space enter",
        "answer",
        ("answer", "答案"),
        ("Show the answer, checking any number that you typed", "显示答案，并核对你输入的数值"),
    ),
    Key("enter", "check", ("check", "核对"), ("Check the number", "核对输入的数值")),
    Key("enter space", "finish", ("finish", "结束"), ("End the sitting", "结束本轮")),
    Key("space", "scroll(5)", ("more", "往下看"), ("Scroll; also ↑ ↓", "向下滚动，也可用 ↑ ↓")),
    HINT,
    *LETTER_KEYS,
    READ,
    UNDO,
    LEAVE,
    Key(
        "e",
        "edit",
        ("edit", "编辑"),
        ("Open a card from your own notes in $EDITOR", "用 $EDITOR 打开自己笔记里的这张卡片"),
    ),
    SKIP,
    SUSPEND,
    MATCH,
)
