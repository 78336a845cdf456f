"""Mistakes that can be named, and those among them that any subject can give rise to."""

from msgspec import Struct

from study.grading.api.display import spaced
from study.grading.report import Mistake
from study.language import tr


class Pitfall(Struct, frozen=True):
    """The message points at the idea. It may hold {fields} that a symptom fills in."""

    id: str
    en: str
    zh: str
    card: str | None = None
    # Ids of general mistakes that this one looks like, and that are then left unnamed.
    hides: tuple[str, ...] = ()


class Sighting(Struct, frozen=True):
    """A mistake seen in a solution, with what was observed."""

    pitfall: Pitfall
    observed: dict[str, object] = {}

    def mistake(self, default_card: str | None) -> Mistake:
        message = tr(self.pitfall.en, self.pitfall.zh)
        for field, value in self.observed.items():
            text = f"{value:.4g}" if isinstance(value, float) else str(value)
            message = message.replace(f"{{{field}}}", text)
        return Mistake(self.pitfall.id, spaced(message), self.pitfall.card or default_card)


SUM_NOT_MEAN = Pitfall(
    "sum-not-mean",
    "On {rows} rows your {result} is {factor} times the size of the right one. It comes from a "
    "mean over the rows: where did 1/n go?",
    "数据有 {rows} 行时，你的{result}恰好是正确大小的 {factor} 倍。"
    "正确的结果是对各行取平均：1/n 去哪儿了？",
)
WRONG_DIVISOR = Pitfall(
    "wrong-divisor",
    "On {rows} rows your {result} is divided by {divisor}. What does a mean over the rows "
    "divide by, and how many times?",
    "数据有 {rows} 行时，你的{result}除以了 {divisor}。对各行取平均，该除以什么？该除几次？",
)
SIGN_FLIPPED = Pitfall(
    "sign-flipped",
    "Your {result} has the opposite sign to the right one. Look for a lost minus sign, or a "
    "subtraction the wrong way round.",
    "你的{result}与正确值符号相反。找找是不是漏了负号，或者把减法写反了。",
)
CONSTANT_FACTOR = Pitfall(
    "constant-factor",
    "Whatever the data, your {result} is {factor} times the size of the right one. Look for a "
    "stray or missing constant, or a logarithm in another base.",
    "无论数据如何，你的{result}总是正确大小的 {factor} 倍。找找多乘或漏乘的常数，或者对数的底。",
)
WRONG_SHAPE = Pitfall(
    "wrong-shape",
    "Your {result} is {got} where {expected} is asked for. Follow the shapes line by "
    "line: an axis too many or too few broadcasts without complaint.",
    "你的{result}是{got}，要求的是{expected}。请逐行追踪形状：多一个轴或少一个轴，广播都不会报错。",
)
SHAPES_CLASH = Pitfall(
    "wrong-shape",
    "Two of your arrays have shapes that do not broadcast. Write down the shape of each: NumPy "
    "lines them up from the last axis.",
    "有两个数组的形状无法广播。请写出各自的形状：NumPy 是从最后一个轴开始对齐的。",
)
RESULTS_SWAPPED = Pitfall(
    "results-swapped",
    "The results come back in the wrong order. It should be: {order}.",
    "返回值的顺序反了，应依次为：{order}。",
)
CHANGES_INPUT = Pitfall(
    "changes-input",
    "After the call, the caller's {argument} is no longer what it was. Which of your operations "
    "writes into the array instead of making a new one?",
    "调用之后，调用方的 {argument} 变了。哪一步是直接写入原数组，而不是生成新数组？",
)
OVERFLOW = Pitfall(
    "overflow",
    "Ordinary inputs give finite numbers, but extreme ones give {got}. Some value on the way "
    "grows too large for a float or rounds to 0. Can the formula be arranged never to form it?",
    "普通输入的结果是有限值，极端输入却得到 {got}。某个中间量大到浮点数装不下，或被舍入成了 0。"
    "能否改写公式，根本不去算它？",
)
IGNORES_ARGUMENT = Pitfall(
    "ignores-argument",
    "With {argument} = {one} and {argument} = {other} your {result} is the same. Is the "
    "argument left unused, or is a fixed number standing in for it?",
    "{argument} = {one} 和 {argument} = {other} 时，你的{result}完全相同。"
    "是没用到这个参数，还是把它写死了？",
)
WRONG_DEFAULT = Pitfall(
    "wrong-default",
    "The result is right when every argument is given, and wrong when some are left out. "
    "Compare your defaults with the task's.",
    "给全参数时结果正确，省略参数时却不对。请对照题目检查默认值。",
)
NOT_REPEATABLE = Pitfall(
    "not-repeatable",
    "Your result depends on more than the arguments. Is something kept from an earlier call "
    "(a global, a cache, a mutable default), or drawn at random?",
    "你的结果不只取决于参数。是不是沿用了上一次调用留下的东西（全局变量、缓存、可变默认值），或者用了随机数？",
)
ROUNDED = Pitfall(
    "rounded",
    "Your {result} is right to a few digits only: it was rounded, or kept in single precision. "
    "Round when you print, not when you compute.",
    "你的{result}只有前几位是对的：它被四舍五入过，或者用了单精度。舍入留到打印时再做，计算时不要做。",
)
