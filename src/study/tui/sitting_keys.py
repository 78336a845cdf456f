"""The keys that mean the same on a card and on an exercise."""

from study.language import Phrase
from study.tui.keys import Key

HINT = Key("h", "hint", Phrase("hint", "提示"), Phrase("Open the next hint", "显示下一条提示"))
READ = Key(
    "r",
    "read",
    Phrase("read", "读讲解"),
    Phrase("Open the section that teaches this; r comes back", "打开相关小节，再按 r 返回"),
)
UNDO = Key(
    "u",
    "undo",
    Phrase("undo", "撤销"),
    Phrase("Take back the last rating or suspension", "撤销上一次评级或暂停"),
)
LEAVE = Key(
    "q escape",
    "back",
    Phrase("quit", "退出"),
    Phrase("Leave; everything so far is saved", "结束本轮；已完成的内容都已保存"),
)
SKIP = Key("n", "skip", Phrase("skip", "跳过"), Phrase("Pass over it this time", "本轮先跳过"))
SUSPEND = Key(
    "x",
    "suspend",
    Phrase("suspend", "暂停"),
    Phrase(
        "Keep it out of the queue until you resume it in the browser",
        "暂停；在浏览页恢复之前不再进入队列",
    ),
)
