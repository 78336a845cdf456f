"""An imaginary learner: notes of any size, and a history of ratings that follows the schedule."""

import random
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from pathlib import Path

import msgspec

from study.progress.events import Letter, Rating, now

_VOCABULARY = (
    "gradient margin kernel entropy prior variance bias tensor sample batch layer norm weight "
    "loss score rank basis trace factor 梯度 样本 方差 矩阵 概率 损失 特征 权重"
)
_WORDS = _VOCABULARY.split()


def write_notes(folder: Path, cards: int, seed: int, per_file: int = 1000) -> None:
    chance = random.Random(seed)
    folder.mkdir(parents=True)
    for first in range(0, cards, per_file):
        deck = "".join(
            f"Q: What links {' '.join(chance.sample(_WORDS, 5))} in case {number}?\n"
            f"A: {' '.join(chance.sample(_WORDS, 9))}, so $x_{{{number % 97}}}^2$.\n\n"
            for number in range(first, min(first + per_file, cards))
        )
        (folder / f"deck-{first // per_file}.md").write_text(deck, "utf-8")


def write_history(path: Path, items: Sequence[str], each: int, seed: int) -> None:
    chance = random.Random(seed)
    given = sorted((at, item, letter) for item in items for at, letter in _ratings(each, chance))
    events = [
        Rating(
            id=f"{int(at.timestamp() * 1e6):014x}{chance.getrandbits(40):010x}",
            at=at,
            item=item,
            rating=letter,
            seconds=round(chance.uniform(3, 40), 1),
        )
        for at, item, letter in given
    ]
    path.write_bytes(
        msgspec.json.encode({"format": "study-backup", "version": 1, "events": events})
    )


def _ratings(count: int, chance: random.Random) -> Iterator[tuple[datetime, Letter]]:
    """Growing gaps with lapses now and then, ending some time in the last gap and a bit."""
    letters: list[Letter] = chance.choices(("A", "B", "C"), (17, 2, 1), k=count)
    gaps, gap = [], 1.0
    for letter in letters:
        gap = min(gap * 2.2, 200) if letter == "A" else 1
        gaps.append(gap)
    at = now() - timedelta(days=sum(gaps[:-1]) + 1 + chance.uniform(0, 1.2 * gaps[-1]))
    for letter, gap in zip(letters, gaps, strict=True):
        yield at, letter
        at += timedelta(days=gap)
