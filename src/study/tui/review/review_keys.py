"""The keys of a sitting: those that cards and exercises share, then a card's table."""

from study.tui.keys import Key
from study.tui.review.letter_choice import LETTER_KEYS

HINT = Key("h", "hint", "hint", "提示").help("Open the next hint", "显示下一条提示")
READ = Key("r", "read", "read", "读讲解").help(
    "Open the section that teaches this; r comes back", "打开相关小节，再按 r 返回"
)
UNDO = Key("u", "undo", "undo", "撤销").help(
    "Take back the last rating or suspension", "撤销上一次评级或暂停"
)
LEAVE = Key("q escape", "back", "quit", "退出").help(
    "Leave; everything so far is saved", "结束本轮；已完成的内容都已保存"
)
SKIP = Key("n", "skip", "skip", "跳过").help("Pass over it this time", "本轮先跳过")
SUSPEND = Key("x", "suspend", "suspend", "暂停").help(
    "Keep it out of the queue until you resume it in the browser",
    "暂停；在浏览页恢复之前不再进入队列",
)
MATCH = Key("=", "match").help(
    "Say whether an edited card is the same one", "确认改过的卡片是否还是同一张"
)
# Until the answer shows, every character goes to the box, so only a key's Ctrl form works.
CARD_READ = READ._replace(keys="ctrl+l r")
UNFOLD = Key("space", "unfold", "explanation", "展开解释").help(
    "Unfold the explanation", "展开解释"
)
TICK_KEYS = (
    Key("", "tick", "tick", "打勾", shown="1-9").help(
        "Tick a key point that your answer had", "给答到的要点打勾"
    ),
    *(Key(str(number), f"tick({number})") for number in range(1, 10)),
)
_DONE = Key("enter", "submit", "done", "写完了", priority=True).help(
    "Show the answer, checking a number or a formula", "显示答案，并核对数值或公式"
)
CARD_KEYS = (
    Key("space", "answer", "answer", "答案", priority=True).help(
        "In an empty box, show the answer", "输入框为空时，显示答案"
    ),
    _DONE._replace(keys="enter ctrl+s", action="reveal", en=""),
    _DONE,
    Key("", "typing", shown="^j").help("Start a new line of your answer", "在回答中换行"),
    Key("", "typing", shown="a b c").help("Rate it, once the answer shows", "答案显示后，选择评级"),
    Key("enter space", "finish", "finish", "结束").help("End the sitting", "结束本轮"),
    HINT._replace(keys="tab"),
    *LETTER_KEYS,
    *TICK_KEYS,
    UNFOLD,
    Key("space", "read_on", "more", "往下看").help("Scroll; also ↑ ↓", "向下滚动，也可用 ↑ ↓"),
    *(
        Key(key, f"scroll({rows})", shown="pgup/dn", priority=True).help("Scroll", "滚动")
        for key, rows in (("pageup", -5), ("pagedown", 5))
    ),
    READ._replace(keys="r ctrl+l"),
    UNDO._replace(keys="u ctrl+p"),
    Key("escape", "clear", "clear", "清空").help(
        "Empty the box; ^z brings it back", "清空输入框，^z 可恢复"
    ),
    LEAVE,
    Key("o", "edit", "edit", "编辑").help(
        "Open a card from your own notes in $EDITOR", "用 $EDITOR 打开自己笔记里的这张卡片"
    ),
    SKIP._replace(keys="n ctrl+n"),
    SUSPEND,
    MATCH,
)
