import numpy as np
import pytest
import statsmodels.api as sm
from scipy import special, stats
from statsmodels.stats import sandwich_covariance

RNG = np.random.default_rng(0)
Z = sm.add_constant(RNG.normal(size=(60, 3)))
LABELS, COUNTS = RNG.binomial(1, special.expit(Z[:, 1])), RNG.poisson(np.exp(Z[:, 1] / 2))


@pytest.mark.filterwarnings("ignore:Maximum Likelihood optimization failed")
def test_newton_glm(agrees):
    def stepped(Z, y, family, steps):
        model, link = (sm.Poisson, np.log) if family == "poisson" else (sm.Logit, special.logit)
        start = link(y.mean()) * np.eye(Z.shape[1])[0]
        return model(y, Z).fit(start, maxiter=steps, disp=0, ridge_factor=0).params

    def finished(Z, y, family):
        family = sm.families.Poisson() if family == "poisson" else sm.families.Binomial()
        return sm.GLM(y, Z, family).fit(tol=1e-12).params

    agrees("newton-glm", "glm_newton", stepped)
    agrees("newton-glm", "glm_newton", finished, (Z, LABELS, "bernoulli"), (Z, COUNTS, "poisson"))


def test_wald_and_lr(agrees):
    fit = sm.Logit(LABELS, Z).fit(disp=0)
    agrees("wald-and-lr", "logistic_se", lambda *_: fit.bse, (Z, fit.params))
    losses = -fit.llnull / len(Z), -fit.llf / len(Z), len(Z), 3
    agrees("wald-and-lr", "lr_test", lambda *_: (fit.llr, fit.llr_pvalue), losses)


def test_sandwich(agrees):
    model, groups = sm.OLS(COUNTS, Z), np.random.default_rng(1).choice([3, 8, 9, 40, 41], len(Z))
    fit, clustered = model.fit(), model.fit(cov_type="cluster", cov_kwds={"groups": groups})
    agrees("sandwich", "hc1_cov", lambda *_: fit.cov_HC1, (Z, fit.resid))
    agrees("sandwich", "cluster_cov", lambda *_: clustered.cov_params(), (Z, fit.resid, groups))

    def as_given(Z, resid, groups):
        parts = Z * resid[:, None], np.linalg.inv(Z.T @ Z)
        return sandwich_covariance.cov_cluster(parts, groups)

    agrees("sandwich", "cluster_cov", as_given)


@pytest.mark.parametrize(("data", "level"), [(Z[:, 1], 0.95), (Z, 0.8)])
def test_bootstrap(agrees, data, level):
    drawn = []

    def recording(rows):
        drawn.append(rows)
        return np.std(data[rows])

    settings = {"n_resamples": 50, "confidence_level": level, "method": "percentile", "rng": 0}
    theirs = stats.bootstrap((np.arange(len(data)),), recording, **settings).confidence_interval
    case = np.std, data, np.array(drawn[:50]), level
    agrees("bootstrap", "bootstrap_interval", lambda *_: theirs, case)
