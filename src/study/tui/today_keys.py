"""The keys of the first screen."""

from study.tui.keys import Key

BEGIN = Key("enter space", "app.open('review')", "begin", "开始").help(
    "Begin today's queue", "开始今天的队列"
)
FOCUS = Key("@", "focus_on", "focus", "主攻").help(
    "Take new material from one chapter first", "选一章主攻：新内容优先来自这一章"
)
TEST = Key("#", "test", "test", "自测").help(
    "Take a closed-book test of the chapter", "对选中的章节做闭卷自测"
)
OWN_NOTES = Key("+", "add_notes", "notes", "笔记").help(
    "Add a file or folder of your own notes", "添加自己的笔记文件或文件夹"
)

JUST_THIS = Key(";", "just_this").help(
    "Begin today's queue for just this chapter or folder", "只学选中的章节或文件夹里今天的内容"
)
GO_IN = Key("right", "go_in").help("Open the folder", "打开文件夹")
GO_OUT = Key("left escape", "go_out").help("Leave the folder", "回到上一层")
PUT_AWAY = Key("x", "put_away").help(
    "Put the built-in course away, or bring it back", "收起或恢复内置课程"
)
TODAY_KEYS = (
    BEGIN,
    Key("r", "read", "read", "阅读").help(
        "Read the chapter (↑ ↓ choose one)", "阅读选中的章节（↑ ↓ 选择）"
    ),
    Key("p", "practise", "practise", "加练").help(
        "Go through the whole chapter or folder", "练习选中章节或文件夹的全部内容"
    ),
    JUST_THIS,
    GO_IN,
    GO_OUT,
    PUT_AWAY,
    FOCUS,
    TEST,
    Key("e", "exercises", "exercises", "练习").help("Pick any exercise", "任选一个练习"),
    Key("l", "labs", "labs", "实验").help("Pick a lab", "任选一个实验"),
    Key("w", "app.weak", "weak", "薄弱项").help("Practise your weakest items", "加练最薄弱的条目"),
    Key("/", "app.open('browser')", "browse", "浏览").help(
        "List and search all items", "浏览、搜索所有条目"
    ),
    Key("s", "app.open('statistics')", "stats", "统计").help("See where you stand", "查看学习统计"),
    Key(">", "app.open('export')", "export", "导出").help(
        "Export a backup, CSV or Anki file", "导出备份、CSV 或 Anki 文件"
    ),
    Key("i", "app.open('import')", "import", "导入").help("Merge in a backup", "合并一份备份"),
    OWN_NOTES,
    Key("g", "language", "中文", "English").help("切换到中文", "Switch to English"),
    Key("q", "back", "quit", "退出").help("Quit", "退出"),
    Key("&", "functions", "functions", "函数").help(
        "Tick the functions in your notes to practise", "勾选要练习的笔记函数"
    ),
    Key("u", "undo").help("Take back the last rating", "撤销上一次评级"),
    Key("=", "match").help("Decide on unclear edits", "确认拿不准的卡片修改"),
    Key("d", "faults").help("See what could not be read", "查看笔记中未能读取的地方"),
)
# The key that each alert offers.
ALERT_KEYS = {
    "export": Key(">", "app.open('export')", "export now", "现在导出"),
    "match": Key("=", "match", "decide", "去确认"),
    "check": Key("d", "faults", "see where", "查看位置"),
    "functions": Key("&", "functions", "choose", "去挑选"),
}
