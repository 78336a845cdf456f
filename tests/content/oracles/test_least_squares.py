import numpy as np
import pytest
from sklearn.metrics import mean_squared_error, r2_score
from statsmodels.regression.linear_model import OLS
from statsmodels.stats.outliers_influence import variance_inflation_factor


def influence(Z, y):
    return OLS(y, Z).fit().get_influence()


@pytest.mark.filterwarnings("ignore:.*rank")
def test_ols(agrees):
    def oracle(Z, y):
        return OLS(y, Z).fit().params

    agrees("ols", "ols", oracle)
    Z, y = np.vander([0.0, 1, 2, 4], 3), np.array([1.0, 2, 6, 3])
    agrees("ols", "ols", oracle, (Z[:, [0, 1, 1, 2]], y), (Z[:2], y[:2]))


def test_r_squared(agrees):
    def oracle(y, pred, baseline):
        return 1 - mean_squared_error(y, pred) / mean_squared_error(y, baseline)

    agrees("r-squared", "r_squared", oracle)
    y, pred = np.random.default_rng(0).normal(size=(2, 20))
    against_the_mean = y, pred, np.full(20, y.mean())
    agrees("r-squared", "r_squared", lambda y, pred, _: r2_score(y, pred), against_the_mean)


def test_leverage(agrees):
    agrees("leverage", "leverage", lambda Z: influence(Z, np.arange(len(Z))).hat_matrix_diag)
    agrees("leverage", "loo_residuals", lambda Z, y: influence(Z, y).resid_press)


def test_vif(agrees):
    def oracle(X):
        Z = np.column_stack([np.ones(len(X)), X])
        return [variance_inflation_factor(Z, j) for j in range(1, Z.shape[1])]

    agrees("vif", "vif", oracle)
