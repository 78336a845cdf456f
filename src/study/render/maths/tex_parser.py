"""Reads TeX into a tree. Anything unknown is an error, never a guess."""

import re
import unicodedata
from functools import lru_cache

from study.render.maths.alphabets import ALPHABETS, lettered
from study.render.maths.bracket_pairs import RowBuilder
from study.render.maths.environments import ENVIRONMENTS, environment
from study.render.maths.symbols import ACCENTS, CHARACTERS, COMMANDS
from study.render.maths.tokens import Tokens
from study.render.maths.tree import (
    Accent,
    Atom,
    Binomial,
    Brace,
    Fenced,
    Fraction,
    Group,
    Kind,
    Node,
    Root,
    Row,
    Scripts,
    TexError,
    kind_of,
    text_of,
    unmarked,
)

MAX_LENGTH = 4000
MAX_DEPTH = 40

_ROW_ENDS = frozenset(["", "}", "&", "\\\\", "\\right", "\\end"])
_TEXT = re.compile(r"text(rm|it|bf|sf|tt|normal|up)?|mbox|emph")
_SIZE = re.compile(r"\\(?:[bB]igg?([lrm]?)|middle)")
_INVISIBLE = re.compile(r"\\(!|(display|text|script)style|nonumber|notag|hline|allowbreak)")
_EMOJI_JOINERS = re.compile("[\u200d\ufe0f]")  # they make a width differ from the sum of its parts
_CLASSES = {
    "mathop": Kind.FUNCTION,
    "operatorname": Kind.FUNCTION,
    "mathbin": Kind.BINARY,
    "mathrel": Kind.RELATION,
    "mathord": Kind.SYMBOL,
}


@lru_cache(maxsize=2048)
def parse(tex: str) -> Row | None:
    """The formula's tree, or None if it is malformed, unknown or past the limits."""
    if len(tex) > MAX_LENGTH:
        return None
    try:
        return _Parser(_EMOJI_JOINERS.sub("", unmarked(tex))).formula()
    except TexError:
        return None


class _Parser:
    def __init__(self, tex: str, depth: int = 0) -> None:
        self.tokens = Tokens(tex)
        self.depth = depth
        self.alphabet = ""

    def formula(self) -> Row:
        rows = self.cells()
        self.tokens.expect("")
        if len(rows) == 1 and len(rows[0]) == 1:
            return rows[0][0]
        if len(rows) == 1:
            raise TexError("& outside an environment")
        aligned = any(len(row) > 1 for row in rows)
        return (environment("aligned" if aligned else "gathered", rows),)

    def cells(self, aligned: bool = True) -> tuple[tuple[Row, ...], ...]:
        rows = [[self.row()]]
        while self.tokens.peek() in ("&", "\\\\"):
            if self.tokens.take() == "&":
                rows[-1].append(self.row(continues=aligned))
            else:
                self.tokens.skip_row_gap()
                rows.append([self.row()])
        return tuple(tuple(row) for row in rows if any(row)) or (((),),)

    def row(self, until: str = "", continues: bool = False) -> Row:
        built = RowBuilder(continues)
        outer_alphabet, outer_depth = self.alphabet, self.depth
        above: Row | None = None
        divider = ""
        while (token := self.tokens.peek()) not in _ROW_ENDS and token != until:
            if token in ("^", "_"):
                self.tokens.take()
                built.attach(self.argument(), above=token == "^")
            elif token == "'":
                self.tokens.take()
                built.attach((Atom("′"),), above=True)
            elif token in ("\\limits", "\\nolimits"):
                built.set_limits(self.tokens.take() == "\\limits")
            elif token in ("\\bf", "\\rm", "\\it", "\\cal"):
                self.alphabet = self.tokens.take()[1:]
            elif token in ("\\over", "\\choose") and above is None:
                divider, above, built = self.tokens.take(), built.finish(), RowBuilder()
            elif _INVISIBLE.fullmatch(token):
                self.tokens.take()
            else:
                built.add(self.node())
            self.depth = outer_depth + built.depth
            self.check_depth()
        self.alphabet, self.depth = outer_alphabet, outer_depth
        if above is None:
            return built.finish()
        return ((Fraction if divider == "\\over" else Binomial)(above, built.finish()),)

    def check_depth(self) -> None:
        if self.depth > MAX_DEPTH:
            raise TexError("nested too deeply")

    def argument(self) -> Row:
        if self.tokens.peek() == "{":
            return self.bracketed("{", "}")
        node = self.node(one_character=True)
        return node.body if isinstance(node, Group) else (node,)

    def bracketed(self, opening: str, closing: str) -> Row:
        """What stands between the two tokens; nothing, if the first is absent."""
        if self.tokens.peek() != opening:
            return ()
        self.tokens.take()
        self.depth += 1
        self.check_depth()
        body = self.row(until=closing)
        self.depth -= 1
        self.tokens.expect(closing)
        return body

    def node(self, one_character: bool = False) -> Node:
        token = self.tokens.peek()
        if token == "{":
            body = self.bracketed("{", "}")
            # Braces take the spacing off a comma, as in 1{,}000.
            if len(body) == 1 and isinstance(body[0], Atom):
                return Atom(body[0].text) if body[0].kind is Kind.PUNCTUATION else body[0]
            return Group(body)
        if token in _ROW_ENDS or token in ("^", "_", "\\", "$"):
            raise TexError(f"unexpected {token}")
        if not token.startswith("\\"):
            text = (
                self.tokens.take()
                if one_character
                else self.tokens.take_run(
                    words=self.alphabet
                    not in ("", "boldsymbol", "bm", "mathbf", "mathcal", "mathbb")
                )
            )
            word = len(text) > 1 and text.isalpha()
            atom = CHARACTERS.get(text, Atom(text, Kind.WORD if word else Kind.SYMBOL))
            return atom._replace(text=lettered(atom.text, self.alphabet))
        self.depth += 1
        self.check_depth()
        node = self.command(self.tokens.take()[1:])
        self.depth -= 1
        return node

    def command(self, name: str) -> Node:
        if atom := COMMANDS.get(name):
            return atom._replace(text=lettered(atom.text, self.alphabet))
        if name in ACCENTS:
            return Accent(name, self.argument())
        if _TEXT.fullmatch(name):
            return self.text(name)
        if name in ALPHABETS:
            body = self.argument_in(name)
            return body[0] if len(body) == 1 else Group(body)
        if name in _CLASSES:
            limits = self.tokens.take_if("*") or name == "mathop"
            return Atom(self.spelling(), _CLASSES[name], limits)
        if size := _SIZE.fullmatch("\\" + name):
            glyph = self.delimiter()
            side = {"l": Kind.OPEN, "r": Kind.CLOSE, "m": Kind.RELATION, None: Kind.RELATION}
            return Atom(glyph.text, side.get(size[1], glyph.kind))
        return self.structure(name)

    def structure(self, name: str) -> Node:
        match name:
            case "frac" | "dfrac" | "tfrac" | "cfrac":
                return Fraction(self.argument(), self.argument())
            case "binom" | "dbinom" | "tbinom":
                return Binomial(self.argument(), self.argument())
            case "sqrt":
                degree = self.bracketed("[", "]")
                return Root(self.argument(), degree)
            case "left":
                left, body = self.delimiter(), self.row()
                self.tokens.expect("\\right")
                return Fenced(left.text, body, self.delimiter().text)
            case "begin":
                return self.environment()
            case "substack":
                self.tokens.expect("{")
                rows = self.cells()
                self.tokens.expect("}")
                return environment("gathered", rows)
            case "underbrace" | "overbrace":
                return Brace(self.argument(), under=name == "underbrace")
            case "overset" | "stackrel" | "underset":
                note, body = self.argument(), self.argument()
                base = body[0] if len(body) == 1 else Group(body)
                below, above = (note, ()) if name == "underset" else ((), note)
                return Scripts(base, below, above, stacked=True)
            case "xrightarrow" | "xleftarrow":
                below = self.bracketed("[", "]")
                return Scripts(COMMANDS[name[1:]], below, self.argument(), stacked=True)
            case "not":
                struck = self.node(one_character=True)
                if not isinstance(struck, Atom) or len(struck.text) != 1:
                    raise TexError("nothing to strike out")
                return struck._replace(text=unicodedata.normalize("NFC", struck.text + "\u0338"))
            case "boxed":
                return Group(self.argument())
            case "pmod":
                modulus = (Atom("mod ", Kind.WORD), *self.argument())
                return Group((COMMANDS[" "], Fenced("(", modulus, ")")))
            case "tag":
                return Group((COMMANDS["quad"], Atom(f"({self.tokens.verbatim()})", Kind.WORD)))
            case "color" | "textcolor" | "label" | "vphantom":
                self.tokens.verbatim()
                return Group(())
            case "hspace" | "phantom" | "hphantom":
                self.tokens.verbatim()
                return COMMANDS[" "]
        raise TexError(f"unknown command {name}")

    def argument_in(self, alphabet: str) -> Row:
        outer, self.alphabet = self.alphabet, alphabet
        body = self.argument()
        self.alphabet = outer
        return body

    def spelling(self) -> str:
        """An argument that is only a name."""
        parts = self.argument_in("mathrm")
        if not all(isinstance(part, Atom) for part in parts):
            raise TexError("not a name")
        return "".join(map(text_of, parts)).replace("−", "-")

    def text(self, alphabet: str) -> Node:
        """Prose, which may hold $formulas$ of its own."""
        nodes: list[Node] = []
        for words, formula in self.tokens.prose():
            if words:
                nodes.append(Atom(lettered(words, alphabet), Kind.WORD))
            nodes += _Parser(formula, self.depth).formula()
        return nodes[0] if len(nodes) == 1 else Group(tuple(nodes))

    def delimiter(self) -> Atom:
        glyph = self.node(one_character=True)
        if not isinstance(glyph, Atom) or len(glyph.text) != 1 or kind_of(glyph) is Kind.SPACE:
            raise TexError("not a bracket")
        return glyph._replace(text={".": "", "<": "⟨", ">": "⟩"}.get(glyph.text, glyph.text))

    def environment(self) -> Node:
        name = self.tokens.verbatim()
        known = name.removesuffix("*")
        if known not in ENVIRONMENTS:
            raise TexError(f"unknown environment {name}")
        columns = self.tokens.verbatim() if known == "array" else ""
        rows = self.cells(aligned=ENVIRONMENTS[known].layout == "aligned")
        self.tokens.expect("\\end")
        if self.tokens.verbatim() != name:
            raise TexError(f"{name} is not closed")
        return environment(known, rows, columns)
