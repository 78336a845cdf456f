"""The exercise screen's keys. While the editor has the focus, only those with Ctrl reach it."""

from study.tui.keys import Key
from study.tui.review.letter_choice import LETTER_KEYS
from study.tui.review.review_keys import HINT, LEAVE, READ, SKIP, SUSPEND, UNDO

KEYS = (
    Key("ctrl+c", "cancel", ("cancel", "取消"), ("Stop grading", "停止批改"), priority=True),
    Key("enter e", "write", ("write", "动手写"), ("Go to the editor", "进入编辑器"), priority=True),
    Key(
        "ctrl+s g",
        "grade",
        ("grade", "批改"),
        ("Grade the code; it is saved as you type", "批改代码；输入的内容会随时保存"),
    ),
    Key("ctrl+s", "keep", ("done", "写完了"), ("Keep a written answer", "保存书面答案")),
    Key(
        "escape",
        "leave_editor",
        ("leave editor", "离开编辑器"),
        (
            "Leave the editor, for the task, the report and more keys",
            "离开编辑器，查看任务和报告、使用其他按键",
        ),
    ),
    Key(
        "",
        "editor_key",
        help=("Indent; Shift-Tab takes it back", "缩进；Shift-Tab 取消缩进"),
        shown="tab",
    ),
    Key("", "editor_key", help=("Undo and redo typing", "撤销、重做输入"), shown="^z ^y"),
    Key("", "editor_key", help=("Select all", "全选"), shown="f7"),
    Key(
        "o ctrl+o",
        "outside",
        ("$EDITOR", "$EDITOR"),
        ("Write in your own editor; each save is graded", "用自己的编辑器写，保存后自动批改"),
    ),
    HINT,
    Key(
        "t",
        "other_pane",
        ("task/report", "任务/报告"),
        ("Turn between the task and the report", "在任务和报告之间切换"),
    ),
    Key(
        "d",
        "details",
        help=("What each check tried, expected and got", "每项检查的输入、预期和结果"),
    ),
    Key(
        "space",
        "explain",
        ("explain", "写解释"),
        ("Explain it in your own words", "用自己的话解释"),
    ),
    Key(
        "space",
        "finish",
        ("finish", "去评级"),
        ("Stop here and choose a letter", "做到这里，选择评级"),
    ),
    *LETTER_KEYS,
    READ,
    Key(
        "v",
        "reference",
        ("reference", "参考实现"),
        (
            "Unfold the reference; before a pass it counts as a hint",
            "展开参考实现；通过前查看算作提示",
        ),
    ),
    Key("p", "attempts", ("attempts", "提交记录"), ("Earlier attempts", "查看之前的提交")),
    SKIP,
    LEAVE._replace(keys="q"),
    UNDO,
    Key(
        "f",
        "fresh",
        help=("Start afresh; the present file is kept", "从头再写；当前文件会另行保留"),
    ),
    SUSPEND,
)
