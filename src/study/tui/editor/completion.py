"""The program that answers the editor: which names fit at the cursor, and which call is open.

It reads `[code before the word, code after it]` and writes an `Offer`, a line of JSON for each.
"""

import ast
import inspect
import json
import keyword
import re
import sys
from contextlib import suppress
from typing import Any

from study.tui.editor.inference import LIBRARIES, OwnDefinition, Scope, library, scope_at, value_of
from study.tui.editor.offer import Offer
from study.tui.editor.unfinished_code import ends_in_text, flatten, statements

_NEW_NAME = re.compile(r"\b(def|class|as|for|lambda)\s+$|^\s*def\b[^)]*[(,]\s*$")


def offer_at(before: str, after: str) -> Offer:
    statement = statements(before)[-1]
    if ends_in_text(before) or _NEW_NAME.search(statement.masked):
        return Offer()
    if importing := re.match(r"\s*from\s+(\S+)\s+import\b", statement.masked):
        return Offer(_members(library(importing[1])))
    if importing := re.fullmatch(r"\s*(?:from|import)\s+(?:([\w.]+)\.)?", statement.masked):
        return Offer(_members(library(importing[1])) if importing[1] else sorted(LIBRARIES))
    scope, code = scope_at(before, after), before[statement.start :]
    call = Offer()
    for bracket in (offset - statement.start for offset in statement.unclosed):
        if code[bracket] == "(" and not re.match(r"\s*(def|class)\s+\w+$", code[:bracket]):
            call = _call(code[:bracket], flatten(code[bracket + 1 :]), scope) or call
    if code.endswith("."):
        return call._replace(names=_members(_last_operand(code[:-1], scope)[1]))
    nearest_first = [name for names in scope.maps[:-1] for name in sorted(names)]
    names = [*nearest_first, *call.names, *keyword.kwlist, *sorted(scope.maps[-1])]
    return call._replace(names=list(dict.fromkeys(names)))


def _last_operand(code: str, scope: Scope) -> tuple[str, Any]:
    """The last name in the expression that ends the code, and what the expression stands for."""
    if operand := re.search(r'(?<![\w."])[^\W\d][\w."]*\Z|"[\w."]*\Z', flatten(code)):
        with suppress(SyntaxError):
            node = ast.parse(code[operand.start() :], mode="eval").body
            return operand[0].rpartition(".")[2], value_of(node, scope)
    return "", None


def _members(value: Any) -> list[str]:
    if isinstance(value, OwnDefinition):
        return sorted(value.members)
    return [] if value is None else sorted(getattr(value, "__all__", dir(value)), key=str.lower)


def _call(code: str, arguments: str, scope: Scope) -> Offer | None:
    """The signature of the function that ends the code, with its keywords as names."""
    name, function = _last_operand(code, scope)
    forms = [_form(name, text, arguments) for text in _parameter_lists(function)]
    return min(forms, key=lambda form: form.current is None, default=None)


def _form(name: str, text: str, arguments: str) -> Offer:
    """Splits a parameter list, and finds the parameter that the last argument fills."""
    parts = [text[m.start() : m.end()].strip() for m in re.finditer("[^,]+", flatten(text))]
    names = [part.partition("=")[0] for part in parts]
    *given, typing = re.split(r"[(\[{]", arguments)[0].split(",")
    positional = [n for n in names if n != "/"]
    if named := re.match(r"\s*(\w+)\s*=(?!=)", typing):
        current = named[1]
    elif any(re.match(r"\s*\w+\s*=(?!=)", argument) for argument in given):
        current = ""
    else:
        reached = positional[: len(given) + 1]
        current = next((n for n in reached if n[0] == "*"), "".join(reached[len(given) :]))
    by_keyword = names[names.index("/") + 1 :] if "/" in names else names
    keywords = [f"{n}=" for n in by_keyword if n.isidentifier() and not typing.strip()]
    shown = [part for part in parts if part not in ("/", "*")]
    index = next((i for i, part in enumerate(shown) if part.partition("=")[0] == current), None)
    return Offer(keywords, name, shown, index)


def _parameter_lists(function: Any) -> list[str]:
    """The function's parameters without annotations, once for each way of calling it."""
    if isinstance(function, OwnDefinition):
        return [] if function.parameters is None else [function.parameters]
    if not callable(function):
        return []
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:
        # Many compiled functions give their signatures only at the top of their docstrings.
        forms = re.findall(r"(?m)^\s*[\w.]+\((.*?)\)(?: ->.*)?$", (function.__doc__ or "")[:200])
        return [re.sub(r"[][]", "", form) for form in forms]
    bare = inspect.Signature([p.replace(annotation=p.empty) for p in parameters])
    return [re.sub(r"<[^<>]*>", "…", str(bare)[1:-1])]


def main() -> None:
    answers, sys.stdout = sys.stdout, sys.stderr
    for line in sys.stdin:
        offer = Offer()
        # Looking into a library can raise anything, and then there is nothing to offer.
        with suppress(Exception):
            offer = offer_at(*json.loads(line))
        print(json.dumps(offer), file=answers, flush=True)


if __name__ == "__main__":
    main()
