"""Which methods of a class are called, and in what order."""

import ast
import re
from collections.abc import Callable, Sequence

from study.grading.examples.inputs.evidence import Evidence
from study.grading.examples.inputs.recipes import MOST_DOUBT, QUERIES, Recipe

UNDOES = re.compile(r"inverse|recover|reconstruct|restore")
TRAINS = re.compile(r"fit|train|learn")
_STARTS = re.compile(r"init(iali[sz]e)?_?\w*|forward\w*")
_USUAL = re.compile(r"fit|train|predict(_prob\w*)?|transform|forward|backward|score|__call__")
_NOT_GRADED = re.compile(r"_(?!_call__)|.*(plot|draw|show|print|visual|display|save|load).*")
_MOST_METHODS = 8

# Finds arguments for further methods after a recipe's own, if there are any on which they run.
Extension = Callable[[Recipe, list[str]], Recipe | None]


def recipe_for_class(
    evidence: Evidence, recorded: Sequence[str], nothing: Recipe, extended: Extension
) -> Recipe | None:
    """Adds one method after another to an empty recipe, and leaves out those that cannot be run."""
    waiting = _public_methods(evidence, recorded)
    trainers = [method for method in waiting if TRAINS.match(method)]
    # Without its training, an object has nothing to show.
    starts = [m for m in waiting[:3] if not trainers or m in trainers or _STARTS.fullmatch(m)]
    recipe = next(filter(None, (extended(nothing, ["", first]) for first in starts)), None)
    if recipe is None:
        return None
    waiting.remove(first := recipe.script.methods[1])
    # An object with no training, such as an optimiser, shows its state in a second call.
    again = [] if trainers else [first, *waiting][:3]
    for method in *waiting, *again:
        longer = extended(recipe, [method])
        queries = [each for each in recipe.script.methods if QUERIES.match(each)]
        if not longer and not queries and QUERIES.match(method):
            # Training may have run on arguments with which nothing can be predicted.
            longer = extended(nothing, [*recipe.script.methods, method])
        elif longer and method in trainers:
            longer = extended(longer, queries[:1]) or longer
        if longer and longer.doubt - recipe.doubt < MOST_DOUBT:
            recipe = longer
    return recipe


def _public_methods(evidence: Evidence, recorded: Sequence[str]) -> list[str]:
    """Those that a user of the class calls: the demo's first, and training before the rest."""
    inner = set(re.findall(r"self\.(\w+)", evidence.code))
    methods = [
        name
        for name, node in evidence.methods.items()
        if not _NOT_GRADED.match(name)
        and "property" not in map(ast.unparse, node.decorator_list)
        and (name in recorded or name not in inner or _USUAL.fullmatch(name))
    ]
    first = [name for name in methods if name in ("fit", "train")][:1]
    first = first or [name for name in methods if TRAINS.match(name)][:1]

    def place(name: str) -> tuple[bool, ...]:
        # Any other way of training comes last, since it replaces what the first one learnt.
        trains, undoes = bool(TRAINS.match(name)), bool(UNDOES.match(name))
        return name not in first, trains, not _STARTS.match(name), undoes

    in_order = [*(name for name in recorded if name in methods), *sorted(methods, key=place)]
    return list(dict.fromkeys(in_order))[:_MOST_METHODS]
