import numpy as np

from study.grading.checks import Arguments, Function, Messages, Trial

from . import reference

messages = Messages(__file__)


def random_trip(rng: np.random.Generator, size: int) -> Arguments:
    return rng.uniform(1, 50, size), rng.uniform(0.5, 3, size)


average_speed = Function(reference.average_speed, random_trip)


@average_speed.check(messages)
def there_and_back(trial: Trial) -> None:
    trial.compare(average_speed, np.array([60.0, 60.0]), np.array([2.0, 3.0]))


@average_speed.wrong(messages.mistake("mean-of-speeds"))
def mean_of_speeds(distances: np.ndarray, times: np.ndarray) -> float:
    return float(np.mean(distances / times))
