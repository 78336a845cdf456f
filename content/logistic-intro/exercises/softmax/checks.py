from collections.abc import Iterator
from itertools import product

import numpy as np
from msgspec.structs import replace

from study.grading.checks import (
    Arguments,
    Function,
    Messages,
    Probe,
    Trial,
)

from ....shared import cut_offs, data, losses
from . import reference

messages = Messages(__file__)

Labelled = tuple[np.ndarray, np.ndarray]

CARDS = losses.CARDS | {"overflow": "softmax-shift"}

WRONG_AXIS = messages.mistake("wrong-axis")


def example(rng: np.random.Generator, rows: int) -> Labelled:
    classes = 2 + rows % 4
    return rng.uniform(-3, 3, (rows, classes)), rng.integers(classes, size=rows)


def awkward() -> Iterator[Labelled]:
    yield np.log([[1.0, 3.0], [2.0, 2.0]]), np.array([1, 0])
    yield np.array([[1.0, 2.0, 0.5]]), np.array([0])
    yield np.array([[0.0, 1.0, 3.0], [2.0, 2.0, 0.0], [-1.0, 4.0, 1.0]]), np.array([1, 1, 0])
    yield example(np.random.default_rng(0), data.MANY_ROWS)


def extreme() -> Iterator[Labelled]:
    for logit in data.LARGE_LOGITS:
        yield np.array([[logit, 0.0], [0.0, logit]]), np.array([1, 0])
    yield np.array([[1000.0, -1000.0], [-1000.0, 1000.0]]), np.array([1, 1])
    yield np.array([[1000.0, 999.0], [999.0, 1000.0]]), np.array([0, 0])
    yield np.array([[-1000.0, -999.0], [-999.0, -1000.0]]), np.array([0, 0])
    yield np.array([[1000.0, 999.0, 0.0], [-1000.0, -999.0, -998.0]]), np.array([1, 2])


def with_common_checks(function: Function, arguments: int) -> Function:
    """softmax takes the first of a case's two arguments, and cross_entropy both."""

    @function.check(messages)
    def awkward_data(trial: Trial) -> None:
        for case in awkward():
            trial.compare(function, *case[:arguments])

    @function.check(messages, extreme=True)
    def extreme_logits(trial: Trial) -> None:
        for case in extreme():
            trial.compare(function, *case[:arguments])

    def single_rows(logit: float) -> Iterator[Arguments]:
        for row, label in product(([logit, 0.0], [-logit, 0.0]), range(arguments)):
            yield (np.array([row]), np.array([label]))[:arguments]

    cut_offs.add_sweep(function, single_rows, "softmax-shift")

    @function.symptom(messages.mistake("global-shift"))
    def drowned_by_another_row(probe: Probe) -> bool:
        high, labels = np.array([[1000.0, 999.0], [999.0, 1000.0]]), np.array([0, 1])
        high_only, low_only, mild, both = (
            (logits, labels)[:arguments]
            for logits in (high, -high, np.array([[0.0, 1], [5, 2]]), high * [[1], [-1]])
        )
        alone = all(probe.is_right(*case) for case in (high_only, low_only, mild))
        return alone and not probe.is_right(*both)

    return function


softmax = with_common_checks(
    Function(
        reference.softmax,
        lambda rng, rows: example(rng, rows)[:1],
        returns=messages.phrases("probabilities"),
        card="softmax-rows",
        cards=CARDS,
    ),
    arguments=1,
)
cross_entropy = with_common_checks(
    Function(
        reference.cross_entropy,
        example,
        returns=messages.phrases("loss"),
        mean=True,
        card="softmax-rows",
        cards=CARDS,
    ),
    arguments=2,
)


@softmax.symptom(messages.mistake("unshifted"), edge=True)
def overflows(probe: Probe) -> bool:
    mild, large = (probe(logit * np.eye(2)) for logit in (1, 1000))
    return np.isfinite(mild).all() and not np.isfinite(large).all()


# Mixed-up axes can divide 0 by 0 in code that is otherwise safe.
@softmax.symptom(replace(WRONG_AXIS, hides=("overflow",)))
def rows_interfere(probe: Probe) -> bool:
    # Not square: there, the right axis without keepdims would mix the rows as well.
    seconds = [2, 0.5, 1], [-1, 3, 0]
    one, other = (probe(np.array([[0.0, 1.0, 2.0], second]))[0] for second in seconds)
    return bool(np.abs(one - other).max() > 1e-3)


@softmax.symptom(messages.mistake("floored"), edge=True)
def levels_off(probe: Probe) -> bool:
    mild, large = (
        probe(np.array([[0.0, 1.0], [1, 0]])),
        probe(np.array([[999.0, 1000], [1000, 999]])),
    )
    far, farther = (probe(np.array([[0.0, z], [z, 0.0]]))[0, 0] for z in (600, 700))
    evened_out = large[0, 0] == large[0, 1] > 0 and mild[0, 0] != mild[0, 1]
    return bool(evened_out or 1e-8 < far == farther < 0.02)


@softmax.wrong("wrong-axis")
def over_columns(logits: np.ndarray) -> np.ndarray:
    return reference.softmax(logits.T).T


@softmax.wrong("overflow")
def shifted_as_one(logits: np.ndarray) -> np.ndarray:
    exponentials = np.exp(logits - logits.max())
    return exponentials / exponentials.sum(axis=1, keepdims=True)


@softmax.wrong("clipped")
def clipped_logits(logits: np.ndarray) -> np.ndarray:
    return reference.softmax(np.clip(logits, -500, 500))


@softmax.wrong(losses.LOGIT_NEGATED)
def softmin(logits: np.ndarray) -> np.ndarray:
    return reference.softmax(-logits)


@cross_entropy.symptom(losses.CLIPPED)
def stops_climbing(probe: Probe) -> object:
    return losses.plateau(lambda z: probe(np.array([[z, 0.0], [0.0, z]]), np.array([1, 0])))


@cross_entropy.wrong(columns=WRONG_AXIS, whole=WRONG_AXIS, twice=messages.mistake("softmax-twice"))
def misnormalised(logits: np.ndarray, labels: np.ndarray, **on: bool) -> float:
    logits = reference.softmax(logits) if "twice" in on else logits
    axis = 0 if "columns" in on else (0, 1) if "whole" in on else 1
    shifted = logits - logits.max(axis=axis, keepdims=True)
    log_p = shifted - np.log(np.exp(shifted).sum(axis=axis, keepdims=True))
    return -log_p[np.arange(len(labels)), labels].mean()


@cross_entropy.wrong(losses.BROADCAST)
def all_pairs(logits: np.ndarray, labels: np.ndarray) -> float:
    return -reference.log_softmax(logits)[:, labels].mean()


@cross_entropy.wrong("clipped")
def with_epsilon(logits: np.ndarray, labels: np.ndarray) -> float:
    return -np.log(reference.softmax(logits)[np.arange(len(labels)), labels] + 1e-12).mean()
