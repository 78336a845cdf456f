"""Searches the guesses about each parameter for a combination on which the code runs properly."""

import heapq
import re
import time
import traceback
from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import deepcopy
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from study.grading.api.calls import Arguments
from study.grading.examples.inputs.guessing import Guess
from study.grading.examples.inputs.random_values import Draw, Layout
from study.grading.examples.running.namespace import FILE_NAME
from study.grading.examples.running.results import as_numbers
from study.grading.examples.running.scripts import OMITTED, Outcome, Script, storable
from study.grading.examples.running.subject import Subject
from study.grading.guard import Forbidden
from study.grading.locating.containment import OutOfTime

# In CPU seconds.
LONGEST_RUN = 0.6
_MOST_TRIALS = 500
# A recipe more doubtful than the first is not used. The search goes on as far as the second, to
# tell the learner whether the code runs at all.
MOST_DOUBT, _FURTHEST = 3, 11
QUERIES = re.compile(r"predict|transform|score|decision|classify|evaluate|__call__")


class Ingredient(NamedTuple):
    """How one argument is made. With no guess it is left out."""

    guess: Guess | None
    layout: Layout
    # Other values for an optional argument, which some draws use.
    option: Guess | None = None


class Recipe(NamedTuple):
    script: Script
    ingredients: tuple[Ingredient, ...] = ()
    layout: Layout | None = None
    # 0 if every first guess was right.
    doubt: float = 0
    # The number of features, where the code is written for just one.
    features: int | None = None
    # So many more rows are drawn, for code that slides a window over them.
    window: int = 0

    @property
    def is_confident(self) -> bool:
        return self.doubt == 0 and not any(g and g.is_blind for g, _, _ in self.ingredients)

    def having(self, at: int, ingredient: Ingredient) -> "Recipe":
        ingredients = (*self.ingredients[:at], ingredient, *self.ingredients[at + 1 :])
        return self._replace(ingredients=ingredients)

    def arguments(self, number: int) -> Arguments:
        """Draws 0 and 1 leave the options alone. Raises an error if a guess cannot be made."""
        draw = Draw(number, self.features)
        draw.sizes["n"] += self.window
        rows, arguments = draw.sizes["n"], []
        is_fitted = any(re.match("fit|train", method) for method in self.script.methods)
        for slot, (guess, layout, option) in zip(self.script.slots, self.ingredients, strict=True):
            is_query = is_fitted and QUERIES.match(self.script.methods[slot.step])
            # Labels show an error only at the points near a border, so there are many points.
            draw.sizes["n"] = (rows + 1 if rows < 6 else 3 * rows) if is_query else rows
            if option and number > 1 and (draw.rng.random() < 0.6 or draw.sets_every_option):
                guess = option
            value = guess.make(draw, layout) if guess else OMITTED
            if draw.repeats_a_row and guess and "n" in guess.lengths:
                value = _with_a_row_repeated(value, draw.sizes["n"])
            arguments.append(draw.values.setdefault(f"{slot.step} {slot.name}", storable(value)))
        return tuple(arguments)


def _with_a_row_repeated(value: Any, rows: int) -> Any:
    """The first row stands in for the second too, unless the rows are shares that add up to 1."""
    shape = np.shape(value)
    if shape.count(rows) != 1 or np.allclose(as_numbers(value).sum(), 1):
        return value
    picks = [0, 0, *range(2, rows)]
    if hasattr(value, "iloc"):
        return value.iloc[picks].set_axis(value.index)
    if isinstance(value, list):
        return [deepcopy(value[at]) for at in picks]
    return value.take(picks, shape.index(rows))


class Choices(NamedTuple):
    """What to try for one new slot. None among the guesses leaves it out."""

    guesses: Sequence[Guess | None]
    # Other values for an optional argument. The first on which the code runs properly is used.
    options: Sequence[Guess] = ()


# What a recipe must meet besides running properly. It is given the outcome of the recipe's draw 0.
Condition = Callable[[Recipe, Outcome], bool]
# For each new slot, which of its guesses is taken and in which layout.
_State = tuple[tuple[int, Layout], ...]


class RecipeSearch:
    def __init__(
        self,
        subject: Subject,
        layouts: Mapping[Layout, float],
        seconds: float,
        condition: Condition | None = None,
    ) -> None:
        self._subject, self._layouts, self._condition = subject, layouts, condition
        self._deadline = time.process_time() + seconds
        self._lines = subject.code.split("\n")
        # Of the trial that got furthest.
        self.error: BaseException | None = None
        self._furthest = -1

    def extended(self, known: Recipe, script: Script, choices: Sequence[Choices]) -> Recipe | None:
        """The least doubtful recipe that adds arguments for the script's new slots."""
        recipe = self._least_doubtful(known, script, choices)
        for at, choice in enumerate(choices if recipe else (), len(known.ingredients)):
            assert recipe
            usual = recipe.ingredients[at]
            recipe = recipe.having(at, usual._replace(option=self._option(recipe, at, choice)))
        return recipe

    def _option(self, recipe: Recipe, at: int, choice: Choices) -> Guess | None:
        """The first that runs properly. The condition may choose among them, but not drop them."""
        if len(choice.options) == 1 and not choice.options[0].lengths:
            return choice.options[0]
        for condition in dict.fromkeys([self._condition, None]):
            for option in choice.options:
                changed = recipe.having(at, recipe.ingredients[at]._replace(guess=option))
                if self._try(changed, condition)[0] == 0:
                    return option
        return None

    def _least_doubtful(
        self, known: Recipe, script: Script, choices: Sequence[Choices]
    ) -> Recipe | None:
        layouts = dict(self._layouts) | ({known.layout: -1} if known.layout else {})
        least = min(layouts.values())
        order = count()
        queue: list[tuple[float, int, Layout, _State, float, int, Recipe | None]] = []
        seen: set[_State] = set()

        def doubt_of(layout: Layout, state: _State) -> float:
            return (
                layouts[layout]
                - least
                + sum(0.8 * at**0.6 + 1.5 * (own is not layout) for at, own in state)
            )

        def add(layout: Layout, state: _State, credit: float, reached: int, bias: float) -> None:
            if state not in seen and (doubt := doubt_of(layout, state)) < _FURTHEST:
                seen.add(state)
                heapq.heappush(
                    queue,
                    (doubt - credit + bias, next(order), layout, state, credit, reached, None),
                )

        for layout in sorted(layouts, key=layouts.__getitem__):
            add(layout, ((0, layout),) * len(choices), 0, -1, 0)
        for _ in range(_MOST_TRIALS):
            if not queue or time.process_time() > self._deadline:
                break
            _, _, layout, state, credit, before, flawed = heapq.heappop(queue)
            if flawed:
                return flawed
            made = [
                Ingredient(c.guesses[at], own) for c, (at, own) in zip(choices, state, strict=True)
            ]
            doubt = doubt_of(layout, state)
            ingredients = (*known.ingredients, *made)
            recipe = known._replace(
                script=script, ingredients=ingredients, layout=layout, doubt=known.doubt + doubt
            )
            flaw, reached, error = self._try(recipe, self._condition)
            if flaw is not None and _parts_twins(recipe):
                flaw += 2
            if flaw == 0:
                return recipe
            if flaw:
                entry = doubt + flaw, next(order), layout, state, credit, reached
                heapq.heappush(queue, (*entry, recipe._replace(doubt=recipe.doubt + flaw)))
            if _is_hopeless(error) or (isinstance(error, OutOfTime) and doubt > 2):
                break
            # A change that got further is kept, and the next is looked for from there.
            credit += 1.2 * (reached > before >= 0) - 1.0 * (reached < before)
            blamed = self._blamed(error)
            names = [slot.name for slot in script.slots[len(known.ingredients) :]]
            for at, changed in _neighbours(state, choices, layouts):
                add(layout, changed, credit, max(reached, before), 0.7 * (names[at] not in blamed))
        return min((entry[-1] for entry in queue if entry[-1]), key=lambda r: r.doubt, default=None)

    def _try(
        self, recipe: Recipe, condition: Condition | None = None
    ) -> tuple[float | None, int, BaseException | None]:
        """How flawed the run is, or None if it failed; how many lines it reached; its error."""
        subject, lines = self._subject, self._subject.watch.lines
        try:
            arguments = recipe.arguments(0)
        except Exception:
            return None, 0, None
        outcome, error, _ = subject.run_watched(recipe.script, arguments, LONGEST_RUN)
        if outcome and condition and not _guarded(lambda: condition(recipe, outcome)):
            return None, len(lines), None
        if error is None:
            assert outcome is not None
            flaw = _guarded(lambda: _flaw(recipe.script, arguments, outcome))
            return (None if flaw is None else flaw + subject.watch.doubt), len(lines) + 1, None
        if len(lines) > self._furthest:
            self.error, self._furthest = error, len(lines)
        return None, len(lines), error

    def _blamed(self, error: BaseException | None) -> set[str]:
        """The names in the lines that raised the error."""
        frames = traceback.walk_tb(error.__traceback__) if error else ()
        lines = [line for frame, line in frames if frame.f_code.co_filename == FILE_NAME]
        return set(re.findall(r"\w+", " ".join("".join(self._lines[at - 1 : at]) for at in lines)))


def _is_hopeless(error: BaseException | None) -> bool:
    """Whether other arguments would end in the same way."""
    return isinstance(error, Forbidden | ImportError | OSError) or type(error) is NameError


def _parts_twins(recipe: Recipe) -> bool:
    """Whether two arguments such as x1 and x2 have different numbers of axes."""
    ranks: dict[tuple[int, str], set[int]] = {}
    for slot, (guess, _, _) in zip(recipe.script.slots, recipe.ingredients, strict=True):
        if guess and (twin := re.fullmatch(r"(\w+?)_?[12ij]|[abpq]", slot.name)):
            ranks.setdefault((slot.step, twin[1]), set()).add(len(guess.lengths))
    return any(len(each) > 1 for each in ranks.values())


def _guarded(work: Callable[[], float]) -> float | None:
    try:
        return work()
    except Exception:
        return None


def _flaw(script: Script, arguments: Arguments, outcome: Outcome) -> float:
    """How strongly the last step's result suggests that its arguments were nonsense."""
    *_, (key, positional, _) = script.calls(arguments)
    returned = outcome.get(key)
    if returned is None:
        learnt = [
            v for k, v in outcome.items() if k.startswith("self.") and isinstance(v, np.ndarray)
        ]
        return 4 * any(v.dtype.kind == "f" and np.isnan(v).any() for v in learnt)
    values = returned if isinstance(returned, tuple) else (returned,)
    numbers = [as_numbers(value) for value in values]
    if any(np.isnan(each).all() for each in numbers if each.size) or not any(
        n.size for n in numbers
    ):
        return 6
    if key.startswith("predict") and numbers[0].size == 1:
        # One prediction for several rows.
        return 4 * any(as_numbers(value).ndim > 1 for value in positional.values())
    plain = [n for n, value in zip(numbers, values, strict=True) if not hasattr(value, "iloc")]
    return 3 * any(not np.isfinite(each).all() for each in plain)


def _neighbours(
    state: _State, choices: Sequence[Choices], layouts: Mapping[Layout, float]
) -> Iterator[tuple[int, _State]]:
    for at, (taken, layout) in enumerate(state):
        guess = choices[at].guesses[taken]
        others = [(other, layout) for other in range(len(choices[at].guesses))]
        others += [(taken, other) for other in layouts if guess and guess.lengths]
        yield from ((at, (*state[:at], other, *state[at + 1 :])) for other in others)
        # Arguments that are guessed alike, such as two sets of rows, seldom run unless both change.
        for other in choices[at].guesses if guess else ():
            together = [
                (choice.guesses.index(other), own)
                if choice.guesses[place] == guess and other in choice.guesses
                else (place, own)
                for choice, (place, own) in zip(choices, state, strict=True)
            ]
            yield at, tuple(together)
