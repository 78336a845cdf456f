"""A grading report: the verdict, the root cause once, then the checks."""

from collections.abc import Mapping, Sequence

from rich.cells import cell_len
from rich.style import Style
from rich.text import Text

from study.grading.report import CheckResult, Mistake, Problem, Report
from study.language import counted, tr
from study.plot import Plot
from study.render.markdown.title import plain_line
from study.render.palette import Palette
from study.render.wrap import wrap
from study.views.layout import fitted, hanging, heading, marked, paragraph, parted, side_by_side
from study.workspace.exercise_session import Lesson

_PLOT_HEIGHT = 11


def report_lines(
    report: Report,
    lessons: Mapping[str, Lesson],
    width: int,
    palette: Palette,
    *,
    in_app: bool,
    details: bool,
) -> list[Text]:
    """With `details`, every check shows what it tried, expected and got."""
    figures = [tr(f"Figure saved as {path}", f"图已保存到 {path}") for path in report.figures]
    remarks = [*report.remarks, *figures]
    how = tr("Press d", "按 d ") if in_app else tr("Add --details", "加上 --details ")
    more = tr(
        f"{how} for what each check tried, expected and got.",
        f"{how}可查看每项检查的输入、预期和结果。",
    )
    checks = _every_check if details else _main_checks
    return parted(
        _verdict(report, width, palette),
        _problem(report.problem, width, palette) if report.problem else [],
        *(_mistake(m, lessons.get(m.id), width, palette, in_app) for m in report.mistakes),
        _plots(report.plots, width, palette) if report.passed else [],
        checks(report.checks, width, palette),
        [] if report.passed else _plots(report.plots, width, palette),
        [line for remark in remarks for line in marked("• ", palette.warning, remark, width)],
        _output(report.output, width, palette),
        paragraph(more, width, palette.muted) if report.checks and not details else [],
    )


def _verdict(report: Report, width: int, palette: Palette) -> list[Text]:
    passed, total = sum(check.passed for check in report.checks), len(report.checks)
    verdict = tr("✓ Passed", "✓ 通过") if report.passed else tr("✗ Not yet", "✗ 未通过")
    count = tr(f"{passed} of {total} checks · ", f"{passed}/{total} 项检查 · ") if total else ""
    line = Text.assemble(
        (verdict, f"bold {palette.good if report.passed else palette.bad}"),
        (f"  {count}{tr('seed', '种子')} {report.seed}", palette.muted),
    )
    return wrap(line, width)


def _problem(problem: Problem, width: int, palette: Palette) -> list[Text]:
    lines = marked("▎ ", palette.bad, problem.message, width, "bold")
    if problem.trace:
        lines += marked("  ", "", problem.trace.rstrip(), width, palette.code)
    return lines


def _mistake(
    mistake: Mistake, lesson: Lesson | None, width: int, palette: Palette, in_app: bool
) -> list[Text]:
    lines = paragraph(mistake.message, width - 2, "bold")
    if lesson:
        target = f"{lesson.chapter}#{lesson.section}"
        link = Style(color=palette.link, underline=True, link=f"study:{target}" if in_app else None)
        before = tr("Taught in ", "相关小节：")
        after = tr(". Its card has joined today's queue.", "。对应卡片已加入今日队列。")
        title = (plain_line(lesson.title), link)
        pointer = Text.assemble((before, palette.muted), title, (after, palette.muted))
        lines += wrap(pointer, width - 2)
        if not in_app:
            lines += paragraph(f"study read {target}", width - 2, palette.code)
    return [Text.assemble(("▎ ", palette.warning), line) for line in lines]


def _every_check(checks: Sequence[CheckResult], width: int, palette: Palette) -> list[Text]:
    return [
        line
        for check in sorted(checks, key=lambda check: check.passed)
        for line in _check(check, _evidence(check, width - 2, palette), width, palette)
    ]


def _main_checks(checks: Sequence[CheckResult], width: int, palette: Palette) -> list[Text]:
    """Shows the first failure in full, and any table. Later failures usually repeat it."""
    failed = [check for check in checks if not check.passed]
    tabled = [check for check in (failed[1:] if failed else checks) if check.table]
    lines = _every_check(failed[:1], width, palette)
    for check in tabled if failed else checks:
        lines += _check(check, _table(check.table, width - 2, palette), width, palette)
    if rest := len(failed) - len(failed[:1]) - len(tabled) * bool(failed):
        others = counted(rest, "more check", "项检查")
        lines += marked("✗ ", palette.bad, tr(f"{others} failed", f"另有 {others}未通过"), width)
    return lines


def _check(check: CheckResult, under: list[Text], width: int, palette: Palette) -> list[Text]:
    mark, colour = ("✓ ", palette.good) if check.passed else ("✗ ", palette.bad)
    return marked(mark, colour, check.title, width) + hanging(Text("  "), under)


def _evidence(check: CheckResult, width: int, palette: Palette) -> list[Text]:
    style = palette.muted if check.passed else ""
    lines = [] if check.passed else paragraph(check.message, width)
    for label, text in (
        (tr("tried    ", "输入  "), check.tried),
        (tr("expected ", "预期  "), check.expected),
        (tr("got      ", "得到  "), check.got),
    ):
        if text:
            lines += marked(label, palette.muted, text, width, style)
    return lines + _table(check.table, width, palette)


def _table(rows: Sequence[Sequence[str]], width: int, palette: Palette) -> list[Text]:
    sizes = [max(map(cell_len, column)) for column in zip(*rows, strict=False)]
    lines = []
    for number, row in enumerate(rows):
        cells = (" " * (n - cell_len(cell)) + cell for cell, n in zip(row, sizes, strict=False))
        lines += paragraph("  ".join(cells), width, "" if number else palette.muted)
    return lines


def _plots(plots: Sequence[Plot], width: int, palette: Palette) -> list[Text]:
    if not plots:
        return []
    # Deferred: charts take about 6 ms to load, and few reports have one.
    from study.render.plots.chart import draw

    if len(plots) == 2 and width >= 70:
        halves = [draw(plot, width // 2 - 1, _PLOT_HEIGHT, palette) for plot in plots]
        return side_by_side(halves, width // 2 + 1)
    return parted(*(draw(plot, width, _PLOT_HEIGHT, palette) for plot in plots))


def _output(output: str, width: int, palette: Palette) -> list[Text]:
    if not output.strip():
        return []
    printed = [fitted(line.expandtabs(4), width, palette.muted) for line in output.splitlines()]
    for line in printed:
        line.rstrip()
    return [heading(tr("Your code printed", "你的代码打印了"), width, palette), *printed]
