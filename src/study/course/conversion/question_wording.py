"""Tells from its words alone how clearly a title asks or instructs, in English or Chinese."""

import re

LABEL = (
    r"(?:Q(?:uestion)?|问题?|题目)[ .\#-]?\d*+(?:\.\d++)*+[ ]?(?:[:：.)、]|-(?!\w))"
    r"|Q\d++[ ]|\d++Q\.|(?:Question[ ]|问题|题目)\d++$"
)
ANSWER_LABEL = (
    r"(?:<details[^<>\n]*+>\s*+)?(?:<summary>)?(?:<b>|<strong>)?"
    r"(?:(?<=>)[^\w<\n]*+(?:(?:show|view|see|reveal|click)[a-z ]{0,20}? |点?击?(?:查看|显示))?)?"
    r"(?:A\d*+(?=[*_ ]*+[:：])|Ans|(?:Correct[ ]|Expected[ ])?Answers?|Solution"
    r"|(?:参考|正确)?(?:答案?|回答|解答|解析))"
    r"[*_ ]*+(?:[:：][*_]*+(?:</b>)?(?:</summary>)?|(?:</b>|</strong>)?</summary>|$)"
)
_AUXILIARY = r"(?:is|are|was|were|do|does|did|can|could|should|would|will)"
_CLEAR = re.compile(
    rf"\W*+(?:(?:wh(?:at|y|en|ere|o|ich)|how)(?:['’]s| {_AUXILIARY})|how (?:many|much)"
    r"|what happens|(?:can|could|do) you|is (?:it|there)|true or false|explain|describe|tell me"
    r"|differen\w+ between|write an? (?:\w++ )?(?:program|function|query))\W++\w"
    r"|什么是\w|(?=.{5})(?!第.步).*?(?:(?<![没论管道解看])(?<!就是)"
    r"(?:为什么|为[何啥]|如何|怎[么样]|(?<!为)什么|哪[些个里种几])|何[为谓]|[吗呢](?!\w)|说说|谈谈|讲讲|聊聊"
    r"|[和与跟、].+(?:区别|异同)$|^请[你问写说简解列描用讲谈介]|^简述"
    r"|^(?:简单|简要|详细)?(?:[说谈讲聊]|介绍|解释|描述|列举)一?下)",
    re.IGNORECASE,
)
# The sections and steps of a tutorial have such names too: "How to run", "Write the test", 是什么.
_POSSIBLE = re.compile(
    rf"\W*+(?:when|where|who|{_AUXILIARY}|define|discuss|compare|name|list|give|write|implement)\b"
    r"|.*(?:\b(?:what|why|which|how)\b|什么|为[何啥]|如何|怎[么样]|哪|是否|还是|有何|多少|(.)[不没]\1|区别|手写|写[出一]|^请)",
    re.IGNORECASE,
)
# A question that is quoted, or put in brackets, is not the title's own.
_ASIDE = re.compile(
    r"(?<=[^:：])(?<![:：] )(?:[(（][^()（）]*+[)）]|[“\"「《][^“”\"「」《》]*+[”\"」》]|`[^`]*+`)"
)
_DECORATION = re.compile(r"\W++$")
_ENDS_ASKING = re.compile(r"[?？](?: *+[(（][^()（）]*+[)）])?[^\w?？]*+$")
# In `a ? b : c`, `a?.b` and `<? extends T>` the mark asks nothing.
_MARK_WITHIN = re.compile(r"？|\w\?[ \x80-\uffff]")
_MARKUP = re.compile(r"(?<=\])\([^()]*+\)|</\w++>|<br ?/?>")
# These speak of the document, not of its subject.
_ABOUT_THE_NOTES = re.compile(
    r"\W*+(?:(?:参考|推荐|相关)(?:资料|文献|链接|文章|阅读)?|[总小]结|目录|前言|导航|(?:写在)?最后|todo|展开"
    r"|references?|(?:table of )?contents|summary|conclusion|licen[cs]e|resources"
    r"|what.{1,3} (?:next|here|inside|included)|(?:any )?questions|need .*help|want \w++)\W*+"
    r"|.*(?:\bthis (?:repo(?:sitory)?|guide|book|course|document|template)\b"
    r"|\bcontribut(?:e|ing)\W*+$|(?:本|这[个份])(?:仓库|文档|指南|资料|笔记)).*",
    re.IGNORECASE,
)
# A longer line is a paragraph.
_LONGEST_TITLE = 1000


def points_for(title: str) -> int:
    """Two each for a closing question mark and for clear words, and one for a hint of either."""
    title = _MARKUP.sub("", title[:_LONGEST_TITLE])
    own = _ASIDE.sub("…", title)
    words = _DECORATION.sub("", own)
    mark = 2 if ends_asking(own) else bool(_MARK_WITHIN.search(title))
    return mark + (2 if _CLEAR.match(words) else bool(_POSSIBLE.match(words)))


def ends_asking(words: str) -> bool:
    return bool(_ENDS_ASKING.search(words))


def is_about_the_notes(words: str) -> bool:
    return bool(_ABOUT_THE_NOTES.fullmatch(words[:_LONGEST_TITLE]))
