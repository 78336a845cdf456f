"""Today's keys, and the one that each alert offers."""

from study.language import Phrase
from study.tui.keys import Key

KEYS = (
    Key(
        "enter space",
        "app.open('review')",
        Phrase("begin", "开始"),
        Phrase("Begin today's queue", "开始今天的队列"),
    ),
    Key(
        "r",
        "read",
        Phrase("read", "阅读"),
        Phrase("Read the chapter (↑ ↓ choose one)", "阅读选中的章节（↑ ↓ 选择）"),
    ),
    Key(
        "p",
        "practise",
        Phrase("practise", "加练"),
        Phrase("Go through the whole chapter", "练习选中章节的全部内容"),
    ),
    Key("e", "exercises", Phrase("exercises", "练习"), Phrase("Pick any exercise", "任选一个练习")),
    Key("l", "labs", Phrase("labs", "实验"), Phrase("Pick a lab", "任选一个实验")),
    Key(
        "w",
        "app.weak",
        Phrase("weak items", "薄弱项"),
        Phrase("Practise your weakest items", "加练最薄弱的条目"),
    ),
    Key(
        "b /",
        "app.open('browser')",
        Phrase("browse", "浏览"),
        Phrase("List and search all items", "浏览、搜索所有条目"),
    ),
    Key(
        "s",
        "app.open('statistics')",
        Phrase("stats", "统计"),
        Phrase("See where you stand", "查看学习统计"),
    ),
    Key(
        "x",
        "app.open('export')",
        Phrase("export", "导出"),
        Phrase("Export a backup, CSV or Anki file", "导出备份、CSV 或 Anki 文件"),
    ),
    Key(
        "i",
        "app.open('import')",
        Phrase("import", "导入"),
        Phrase("Merge in a backup", "合并一份备份"),
    ),
    Key("g", "language", Phrase("中文", "English"), Phrase("切换到中文", "Switch to English")),
    Key("q", "back", Phrase("quit", "退出"), Phrase("Quit", "退出")),
    Key("u", "undo", help=Phrase("Take back the last rating", "撤销上一次评级")),
    Key("m", "match", help=Phrase("Decide on unclear edits", "确认拿不准的卡片修改")),
    Key("f", "faults", help=Phrase("See what could not be read", "查看笔记中未能读取的地方")),
)
ALERT_KEYS = {
    "export": Key("x", "app.open('export')", Phrase("export now", "现在导出")),
    "match": Key("m", "match", Phrase("decide", "去确认")),
    "check": Key("f", "faults", Phrase("see where", "查看位置")),
}
