"""Where a function's arguments come from: the note's demos, its callers, or guesses."""

import ast
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from itertools import islice
from typing import Any, NamedTuple

from study.grading.api.calls import Arguments
from study.grading.examples.inputs.class_use import TRAINS, UNDOES, recipe_for_class
from study.grading.examples.inputs.demos import Recorder, Recording
from study.grading.examples.inputs.evidence import Evidence, Parameter, namesakes, words
from study.grading.examples.inputs.guessing import Guess, guesses_for, layout_doubts, one_of
from study.grading.examples.inputs.random_values import Draw, Layout
from study.grading.examples.inputs.recipes import (
    LONGEST_RUN,
    MOST_DOUBT,
    QUERIES,
    Choices,
    Condition,
    Recipe,
    RecipeSearch,
)
from study.grading.examples.inputs.varying import like, like_the_training_data, symbols_for
from study.grading.examples.plan import size_of
from study.grading.examples.running.parsed_note import ParsedNote
from study.grading.examples.running.scripts import OMITTED, Earlier, Script, Slot
from study.grading.examples.running.subject import Subject, run

# In CPU seconds, for one search.
_SEARCH_BUDGET = 1.2


class ArgumentSource(NamedTuple):
    """Calls of a function as they were recorded, and a recipe for more."""

    script: Script
    recorded: list[Arguments]
    recipe: Recipe | None
    # The note's own demos, or the learner, made these calls.
    is_from_demos: bool = False


class ArgumentSources:
    """Finds the sources for the functions of one note, and keeps what their callers can reuse."""

    def __init__(
        self,
        program: ParsedNote,
        demos: Mapping[str, list[Recording]],
        conditions: Mapping[str, Condition] | None = None,
    ) -> None:
        """The guess for a function that has one of the `conditions` must meet it."""
        self._program, self._demos, self._conditions = program, demos, conditions or {}
        self.subject = cache(lambda name: Subject(program, name))
        self.evidence = cache(lambda name: Evidence(program, name))
        self._guessed: dict[str, Recipe | None] = {}
        self._called: dict[str, dict[str, list[Recording]]] = {}
        # What stopped each function on the guesses that got furthest.
        self.errors: dict[str, BaseException | None] = {}

    def of(self, name: str) -> Iterator[ArgumentSource]:
        """The most trustworthy first."""
        if source := self._from_recordings(name, self._demos.get(name, [])):
            yield source._replace(is_from_demos=True)
        recipe = self.guess(name)
        if source and recipe:
            # However well a guess tells right from wrong, it may not contradict the demos.
            pairs = _axes(self._demos[name][0], recipe)
            recipe = None if any(0 < given != guessed for given, guessed in pairs) else recipe
        alike = namesakes(self._program, name)
        if not source:
            yield from self._borrowed(name, (self._demos.get(other, ()) for other in alike))
        calls = self._calls_of(name)
        first = list(islice(calls, 1))
        # A caller's own arguments are mostly guesses too, and it passes on only a few kinds. But
        # where it passes more axes, the guess is a special case in which shapes go untested.
        guessed = [ArgumentSource(recipe.script, [], recipe)] if recipe else []
        clear = guessed if recipe and recipe.is_confident else []
        is_overruled = recipe and first and any(a > b for a, b in _axes(first[0], recipe))
        yield from () if is_overruled else clear
        if source := self._from_recordings(name, [*first, *calls]):
            yield source
        yield from clear if is_overruled else ()
        if not first:
            yield from self._borrowed(name, (self._calls_of(other, name) for other in alike))
        # Arguments that took many changes to find mostly run by accident. It is better to ask.
        if recipe and not recipe.is_confident and recipe.doubt < MOST_DOUBT:
            yield from guessed

    def _calls_of(self, name: str, besides: str = "") -> Iterator[Recording]:
        """Those that the note's other functions make."""
        users = [] if self.evidence(name).is_class else self._program.users_of(name)[:3]
        for user in users:
            yield from self._calls_by(user).get(name, ()) if user != besides else ()

    def _borrowed(
        self, name: str, others: Iterable[Iterable[Recording]]
    ) -> Iterator[ArgumentSource]:
        """Arguments like those of the first other function that has calls, if they run cleanly."""
        for recordings in filter(None, map(list, others)):
            source = self._from_recordings(name, recordings[:1])
            if source and source.recipe and source.recipe.doubt == 0:
                yield source._replace(recorded=[])
            return

    def _from_recordings(self, name: str, recordings: list[Recording]) -> ArgumentSource | None:
        if not recordings:
            return None
        richest = max(recordings, key=lambda each: (len(each), min(_size(each), 30)))
        if not (recipe := self._search(name, richest)):
            return None
        recorded = []
        for recording in recordings:
            given = dict(recording)
            methods, slots = recipe.script.methods, recipe.script.slots
            if all(slot.name in given.get(methods[slot.step], ()) for slot in slots):
                recorded.append(tuple(given[methods[slot.step]][slot.name] for slot in slots))
        return ArgumentSource(recipe.script, recorded, recipe)

    def guess(self, name: str) -> Recipe | None:
        if name not in self._guessed:
            # Set first, since a function's producers may lead back to it.
            self._guessed[name] = None
            fixed = self.evidence(name).fixed_features()
            # The number may count a column of ones or of labels, or be about something else.
            for features in (fixed, fixed - 1, None) if fixed else (None,):
                found = filter(None, (self._guessed[name], self._search(name, [], features)))
                self._guessed[name] = best = min(found, key=lambda each: each.doubt, default=None)
                if best and best.doubt < 1:
                    break
        return self._guessed[name]

    def _calls_by(self, user: str) -> dict[str, list[Recording]]:
        """The calls that a function makes when it runs on its own inputs."""
        if user not in self._called:
            self._called[user] = {}
            implementation = self.subject(user).implementation
            source = next(self.of(user), None) if implementation else None
            if implementation and source and source.recipe and source.recipe.doubt < MOST_DOUBT:
                for number in range(5):
                    recorder = Recorder(
                        self._program.definitions[user].reads & self._program.definitions.keys()
                    )
                    try:
                        arguments = source.recipe.arguments(number)
                    except Exception:
                        continue
                    with recorder.listening():
                        made = run(source.script, implementation, arguments, LONGEST_RUN / 4)
                    for name, found in recorder.recordings.items():
                        kept = [each for each in found[:1] + found[2::4] if each and not made.error]
                        self._called[user].setdefault(name, []).extend(kept)
                    if made.seconds > 0.05:
                        break
        return self._called[user]

    def _search(
        self, name: str, recording: Recording, features: int | None = None
    ) -> Recipe | None:
        """A recipe for arguments like the recorded ones, with guesses for any others."""
        evidence, subject = self.evidence(name), self.subject(name)
        if subject.implementation is None:
            return None
        # A verdict waits for a search with a condition.
        budget = _SEARCH_BUDGET / (4 if self._conditions else 1)
        search = RecipeSearch(subject, layout_doubts(evidence), budget, self._conditions.get(name))
        given = dict(recording)
        training = [value for _, step in recording[:2] for value in step.values()]
        symbols = symbols_for(training)

        def extended(known: Recipe, methods: list[str]) -> Recipe | None:
            slots, choices = list(known.script.slots), []
            for step, method in enumerate(methods, len(known.script.methods)):
                own = symbols | symbols_for(list(given.get(method, {}).values()), besides=training)
                for parameter in evidence.parameters(method):
                    slots.append(Slot(step, parameter.name, parameter.is_keyword_only))
                    choices.append(
                        self._choices(evidence, method, parameter, given.get(method, {}), own)
                    )
            script = Script(name, (*known.script.methods, *methods), tuple(slots))
            return search.extended(known, script, choices)

        nothing = Recipe(Script(name, ()), features=features, window=evidence.window())
        if evidence.is_class:
            recipe = recipe_for_class(evidence, list(given), nothing, extended)
        else:
            recipe = extended(nothing, [""])
        self.errors[name] = search.error
        return recipe

    def _choices(
        self,
        evidence: Evidence,
        method: str,
        parameter: Parameter,
        given: Mapping[str, Any],
        symbols: Mapping[int, str],
    ) -> Choices:
        named = guesses_for(evidence, method, parameter)
        is_first = parameter == evidence.parameters(method)[0]
        if is_first and UNDOES.match(method) and "transform" in evidence.methods:
            return Choices([one_of([Earlier("transform")]), *named])
        is_query = is_first and _passes_on_to_a_query(evidence, method, parameter.name)
        if given.get(parameter.name, OMITTED) is not OMITTED:
            hint = f"{parameter.name} {evidence.about(method)}"
            varied = like(given[parameter.name], named, symbols, hint)
            if is_query:
                varied[:0] = like_the_training_data()[:: -1 if len(varied[0].lengths) < 2 else 1]
            is_choice = parameter.default and isinstance(given[parameter.name], str | None)
            return Choices(varied, named[:1] if is_choice else ())
        if not parameter.default:
            if is_query:
                is_one = len(named[0].lengths) < 2 or re.search("one|single|sample|point", method)
                queries = like_the_training_data()[:: -1 if is_one else 1]
                return Choices([*queries, *named])
            produced = list(self._producers(evidence.name, parameter.name))
            # A name such as `x` is given to anything, and a structure is hard to guess.
            is_structure = named[0].kind in ("dict", "tuple", "object")
            at = 0 if is_structure or (named[0].is_blind and len(parameter.name) > 2) else 3
            return Choices([*named[:at], *produced, *named[at:]])
        if parameter.default == "None":
            return Choices([None, *named[:6]], [each for each in named[:8] if not each.is_blind])
        is_long = named and named[0].kind == "steps"
        return Choices([*named[:1], None] if is_long else [None, *named], named[:1])

    def _producers(self, user: str, parameter: str) -> Iterator[Guess]:
        """The results of the note's other functions that go by the parameter's name."""
        for name, definition in self._program.definitions.items():
            if name != user and isinstance(definition.node, ast.FunctionDef):
                for place in _places_of(parameter, definition.node, self._program.code):
                    yield Guess(f"from {name}", [], self._result_of(name, place))

    def _result_of(self, name: str, place: int | None) -> Any:
        def make(draw: Draw, _: Layout) -> Any:
            recipe, implementation = self.guess(name), self.subject(name).implementation
            if not recipe or not implementation:
                raise LookupError(name)
            arguments = recipe.arguments(draw.number)
            outcome = run(recipe.script, implementation, arguments, LONGEST_RUN).outcome
            if not outcome:
                raise LookupError(name)
            return outcome[""] if place is None else outcome[""][place]

        return make


def _passes_on_to_a_query(evidence: Evidence, method: str, name: str) -> bool:
    """Whether the method is a query, or gives this parameter to one, as `accuracy` may."""
    if QUERIES.match(method):
        return True
    is_trained = "fit" in evidence.methods and method and not TRAINS.match(method)
    return bool(is_trained) and "self.predict(§)" in evidence.uses(method, name)


def _places_of(parameter: str, function: ast.FunctionDef, code: str) -> list[int | None]:
    """Where among the function's results that name is: None for the whole result."""
    assigned = re.findall(rf"(?m)^\s*([\w, ]+?) *= *{re.escape(function.name)}\(", code)
    returned = [
        ast.unparse(n.value).strip("()")
        for n in ast.walk(function)
        if isinstance(n, ast.Return) and n.value
    ]
    for text in *assigned, *returned, words(function.name).rpartition("_")[2]:
        names = [words(each.strip()) for each in text.split(",")]
        if words(parameter) in names:
            return [names.index(words(parameter)) if len(names) > 1 else None]
    return []


def _axes(recording: Recording, recipe: Recipe) -> Iterator[tuple[int, int]]:
    """For each argument, the number of axes that was recorded and the number that is guessed."""
    given, script = dict(recording), recipe.script
    for slot, (guess, _, _) in zip(script.slots, recipe.ingredients, strict=True):
        value = given.get(script.methods[slot.step], {}).get(slot.name)
        if guess:
            yield sum(length > 1 for length in getattr(value, "shape", ())), len(guess.lengths)


def _size(recording: Recording) -> int:
    return max((size_of(value) for _, step in recording for value in step.values()), default=0)
