"""What a new card starts as, when it comes from a failed exercise or from a section."""

from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import quote

from study.course.markdown.spans import fenced
from study.course.model import Chapter
from study.language import tr
from study.progress.scheduling.suggestion import is_failed_check

if TYPE_CHECKING:  # The reader makes drafts too, and need not load the exercises.
    from study.workspace.exercise_session import ExerciseSession


class Draft(NamedTuple):
    question: str = ""
    # Without one, the question is a cloze.
    answer: str = ""
    hint: str = ""


def draft_from_failure(session: "ExerciseSession") -> Draft:
    """Holds only what the report has shown, so that making a card is no way to get a hint."""
    title = session.item.title
    if report := session.report:
        causes = [mistake.message for mistake in report.mistakes]
        causes = causes or [check.message for check in report.checks if not check.passed][:1]
        causes = causes or [report.problem.message if report.problem else ""]
    else:
        failures = list(filter(is_failed_check, session.attempts))
        causes = list(failures[-1].diagnosis) if failures else []
    for found in session.findings[:1]:
        ask = tr(f"{title}: what is wrong with this line?", f"{title}：这一行错在哪里？")
        repair = [fenced(found.repair)] if found.repair else []
        return Draft(f"{ask}\n{fenced(found.source)}", "\n".join([*causes[:1], *repair]))
    ask = tr(f"{title}: which mistake must I avoid?", f"{title}：要避免什么错误？")
    return Draft(ask, "\n\n".join(causes))


def draft_from_section(chapter: Chapter, section: str) -> Draft:
    """An empty card whose hint links to the section."""
    title = (chapter.section_title(section) or chapter.title).replace("[", "(").replace("]", ")")
    target = f"{quote(chapter.id)}#{quote(section)}" if section else quote(chapter.id)
    return Draft(hint=f"[{title}](study:{target})")
