"""Putting into words what is seen at a faulty line, and what mends it."""

import ast
import math
import re
from collections.abc import Iterator
from functools import cache

import numpy as np

from study.grading.api.calls import Array
from study.grading.api.display import shape_text, spaced
from study.grading.locating.containment import OutOfTime
from study.grading.locating.experiments import Case
from study.grading.locating.probes import borderline, edges, narrowing, raised_at
from study.grading.locating.tracing import factor_between
from study.grading.locating.versions import Step, Version
from study.language import tr


def observed(step: Step) -> str:
    """How the edited line behaves before the edit, set against how it behaves after."""
    line = step.line
    error, raising = type(step.parent.call.error).__name__, raised_at(step.parent)
    if raising == line:
        return raises(error, step.parent)
    is_about_storage = narrowing(step.parent) or not step.after.shared
    if is_about_storage and (kept := _stored(step.parent, line)):
        return kept
    seen = next(_signs(step, line))
    if raising:
        seen += tr(f", and another line then raises {error}", f"，随后另一行引发了 {error}")
    return _sentence(seen, step.parent)


def raises(error: str, version: Version | None = None) -> str:
    return _sentence(tr(f"this line raises {error}", f"这一行引发了 {error}"), version)


def _stored(version: Version, line: int) -> str | None:
    """For a line that chooses a narrow type or makes a view."""
    if (narrowed := version.trace.narrowed) and line in narrowing(version):
        en = f"this line gives {narrowed[1]} numbers, which keep too few digits"
        return _sentence(tr(en, f"这一行得到的是 {narrowed[1]}，有效数字不够"), None)
    if (shared := version.trace.shared) and shared[0] == line:
        en = f"shares its memory with `{shared[2]}`, so writing into one changes both"
        how = tr(en, f"与 `{shared[2]}` 共用内存，改动一个，另一个也会变")
        return _sentence(_about_value(shared[1], how), None)
    return None


def seen_unmended(version: Version, line: int) -> str:
    """For a line that was found without an edit."""
    if line == raised_at(version):
        return raises(type(version.call.error).__name__, version)
    if kept := _stored(version, line):
        return kept
    if (blow_up := version.blow_up(version.case)) and blow_up[0] == line:
        return blown_up(version, version.case, *blow_up[1:])
    if line in edges(version):
        return _sentence(_at_edge(version), version)
    odd = [
        pair for pair in version.trace.outputs.get(line, ()) if not version.reference.has(pair[1])
    ]
    if not odd:
        seen = tr("a wrong result is built on this line", "错误的结果是经由这一行算出的")
        return _sentence(seen, version)
    name, value = odd[-1]
    for got, right in zip(version.call.results or (), version.case.right, strict=False):
        if np.array_equal(got, value) and (how := _difference(got, right)):
            return _sentence(_about_value(name, how), version)
    how = tr("matches none of the reference's values", "与参考解答算出的值都对不上")
    return _sentence(_about_value(name, how), version)


def _signs(step: Step, line: int) -> Iterator[str]:
    """All that can be said of the line, the most telling first."""
    call, before, after = step.parent.call, step.parent.trace, step.after
    moved = step.moved(line)
    if isinstance(call.error, OutOfTime):
        yield tr("this line keeps the call from ending", "这一行使调用迟迟不能结束")
    if step.edit.start == step.edit.end:
        yield tr("a step is missing after this line", "这一行之后少了一步")
    if _is_move(step):
        yield tr("this line runs at the wrong moment", "这一行执行的时机不对")
    if (blow_up := step.parent.blow_up(step.parent.case)) and blow_up[0] == line:
        yield _holds(*blow_up[1:])
    for case in _cases_to_quote(step.parent):
        was, now = step.parent.trace_on(case).outputs, step.trace_on(case).outputs
        for (name, got), (other, right) in zip(was.get(line, ()), now.get(moved, ()), strict=False):
            if name == other and (how := _difference(got, right)):
                yield _about_value(name, how)
    if line in edges(step.parent):
        yield _at_edge(step.parent)
    if call.changed:
        yield tr(
            f"the caller's `{call.changed[0]}` gets changed because of this line",
            f"调用方的 `{call.changed[0]}` 因这一行而被改动",
        )
    statement, _ = step.parent.program.statement_at(line)
    if isinstance(statement, ast.If | ast.For | ast.While) and not call.error:
        inside = statement.body[0].lineno
        runs, needed = before.runs[inside], after.runs[step.moved(inside)]
        if runs != needed:
            en, zh = ("often", "多") if runs > needed else ("seldom", "少")
            yield tr(f"the block under this line runs too {en}", f"下面的代码块执行的次数太{zh}")
    yield tr("the computation goes wrong from this line on", "计算从这一行开始出错")


@cache
def _cases_to_quote(version: Version) -> list[Case]:
    """First the input that the report quotes: the largest for a mean, or the first that fails."""
    bench, compiled = version.bench, version.program.compiled()
    random = [case for case in bench.cases if case.stage == version.case.stage == "random"]
    in_order = sorted(random, key=lambda case: case.number, reverse=bench.function.mean)
    failing = (case for case in in_order if not all(case.marks(bench.run(compiled, case))))
    return [next(failing, version.case), version.case]


def _about_value(name: str, how: str) -> str:
    if name:
        return tr(f"after this line, `{name}` {how}", f"执行完这一行，`{name}` {how}")
    return tr(f"the value returned here {how}", f"这里的返回值{how}")


def _holds(name: str, value: Array) -> str:
    return _about_value(name, _difference(value, np.where(np.isfinite(value), value, 0)) or "")


def blown_up(version: Version, case: Case, name: str, value: Array) -> str:
    """For a line whose value holds an inf or a nan."""
    return _sentence(_holds(name, value), version, case)


def _at_edge(version: Version) -> str:
    if borderline(version):
        return tr(
            "this line mishandles a borderline case, such as a tie or an integer array",
            "这一行没有处理好临界情形，例如数值并列或整数数组",
        )
    return tr(
        "this line alters a value that it otherwise leaves as it is",
        "这一行改动了一个平时不受它影响的值",
    )


def _is_move(step: Step) -> bool:
    old, new = (sorted(map(str.strip, version.program.lines)) for version in (step.parent, step))
    return old == new


def repair(step: Step) -> str:
    """The line as the edit leaves it. A comment says so if it must move or go."""
    program, edit = step.parent.program, step.edit
    old = program.lines[edit.line - 1].strip()
    if edit.text == "pass":
        return "# " + " ".join(program.code[edit.start : edit.end].split())
    if edit.start == edit.end:
        return f"{old}; {edit.text.strip()}"
    if _is_move(step):
        at = step.moved(edit.line)
        new = step.program.lines[at - 1]
        indent = len(new) - len(new.lstrip())
        above = next(
            line.strip() for line in reversed(step.program.lines[: at - 1]) if line.strip()
        )
        where = tr(
            f"below `{above}`, indented by {indent}", f"放到 `{above}` 之后，缩进 {indent} 格"
        )
        return f"{old}  # {where}"
    # The reference's helpers are at hand in an experiment, and not in the learner's file.
    if any(name not in program.code for name in step.bench.lent & {*re.findall(r"\w+", edit.text)}):
        return ""
    tidied = edit.tidied(program.code)
    lines = tidied.apply(program.code).split("\n")[edit.line - 1 :]
    new = " ".join(line.strip() for line in lines[: tidied.text.count("\n") + 1])
    return f"# {old}" if re.fullmatch(r"([\w.]+) *= *\1", new) else new


def _sentence(clause: str, version: Version | None, case: Case | None = None) -> str:
    stage = version and (case or version.case).stage
    if stage == "extreme":
        clause = tr("on extreme inputs, ", "遇到极端输入时，") + clause
    elif stage == "repeat":
        clause = tr("on a second call, ", "再次调用时，") + clause
    elif version and version.score.passed:
        clause = tr("on some inputs, ", "对某些输入，") + clause
    return spaced(clause[0].upper() + clause[1:] + tr(".", "。"))


def _difference(got: Array, right: Array) -> str | None:
    if got.shape != right.shape:
        yours, needed = shape_text(got.shape), shape_text(right.shape)
        return tr(f"is {yours} where {needed} is needed", f"是{yours}，需要的却是{needed}")
    wrong = ~np.isclose(got, right, rtol=1e-10, atol=0, equal_nan=True)
    if not wrong.any():
        return None
    if (broken := got[wrong & ~np.isfinite(got)]).size:
        return tr(f"holds {broken[0]}", f"中出现了 {broken[0]}")
    factor = factor_between(got, right) or 1
    if math.isclose(factor, -1):
        return tr("has the wrong sign", "符号反了")
    if factor > 1.01:
        return tr(f"is {factor:.4g} times too large", f"是正确值的 {factor:.4g} 倍")
    if 0 < factor < 0.99:
        return tr(f"is {1 / factor:.4g} times too small", f"只有正确值的 1/{1 / factor:.4g}")
    if 1 < got.size > (count := int(wrong.sum())):
        return tr(
            f"is wrong in {count} of its {got.size} entries",
            f"的 {got.size} 个元素中有 {count} 个不对",
        )
    yours, needed = (f"{value[wrong][0]:.6g}" for value in (got, right))
    if yours == needed:
        return tr("is slightly off", "有微小的偏差")
    if got.size == 1:
        return tr(f"is {yours} where {needed} is needed", f"是 {yours}，需要的却是 {needed}")
    return tr(
        f"has {yours} as its first entry, where {needed} is needed",
        f"的第一个元素是 {yours}，需要的却是 {needed}",
    )
