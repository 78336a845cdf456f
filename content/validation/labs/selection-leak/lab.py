"""Features chosen on all the rows pass cross-validation, even when they are pure noise."""

from functools import cache

import numpy as np

from study.course.lab import Readout, Slider, View
from study.language import Phrase, tr
from study.plot import Plot, Series

KEPT = [1, 2, 5, 10, 20, 50]
SLIDERS = [
    Slider("early", Phrase("Choose on all rows", "用全部样本筛选"), [0, 1], start=0),
    Slider("rows", Phrase("Rows", "样本数"), [50, 100, 200, 400], start=200),
    Slider("features", Phrase("Features", "特征数"), [50, 100, 200, 500, 1000, 2000], start=2000),
    Slider("kept", Phrase("Features kept", "保留的特征数"), KEPT, start=20),
]
FOLDS = 5
DATA_SETS = 10


def noise(rows: int, features: int, seed: int) -> np.ndarray:
    """Indexed by fold, label, row and feature, so that each fold is half positive."""
    shape = FOLDS, 2, rows // (2 * FOLDS), features
    return np.random.default_rng(seed).standard_normal(shape, dtype=np.float32)


def held_out_scores(X: np.ndarray) -> np.ndarray:
    """Indexed by whether the choice saw all rows, then by fold, label, row and number kept."""
    gaps = X[:, 1].mean(axis=1) - X[:, 0].mean(axis=1)
    scores = np.empty((2, *X.shape[:3], len(KEPT)))
    for fold in range(FOLDS):
        # The weights never see the held-out fold. Only the choice of features may.
        weights = np.delete(gaps, fold, axis=0).mean(axis=0)
        for early, evidence in enumerate([weights, gaps.mean(axis=0)]):
            best = np.argsort(-abs(evidence))[: KEPT[-1]]
            running = np.cumsum(X[fold][..., best] * weights[best], axis=-1)
            scores[early, fold] = running[..., np.subtract(KEPT, 1)]
    return scores


@cache
def experiments(rows: int, features: int) -> np.ndarray:
    scores = [held_out_scores(noise(rows, features, seed)) for seed in range(DATA_SETS)]
    return np.stack(scores, axis=1)


def observe(early: float, rows: float, features: float, kept: float) -> View:
    scores, at = experiments(int(rows), int(features))[int(early)], KEPT.index(int(kept))
    negatives, positives = np.sort(scores[:, :, 0], axis=2), scores[:, :, 1]
    # Within each fold, the share of positives above each negative. Its mean is the AUC.
    recalls = (positives[:, :, :, None] > negatives[:, :, None, ::-1]).mean(axis=(1, 2))
    aucs = recalls.mean(axis=1)
    roc = np.repeat(recalls.mean(axis=0)[:, at], 2)
    rates = np.repeat(np.linspace(0, 1, recalls.shape[1] + 1), 2)
    mean, chance = aucs.mean(axis=0), tr("chance", "随机猜测")
    return View(
        plots=[
            Plot(
                tr("Held-out ROC curve", "留出折的 ROC 曲线"),
                [Series("", rates, [0, *roc, 1]), Series(chance, [0, 1], [0, 1], "guide")],
                tr("false positive rate", "假正例率"),
                x_range=(0, 1),
                y_range=(0, 1),
            ),
            Plot(
                tr("Cross-validated AUC", "交叉验证的 AUC"),
                [
                    Series("", [kept], [mean[at]], "points", 1),
                    Series("", KEPT, mean, colour=0),
                    Series(chance, [KEPT[0], KEPT[-1]], [0.5, 0.5], "guide"),
                ],
                tr("features kept", "保留的特征数"),
                y_range=(0.4, 1),
                log_x=True,
            ),
        ],
        readouts=[
            Readout(tr("Mean AUC", "平均 AUC"), mean[at], ".2f"),
            Readout(tr("Lowest of ten", "十次中最低"), aucs[:, at].min(), ".2f"),
            Readout(tr("Highest of ten", "十次中最高"), aucs[:, at].max(), ".2f"),
        ],
        remark=tr("Features are chosen once, on all rows.", "特征只筛选一次，用的是全部样本。")
        if early
        else tr("Features are chosen afresh, without each fold.", "每留出一折，都重新筛选特征。"),
    )
