"""A grading report: the verdict, the root cause once, the faulty lines, then the checks."""

from collections.abc import Sequence
from pathlib import Path

from rich.cells import cell_len
from rich.style import Style
from rich.text import Text

from study.grading.report import CheckResult, Mistake, Problem, ProgramRun, Report
from study.language import counted, tr
from study.plot import Plot
from study.render.markdown.title import plain_line
from study.render.palette import Palette
from study.render.wrap import wrap
from study.text import printable
from study.views.layout import (
    bulleted,
    hanging,
    marked,
    paragraph,
    parted,
    side_by_side,
    titled,
)
from study.views.planted_bug_view import mended_lines
from study.views.sentences.function_phrases import accepted_message, is_from_notes, notes_verdict
from study.workspace.exercise_session import ExerciseSession, SectionLink
from study.workspace.line_search import Finding

_PLOT_HEIGHT = 11
# How much of its prints a check shows when it is not shown in full.
_BRIEF_OUTPUT_ROWS = 3


def report_lines(
    session: ExerciseSession, width: int, palette: Palette, *, in_app: bool, details: bool
) -> list[Text]:
    """The whole of the session's report, in its three parts."""
    if is_from_notes(session) and session.is_accepted:
        return marked("✓ ", palette.good, accepted_message(session, in_app=in_app), width)
    return parted(
        verdict_lines(session, width, palette, in_app=in_app),
        finding_lines(session, width, palette, in_app=in_app),
        check_lines(session, width, palette, in_app=in_app, details=details),
    )


def verdict_lines(
    session: ExerciseSession, width: int, palette: Palette, *, in_app: bool
) -> list[Text]:
    """The verdict and its causes. A pass has its remarks here, since they may qualify it."""
    if (report := session.report) is None:
        return []
    return parted(
        _verdict(session, report, width, palette),
        _problem(report.problem, width, palette) if report.problem else [],
        _mistakes_in_notes(session, width, palette, in_app),
        *(
            _mistake(mistake, session.taught_in.get(mistake.id), width, palette, in_app)
            for mistake in report.mistakes
        ),
        mended_lines(session, width, palette),
        bulleted(report.remarks, palette.warning, width) if report.passed else [],
    )


def finding_lines(
    session: ExerciseSession, width: int, palette: Palette, *, in_app: bool
) -> list[Text]:
    """The faulty lines, and how to ask for their repair. Empty if none were found."""
    lines = [line for finding in session.findings for line in _finding(finding, width, palette)]
    if _may_be_one_fault(session):
        advice = tr(
            "These are two faults, or two places to mend one. Grade again after each change.",
            "这两行可能各有一个错误，也可能是同一个错误的两种改法。每改一行就批改一次。",
        )
        lines += paragraph(advice, width - 2, palette.muted)
    if session.offers_repair:
        how = tr("`study submit --repair`", "用 `study submit --repair`")
        if in_app:
            how = tr("Outside the editor, m", "在编辑器外按 m")
        what = tr("the repair", "改法") if lines else tr("the faulty line", "出错的那一行")
        offer = tr(
            f"{how} shows {what}. It counts as a hint.", f"{how} 可查看{what}，算作使用了提示。"
        )
        lines += paragraph(offer, width - 2, palette.muted)
    return [Text.assemble(("▎ ", palette.bad), line) for line in lines]


def check_lines(
    session: ExerciseSession, width: int, palette: Palette, *, in_app: bool, details: bool
) -> list[Text]:
    """With `details`, every check shows what it tried, expected and got."""
    if (report := session.report) is None:
        return []
    how = tr("Press d", "按 d ") if in_app else tr("Add --details", "加上 --details ")
    more = tr(
        f"{how} for what each check tried, expected and got.",
        f"{how}可查看每项检查的输入、预期和结果。",
    )
    checks = _every_check if details else _main_checks
    printed = _printed(report.output, width)
    return parted(
        _plots(report.plots, width, palette) if report.passed else [],
        checks(report.checks, width, palette),
        paragraph(offer, width) if (offer := _offer_to_accept(session, in_app)) else [],
        [] if report.passed else _plots(report.plots, width, palette),
        [] if report.passed else bulleted(report.remarks, palette.warning, width),
        _figures(report.figures, width, palette),
        titled(tr("Your code printed", "你的代码打印了"), printed, width, palette),
        paragraph(more, width, palette.muted) if report.checks and not details else [],
    )


def run_lines(run: ProgramRun, width: int, palette: Palette) -> list[Text]:
    """What came of running a file. The error and figures come first, above any long output."""
    silent = tr("The program ended without printing anything.", "程序运行结束，没有输出。")
    return parted(
        _problem(run.problem, width, palette) if run.problem else [],
        _figures(run.figures, width, palette),
        _printed(run.output, width),
    ) or paragraph(silent, width, palette.muted)


def _may_be_one_fault(session: ExerciseSession) -> bool:
    """Whether just two lines are shown, and nothing in the report tells of a second fault."""
    functions = [finding.function for finding in session.findings]
    mistakes = session.report.mistakes if session.report else ()
    return len(functions) == 2 and len(set(functions)) == 1 and len(mistakes) < 2


def _finding(finding: Finding, width: int, palette: Palette) -> list[Text]:
    place = f"{finding.place}  "
    lines = marked(place, f"bold {palette.bad}", finding.source, width - 2, palette.code)
    # What stands between backticks is a name in the learner's code.
    parts = enumerate(printable(finding.observed).split("`"))
    lines += wrap(
        Text.assemble(*((part, palette.code if at % 2 else "") for at, part in parts)), width - 2
    )
    if finding.repair:
        label = tr("repair", "改法")
        label += " " * max(cell_len(place) - cell_len(label), 2)
        lines += marked(label, f"bold {palette.good}", finding.repair, width - 2, palette.good)
    return lines


def _figures(paths: Sequence[str], width: int, palette: Palette) -> list[Text]:
    lines = []
    for path in paths:
        link = Style(color=palette.link, underline=True, link=Path(path).as_uri())
        saved = Text.assemble(tr("Figure saved as ", "图已保存到 "), (printable(path), link))
        lines += wrap(saved, width)
    return lines


def _mistakes_in_notes(
    session: ExerciseSession, width: int, palette: Palette, in_app: bool
) -> list[Text]:
    """They come ahead of the learner's, since they may be the cause of the difference."""
    if not (is_from_notes(session) and session.report) or session.report.problem:
        return []
    notices = session.preparation.notices if session.preparation else ()
    offer = _offer_to_accept(session, in_app) if notices else ""
    return bulleted(filter(None, (*notices, offer)), palette.warning, width)


def _offer_to_accept(session: ExerciseSession, in_app: bool) -> str:
    if not (is_from_notes(session) and session.can_accept):
        return ""
    key = tr("outside the editor, press the = key", "在编辑器外按 = 键")
    how = key if in_app else f"\nstudy accept {session.item.id}"
    return tr(f"If yours is right too: {how}", f"如果你的写法也对：{how}")


def _verdict(session: ExerciseSession, report: Report, width: int, palette: Palette) -> list[Text]:
    passed, total = sum(check.passed for check in report.checks), len(report.checks)
    verdict = tr("✓ Passed", "✓ 通过") if report.passed else tr("✗ Not yet", "✗ 未通过")
    if is_from_notes(session) and not report.problem:
        verdict = notes_verdict(session)
    details = []
    # A run that was stopped does not know how many checks were still to come.
    if total > 0 and (report.passed or passed < total):
        details.append(tr(f"{passed} of {total} checks", f"{passed}/{total} 项检查"))
    # A project's data is fixed, so its seed would repeat nothing.
    if not session.item.project:
        details.append(f"{tr('seed', '种子')} {report.seed}")
    line = Text.assemble(
        (verdict, f"bold {palette.good if report.passed else palette.bad}"),
        (f"  {' · '.join(details)}".rstrip(), palette.muted),
    )
    return wrap(line, width)


def _problem(problem: Problem, width: int, palette: Palette) -> list[Text]:
    lines = marked("▎ ", palette.bad, problem.message, width, "bold")
    if problem.trace:
        lines += marked("  ", "", problem.trace.rstrip(), width, palette.code)
    return lines


def _mistake(
    mistake: Mistake, section: SectionLink | None, width: int, palette: Palette, in_app: bool
) -> list[Text]:
    lines = paragraph(mistake.message, width - 2, "bold")
    if section:
        target = f"{section.chapter}#{section.section}"
        link = Style(color=palette.link, underline=True, link=f"study:{target}" if in_app else None)
        before = tr("Taught in ", "相关小节：")
        after = tr(". Its card has joined today's queue.", "。对应卡片已加入今日队列。")
        title = (plain_line(section.title), link)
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
    """Shows the first failure in full, and any table or prints. Later failures often repeat it."""
    if any(check.finding for check in checks):
        return _measured_checks(checks, width, palette)
    failed = [check for check in checks if not check.passed]
    brief = [check for check in failed[1:] if check.table or check.output.strip()]
    rest = len(failed[1:]) - len(brief)
    brief += [check for check in checks if check.passed and (check.output.strip() or not failed)]
    lines = _every_check(failed[:1], width, palette)
    for check in brief:
        printed = _check_output(check, width - 2, palette)
        if len(printed) > _BRIEF_OUTPUT_ROWS:
            printed[_BRIEF_OUTPUT_ROWS:] = [Text("…", palette.muted)]
        lines += _check(check, _table(check.table, width - 2, palette) + printed, width, palette)
    if rest:
        others = counted(rest, "more check", "项检查")
        lines += marked("✗ ", palette.bad, tr(f"{others} failed", f"另有 {others}未通过"), width)
    return lines


def _measured_checks(checks: Sequence[CheckResult], width: int, palette: Palette) -> list[Text]:
    """A project's report: what each check measured, whether or not it passed."""
    lines: list[Text] = []
    for check in checks:
        if check.passed or check.finding:
            under = paragraph(check.finding, width - 2, palette.muted if check.passed else "")
            under += _table(check.table, width - 2, palette)
            under += _check_output(check, width - 2, palette)[:_BRIEF_OUTPUT_ROWS]
        else:
            under = _evidence(check, width - 2, palette)
        lines += _check(check, under, width, palette)
    return lines


def _check(check: CheckResult, under: list[Text], width: int, palette: Palette) -> list[Text]:
    mark, colour = ("✓ ", palette.good) if check.passed else ("✗ ", palette.bad)
    return marked(mark, colour, check.title, width) + hanging(Text("  "), under)


def _evidence(check: CheckResult, width: int, palette: Palette) -> list[Text]:
    style = palette.muted if check.passed else ""
    lines = paragraph(check.finding if check.passed else check.message, width, style)
    table = _table(check.table, width, palette)
    # A finding leads into its table.
    if check.finding:
        lines, table = lines + table, []
    for label, text in (
        (tr("tried    ", "输入  "), check.tried),
        (tr("expected ", "预期  "), check.expected),
        (tr("got      ", "得到  "), check.got),
    ):
        if text:
            lines += marked(label, palette.muted, text, width, style)
    return lines + table + _check_output(check, width, palette)


def _check_output(check: CheckResult, width: int, palette: Palette) -> list[Text]:
    label = Text.assemble((tr("printed  ", "打印  "), palette.muted))
    return hanging(label, _printed(check.output, width - label.cell_len))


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

    if len(plots) == 2 and width >= 60:
        halves = [draw(plot, width // 2 - 1, _PLOT_HEIGHT, palette) for plot in plots]
        return side_by_side(halves, width // 2 + 1)
    return parted(*(draw(plot, width, _PLOT_HEIGHT, palette) for plot in plots))


def _printed(output: str, width: int) -> list[Text]:
    lines = output.rstrip().expandtabs(4).splitlines()
    return [row for line in lines for row in paragraph(line, width) or [Text()]]
