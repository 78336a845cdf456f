"""Cuts the text below a title into the rest of its question and its answer."""

import re

from study.course.conversion.inline_html import lines_without_html
from study.course.conversion.question_titles import ITEM, SUMMARY, Title, prose_of
from study.course.conversion.question_wording import ANSWER_LABEL, ends_asking, points_for
from study.course.markdown.blocks import FoundCard
from study.course.markdown.spans import without_comments

_BOLD_THROUGHOUT = re.compile(
    r"\A\s*+(?:<br ?/?>\s*+)?<b>(?= *+\n)(.*?)(?:</b>\s*+(?=</details>)|\Z)", re.DOTALL
)
_BACK_TO_TOP = re.compile(
    r"^[^\w\n\[]*+\[[^\[\]\n]*+\]\((?:#|(?<=[Tt]op\]\())[^()\n]*+\)[^\w\n]*+$", re.MULTILINE
)
_OPENING_LABEL = re.compile(
    r"\A(?!\W*+A[.):：](?s:.*)\n\W*+B[.):：])"
    rf"(?:(?:[\s#>*_✅👉-]|<p>)*+(?:{ANSWER_LABEL}|A[.)][*_]*+\s)){{1,2}}",
    re.I | re.M,
)
_LABEL_LINE = re.compile(rf"\n[ #>*_]*+(?!A[*_ ]*+[:：]){ANSWER_LABEL}", re.I | re.M)
# In any language, what is folded away below the choices is their answer.
_FOLD_BELOW_CHOICES = re.compile(r"\n\W*+B[.):：].*+(?:\n(?!<details).*+)*+(?=\n<details)")
_EXPLAINS = re.compile("solution|解析|知识点|相关资料|\n#", re.IGNORECASE)
_ONLY_CLOSES_BOLD = re.compile(r"[^*\n]++\*\*(?:\n|$)")
_CHOICE = re.compile(r"^\W*+(?:[Bb][.)、:：]|B\s|\[[ x]\])", re.MULTILINE)
_FOLD = re.compile(r"\A\s*+<details[^<>]*+>(?:\s*+<summary>[^<>?？]{0,12}+</summary>)?")
_FOLD_TAG = re.compile(r"<(/?)details")
_LINK = re.compile(r"(?<!!)\[[^\[\]]*+\]\((?:[^()]|\([^()]*+\))*+\)|(?<![(\"=])https?://[!-~]++")
_FILLER = re.compile(
    r"#++ .*|.*[:：][\s*_]*+|\W*+(?:\d++\.|TODO|TBD|略|待\w{1,2}|不知道|参考\w{0,2}|References?"
    r"|(?:insert|your) answer.*|answer here|coming soon|(?:[参详]?见|同上|see |refer to ).{0,30}"
    r"|.{0,12}(?:see|find|read) (?:the )?(?:above )?(?:answer|question)\b.*"
    r"|(?:follow.?ups?|difficulty|source(?=:))\b.*)?\W*+",
    re.IGNORECASE,
)
# A note to finish it, or an end that leads in to something that is not there.
_UNFINISHED = re.compile(r"\A\W*+(?:TODO|TBD)\b|(?: \w++|[^\0-\x7f])[:：][*_]*+\Z")
# The choices of a quiz, with nothing below them or with the right one ticked.
_ONLY_CHOICES = re.compile(
    r"(?:\A|```)\W*+A[.):：,、].{1,80}\W+B[.):：,、](?s:.{,150})\WD[.):：,、].{,80}\Z"
    r"|(?:\A|```\n)\s*+(?=(?:.*\n){,5}- \[ \])(?:- \[ \].*+\n++)*+- \[x\]"
)
# Saving text in the wrong encoding leaves these in place of its characters.
_LOST = re.compile(r"\?\?|\ufffd|(?<=[一-龥])(?<![么吗呢])\?(?=[一-龥])")
_HEADING_OR_RULE = re.compile(r"#++(?: .*)?|[-*_>\s]*+")
_ONE_CARD = re.compile(r"\s*+((?:[^\n#][^\n]*+\n)++)\s*+(?:(?=<details)|-{3,}+\n)")
_POINTS_AT_CODE = re.compile(
    r"\b(?:below|following|this) (?:\w++ )?(?:code|snippet|program|expression)"
    r"|\b(?:code|one|functions) below|following statement|^what is the value of `"
    r"|\b(?:does|will|is) this (?:log|print|output|return|fail|work|true)\W*+$"
    r"|\b(?:the|each) output\b(?: of (?:each|(?:the )?(?:below|following))| in | and why|\W*+$)"
    r"|^(?:predict )?output\W*+$|what (?:is|gets) (?:logged|printed|output)\W*+$"
    r"|(?:[以如]下|下[面列]|这段).{0,6}(?:代码|程序)|输出(?:结果)?是?什么",
    re.IGNORECASE,
)
_OPENING_CODE = re.compile(r"(?P<block>[^`]{0,150}+```.*+\n(?:(?!```).*+\n)*+```)\s*+")
_OPENING_RULE = re.compile(r"\A\s*+(?:#++ )?[-=]{3,}+ *+\n")
_RULE = re.compile(r"\S\s*?\n(?= *+(?:-{3,}+|\*{3,}+) *+\n)")
_AT_MARGIN = re.compile(r"\n(?=[-*+] |\d++\. )")
# An answer's own list begins with 1 and goes on with 2.
_LATER_ITEM = re.compile(r"(?!1\.(?s:.*)\n *+2\.)\d++\.\s")
_LONGEST_QUESTION = 3000
# In bytes, which weigh Chinese and English alike. More prose below a question already answers it.
_LONGEST_SETTING = 300
_LEAD_IN = 150
_POINTER = 40


def end_of_container(title: Title, text: str, prose: str, end: int) -> int:
    """An answer that begins in the fold, quotation or list item of its title ends with that."""
    if title.level == SUMMARY:
        depth = 1
        for tag in _FOLD_TAG.finditer(prose, title.end, end):
            if not (depth := depth + (-1 if tag[1] else 1)):
                return tag.end() + 1
    if title.is_heading:
        return end
    if rule := _RULE.search(prose, title.end, end):
        end = rule.end()
    if title.level > ITEM + 1 and (outer := _AT_MARGIN.search(prose, title.end, end)):
        end = outer.end()
    line, body = text[title.start : title.end].lstrip(), text[title.end : end]
    margin = ">" if line.startswith(">") else "[ \t]" if re.match(r"[-*+] |\d++\.", line) else ""
    is_within = margin and not title.number and re.match(rf" *+\S|\s*?\n{margin}", body)
    outside = is_within and re.search(rf"\n *+\n(?!{margin}|\n|\0)", prose[title.end : end])
    return title.end + outside.end() if outside else end


def card_of(title: Title, text: str, prose: str, end: int, *, is_puzzle: bool) -> FoundCard:
    """What stands above an `Answer:` line, such as code or choices, is part of the question."""
    question, answer = title.text, _answer(text[title.end : end])
    if parting := _end_of_setting(title, text, prose, min(end, title.end + _LONGEST_QUESTION)):
        question = f"{question}\n\n{_tidied(text[title.end : parting])}".strip()
        answer = _answer(text[parting:end])
    # The wording identifies the card. What follows changes only how it is shown.
    wording = question, answer
    has_code = answer.startswith("```") if "`" in question else "```" in answer
    is_puzzle = is_puzzle and answer.startswith("```") and not answer.endswith("```")
    if has_code and question == title.text and (is_puzzle or points_at_code(title)):
        # Where the code cannot be told from its answer, the question cannot be asked.
        code = _OPENING_CODE.match(answer)
        question += f"\n\n{code['block']}" if code else ""
        answer = answer[code.end() :] if code else ""
    if _ONLY_CLOSES_BOLD.match(answer):
        answer = f"**{answer}"  # The label took the opening marks with it.
    last = title.line + text.count("\n", title.start, end - 1)
    return FoundCard(title.line, last, question, answer, wording)


def points_at_code(title: Title) -> bool:
    return bool(_POINTS_AT_CODE.search(title.text))


def is_doubtful(title: Title, card: FoundCard, in_bare_list: bool) -> bool:
    """Whether the answer looks unfinished or garbled, or like more questions of the same list."""
    answer, lost = card.answer, len(_LOST.findall(prose_of(f"{card.question}\n{card.answer}")))
    lines = [line for line in answer.split("\n") if line.strip()]
    return bool(
        _UNFINISHED.search(answer)
        or (answer.count("```") % 2 and "\n```" in f"\n{answer}")
        # In a list that has few answers, a little text is a remark or names the next part.
        or (in_bare_list and len(answer) < _LONGEST_SETTING)
        or _ONLY_CHOICES.search(answer)
        or lost > max(2, len(answer) / 200)
        or (title.number and not title.is_heading and _LATER_ITEM.match(answer))
        or (title.level >= ITEM and 3 * sum(map(ends_asking, lines)) >= len(lines))
    )


def _end_of_setting(title: Title, text: str, prose: str, end: int) -> int:
    """Where the answer begins, if text above it sets the question and does not answer it."""
    if not (label := _LABEL_LINE.search(prose, title.end, end)):
        choices = _FOLD_BELOW_CHOICES.search(prose, title.end, end)
        return choices.end() if choices else 0
    above = prose[title.end : label.start()]
    if not (title.asks and title.text) or points_at_code(title) or _CHOICE.search(above):
        return label.start()
    # An answer that has explained a problem goes on with "Solution:", or may have sections.
    longest = 0 if _EXPLAINS.search(above + label[0].lstrip()) else _LONGEST_SETTING
    return label.start() if len(above.replace("\0", "").strip().encode()) <= longest else 0


def has_answer_label(title: Title, prose: str, end: int) -> bool:
    """Whether the text right below the title begins like `Answer:`."""
    return bool(_OPENING_LABEL.match(prose[title.end : min(end, title.end + _LEAD_IN)]))


def file_as_card(text: str, start: int) -> list[FoundCard]:
    """A file that opens with a question, above a rule or a folded answer, is one card."""
    found = _ONE_CARD.match(text, start)
    if not found or points_for(found[1].strip()) < 2 or re.search(r"(?m)^[QC] ?[:：]", text):
        return []
    line, question = text.count("\n", 0, found.start(1)) + 1, found[1].strip()
    answer = _answer(text[found.end() :])
    return [FoundCard(line, text.count("\n") + 1, question, answer)] if answer else []


def _answer(body: str) -> str:
    """It is empty if no line of it says anything."""
    answer = _tidied(body)
    return answer if any(map(_says_something, answer.split("\n"))) else ""


def _says_something(line: str) -> bool:
    """It does more than stand in for an answer, lead in to one, point to one or ask again."""
    words, links = _LINK.subn("", line)
    size = len(words.encode())
    is_filler = size < _LEAD_IN and (ends_asking(words) or _FILLER.fullmatch(words))
    return not (is_filler or (links and size < _POINTER))


def _tidied(body: str) -> str:
    body = _BOLD_THROUGHOUT.sub(r"\1", _FOLD.sub("", without_comments(body)))
    body = _BACK_TO_TOP.sub("", lines_without_html(_OPENING_LABEL.sub("", body)))
    lines = _OPENING_RULE.sub("", body).strip("\n").split("\n")
    while lines and _HEADING_OR_RULE.fullmatch(lines[-1]):
        lines.pop()
    margin = min((len(line) - len(line.lstrip()) for line in lines if line.strip()), default=0)
    return "\n".join(line[margin:] for line in lines).strip()
