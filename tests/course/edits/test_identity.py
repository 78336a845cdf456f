import pytest
from hypothesis import given
from hypothesis import strategies as st

from study.course.edits import identity
from study.course.edits.identity import Matches, Wording, match_edits
from study.course.markdown.cloze import cloze_cards

POSTERIOR = "The posterior from the prior and the likelihood."
LONG = "It squeezes any real score into the open interval between zero and one."


def wordings(prefix, cards, in_place=False):
    """Cards are written "question|answer", or as a cloze sentence."""
    sides = [
        pair for card in cards for pair in ([card.split("|")] if "|" in card else cloze_cards(card))
    ]
    return [Wording(f"{prefix}{n}", *pair, f"spot{n}" * in_place) for n, pair in enumerate(sides)]


def match(gone, arrived, in_place=False):
    return match_edits(wordings("old", gone, in_place), wordings("new", arrived, in_place))


def pairs(*numbers):
    return [(f"old{old}", f"new{new}") for old, new in numbers]


EDITS = [
    ("What is the capital of France?|Paris", "Which city is the capital of France?|Paris"),
    ("What is the capital of France?|Paris", "France's capital?|Paris"),
    ("What is the capital of France?|Paris", "What is the **capital** of France|Paris."),
    (f"What does the sigmoid do?|{LONG}", f"Describe the logistic function.|{LONG}"),
    (f"What does the sigmoid do?|{LONG}", f"What does the logistic function do?|{LONG}"),
    ("What is the capital of Australia?|Sydney", "What is the capital of Australia?|Canberra"),
    ("7 * 8?|54", "7*8?|56"),
    ("Is the loss convex?|No", "Is the loss convex?|Yes"),
    ("Is the loss convxe?|Yes", "Is the loss convex?|Yes"),
    ("Waht is the capitol of France?|Pariss", "What is the capital of France?|Paris"),
    (
        "Teh powerhouse of the cell?|The mitochondira",
        "The powerhouse of the cell?|The mitochondria",
    ),
    (
        "What does the sigmod do?|Maps scores to probabilites",
        "What does the sigmoid do?|Maps scores to probabilities",
    ),
    (f"What does the sigmiod do?|{LONG}", f"What does the sigmoid do?|{LONG} It is monotone."),
    ("法国的首都是哪里？|巴黎", "法国的首都是哪座城市？|巴黎"),
    ("澳大利亚的首都是哪里？|悉尼", "澳大利亚的首都是哪里?|堪培拉"),
    (
        "什么是过拟合？|模型记住了训练数据中的噪声",
        "训练误差低而测试误差高说明什么？|模型记住了训练数据中的噪声",
    ),
    ("什么是过拟和？|模形记住了训练数据中的噪声", "什么是过拟合？|模型记住了训练数据中的噪声"),
    (
        "为什么梯度降要先缩放特征？|各方向的曲率接近，收敛敛更快",
        "为什么梯度下降要先缩放特征？|各方向的曲率接近，收敛更快",
    ),
    (f"What does Bayes' rule compute?|{POSTERIOR}", f"What does Bayes' rule give?|{POSTERIOR}"),
    (f"What does Bayes' rule compute?|{POSTERIOR}", f"What does Bayes' rule deliver?|{POSTERIOR}"),
    ("What is the capital of France?|Paris", "Name France's capital.|Paris"),
    ("What is sigmoid(0)?|0.5", "Evaluate sigmoid(0).|0.5"),
    ("What is the range of tanh?|$(-1, 1)$", r"State the range of $\tanh$.|$(-1, 1)$"),
    (
        "Why scale features?|Faster descent",
        "What is the point of scaling the features?|Faster descent",
    ),
    (
        "What is an eigenvector?|A vector a map only scales",
        "Define eigenvector.|A nonzero vector a map only scales",
    ),
    ("归并排序的复杂度是多少？|O(n log n)", "写出归并排序的复杂度。|O(n log n)"),
    ("对数损失是凸的吗？|是", "对数损失是不是凸的？|是"),
    ("Mitochondria make [ATP].", "Mitochondria produce [ATP]."),
    ("The [median] is robust to outliers.", "The [median] is robust to extreme outliers."),
    ("The capital of Australia is [Sydney].", "The capital of Australia is [Canberra]."),
]


@pytest.mark.parametrize("in_place", [False, True])
@pytest.mark.parametrize(("old", "new"), EDITS)
def test_an_edit_is_followed(old, new, in_place):
    assert match([old], [new], in_place) == Matches(pairs((0, 0)), [])


DIFFERENT = [
    ("What is the capital of France?|Paris", "What is the capital of Spain?|Madrid"),
    ("What is the capital of Iran?|Tehran", "What is the capital of Iraq?|Baghdad"),
    ("法国的首都是哪里？|巴黎", "德国的首都是哪里？|柏林"),
    ("2+2|4", "2+3|5"),
    ("Why scale features?|Faster descent", "Who proved it?|Gauss"),
    ("[Paris] is in France.", "Paris is in [France]."),
    ("[Paris] is the capital of France.", "[Madrid] is the capital of Spain."),
]
LOOK_ALIKES = [
    ("Is the loss convex?|Yes", "Is the sky blue?|Yes"),
    ("Is Iran in Asia?|Yes", "Is Iraq in Asia?|Yes"),
    ("Is the matrix symmetric?|Yes", "Is the matrix asymmetric?|Yes"),
    ("Is A a subset of B?|No", "Is B a subset of A?|No"),
    ("损失函数是凸的吗？|是", "损失函数是连续的吗？|是"),
    ("What is sigmoid(0)?|0.5", "Chance of heads?|0.5"),
    ("Which continent is Iran in?|Asia", "Which continent is Iraq in?|Asia"),
    ("Which continent is Gambia in?|Africa", "Which continent is Zambia in?|Africa"),
    (
        "The longest river in the north of France flows west into the [Atlantic].",
        "The longest river in the north of Spain flows west into the [Atlantic].",
    ),
    (
        "Define a symmetric matrix.|A square matrix that does equal its own transpose exactly",
        "Define a asymmetric matrix.|A square matrix that does not equal its own transpose exactly",
    ),
    ("2+2|4", "2*2|4"),
    ("What is the capital of France?|Paris", "What is the largest city of France?|Paris"),
    ("Is the loss convex?|Yes", "Is the loss strictly convex?|Yes"),
    ("Is entropy a function?|Yes", "Is entropy a measure?|Yes"),
    ("What is P(A given B)?|0.5", "What is P(B given A)?|0.5"),
    ("Time of merge sort?|O(n log n)", "Time of heap sort?|O(n log n)"),
    ("Derivative of $e^x$?|$e^x$", "Second derivative of $e^x$?|$e^x$"),
    ("Who wrote Dune?|Frank Herbert", "Who wrote Dune Messiah?|Frank Herbert"),
    ('In French: "give"|donner', 'In French: "provide"|donner'),
    ("What does softmax take?|A vector", "What does softmax return?|A vector"),
    (
        "Mean of a Poisson?|Its rate parameter lambda",
        "Variance of a Poisson?|Its rate parameter lambda",
    ),
    (
        "Why use dropout?|To reduce overfitting on small noisy training sets",
        "Why use weight decay?|To reduce overfitting on small noisy training sets",
    ),
    (
        "What is gradient descent?|Repeated steps against the gradient",
        "What is stochastic gradient descent?|Repeated steps against the gradient on one sample",
    ),
    ("中国的气候以什么为主？|季风气候", "韩国的气候以什么为主？|季风气候"),
    ("流经山西的最大河流？|黄河", "流经陕西的最大河流？|黄河"),
    ("《三体》的作者是谁？|刘慈欣", "《三体：黑暗森林》的作者是谁？|刘慈欣"),
    ("[Paris] is the capital of [France].", "[Paris] is the largest city in [France]."),
    ("2*2|4", "2**2|4"),
    ("What is abs(-3)?|3", "What is abs(3)?|3"),
    ("Chance of rain given clouds?|0.5", "Chance of clouds given rain?|0.5"),
    pytest.param(f"{LONG * 40} Its lowest?|0", f"{LONG * 40} Its middle?|0", id="shared passage"),
    ("Who wrote Hamlet?|William Shakespeare", "Who wrote Macbeth?|William Shakespeare"),
    ("《呐喊》的作者是谁？|鲁迅", "《彷徨》的作者是谁？|鲁迅"),
    ("Where is the Louvre?|Paris", "Where is the Eiffel Tower?|Paris"),
    ("In English: gato|cat", "In English: gatos|cats"),
    ("Formula of nitrate?|NO3", "Formula of nitrite?|NO2"),
    ("Class of ethane?|alkane", "Class of ethene?|alkene"),
    ("Derivative of sin x?|cos x", "Derivative of cos x?|-sin x"),
    ("Derivative of $x^2$?|$2x$", "Derivative of $x^3$?|$3x^2$"),
    ("When was Kant born?|1724", "Where was Kant born?|Königsberg"),
    ("What does `.` match?|Anything", "What does `?` match?|An option"),
    ("What is a desert?|A dry place", "What is a dessert?|A sweet course"),
    (
        "What does L1 add to the loss?|The sum of the absolute weights, times a constant factor",
        "What does L2 add to the loss?|The sum of the squared weights, times a constant factor",
    ),
    (
        "What is precision?|True positives divided by all the cases that were predicted positive",
        "What is recall?|True positives divided by all the cases that were actually positive",
    ),
    (
        "正类的权重增大会怎样？|模型输出的概率会整体偏高",
        "负类的权重增大会怎样？|模型输出的概率会整体偏低",
    ),
    ("[Water] boils at 100 degrees.", "[Water] freezes at 0 degrees."),
]


@pytest.mark.parametrize("in_place", [False, True])
@pytest.mark.parametrize(("old", "new"), DIFFERENT)
def test_plainly_different_cards_are_not_even_asked_about(old, new, in_place):
    assert match([old], [new], in_place) == Matches([], [])


@pytest.mark.parametrize("in_place", [False, True])
@pytest.mark.parametrize(("old", "new"), LOOK_ALIKES)
def test_look_alikes_are_never_sure(old, new, in_place):
    assert match([old], [new], in_place).sure == []
    assert match([new], [old], in_place).sure == []


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Capital of France?|Paris", "Where does the French government sit?|Paris"),
        ("Is the loss convex?|Yes", "Is the logistic loss convex?|Yes"),
        ("Capital of Australia?|Sydney", "What is the capital city of Australia?|Canberra"),
        ("The [dot] product is a scalar.", "The [dot product] is a scalar."),
    ],
)
def test_what_may_be_an_edit_is_asked_about(old, new):
    assert match([old], [new]) == Matches([], pairs((0, 0)))


def test_equally_good_candidates_are_unclear_unless_one_is_in_place():
    gone, arrived = [f"Sigmoid?|{LONG}"], [f"Logistic curve?|{LONG}", f"Expit function?|{LONG}"]
    assert (match(gone, arrived).sure, len(match(gone, arrived).unclear)) == ([], 1)
    gone, arrived = ["bank|shore"], ["bank|riverside", "bank|lender"]
    assert match(gone, arrived).sure == []
    assert match(gone, arrived, in_place=True) == Matches(pairs((0, 0)), [])


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (
            "[Paris] is teh capital of [France].",
            "[Paris] is the capital of [France].",
            [(0, 0), (1, 1)],
        ),
        (
            "[Sydney] is the capital of [Australia].",
            "[Canberra] is the capital of [Australia].",
            [(0, 0), (1, 1)],
        ),
        (
            "[Paris] is the capital of [France].",
            "The capital of [France] is [Paris].",
            [(0, 1), (1, 0)],
        ),
        ("[巴黎]是[法国]的首都。", "[巴黎]是[法国]的首都和最大城市。", [(0, 0), (1, 1)]),
        (
            "Shapes $(m, [n])$ and $([n], p)$ must [agre].",
            "Shapes $(m, [n])$ and $([n], p)$ must [agree].",
            [(0, 0), (1, 1), (2, 2)],
        ),
        (
            "The [trace] sums the [diagonal].",
            "The [trace] of a [square] matrix sums the [diagonal].",
            [(0, 0), (1, 2)],
        ),
        (
            "The [PMF] gives the probability of each [value].",
            "The [PMF] assigns a probability to each [value].",
            [(0, 0), (1, 1)],
        ),
    ],
)
def test_each_deletion_of_an_edited_sentence_keeps_its_own_history(old, new, expected):
    assert match([old], [new]) == Matches(pairs(*expected), [])


def test_cards_on_one_pattern_are_told_apart_without_comparing_all_pairs(monkeypatch):
    weighed = []
    weigh = identity.weigh
    monkeypatch.setattr(identity, "weigh", lambda *pair: weighed.append(1) or weigh(*pair))
    gone = [f"Is {n} a whole nubmer?|Yes" for n in range(1000)]
    arrived = [f"Is {n} a whole number?|Yes" for n in range(500, 1500)]
    assert match(gone, arrived).sure == pairs(*((n + 500, n) for n in range(500)))
    assert len(weighed) < 10_000


SIDE = st.lists(
    st.sampled_from(["loss", "los", "the", "2", "[…]", "**", "几", "率", LONG, "?"]), max_size=4
).map(" ".join)
CARDS = st.lists(st.tuples(SIDE, SIDE, st.sampled_from(["", "a", "b"])), max_size=6)


@given(CARDS, CARDS)
def test_no_id_appears_twice_and_order_decides_no_sure_match(gone, arrived):
    old = [Wording(f"old{n}", *card) for n, card in enumerate(gone)]
    new = [Wording(f"new{n}", *card) for n, card in enumerate(arrived)]
    matches = match_edits(old, new)
    ids = [each for pair in matches.sure + matches.unclear for each in pair]
    assert len(ids) == len(set(ids))
    assert set(match_edits(old[::-1], new[::-1]).sure) == set(matches.sure)
