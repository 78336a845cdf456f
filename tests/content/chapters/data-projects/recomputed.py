"""The answers and figures of the projects on real data."""

import numpy as np
from scipy import optimize
from sklearn import datasets, metrics

from ...course import plain


def costs(p, miss, alarm):
    """Of flagging, and of not flagging."""
    return np.array([[alarm, 0], [0, miss]]) @ [1 - p, p]


CALCULATIONS = {
    "project-cut": lambda miss, alarm: optimize.brentq(
        lambda p: np.subtract(*costs(p, miss, alarm)), 0, 1
    ),
    "project-rmse": lambda a, b: metrics.root_mean_squared_error([a, -a, b, -b], np.zeros(4)),
}

BENIGN = datasets.load_breast_cancer().target
FLAG, LEAVE = costs(0.1, 20, 1)
FIGURES = {
    "screening-project": lambda: [
        plain(len(BENIGN), (BENIGN == 0).sum()),
        plain(0.1, 1 - 0.1, 1, FLAG, 0.1, 20, LEAVE),
    ],
    "needles-project": lambda: [plain(len(datasets.load_diabetes().target))],
}

TERMS = [("procedure", "流程"), ("miss", "漏诊"), ("false alarm", "误报"), ("RMSE", "RMSE")]
