"""Turns the evidence about a parameter into ways of making its argument, the likeliest first."""

import ast
import re
import tomllib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

from study.grading.examples.inputs.evidence import Evidence, Parameter, words
from study.grading.examples.inputs.random_values import Draw, Layout, Maker, maker_of, pandas
from study.grading.examples.running.scripts import Expression

# Options that only change what is printed or drawn.
_SILENT = re.compile(r"verbose|print.*|.*plot.*|show.*|debug|display|log_?every|save.*|draw.*")
# It only tells a parameter from a global variable, as in `x_param` or `y_in`.
_EMPTY_SUFFIX = re.compile(r"(?<=^[xXyYzZ])_(param|arg|in)$")
_SCALARS = {"int": "count; whole; index", "float": "positive; probability"}
_LENGTHS = {
    "n": r"N|m|.*(sample|example|batch|point|row|obs).*",
    "d": r"D|p|n_x|.*(feature|input|dim|prev).*",
    "k": r"[CK]|n_y|.*(class|output|label|cluster).*",
}


class Guess(NamedTuple):
    kind: str
    lengths: list[str]
    make: Maker
    # Nothing in the notes speaks for it.
    is_blind: bool = False


@cache
def _knowledge() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("guesses.toml").read_text("utf-8"))


@cache
def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(re.sub(r"@(\w+)", lambda name: _knowledge()["names"][name[1]], text), re.M)


def layout_doubts(evidence: Evidence) -> dict[Layout, float]:
    """How unlikely each layout is. One that the notes never use is left out."""
    doubts = {Layout.ROWS: 1.0, Layout.COLUMNS: 2.0, Layout.LISTS: 2.5, Layout.TRANSPOSED: 4.0}
    note = evidence.program.code
    if re.search(r"\bpandas\b|\bpd\.", note + evidence.code) or "iloc" in evidence.code:
        doubts[Layout.PANDAS] = 2.5
    if re.search(r"\b(as)?matrix\(", note):
        doubts |= {Layout.MATRIX: 2.5, Layout.MATRIX_COLUMNS: 2.5}
    for rank, (name, pattern) in enumerate(_knowledge()["layouts"].items()):
        is_possible = Layout(name) in doubts or name in ("pandas", "matrix")
        if is_possible and re.search(pattern, evidence.code):
            doubts[Layout(name)] = rank / 10
    return doubts


def guesses_for(evidence: Evidence, method: str, parameter: Parameter) -> list[Guess]:
    uses = "\n".join(evidence.uses(method, parameter.name))
    default, passed = _literal(parameter.default), evidence.passed(method, parameter.name)
    names = [_EMPTY_SUFFIX.sub("", parameter.name), parameter.name]
    names += (each.id for each in passed if isinstance(each, ast.Name))
    origins = evidence.origins(method, parameter.name)
    for name in names:
        by_rule = list(_by_rule(evidence, method, name, uses, origins))
        if not by_rule[0].is_blind:
            break
    if parameter.default and default is not None:
        return [] if _SILENT.fullmatch(words(parameter.name)) else _near(default, by_rule, uses)
    found = [*_choices(uses), *_containers(evidence, method, uses)]
    constants = [_literal(ast.unparse(each)) for each in passed]
    for constant in [each for each in constants if isinstance(each, int | float | str)][:1]:
        if by_rule[0].is_blind or not isinstance(constant, str):
            found += _near(constant, by_rule, uses) or [one_of([constant])]
    if parameter.annotation == "bool":
        found.append(_parsed("flag"))
    elif scalars := _SCALARS.get(parameter.annotation):
        # People write `x: float` for an array too, so the other guesses stay.
        fitting = [g for g in by_rule[:2] if not g.is_blind and (not g.lengths or g.kind == "size")]
        found += [g for g in fitting if (parameter.annotation == "int") == _is_whole(g)]
        if parameter.annotation == "float" and len(evidence.parameters(method)) == 1:
            # The one argument of a function is its variable, which may well be negative.
            found.append(_parsed("real"))
        found += map(_parsed, scalars.split("; "))
    if lengths := _symbols(evidence.documented_shape(method, parameter.name), evidence, method):
        arrays = [guess for guess in by_rule if guess.lengths and guess.kind != "size"]
        rank = sum(length != "1" for length in lengths)
        kind = next((g.kind for g in arrays[:4] if len(g.lengths) == rank), "real")
        found.append(_as_documented(kind, lengths))
    if re.fullmatch(r"(if (not )?§|§ (==|is) (True|False))(\n(if (not )?)?§.*)*", uses):
        found.append(_parsed("flag"))
    if (last := _last_fixed_index(uses)) and "[i]" not in uses:
        found += [_parsed(f"{g.kind} {last + 1}") for g in by_rule[:1] if len(g.lengths) == 1]
    if re.search(r"isinstance\(§, \S*DataFrame\)$", uses, re.M):
        found += [_series_or_table(each.kind) for each in by_rule[:1] if each.lengths]
    separator = re.search(r"\.r?(?:split|partition)\('([^' \\]+)'", evidence.code)
    if separator and by_rule[0].kind == "text" and not by_rule[0].lengths:
        found.append(_joined_words(separator[1]))
    found += by_rule
    if _pattern("@data_frame").search(origins) and not re.search(r"§\[[^]]*[:,]|§\[\w\]", uses):
        found[:0] = [_as_data_frame(each) for each in found[:1] if each.lengths == ["n", "d"]]
    if re.match(r"(?i)list|.*(iterable|sequence)", parameter.annotation):
        found = [_in_layout(guess, Layout.LISTS) for guess in found if guess.lengths]
    elif re.search("Series|DataFrame", parameter.annotation):
        rank = 1 + ("Series" not in parameter.annotation)
        columns = [_one_column(g, parameter.name) for g in found[:1] if len(g.lengths) == 1 < rank]
        columns = [each for each in columns if not each.is_blind]
        found = columns + [_in_layout(g, Layout.PANDAS) for g in found if len(g.lengths) == rank]
    distinct: dict[tuple[str, ...], Guess] = {}
    for guess in found:
        distinct.setdefault((guess.kind, *guess.lengths), guess)
    return list(distinct.values())


def _by_rule(
    evidence: Evidence, method: str, name: str, uses: str, origins: str = ""
) -> Iterator[Guess]:
    texts = {
        "origin": origins,
        "use": uses,
        "about": evidence.about(method),
        "code": evidence.code,
        "note": evidence.program.code,
    }
    for rule in _knowledge()["rule"]:
        if (
            ("name" not in rule or _pattern(rule["name"]).fullmatch(words(name)))
            and all(_pattern(rule[key]).search(text) for key, text in texts.items() if key in rule)
            and not ("unless" in rule and _pattern(rule["unless"]).search(uses))
        ):
            for guess in map(_parsed, rule["guess"].split("; ")):
                yield guess._replace(is_blind=rule.get("is_blind", False))


@cache
def _parsed(text: str) -> Guess:
    if text.startswith("="):
        return one_of([Expression(text[1:])])
    kind, _, shape = text.partition(" ")
    lengths = shape.split(",") if shape else []
    return Guess(kind, lengths, maker_of(kind, lengths))


def one_of(values: Sequence[object]) -> Guess:
    return Guess(repr(values), [], lambda draw, _: values[int(draw.rng.integers(len(values)))])


def _joined_words(separator: str) -> Guess:
    two = maker_of("word", ["2"])
    return Guess("joined words", [], lambda draw, layout: separator.join(two(draw, layout)))


def _series_or_table(kind: str) -> Guess:
    makers = maker_of(kind, ["n", "d"]), maker_of(kind, ["n"])
    return Guess("either", ["n"], lambda draw, _: makers[draw.number % 2](draw, Layout.PANDAS))


def _as_data_frame(guess: Guess) -> Guess:
    return _in_layout(guess, Layout.PANDAS)._replace(kind=f"pandas {guess.kind}")


def _one_column(guess: Guess, name: str) -> Guess:
    return guess._replace(make=lambda draw, _: guess.make(draw, Layout.PANDAS).to_frame(name))


def _in_layout(guess: Guess, layout: Layout) -> Guess:
    return guess._replace(make=lambda draw, _: guess.make(draw, layout))


def _is_whole(guess: Guess) -> bool:
    return guess.kind == "size" or (
        not guess.lengths and type(guess.make(Draw(0), Layout.ROWS)) is int
    )


def _literal(code: str) -> object:
    """The value, or `...` for Python that is not a plain constant."""
    with suppress(ValueError, SyntaxError, TypeError):
        return ast.literal_eval(code)
    return ...


def _choices(uses: str, other: str = "other") -> list[Guess]:
    """The strings that it is compared with, and another if there is only one."""
    comparisons = re.findall(r"(?m)^§(?:\.lower\(\))? (?:[=!]=|in|not in) (.*)", uses)
    strings = list(dict.fromkeys(re.findall(r"'([^']*)'", " ".join(comparisons))))
    return [one_of(strings + [other] * (len(strings) == 1))] if strings else []


def _near(usual: object, by_rule: list[Guess], uses: str) -> list[Guess]:
    """Other values for a number, a flag or a string whose usual value is known."""
    top = by_rule[0]
    named = top if not top.is_blind and (top.kind == "size" or not top.lengths) else None
    if isinstance(usual, bool):
        return [_parsed("flag")]
    if isinstance(usual, str):
        return _choices(uses, "other" if repr(usual) in uses else usual)
    if not isinstance(usual, int | float):
        return []
    if named and named.kind == "tiny":
        # A large `eps` is a radius or a margin.
        return [] if usual < 0.01 else near_number(usual, None)
    return near_number(usual, named)


def near_number(usual: float, named: Guess | None) -> list[Guess]:
    """What its name suggests if that is of the same type, and then numbers around it."""

    def around(draw: Draw, _: Layout) -> float:
        if isinstance(usual, int):
            low, high = sorted([int(usual * 0.5), int(usual * 1.3) + 1])
            return int(draw.rng.integers(max(low, 1) if usual > 0 else low, high + 1))
        most = min(usual * 1.5, (1 + usual) / 2) if 0 < usual < 1 else usual * 1.5 or 0.5
        return float(f"{usual * 0.6 + draw.rng.random() * (most - usual * 0.6):.3g}")

    fits = named and (
        isinstance(usual, int) if _is_whole(named) else named.kind != "probability" or usual < 1
    )
    return [*([named] if named and fits else []), Guess(f"near {usual}", [], around)]


def _last_fixed_index(uses: str) -> int:
    """1 for a point that is only read as p[0] and p[1]."""
    if re.search(r"len\(§|§\.|in §|§\[[^\]]*[^\d\]]|§ [-+*@]|[-+*@] §(?!\[)", uses):
        return 0
    return max(map(int, re.findall(r"§\[(\d)\]", uses)), default=0)


def _containers(evidence: Evidence, method: str, uses: str) -> Iterator[Guess]:
    """A table or a dict with the keys that the code reads, or a tuple that it unpacks."""

    def members(names: list[str], lengths: list[str] | None = None) -> list[Maker]:
        makers = []
        for name in names:
            read = re.compile(rf"§(\['{re.escape(name)}'\]|\.{re.escape(name)}\b)")
            own = "\n".join(read.sub("§", use) for use in uses.split("\n") if read.search(use))
            guesses = [*_choices(own), *_by_rule(evidence, method, name, own)]
            fitting = [g for g in guesses if lengths in (None, g.lengths) or g.kind[0] == "["]
            makers.append(fitting[0].make)
        return makers

    attributes = dict.fromkeys(re.findall(r"(?m)^§\.(\w+)$", uses))
    if fields := [name for name in attributes if not _is_builtin_attribute(name, evidence)]:
        values = members(fields)

        def record(draw: Draw, layout: Layout) -> Any:
            made = (make(draw, layout) for make in values)
            return SimpleNamespace(**dict(zip(fields, made, strict=True)))

        yield Guess("object", [], record)
    if keys := list(dict.fromkeys(re.findall(r"§(?:\.loc)?\[(?:[^]]*, )?\[?'([^']+)'", uses))):
        columns, entries = members(keys, ["n"]), members(keys)

        def table(draw: Draw, _: Layout) -> Any:
            drawn = [make(draw, Layout.ROWS) for make in columns]
            for at, value in enumerate(drawn):
                if isinstance(value, str):
                    drawn[at] = [columns[at](draw, Layout.ROWS) for _ in range(draw.sizes["n"])]
            return pandas().DataFrame(dict(zip(keys, drawn, strict=True)))

        def mapping(draw: Draw, layout: Layout) -> Any:
            return {key: make(draw, layout) for key, make in zip(keys, entries, strict=True)}

        both = [Guess("frame", ["n", "keys"], table), Guess("dict", [], mapping)]
        uses_pandas = layout_doubts(evidence).get(Layout.PANDAS, 9) < 1
        yield from (
            both if uses_pandas else both[::-1] if "pandas" in evidence.program.code else both[1:]
        )
    if unpacked := re.search(r"(?m)^§ -> \d+ -> (.*)", uses):
        parts = members(unpacked[1].split(", "))
        yield Guess("tuple", [], lambda draw, layout: tuple(make(draw, layout) for make in parts))


def _is_builtin_attribute(name: str, evidence: Evidence) -> bool:
    is_table = Layout.PANDAS in layout_doubts(evidence)
    return is_table or any(hasattr(kind, name) for kind in (np.matrix, list, dict, set, str))


def _symbols(documented: list[str], evidence: Evidence, method: str) -> list[str]:
    """The lengths of a documented shape as n, d, k or h."""
    function = evidence.function(method)
    has_m = bool(function and re.search(r"\(m,|, ?m\)", ast.get_docstring(function) or ""))
    symbols = []
    for length in documented:
        if not re.fullmatch(r"[\w ]+(\+ ?1)?", length) or length in ("optional", "float", "int"):
            return []
        base, plus, _ = length.replace(" ", "").partition("+")
        known = (symbol for symbol, names in _LENGTHS.items() if re.fullmatch(names, base))
        symbol = ("d" if has_m else "n") if base == "n" else next(known, "h")
        symbols.append(base if base.isdigit() and int(base) < 20 else symbol + "+1" * bool(plus))
    return symbols


def _as_documented(kind: str, lengths: list[str]) -> Guess:
    """Drawn with the rows first, as the kinds expect, and then turned to the documented shape."""
    real = [length for length in lengths if length != "1"] or ["1"]
    is_turned = len(real) == 2 and real[1] == "n"
    make = maker_of(kind, real[::-1] if is_turned else real)

    def documented(draw: Draw, _: Layout) -> Any:
        array = make(draw, Layout.ROWS)
        return (array.T if is_turned else array).reshape(tuple(map(draw.size, lengths))).copy()

    return Guess(f"documented {kind}", lengths, documented)
