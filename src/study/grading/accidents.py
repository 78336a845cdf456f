"""What to tell a learner whose code ended the run instead of answering."""

import os
import signal

from study.grading.protocol import MEMORY_LIMIT
from study.grading.report import Problem
from study.language import tr


def frame_text(path: str, line: int, source: str) -> str:
    name = os.path.basename(path)
    return tr(f"{name}, line {line}", f"{name} 第 {line} 行") + f"\n    {source.strip()[:200]}"


def out_of_time(seconds: float, busy: bool) -> Problem:
    if busy:
        return Problem(
            "timeout",
            tr(
                f"Your code was still running at the time limit of {seconds:g} s. Look for an "
                "endless loop, or move a long demo under a main guard.",
                f"代码运行到 {seconds:g} 秒的时限仍未结束。请检查是否有死循环；"
                '耗时的演示代码请放到 if __name__ == "__main__": 之下。',
            ),
        )
    return Problem(
        "sleep",
        tr(
            f"Your code was asleep or waiting, not computing, at the time limit of {seconds:g} s. "
            "Take out the sleep or whatever it waits for.",
            f"到 {seconds:g} 秒的时限时，代码没有在计算，而是在休眠或等待。"
            "请去掉 sleep 或等待操作。",
        ),
    )


def flood() -> Problem:
    return Problem(
        "output",
        tr(
            "Your code printed a flood of output and was stopped. Is there a print in an "
            "endless loop?",
            "代码输出了大量内容，已被终止。是不是在死循环里调用了 print？",
        ),
    )


def out_of_memory() -> Problem:
    gigabytes = MEMORY_LIMIT >> 30
    return Problem(
        "memory",
        tr(
            f"Your code asked for more memory than the limit of {gigabytes} GB. Check the shapes "
            "of your arrays, and any list that grows in a loop.",
            f"代码申请的内存超过了 {gigabytes} GB 的上限。"
            "请检查数组的形状，以及循环中不断变长的列表。",
        ),
    )


def asked_for_input() -> Problem:
    return Problem(
        "input",
        tr(
            "Your code waits for input(), but nobody can type while it is graded. Take it out, "
            "or move it under a main guard.",
            "代码在等待 input() 输入，但批改时无法输入。"
            '请删掉它，或放到 if __name__ == "__main__": 之下。',
        ),
    )


def exited(how: str) -> Problem:
    return Problem(
        "exit",
        tr(
            f"Your code called {how}() before the checks were done. Take it out, or move it "
            "under a main guard.",
            f"检查还没做完，代码就调用了 {how}() 退出。"
            '请删掉它，或放到 if __name__ == "__main__": 之下。',
        ),
    )


def crash(status: int | None) -> Problem:
    names = {-number: number.name for number in signal.Signals}
    cause = names.get(status or 0) or tr(f"exit status {status}", f"退出码 {status}")
    return Problem(
        "crash",
        tr(
            f"Python crashed ({cause}) before the checks were done.",
            f"检查还没做完，Python 就崩溃了（{cause}）。",
        ),
    )


def strays_ended(count: int) -> str:
    return tr(
        f"Your code left {count} child {'process' if count == 1 else 'processes'} running, "
        "now stopped.",
        f"代码留下了 {count} 个仍在运行的子进程，现已终止。",
    )
