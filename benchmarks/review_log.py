"""Replays a real review log through the scheduler, and scores default and fitted parameters.

Usage: review_log.py FILE.csv, with columns card_id, review_rating (1 to 4) and review_time, as in
the tests of open-spaced-repetition/py-fsrs. Again becomes B; Hard, Good and Easy become A.

It then tries fitting early: on random halves of the cards, cut off after so many later-day reviews.
Each fit that `study optimise` would adopt is scored on all the reviews after the cut.
"""

import csv
import math
import random
import sys
from collections import defaultdict
from datetime import datetime
from pathlib import Path

from study.progress.events import Rating
from study.progress.scheduling import fitting
from study.progress.scheduling.memory import DEFAULT_PARAMETERS, Memory
from study.progress.scheduling.replay import DayRating, reviews_of, steps_of

DAY_STARTS_AT = 11
HALVES = 12


def loss_after(histories: list[list[DayRating]], cut: datetime, memory: Memory) -> float:
    losses = []
    for steps in histories:
        for place, step in enumerate(steps):
            if step.gap and step.rating.at > cut:
                recall = memory.recall(memory.stability(reviews_of(steps[:place])), step.gap)
                losses.append(-math.log(recall if step.rating.rating == "A" else 1 - recall))
    return sum(losses) / len(losses)


def fit_early(histories: list[list[DayRating]], reviews: int) -> None:
    changes = []
    for seed in range(HALVES):
        half = random.Random(seed).sample(histories, len(histories) // 2)
        cut = sorted(step.rating.at for steps in half for step in steps if step.gap)[reviews]
        early = [[step for step in steps if step.rating.at <= cut] for steps in half]
        fit = fitting.try_fitting(early, DEFAULT_PARAMETERS)
        if fit.better:
            changes.append(
                loss_after(half, cut, Memory(fit.parameters)) - loss_after(half, cut, Memory())
            )
    worse = sum(change > 0 for change in changes)
    worst = max(changes, default=0)
    print(f"at {reviews}: {len(changes)} adopted, {worse} worse, at worst {worst:+.4f}")


if __name__ == "__main__":
    cards = defaultdict(list)
    with Path(sys.argv[1]).open(encoding="utf-8", newline="") as file:
        for number, row in enumerate(csv.DictReader(file)):
            cards[row["card_id"]].append(
                Rating(
                    id=f"{number:09}",
                    at=datetime.fromisoformat(row["review_time"]),
                    item=row["card_id"],
                    rating="B" if row["review_rating"] == "1" else "A",
                )
            )
    histories = [steps_of(ratings, DAY_STARTS_AT) for ratings in cards.values()]
    for name, value in fitting.try_fitting(histories, DEFAULT_PARAMETERS)._asdict().items():
        if name != "parameters":
            print(f"{name}: {round(value, 4)}")
    fitting.REVIEWS_NEEDED = 0
    for reviews in (400, 800, 1600, 2400):
        fit_early(histories, reviews)
