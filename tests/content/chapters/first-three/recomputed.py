"""What the general tests compare the first three chapters with."""

from .calculations import CALCULATIONS, FORMULAS
from .figures import FIGURES

__all__ = ["CALCULATIONS", "FIGURES", "FORMULAS", "TERMS"]

# Patterns, in English and Chinese. The course sets a term in bold where it explains it.
TERMS = [
    ("features", "特征"),
    ("label", "标签"),
    ("accuracy", "准确率"),
    ("penalty", "惩罚"),
    ("regularisation", "正则化"),
    ("held.out", "留出"),
    ("folds?", "折"),
    ("information set", "信息集"),
    ("horizon", "期限"),
    ("Hessian", "Hessian 矩阵"),
    ("intercept", "截距"),
    ("odds", "几率"),
    ("positives", "正例"),
    ("base rate", "基准比例"),
    ("threshold", "阈值"),
    ("standard deviation", "标准差"),
    ("separable", "可分"),
    ("identified", "识别"),
    ("solver", "求解器"),
    ("tolerance", "容差"),
    ("odds ratio", "几率比"),
    ("Bernoulli", "伯努利分布"),
    ("likelihood", "似然"),
    ("standard errors?", "标准误"),
    ("confidence interval", "置信区间"),
    ("p-value", "p 值"),
    ("panel", "面板数据"),
    ("clustered standard errors", "聚类标准误"),
    ("block bootstrap", "分块自助法"),
    ("positive semidefinite", "半正定"),
    ("full column rank", "列满秩"),
    ("strictly convex", "严格凸"),
    ("norm", "范数"),
    ("Wald test", "Wald 检验"),
    ("likelihood-ratio test", "似然比检验"),
    ("chi-squared", "卡方分布"),
    ("prior", "先验"),
    ("Firth's method", "Firth 方法"),
    ("exact conditional inference", "精确条件推断"),
    ("long-only", "只做多"),
    ("Newton's method", "牛顿法"),
]
