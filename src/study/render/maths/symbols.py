"""What TeX's commands look like, in glyphs that common terminal fonts have."""

import unicodedata

from study.render.maths.tree import BOLD, ITALIC, Atom, Kind


def pairs(table: str) -> dict[str, str]:
    """Reads a table in which keys and values alternate, parted by white space."""
    words = table.split()
    return dict(zip(words[::2], words[1::2], strict=True))


def _by_plain_form(glyphs: str) -> dict[str, str]:
    """Maps, for example, 2 to ² and 1/2 to ½."""
    return {unicodedata.normalize("NFKC", glyph).replace("⁄", "/"): glyph for glyph in glyphs}


_GLYPHS = {
    Kind.SYMBOL: """
        alpha α beta β gamma γ delta δ epsilon ϵ varepsilon ε zeta ζ eta η theta θ vartheta ϑ
        iota ι kappa κ lambda λ mu μ nu ν xi ξ omicron ο pi π varpi ϖ rho ρ varrho ϱ sigma σ
        varsigma ς tau τ upsilon υ phi ϕ varphi φ chi χ psi ψ omega ω Gamma Γ Delta Δ Theta Θ
        Lambda Λ Xi Ξ Pi Π Sigma Σ Upsilon Υ Phi Φ Psi Ψ Omega Ω infty ∞ partial ∂ nabla ∇ ell ℓ
        hbar ℏ aleph ℵ emptyset ∅ varnothing ∅ forall ∀ exists ∃ nexists ∄ neg ¬ lnot ¬ top ⊤
        intercal ⊤ bot ⊥ prime ′ angle ∠ triangle △ square □ Box □ blacksquare ■ checkmark ✓
        dagger † ddagger ‡ Re ℜ Im ℑ imath ı dots … ldots … dotsc … cdots ⋯ dotsb ⋯ vdots ⋮ ddots ⋱
        backslash \\ vert | Vert ‖ | ‖ % % $ $ # # & & _ _ jmath ȷ varkappa ϰ digamma ϝ beth ℶ
        varGamma Γ varDelta Δ varTheta Θ varLambda Λ varXi Ξ varPi Π varSigma Σ varUpsilon Υ
        varPhi Φ varPsi Ψ varOmega Ω hslash ℏ wp ℘ mho ℧ eth ð complement ∁ surd √ S § yen ¥
        flat ♭ natural ♮ sharp ♯ clubsuit ♣ diamondsuit ♢ heartsuit ♡ spadesuit ♠ bigstar ★
        vartriangle △ triangledown ▽ blacktriangle ▲ blacktriangledown ▼ lozenge ◊ Diamond ◊
        blacklozenge ⧫ measuredangle ∡ backprime ‵ dotso … dotsm ⋯ dotsi ⋯ Bbbk 𝕜 diagup ╱
        textemdash — textendash –
    """,
    Kind.BINARY: """
        pm ± mp ∓ times × div ÷ cdot · ast * star ⋆ circ ∘ bullet • odot ⊙ oplus ⊕ ominus ⊖
        otimes ⊗ oslash ⊘ cap ∩ cup ∪ sqcup ⊔ setminus ∖ land ∧ wedge ∧ lor ∨ vee ∨ diamond ⋄
        circledast ⊛ centerdot · cdotp · uplus ⊎ sqcap ⊓ bigcirc ◯ amalg ⨿ wr ≀ veebar ⊻
        barwedge ⊼ ltimes ⋉ rtimes ⋊ boxplus ⊞ boxminus ⊟ boxtimes ⊠ boxdot ⊡ smallsetminus ∖
        bigtriangleup △ bigtriangledown ▽ triangleleft ◃ triangleright ▹ dotplus ∔ And &
    """,
    Kind.RELATION: """
        le ≤ leq ≤ leqslant ≤ ge ≥ geq ≥ geqslant ≥ lt < gt > ne ≠ neq ≠ ll ≪ gg ≫ approx ≈ sim ∼
        simeq ≃ cong ≅ equiv ≡ propto ∝ asymp ≍ doteq ≐ triangleq ≜ coloneqq := lesssim ≲ gtrsim ≳
        prec ≺ succ ≻ preceq ≼ succeq ≽ in ∈ notin ∉ ni ∋ subset ⊂ supset ⊃ subseteq ⊆ supseteq ⊇
        subsetneq ⊊ mid | nmid ∤ parallel ∥ perp ⊥ vdash ⊢ models ⊨ to → rightarrow → gets ←
        leftarrow ← leftrightarrow ↔ longrightarrow → longleftarrow ← longleftrightarrow ↔
        Rightarrow ⇒ Leftarrow ⇐ Leftrightarrow ⇔ Longrightarrow ⇒ Longleftarrow ⇐
        Longleftrightarrow ⇔ implies ⇒ impliedby ⇐ iff ⇔ mapsto ↦ longmapsto ↦ uparrow ↑
        downarrow ↓ nearrow ↗ searrow ↘ rightleftharpoons ⇌ therefore ∴ because ∵ bmod mod mod mod
        leqq ≦ geqq ≧ hookrightarrow ↪ hookleftarrow ↩ supsetneq ⊋ nleq ≰ ngeq ≱ nsubseteq ⊈
        nsupseteq ⊉ subseteqq ⫅ supseteqq ⫆ subsetneqq ⫋ supsetneqq ⫌ varsubsetneq ⊊ Subset ⋐
        sqsubset ⊏ sqsupset ⊐ sqsubseteq ⊑ sqsupseteq ⊒ owns ∋ vDash ⊨ Vdash ⊩ dashv ⊣ nvdash ⊬
        nvDash ⊭ nless ≮ ngtr ≯ lneq ⪇ gneq ⪈ nleqslant ≰ ngeqslant ≱ lll ⋘ ggg ⋙ lessgtr ≶
        gtrless ≷ lessapprox ⪅ gtrapprox ⪆ approxeq ≊ thicksim ∼ thickapprox ≈ backsim ∽ eqsim ≂
        nsim ≁ ncong ≇ nparallel ∦ nprec ⊀ nsucc ⊁ preccurlyeq ≼ succcurlyeq ≽ precsim ≾ succsim ≿
        varpropto ∝ doteqdot ≑ circeq ≗ bowtie ⋈ Join ⋈ smile ⌣ frown ⌢ lhd ⊲ rhd ⊳ unlhd ⊴ unrhd ⊵
        vartriangleleft ⊲ vartriangleright ⊳ trianglelefteq ⊴ trianglerighteq ⊵ Uparrow ⇑
        blacktriangleleft ◀ blacktriangleright ▶ Downarrow ⇓ updownarrow ↕ Updownarrow ⇕ swarrow ↙
        nwarrow ↖ nrightarrow ↛ nleftarrow ↚ nRightarrow ⇏ nLeftarrow ⇍ nleftrightarrow ↮
        nLeftrightarrow ⇎ rightsquigarrow ⇝ leadsto ⇝ leftrightsquigarrow ↭ dashrightarrow ⇢
        dashleftarrow ⇠ twoheadrightarrow ↠ twoheadleftarrow ↞ rightarrowtail ↣ rightrightarrows ⇉
        leftrightarrows ⇆ rightleftarrows ⇄ leftrightharpoons ⇋ rightharpoonup ⇀ leftharpoonup ↼
        curvearrowright ↷ curvearrowleft ↶ circlearrowleft ↺ circlearrowright ↻ Rrightarrow ⇛
        restriction ↾ upharpoonright ↾ multimap ⊸ eqqcolon =: upharpoonleft ↿ bumpeq ≏
    """,
    Kind.LARGE: """
        sum ∑ prod ∏ coprod ∐ bigcup ⋃ bigcap ⋂ bigvee ⋁ bigwedge ⋀ bigoplus ⊕ bigotimes ⊗
        int ∫ iint ∬ iiint ∭ oint ∮ oiint ∯ bigodot ⊙ biguplus ⊎ bigsqcup ⊔
    """,
    Kind.OPEN: "{ { lbrace { lbrack [ langle ⟨ lfloor ⌊ lceil ⌈ lvert | lVert ‖ llbracket ⟦",
    Kind.CLOSE: "} } rbrace } rbrack ] rangle ⟩ rfloor ⌋ rceil ⌉ rvert | rVert ‖ rrbracket ⟧",
    Kind.PUNCTUATION: "colon :",
}
_FUNCTIONS = """
    log ln lg exp sin cos tan cot sec csc sinh cosh tanh coth arcsin arccos arctan arg deg det dim
    gcd hom ker Pr
"""
_FUNCTIONS_WITH_LIMITS = "lim liminf limsup max min sup inf"

COMMANDS: dict[str, Atom] = {
    **{
        name: Atom(glyph, kind, limits=kind is Kind.LARGE and glyph not in "∫∬∭∮∯")
        for kind, table in _GLYPHS.items()
        for name, glyph in pairs(table).items()
    },
    **{name: Atom(name, Kind.FUNCTION) for name in _FUNCTIONS.split()},
    **{name: Atom(name, Kind.FUNCTION, limits=True) for name in _FUNCTIONS_WITH_LIMITS.split()},
    **dict.fromkeys([",", ":", ";", ">", " ", "space", "enspace"], Atom(" ", Kind.SPACE)),
    **dict.fromkeys(["thinspace", "medspace", "thickspace"], Atom(" ", Kind.SPACE)),
    "quad": Atom("   ", Kind.SPACE),
    "qquad": Atom("     ", Kind.SPACE),
}

# Commands of KaTeX and of LaTeX packages, in the TeX that both the parser and MathJax know.
ALIASES = pairs(r"""
    R {\mathbb{R}} N {\mathbb{N}} Z {\mathbb{Z}} bm \boldsymbol mathbbm \mathbb mathds \mathbb
    argmax \operatorname*{argmax} argmin \operatorname*{argmin} emph \textit degree {°}
    sub \subset sube \subseteq supe \supseteq isin \in dag \dagger ddag \ddagger infin \infty
    lang \langle rang \rangle empty \emptyset exist \exists larr \leftarrow rarr \rightarrow
    allowbreak {} C {\mathbb{C}} Complex {\mathbb{C}} reals {\mathbb{R}} Reals {\mathbb{R}}
    natnums {\mathbb{N}} Bbb \mathbb bold \mathbf frak \mathfrak mathnormal \mathit hbox \text
    Alpha {A} Beta {B} Epsilon {E} Zeta {Z} Eta {H} Iota {I} Kappa {K} Mu {M} Nu {N} Omicron {O}
    Rho {P} Tau {T} Chi {X} thetasym \vartheta alef \aleph real \Re image \Im plusmn \pm
    sdot \cdot bull \bullet uarr \uparrow darr \downarrow harr \leftrightarrow lrarr \leftrightarrow
    Rarr \Rightarrow rArr \Rightarrow Larr \Leftarrow lArr \Leftarrow Harr \Leftrightarrow
    hArr \Leftrightarrow Lrarr \Leftrightarrow lrArr \Leftrightarrow Uarr \Uparrow Darr \Downarrow
    lparen ( rparen ) textless < textgreater > textbackslash \backslash textdegree {°} pounds {£}
    enskip \enspace nobreakspace ~ newline \\ hdashline \hline underbar \underline ldotp .
    underbracket \underbrace overbracket \overbrace colonequals \coloneqq
    coloneq \coloneqq widecheck \check operatornamewithlimits \operatorname*
""")
ALIASES |= {
    name: rf"\operatorname{{{name}}}"
    for name in ("arctg", "arcctg", "ch", "cosec", "cotg", "ctg", "cth", "sh", "tg", "th", "plim")
}
# The commands that put their argument between two brackets.
ENCLOSURES = pairs("bra ⟨| Bra ⟨| ket |⟩ Ket |⟩ braket ⟨⟩ Braket ⟨⟩ set {} Set {} abs || norm ‖‖")

# A glyph typed directly plays the same part as its command.
CHARACTERS: dict[str, Atom] = {
    **{atom.text: atom for atom in COMMANDS.values() if len(atom.text) == 1},
    **{glyph: Atom(glyph) for glyph in "|‖"},
    **{glyph: Atom(glyph, Kind.BINARY) for glyph in "+−⊕⊗"},
    **{glyph: Atom(glyph, Kind.RELATION) for glyph in "=:"},
    **{glyph: Atom(glyph, Kind.PUNCTUATION) for glyph in ",;，；。"},
    **{glyph: Atom(glyph, Kind.OPEN) for glyph in "(["},
    **{glyph: Atom(glyph, Kind.CLOSE) for glyph in ")]"},
    ":=": Atom(":=", Kind.RELATION),
    "-": Atom("−", Kind.BINARY),
    "~": Atom(" ", Kind.SPACE),
}

# TeX's alphabets: bold and italic become the terminal's styles, the others Unicode's letters.
# For each command: Unicode's name for the alphabet, and the mark for the terminal's style.
ALPHABETS = {
    **dict.fromkeys(("mathbf", "boldsymbol", "pmb", "textbf", "bf"), ("", BOLD)),
    **dict.fromkeys(("mathrm", "mathit", "rm", "it"), ("", "")),
    **dict.fromkeys(("mathcal", "cal"), ("SCRIPT", "")),
    "mathscr": ("SCRIPT", ITALIC),
    "mathbb": ("DOUBLE-STRUCK", ""),
    "mathfrak": ("FRAKTUR", ""),
    **dict.fromkeys(("mathsf", "sf"), ("SANS-SERIF", "")),
    **dict.fromkeys(("mathtt", "tt"), ("MONOSPACE", "")),
    "textit": ("", ITALIC),
}

ACCENTS = pairs("""
    hat \u0302 widehat \u0302 tilde \u0303 widetilde \u0303 bar \u0304 overline \u0305
    dot \u0307 ddot \u0308 check \u030c breve \u0306 acute \u0301 grave \u0300 mathring \u030a
    vec \u20d7 overrightarrow \u20d7 underline \u0332 overleftarrow \u20d6 dddot \u20db
""")
SUPERSCRIPTS = _by_plain_form("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᴬᴮᴰᴱᴳᴴᴵᴶᴷᴸᴹᴺᴼᴾᴿᵀᵁᵂ′*⋆†")
SUPERSCRIPTS |= pairs("⊤ ᵀ 𝖳 ᵀ ∘ °")
SUBSCRIPTS = _by_plain_form("₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ")
FRACTIONS = _by_plain_form("½⅓⅔¼¾⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞")
CIRCLED = _by_plain_form("".join(map(chr, [*range(0x2460, 0x2474), *range(0x24B6, 0x24EB)])))  # ① Ⓐ

# For each environment: its layout, the alignment of its columns, and its two brackets.
ENVIRONMENTS = {
    **dict.fromkeys(["matrix", "smallmatrix", "array", "darray"], ("matrix", "c", "", "")),
    "pmatrix": ("matrix", "c", "(", ")"),
    "bmatrix": ("matrix", "c", "[", "]"),
    "Bmatrix": ("matrix", "c", "{", "}"),
    "vmatrix": ("matrix", "c", "|", "|"),
    "Vmatrix": ("matrix", "c", "‖", "‖"),
    **dict.fromkeys(["cases", "dcases"], ("cases", "l", "{", "")),
    "rcases": ("cases", "l", "", "}"),
    **dict.fromkeys(["aligned", "align", "split", "flalign"], ("aligned", "rl", "", "")),
    **dict.fromkeys(["alignat", "alignedat"], ("aligned", "rl", "", "")),
    "eqnarray": ("aligned", "rcl", "", ""),
    "subarray": ("gathered", "c", "", ""),
    **dict.fromkeys(["gathered", "gather", "multline", "equation"], ("gathered", "c", "", "")),
}
