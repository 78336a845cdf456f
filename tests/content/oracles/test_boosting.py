import numpy as np
from scipy import optimize
from sklearn import ensemble, metrics


def test_boost_squared(agrees):
    def oracle(X, y, X_new, rounds, rate, depth, min_leaf):
        model = ensemble.GradientBoostingRegressor(
            n_estimators=rounds, learning_rate=rate, max_depth=depth, min_samples_leaf=min_leaf
        )
        return model.set_params(random_state=0).fit(X, y).predict(X_new)

    agrees("boost-squared", "boost", oracle)


def test_boost_logistic(agrees):
    def oracle(X, y, X_new, rounds, rate, min_leaf):
        model = ensemble.GradientBoostingClassifier(
            n_estimators=rounds, learning_rate=rate, max_depth=1, min_samples_leaf=min_leaf
        )
        return model.set_params(random_state=0).fit(X, y).decision_function(X_new)

    agrees("boost-logistic", "boost_logits", oracle)


def test_newton_split_is_a_round_of_histogram_boosting(agrees):
    """Row weights make the curvatures unequal. The library keeps its derivatives in float32."""
    rng = np.random.default_rng(0)
    for lam in 0.0, 1.0, 5.0:
        x, weights = rng.integers(0, 20, 60).astype(float), rng.uniform(0.2, 3, 60)
        y = (x + rng.normal(0, 5, 60) > 12).astype(float)
        model = ensemble.HistGradientBoostingClassifier(
            max_iter=1, learning_rate=1, max_depth=1, min_samples_leaf=1, l2_regularization=lam
        ).fit(x[:, None], y, weights)
        p, values = np.average(y, weights=weights), np.unique(x)
        steps = model.decision_function(values[:, None]) - np.log(p / (1 - p))
        cut = np.flatnonzero(np.diff(steps))[0]
        found = values[cut : cut + 2].mean(), steps[0], steps[-1]
        case = x, weights * (p - y), weights * p * (1 - p), lam
        agrees("newton-split", "newton_stump", lambda *_, found=found: found, case, tolerance=1e-6)


def test_newton_split_minimises_the_penalised_parabolas(agrees):
    def oracle(x, grad, hess, lam):
        def leaf(rows):
            return optimize.minimize_scalar(
                lambda v: np.sum(grad[rows] * v + hess[rows] * v**2 / 2) + lam * v**2 / 2
            )

        cuts = np.convolve(np.unique(x), [0.5, 0.5], "valid")
        cut = min(cuts, key=lambda c: leaf(x <= c).fun + leaf(x > c).fun)
        return cut, leaf(x <= cut).x, leaf(x > cut).x

    agrees("newton-split", "newton_stump", oracle, tolerance=1e-6)


def test_pinball(agrees):
    def oracle(y, pred, tau):
        return metrics.mean_pinball_loss(y, pred, alpha=tau)

    agrees("quantile-loss", "pinball", oracle)


def test_best_round(agrees):
    def first_unbeaten(losses, patience):
        return next(i for i in range(len(losses)) if np.argmin(losses[: i + patience + 1]) == i)

    agrees("quantile-loss", "best_round", first_unbeaten)
    tied = np.random.default_rng(0).integers(0, 5, (30, 8)).astype(float)
    agrees("quantile-loss", "best_round", first_unbeaten, *((row, 2) for row in tied))
