"""A day's plan in words."""

from study.language import counted, tr
from study.progress.days import Day
from study.views.sentences.phrases import about_minutes, next_reviews
from study.workspace.today import Plan


def plan_in_words(plan: Plan, today: Day) -> str:
    """Tomorrow's plan or, if it is empty, when the next reviews are."""
    if not plan.has_work:
        return next_reviews([0, *plan.forecast], today)
    return tr(f"Tomorrow: {amounts(plan)}.", f"明天：{amounts(plan)}。")


def amounts(plan: Plan) -> str:
    parts = (
        (plan.reviews, "review", "张待复习"),
        (len(plan.lessons), "lesson", "节讲解"),
        (plan.new, "new card", "张新卡片"),
        (plan.exercises, "exercise", "个练习"),
    )
    listed = tr(", ", "、").join(counted(*part) for part in parts if part[0])
    return f"{listed} · {about_minutes(plan.minutes)}"
