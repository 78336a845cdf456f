"""Reads TeX into a tree. An unknown command stays as it is written, and is never guessed at."""

import re
import unicodedata
from contextlib import suppress
from functools import lru_cache

from msgspec.structs import replace

from study.patterns import regex
from study.render.maths import tree
from study.render.maths.bracket_pairs import RowBuilder
from study.render.maths.chemistry import without_chemistry
from study.render.maths.physics import without_physics
from study.render.maths.symbols import (
    ACCENTS,
    ALPHABETS,
    CHARACTERS,
    COMMANDS,
    ENCLOSURES,
    ENVIRONMENTS,
)
from study.render.maths.tokens import Tokens, without_aliases
from study.render.maths.tree import (
    Kind,
    Node,
    Row,
    TexError,
    group,
    kind_of,
    text_of,
    ungrouped,
    unmarked,
)

MAX_LENGTH = 4000
MAX_DEPTH = 40

_ROW_ENDS = frozenset(["", "}", "&", "\\\\", "\\right", "\\end"])
_TEXT = regex(r"text(rm|it|bf|sf|tt|normal|up)?|mbox")
_SIZE = regex(r"\\(?:[bB]igg?([lrm]?)|middle)")
_INVISIBLE = regex(
    r"\\(!|(display|text|script|scriptscript)style|nonumber|notag|neg(thin|med|thick)space|relax"
    r"|tiny|(script|footnote|normal)size|small|[lL]arge|LARGE|[hH]uge|mathstrut|strut|nobreak)"
)
# They change only the room that their argument takes.
_TRANSPARENT = regex(r"math(ord|inner|open|close|punct|[lrc]lap)|vcenter")
_LABELLED_ARROWS = ("arrow", "arrows", "harpoons", "mapsto")
_CANCELS = ("cancel", "bcancel", "xcancel")
_MAYBE_COMMENT = regex(r"(?<![0-9\\])(?<![0-9] )%.*\n")
_COMMENT_LINE = regex(r"^[ \t]*%.*\n", re.MULTILINE)
_LAST_SPACE = regex(r"(?<!\\)\\\Z")  # a "\ " that lost its space when the formula was trimmed
_EMOJI_JOINERS = regex("[\u200d\ufe0f]")  # they make a width differ from the sum of its parts
_CLASSES = {"mathop": Kind.FUNCTION, "mathbin": Kind.BINARY, "mathrel": Kind.RELATION}
_WORD_ALPHABETS = ("mathrm", "mathit", "mathsf", "mathtt", "rm", "it", "bf", "sf", "tt")


@lru_cache(maxsize=2048)
def parse(tex: str, strict: bool = False) -> Row:
    """The formula's tree. Raises TexError if it is malformed, too big, or unknown and `strict`."""
    tex = _LAST_SPACE.sub("", _COMMENT_LINE.sub("", tex))
    if len(tex) > MAX_LENGTH or _MAYBE_COMMENT.search(tex):
        raise TexError("too long, or may hold a comment")
    tex = without_physics(without_chemistry(_EMOJI_JOINERS.sub("", unmarked(tex))))
    return _TexParser(Tokens(without_aliases(tex), strict)).formula()


def is_known(tex: str) -> bool:
    """Whether the formula is well formed, and has no command that would show as it is written."""
    with suppress(TexError):
        parse(tex, strict=True)
        return True
    return False


class _TexParser:
    def __init__(self, tokens: Tokens, depth: int = 0) -> None:
        self.tokens = tokens
        self.depth = depth
        self.alphabets: tuple[str, ...] = ()

    def formula(self) -> Row:
        rows = self.cells()
        self.tokens.expect("")
        aligned = any(len(row) > 1 for row in rows)
        if aligned and len(rows) == 1:
            raise TexError("& outside an environment")
        return ungrouped(_array("aligned" if aligned else "gathered", rows))

    def cells(self, aligned: bool = True) -> tuple[tuple[Row, ...], ...]:
        rows: list[tuple[Row, ...]] = []
        while True:
            while self.tokens.take_if("\\hline"):
                rows.append(())
            cells = [self.row()]
            while self.tokens.take_if("&"):
                cells.append(self.row(continues=aligned))
            if any(cells):
                rows.append(tuple(cells))
            if not self.tokens.take_if("\\\\"):
                return tuple(rows) if any(rows) else (((),),)
            self.tokens.skip_row_gap()

    def row(self, until: str = "", continues: bool = False) -> Row:
        built, divider = RowBuilder(continues), ""
        outer_alphabets, outer_depth = self.alphabets, self.depth
        while (token := self.tokens.peek()) not in _ROW_ENDS and token != until:
            self.set_depth(outer_depth + built.depth + 1)
            if self.tokens.take_if("^") or self.tokens.take_if("_"):
                built.attach(self.argument(is_last=True), above=token == "^")
            elif self.tokens.take_if("'"):
                built.attach((tree.Atom("′"),), above=True)
            elif token in ("\\limits", "\\nolimits"):
                built.set_limits(self.tokens.take() == "\\limits")
            elif token in ("\\bf", "\\rm", "\\it", "\\cal", "\\sf", "\\tt"):
                self.alphabets += (self.tokens.take()[1:],)
            elif token in ("\\over", "\\choose") and not divider:
                divider, above, built = self.tokens.take(), built.finish(), RowBuilder()
            elif _INVISIBLE.fullmatch(token):
                self.tokens.take()
            else:
                built.add(self.node())
        self.alphabets, self.depth = outer_alphabets, outer_depth
        if not divider:
            return built.finish()
        return ((tree.Fraction if divider == "\\over" else tree.Binomial)(above, built.finish()),)

    def set_depth(self, depth: int) -> None:
        if depth > MAX_DEPTH:
            raise TexError("nested too deeply")
        self.depth = depth

    def argument(self, is_last: bool = False) -> Row:
        if self.tokens.peek() == "{":
            return self.bracketed("{", "}")
        node = self.node(one_character=True)
        if not is_last and text_of(node).startswith("\\") and "{" in text_of(node):
            raise TexError("the braces may hold the next argument, and not the unknown command's")
        return ungrouped(node)

    def bracketed(self, opening: str, closing: str) -> Row:
        """Reads the row between the two tokens. It is empty if `opening` does not come next."""
        if not self.tokens.take_if(opening):
            return ()
        body = self.row(until=closing)
        self.tokens.expect(closing)
        return body

    def node(self, one_character: bool = False) -> Node:
        token = self.tokens.peek()
        if token == "{":
            body = self.bracketed("{", "}")
            # Braces take the spacing off a comma, as in 1{,}000.
            if len(body) == 1 and isinstance(body[0], tree.Atom):
                return tree.Atom(body[0].text) if body[0].kind is Kind.PUNCTUATION else body[0]
            return tree.Fenced("", body, "")
        if token in _ROW_ENDS or token in ("^", "_", "\\", "$"):
            raise TexError(f"unexpected {token}")
        if not token.startswith("\\"):
            words = any(name in _WORD_ALPHABETS for name in self.alphabets[-1:])
            text = self.tokens.take() if one_character else self.tokens.take_run(words)
            word = len(text) > 1 and text[0].isalpha()
            atom = CHARACTERS.get(text, tree.Atom(text, Kind.WORD if word else Kind.SYMBOL))
            return replace(atom, text=_in_alphabet(atom.text, self.alphabets))
        self.set_depth(self.depth + 1)
        node = self.command(self.tokens.take()[1:])
        self.depth -= 1
        return node

    def command(self, name: str) -> Node:
        if atom := COMMANDS.get(name):
            return replace(atom, text=_in_alphabet(atom.text, self.alphabets))
        if name in ACCENTS or name in ("underbrace", "overbrace", "boxed"):
            return tree.Accent(name, self.argument())
        if name in _CANCELS:
            return tree.Accent("cancel", self.argument())
        if name in ENCLOSURES:
            return tree.Fenced(ENCLOSURES[name][0], self.argument(), ENCLOSURES[name][1])
        if name.startswith("x") and name.endswith(_LABELLED_ARROWS) and name[1:] in COMMANDS:
            below = self.bracketed("[", "]")
            return _labelled(COMMANDS[name[1:]], below, self.argument())
        if _TEXT.fullmatch(name):
            return self.text(name)
        if name in ALPHABETS or _TRANSPARENT.fullmatch(name):
            return group(self.argument_in(name))
        if name in _CLASSES or name == "operatorname":
            limits = self.tokens.take_if("*") or name == "mathop"
            return self.operator(_CLASSES.get(name, Kind.FUNCTION), limits)
        if size := _SIZE.fullmatch("\\" + name):
            glyph = self.delimiter()
            side = {"l": Kind.OPEN, "r": Kind.CLOSE, "m": Kind.RELATION, None: Kind.RELATION}
            return tree.Atom(glyph.text, side.get(size[1], glyph.kind))
        return self.structure(name)

    def structure(self, name: str) -> Node:
        match name:
            case "frac" | "dfrac" | "tfrac" | "cfrac":
                return tree.Fraction(self.argument(), self.argument())
            case "binom" | "dbinom" | "tbinom":
                return tree.Binomial(self.argument(), self.argument())
            case "sqrt":
                degree = self.bracketed("[", "]")
                return tree.Root(self.argument(), degree)
            case "left":
                left, body = self.delimiter(), self.row()
                self.tokens.expect("\\right")
                return tree.Fenced(left.text, body, self.delimiter().text)
            case "begin":
                return self.environment()
            case "substack" if self.tokens.take_if("{"):
                rows = self.cells()
                self.tokens.expect("}")
                return _array("gathered", rows)
            case "overset" | "stackrel" | "underset":
                note, body = self.argument(), self.argument()
                below, above = (note, ()) if name == "underset" else ((), note)
                return tree.Scripts(group(body), below, above, stacked=True)
            case "xlongequal":
                below = self.bracketed("[", "]")
                return _labelled(CHARACTERS["="], below, self.argument())
            case "kern" | "mkern" | "hskip" | "mskip":
                return group(() if self.tokens.length().startswith("-") else (COMMANDS[" "],))
            case "not":
                struck = self.node(one_character=True)
                if not isinstance(struck, tree.Atom) or len(struck.text) != 1:
                    raise TexError("nothing to strike out")
                return replace(struck, text=unicodedata.normalize("NFC", struck.text + "\u0338"))
            case "pmod":
                modulus = (tree.Atom("mod ", Kind.WORD), *self.argument())
                return group((COMMANDS[" "], tree.Fenced("(", modulus, ")")))
            case "tag":
                self.tokens.take_if("*")
                return group((COMMANDS["quad"], tree.Fenced("(", (self.text("text"),), ")")))
            case "color" | "textcolor" | "label" | "vphantom" | "vspace" | "require" if (
                self.tokens.peek() in ("{", "[")
            ):
                self.bracketed("[", "]")
                self.tokens.verbatim()
                return group(())
            case "hspace" | "phantom" | "hphantom" if self.tokens.peek() == "{":
                self.tokens.verbatim()
                return COMMANDS["quad" if name == "hspace" else " "]
        if _in_alphabet("A", self.alphabets) != "A":
            raise TexError("an unknown command would lose its alphabet")
        return tree.Atom(self.tokens.unknown_call(name), Kind.WORD)

    def argument_in(self, alphabet: str) -> Row:
        outer, self.alphabets = self.alphabets, (*self.alphabets, alphabet)
        body = self.argument()
        self.alphabets = outer
        return body

    def operator(self, kind: Kind, limits: bool) -> Node:
        parts = self.argument_in("mathrm")
        names = [part.text for part in parts if isinstance(part, tree.Atom)]
        if len(names) < len(parts):
            return self.stacked_on(group(parts)) if limits else group(parts)
        return tree.Atom("".join(names).replace("−", "-"), kind, limits)

    def stacked_on(self, base: Node) -> Node:
        self.tokens.take_if("\\limits")
        notes: dict[str, Row] = {}
        while (sign := self.tokens.peek()) in ("_", "^") and sign not in notes:
            self.tokens.take()
            notes[sign] = self.argument()
        return _labelled(base, notes.get("_", ()), notes.get("^", ()))

    def text(self, alphabet: str) -> Node:
        """Reads the argument of a text command, which may hold $formulas$ of its own."""
        nodes: list[Node] = []
        for words, formula in self.tokens.prose():
            if words:
                nodes.append(tree.Atom(_in_alphabet(words, (alphabet,)), Kind.WORD))
            nodes += _TexParser(Tokens(formula, self.tokens.strict), self.depth).formula()
        return group(tuple(nodes))

    def delimiter(self) -> tree.Atom:
        glyph = self.node(one_character=True)
        if not isinstance(glyph, tree.Atom) or len(glyph.text) != 1 or kind_of(glyph) is Kind.SPACE:
            raise TexError("not a bracket")
        return replace(glyph, text={".": "", "<": "⟨", ">": "⟩"}.get(glyph.text, glyph.text))

    def environment(self) -> Node:
        name = self.tokens.verbatim()
        known = re.sub(r"^((?:fl)?align(?:at)?|gather|multline|equation|eqnarray)\*$", r"\1", name)
        if known not in ENVIRONMENTS:
            raise TexError(f"unknown environment {name}")
        has_columns = known in ("array", "darray") and self.tokens.peek() not in ("\\\\", "\\ ")
        columns = self.tokens.verbatim() if has_columns else ""
        if known in ("alignat", "alignedat", "subarray"):
            self.tokens.verbatim()
        rows = self.cells(aligned=ENVIRONMENTS[known][0] == "aligned")
        self.tokens.expect("\\end")
        if self.tokens.verbatim() != name:
            raise TexError(f"{name} is not closed")
        return _array(known, rows, columns)


def _labelled(base: Node, below: Row, above: Row) -> Node:
    return tree.Scripts(base, below, above, stacked=True) if below or above else base


def _array(name: str, rows: tuple[tuple[Row, ...], ...], columns: str = "") -> Node:
    """Builds the node of an environment. `columns` is an array's specification, such as lc|r."""
    layout, usual, left, right = ENVIRONMENTS[name]
    columns = "".join(columns.split()) or usual
    if not re.fullmatch(r"\|*([lcr]\|*)+", columns):
        raise TexError("unknown kind of column")
    plain = layout == "gathered" and len(rows) == 1 and len(rows[0]) == 1
    return tree.Fenced(left, rows[0][0] if plain else (tree.Array(rows, layout, columns),), right)


def _in_alphabet(text: str, commands: tuple[str, ...]) -> str:
    r"""The text in the innermost of these nested alphabets. \boldsymbol adds to any other."""
    alphabet, mark = ALPHABETS.get(commands[-1] if commands else "", ("", ""))
    mark = tree.BOLD if "boldsymbol" in commands else mark
    return "".join(_letter(char, alphabet) + mark if char.isalnum() else char for char in text)


def _letter(char: str, alphabet: str) -> str:
    name = unicodedata.name(char, "").removeprefix("LATIN ").replace("LETTER ", "")
    # Unicode had a few letters, such as ℝ, before the whole alphabets, and names them differently.
    for prefix in (f"MATHEMATICAL {alphabet}", alphabet.replace("FRAKTUR", "BLACK-LETTER")):
        with suppress(KeyError):
            return unicodedata.lookup(f"{prefix} {name}")
    return char
