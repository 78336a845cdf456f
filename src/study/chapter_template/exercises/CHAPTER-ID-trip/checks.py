import numpy as np

from study.grading.checks import Arguments, Function, Pitfall, Trial, borrow

reference = borrow(__file__, "reference.py")

MEAN_OF_SPEEDS = Pitfall(
    "mean-of-speeds",
    "You take the mean of the legs' speeds. Should a minute's sprint count as much as an hour?",
    "你对各段的速率直接取了平均。冲刺一分钟和骑行一小时，分量应该一样吗？",
    card="CHAPTER-ID-two-legs",
)


def random_trip(rng: np.random.Generator, size: int) -> Arguments:
    return rng.uniform(1, 50, size), rng.uniform(0.5, 3, size)


average_speed = Function(reference.average_speed, random_trip)


@average_speed.check("There and back", "往返一趟")
def there_and_back(trial: Trial) -> None:
    trial.compare(average_speed, np.array([60.0, 60.0]), np.array([2.0, 3.0]))


@average_speed.wrong(MEAN_OF_SPEEDS)
def mean_of_speeds(distances: np.ndarray, times: np.ndarray) -> float:
    return float(np.mean(distances / times))
