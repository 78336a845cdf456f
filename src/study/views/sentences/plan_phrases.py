"""A day's plan, and the steps that the statistics advise, in words."""

from study.language import counted, tr
from study.progress.days import Day
from study.render.markdown.title import plain_line
from study.views.sentences.phrases import about_minutes, outlook, percent
from study.workspace.statistics import NextStep
from study.workspace.today import Plan


def plan_in_words(plan: Plan, today: Day) -> str:
    """Tomorrow's plan or, if it is empty, when the next reviews are."""
    if not plan.has_work:
        return outlook([0, *plan.forecast], today)
    return tr(f"Tomorrow: {amounts(plan)}.", f"明天：{amounts(plan)}。")


def builds_on(titles: list[str]) -> str:
    """For a chapter in focus, with the titles of its prerequisites that were not begun."""
    named = tr(", ", "、").join(f"“{plain_line(title)}”" for title in titles)
    return tr(
        f"It builds on {named}, which you have not begun.",
        f"本章会用到{named}的内容，你还没开始学。",
    )


def amounts(plan: Plan) -> str:
    parts = (
        (plan.reviews, "review", "张待复习"),
        (len(plan.lessons), "lesson", "节讲解"),
        (plan.new, "new card", "张新卡片"),
        (plan.exercises, "exercise", "个练习"),
    )
    listed = tr(", ", "、").join(counted(*part) for part in parts if part[0])
    return f"{listed} · {about_minutes(plan.minutes)}"


def step_in_words(step: NextStep, plan: Plan) -> str:
    title, recall = plain_line(step.title), percent(step.recall)
    match step.action:
        case "begin":
            return tr(f"Today: {amounts(plan)}", f"今天：{amounts(plan)}")
        case "reread":
            return tr(
                f"Reread “{title}”, which teaches your weakest item",
                f"重读“{title}”：你最薄弱的一项出自这一节",
            )
        case "practise" if not title:
            items = counted(len(step.ids), "item", "项")
            return tr(
                f"For more, practise the {items} that you missed",
                f"想多练一点，可以加练没答好的 {items}",
            )
        case "practise":
            return tr(
                f"Practise “{title}”: what you studied of it is at {recall}",
                f"加练“{title}”：学过的部分只能想起 {recall}",
            )
        case "test":
            return tr(
                f"Test yourself on “{title}”: you have been through all of it",
                f"闭卷自测“{title}”：这一章已经全部学过",
            )
