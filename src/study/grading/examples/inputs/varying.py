"""Makes new arguments like a recorded one: labels stay labels, and probabilities sum to 1."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import product
from typing import Any

import numpy as np

from study.grading.examples.inputs.guessing import Guess, near_number, one_of
from study.grading.examples.inputs.random_values import KINDS, Draw, Layout, Numbers, Shape, pandas
from study.grading.examples.running.scripts import Expression, Stored

_LABELS = ("binary", "sign", "label", "label-from-1", "category")
# A longer axis is shortened, if the code allows it.
_LONGEST_KEPT = 10


def symbols_for(values: list[Any], besides: Sequence[Any] = ()) -> dict[int, str]:
    """Which of the lengths in one call are to vary: the number of rows, and any long axis."""
    shapes = [shape for value in values for shape in _shapes(value)]
    settled = {length for value in besides for shape in _shapes(value) for length in shape}
    lengths = sorted({length for shape in shapes for length in shape} - {0, 1, *settled})[::-1]
    tables = [shape for shape in shapes if len(shape) == 2 and min(shape) > 1]
    if len(lengths) > 1 and tables and max(lengths) <= _LONGEST_KEPT:
        lengths.sort(key=lambda length: length != tables[0][0])
    symbols = dict.fromkeys(lengths[:1], "n")
    spare = iter("dhm")
    for length in sorted(length for length in lengths[1:] if length > _LONGEST_KEPT):
        below = symbols.get(length - 1)
        symbols[length] = f"{below}+1" if below else next(spare, "m")
    return symbols


def _shapes(value: Any) -> Iterator[Shape]:
    if isinstance(value, Stored | Expression):
        return
    if isinstance(value, dict | tuple):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _shapes(each)
    elif isinstance(getattr(value, "shape", None), tuple) or isinstance(value, list):
        yield _table(value).shape


def _table(value: Any) -> Numbers:
    """As an array. Mixed or ragged lists become arrays of objects."""
    with suppress(ValueError):
        array = np.asarray(value)
        return array if array.dtype.kind in "biuf" else np.asarray(value, dtype=object)
    return np.fromiter(value, object)


def like(value: Any, named: list[Guess], symbols: Mapping[int, str], hint: str) -> list[Guess]:
    """Ways to vary a recorded argument, the boldest first. The last leaves it as it is.

    `named` is what its name and its use suggest, and `hint` is those uses and the names.
    """
    same = one_of([value])._replace(kind="same")
    top = named[0] if named else same
    if isinstance(value, bool | np.bool_ | str):
        is_choice = top.kind == "flag" or repr(value) in top.kind
        # A single word is more likely the name of something than a text.
        is_text = isinstance(value, str) and (
            top.kind in ("word", "text") or not value.isidentifier()
        )
        return [top, same] if is_choice else [*(_like_text(str(value)) if is_text else ()), same]
    if isinstance(value, int | float | np.integer | np.floating):
        return [*_like_number(np.asarray(value).item(), top, symbols), same]
    if isinstance(value, Stored | Expression) or not any(_shapes(value)):
        return [same]
    if isinstance(value, dict | tuple) or (isinstance(value, list) and _is_ragged(value)):
        return [_like_container(value, known, hint) for known in (symbols, {})] + [same]
    shape = _table(value).shape
    choices = [dict.fromkeys([symbols.get(length, str(length)), str(length)]) for length in shape]
    wanted = int(any(each[0] in "nm" for each in top.lengths) or not top.lengths)
    is_fixed = len(shape) == 1 and top.lengths == [str(shape[0])]
    # A square stays a square.
    fitting = (list(each) for each in product(*choices) if len(set(each)) == len(set(shape)))
    shapes = sorted(fitting, key=lambda s: abs(s.count("n") - wanted * (not is_fixed)))
    guesses = [_like_array(value, lengths, top.kind, hint, float) for lengths in shapes[:5]]
    if _table(value).dtype.kind in "iu":
        guesses += [
            _like_array(value, each, top.kind, hint, int) for each in (shapes[0], shapes[-1])
        ]
    return [*guesses, same]


def like_the_training_data() -> list[Guess]:
    """Rows, and one row, whose columns hold what those of an earlier step's table did."""

    def rows(draw: Draw, _: Layout) -> Any:
        value = training(draw)
        old = _table(value)
        picks = draw.rng.integers(len(old), size=(draw.sizes["n"], *old.shape[1:]))
        new = np.take_along_axis(old, picks, axis=0)
        if new.dtype.kind == "f":
            is_measured = (old != old.round()).any(axis=0)
            noise = draw.reals(new.shape, 0.2) * old.std(axis=0)
            new = np.round(new + is_measured * noise, 4)
        if hasattr(value, "columns"):
            return pandas().DataFrame(new, columns=value.columns).infer_objects()
        if hasattr(value, "iloc"):
            return pandas().Series(new, name=value.name)
        return new.tolist() if isinstance(value, list) else new.view(type(value))

    def row(draw: Draw, layout: Layout) -> Any:
        made = rows(draw, layout)
        return getattr(made, "iloc", made)[0] if _table(made).ndim > 1 else made

    def training(draw: Draw) -> Any:
        arrays = (v for v in draw.values.values() if not isinstance(v, dict | tuple))
        return max(arrays, key=lambda each: min(2, len(next(_shapes(each), ()))))

    return [Guess("training rows", ["n", "d"], rows), Guess("training row", ["d"], row)]


def _like_text(text: str) -> list[Guess]:
    """A sentence with its words drawn again. Otherwise each word, or else only each number, with
    its characters drawn again."""

    def sentence(draw: Draw, _: Layout) -> str:
        return " ".join(draw.rng.choice(text.split(" "), draw.sizes["n"]))

    def redrawn(pattern: str, alphabet: str = "") -> Guess:
        def make(draw: Draw, _: Layout) -> str:
            def word(found: re.Match[str]) -> str:
                return "".join(draw.rng.choice(list(alphabet or found[0]), len(found[0])))

            return re.sub(pattern, word, text[:200])

        return Guess(f"text {pattern}", [], make)

    guesses = [Guess("sentence", [], sentence)] * (text.count(" ") > 3)
    digits = [redrawn("[1-9]", "123456789")] * bool(re.search("[1-9]", text))
    return [*guesses, redrawn(r"\w+"), *digits]


def _is_ragged(items: list[Any]) -> bool:
    """Whether it is a list such as a network's weights, whose items each have their own place."""
    return all(isinstance(item, np.ndarray) for item in items) and _table(items).dtype.hasobject


def _like_number(value: float, top: Guess, symbols: Mapping[int, str]) -> list[Guess]:
    if top.kind == "tiny":
        return []
    sizes = []
    if isinstance(value, int) and value in symbols and top.kind != "steps":
        sizes = [Guess("size", [], lambda draw, _: draw.size(symbols[value]))]
    if top.kind == "plus-or-minus":
        return [top]
    if top.kind == "size":
        return [*sizes, one_of([value])]
    if top.kind in ("real", "features"):
        bound = max(3, 2 * abs(value))
        signed = Guess("real", [], lambda draw, _: draw.uniform(-bound, bound).item() or 0.5)
        return [
            *([signed] if isinstance(value, float) or abs(value) < 3 else []),
            *near_number(value, None),
            *sizes,
        ]
    return [*near_number(value, None if top.lengths else top), *sizes]


def _like_container(value: Any, symbols: Mapping[int, str], hint: str) -> Guess:
    items = list(value.values() if isinstance(value, dict) else value)
    makers = [like(item, [], symbols, hint)[0].make for item in items]

    def make(draw: Draw, layout: Layout) -> Any:
        made = [each(draw, layout) for each in makers]
        return dict(zip(value, made, strict=True)) if isinstance(value, dict) else type(value)(made)

    return Guess(f"container {len(symbols)}", [], make)


def _like_array(value: Any, lengths: list[str], kind: str, hint: str, number: type) -> Guess:
    old = _table(value)

    def make(draw: Draw, _: Layout) -> Any:
        shape = tuple(map(draw.size, lengths))
        if hasattr(value, "columns"):
            columns = [value.iloc[:, at].dropna() for at in range(value.shape[1])]
            drawn = {c.name: _column(draw, c.to_numpy(), shape[0], "", float) for c in columns}
            return _indexed(pandas().DataFrame(drawn), value, draw)
        new = _numbers(draw, old, shape, kind, number)
        if old.ndim == 1 and re.search(r"sorted|search|merge|interp|trapz|bins|\bauc|fpr", hint):
            new = np.sort(new) if (old[:-1] <= old[1:]).all() else new
        if hasattr(value, "iloc"):
            return _indexed(pandas().Series(new, name=value.name), value, draw)
        if isinstance(value, np.ndarray):
            return (new.astype(value.dtype) if value.dtype.kind in "US" else new).view(type(value))
        return (
            type(value[0])(*())
            if not value
            else [
                type(value[0])(row)
                if isinstance(value[0], tuple | list)
                else np.array(row)
                if isinstance(value[0], np.ndarray)
                else row
                for row in new.tolist()
            ]
        )

    return Guess(f"like {number.__name__}", lengths, make)


def _indexed(new: Any, old: Any, draw: Draw) -> Any:
    """With the recorded index, and with missing values where the recorded one had any."""
    if len(old) >= len(new):
        new.index = old.index[: len(new)]
    elif isinstance(old.index, pandas().DatetimeIndex):
        new.index = pandas().date_range(old.index[0], periods=len(new), name=old.index.name)
    return new.mask((draw.rng.random(new.shape) < 0.2) & np.asarray(old.isna().any()))


def _numbers(draw: Draw, old: Numbers, shape: Shape, kind: str, number: type) -> Numbers:
    if old.ndim == 2 and shape[0] == old.shape[0] and shape[1] != old.shape[1]:
        return _numbers(draw, old.T, shape[::-1], kind, number).T.copy()
    if special := _special_kind(old):
        return np.asarray(KINDS[special](draw, shape))
    if old.ndim == 2 and (special := _special_kind(old.T)):
        return np.asarray(KINDS[special](draw, shape[::-1])).T.copy()
    if not old.dtype.hasobject and old.min() == old.max() and kind not in _LABELS:
        return np.asarray(KINDS["positive" if old.min() > 0 else "weight"](draw, shape))
    if old.ndim == 2 and shape[1] == old.shape[1] > 1:
        base = KINDS["features"](draw, shape) / draw.spread
        kinds = [kind] * (shape[1] - 1) + ["last"]
        columns = [
            _column(draw, old[:, at], shape[0], kinds[at], number, base[:, at])
            for at in range(shape[1])
        ]
        return np.column_stack(
            [each.astype(object) for each in columns] if old.dtype.hasobject else columns
        )
    is_vector = sum(length > 1 for length in shape) == 1
    return _column(
        draw, old.ravel(), int(np.prod(shape)), kind or "last" * is_vector, number
    ).reshape(shape)


def _special_kind(old: Numbers) -> str:
    if old.dtype.kind not in "iuf" or old.size < 2:
        return ""
    is_square = old.ndim == 2 and old.shape[0] == old.shape[1]
    if old.shape[-1] > 1 and old.min() >= 0 and np.allclose(old.sum(-1), 1):
        if old.max(-1).min() < 1:
            return "distribution"
        if old.ndim == 2 and not is_square:
            return "one-hot"
    if is_square and np.allclose(old, old.T) and np.linalg.eigvalsh(old).min() > 0:
        return "covariance"
    return "orthogonal" if is_square and np.allclose(old @ old.T, np.eye(len(old))) else ""


def _column(
    draw: Draw, old: Numbers, size: int, kind: str, number: type, base: Numbers | None = None
) -> Numbers:
    """Values from the same set if they repeat or are no numbers, or else from the same range."""
    is_numeric = all(isinstance(each, int | float | np.number) for each in old[:20].tolist())
    if not is_numeric or old.dtype.kind == "b":
        # Values that all differ, such as a vocabulary's, may have to.
        is_distinct = len({repr(each) for each in old}) == len(old) > 2 and base is None
        return draw.rng.permutation(old)[:size] if is_distinct else draw.rng.choice(old, size)
    values = np.unique(np.array(old.tolist()))
    values = values[np.isfinite(values)]
    is_whole = (values == values.round()).all()
    if is_whole and (
        kind in _LABELS or len(values) <= min(12, len(old) * 0.6) or values.tolist() == [0, 1]
    ):
        if kind in ("last", *_LABELS[:-1]) and len(values) > 1:
            return np.asarray(values[draw.labels(size, min(len(values), size, 10))])
        return draw.rng.choice(values, size)
    low, high = float(values[0]), float(values[-1])
    if low >= 0 and high <= 1:
        low, high = (0.1, 0.9) if high > 0.2 else (max(low, high / 10), high)
    elif low == high or low == 0:
        low, high = sorted([high / 10, high * 2])
    if draw.is_small and number is float and max(-low, high) > 3:
        low, high = (3 * end / max(-low, high) for end in (low, high))
    share = draw.rng.random(size) if base is None else (np.tanh(base / 2) + 1) / 2
    digits = 3 - int(np.floor(np.log10(high - low or 1)))
    return np.round(low + share * (high - low), digits if number is float else 0).astype(number)
