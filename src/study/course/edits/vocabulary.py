"""The English and Chinese words that count for less, or more, when two cards are compared."""

import re


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


HAN = "\u3040-\u30ff\u3400-\u9fff"
IS_HAN = re.compile(f"[{HAN}]").match

# These never tell two cards apart.
FILLER = _words("""
    a an the is are be does do of what which please it its this that called name
    的 是 了 吗 呢 请 什 么 哪 个 这 叫""")

# These are ways of asking, and say nothing of what is asked about. No two may be opposites.
ASKING = _words("""
    who when where why how many much number value about for in on at by with as us we you i me
    was were did has have can should would will there their they them get give yield provide
    produce compute calculate calculation evaluate find determine obtain work out make state
    define definition describe explain write down say tell show list represent denote stand
    refer express measure quantify quantity use used uses control decide set govern happen occur
    effect condition purpose point role reason need equal exactly briefly known term word
    concept idea rule law theorem formula equation function method algorithm technique ( )""")
_ASKING_IN_CHINESE = """
    为什么 为何 怎么样 怎么 怎样 如何 多少 写出 说出 给出 列出 指出 得到 简述 简要 叙述 描述 解释
    说明 定义 含义 意思 概念 计算 表示 代表 衡量 等于 称为 叫做 何谓 作用 用途 目的 原因 使用 用来
    用于 需要 进行 公式 定理 定律 法则 函数 方法 算法 我们 一下 分别 时候
    控制 决定 的值 [求算指为有要做起用在中其它就谁几]"""
ASKING_PHRASE = re.compile(
    "|".join(
        [
            # The kind of thing wanted, as in "Which city is…", which the answer shows anyway.
            r"\b(?:[Ww]hich|[Ii]n what) [a-z]++(?=\?| (?:is|are|did|do|can|[a-z]+(?:s|ed))\b)",
            r"哪一?[个座些种位条年]\w{0,2}(?=是|[？?]?$)",
            r"\bmean(?:ing|t|(?=\?))\b",
            *_ASKING_IN_CHINESE.split(),
        ]
    )
)

# These hold an answer together, and do not make it any more particular.
JOINING = _words("""
    and or but to from into onto towards for in on at by with as than then so if when because all
    any each every some only both was were has have can will they them their we you between over
    和 与 或 及 在 中 上 下 把 被 让 使 就 都 也 而 并 其 它 之 所 为 以 于 从 由 到 更""")

DENIALS = _words("not no never non t without except 不 没 非 无 未")
VERDICTS = DENIALS | _words("yes true false right wrong 是 否 对 错 会 能 有")
# An answer that opens like this gives a verdict or an aim, and many things share one of those.
SHARED_OPENING = re.compile(
    r"\W*+(?:(?:yes|no|true|false|to|(?:it )?(?:prevent|avoid|reduce|improve|help)s?)\b"
    r"|(?:不?[是会能对]|可以|否)的?[，。,]|为了|防止|避免|减少|降低|提高)",
    re.IGNORECASE,
)
