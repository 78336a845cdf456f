"""Today's keys, and the one that each alert offers."""

from study.tui.keys import Key

KEYS = (
    Key(
        "enter space",
        "app.open('review')",
        ("begin", "开始"),
        ("Begin today's queue", "开始今天的队列"),
    ),
    Key(
        "r",
        "read",
        ("read", "阅读"),
        ("Read the chapter (↑ ↓ choose one)", "阅读选中的章节（↑ ↓ 选择）"),
    ),
    Key(
        "p",
        "practise",
        ("practise", "加练"),
        ("Go through the whole chapter", "练习选中章节的全部内容"),
    ),
    Key("e", "exercises", ("exercises", "练习"), ("Pick any exercise", "任选一个练习")),
    Key("l", "labs", ("labs", "实验"), ("Pick a lab", "任选一个实验")),
    Key(
        "w",
        "app.weak",
        ("weak items", "薄弱项"),
        ("Practise your weakest items", "加练最薄弱的条目"),
    ),
    Key(
        "b /",
        "app.open('browser')",
        ("browse", "浏览"),
        ("List and search all items", "浏览、搜索所有条目"),
    ),
    Key("s", "app.open('statistics')", ("stats", "统计"), ("See where you stand", "查看学习统计")),
    Key(
        "x",
        "app.open('export')",
        ("export", "导出"),
        ("Export a backup, CSV or Anki file", "导出备份、CSV 或 Anki 文件"),
    ),
    Key("i", "app.open('import')", ("import", "导入"), ("Merge in a backup", "合并一份备份")),
    Key("g", "language", ("中文", "English"), ("切换到中文", "Switch to English")),
    Key("q", "back", ("quit", "退出"), ("Quit", "退出")),
    Key("u", "undo", help=("Take back the last rating", "撤销上一次评级")),
    Key("m", "match", help=("Decide on unclear edits", "确认拿不准的卡片修改")),
    Key("f", "faults", help=("See what could not be read", "查看笔记中未能读取的地方")),
)
ALERT_KEYS = {
    "export": Key("x", "app.open('export')", ("export now", "现在导出")),
    "match": Key("m", "match", ("decide", "去确认")),
    "check": Key("f", "faults", ("see where", "查看位置")),
}
