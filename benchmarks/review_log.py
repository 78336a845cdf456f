"""Replays a real review log through the scheduler, and scores default and fitted parameters.

Usage: review_log.py FILE.csv, with columns card_id, review_rating (1 to 4) and review_time, as in
the tests of open-spaced-repetition/py-fsrs. Again becomes B; Hard, Good and Easy become A.
"""

import csv
import sys
from collections import defaultdict
from datetime import datetime
from pathlib import Path

from study.progress.events import Rating
from study.progress.scheduling.fitting import try_fitting
from study.progress.scheduling.memory import DEFAULT_PARAMETERS
from study.progress.scheduling.replay import steps_of

DAY_STARTS_AT = 11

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
    histories = (steps_of(ratings, DAY_STARTS_AT) for ratings in cards.values())
    for name, value in try_fitting(histories, DEFAULT_PARAMETERS)._asdict().items():
        if name != "parameters":
            print(f"{name}: {round(value, 4)}")
