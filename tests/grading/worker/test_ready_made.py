import pytest

HEAD = "import numpy as np\nimport scipy.special\nfrom scipy.special import expit\n"
HEAD += "def logit(p): return np.log(p / (1 - p))\n"
OWN = "np.exp(-np.logaddexp(0, -z))"


@pytest.mark.parametrize(
    "code",
    [
        "sigmoid = expit",
        "def sigmoid(z): return expit(z)",
        "def sigmoid(z): return scipy.special.expit(np.clip(np.asarray(z, float), -999, 999))",
        "def sigmoid(z):\n    from scipy.special import expit as e\n    return e(z)",
        "def sigmoid(z): return np.reshape([expit(x) for x in np.ravel(z)], np.shape(z))",
        "from mine import sigmoid",
    ],
)
def test_calling_the_librarys_version_passes_with_a_remark(grade_here, tmp_path, code):
    (tmp_path / "mine.py").write_text(HEAD + "def sigmoid(z): return expit(z)")
    report = grade_here(HEAD + code, "sigmoid")
    assert report.passed and report.ready_made
    [remark] = report.remarks
    assert remark.startswith("sigmoid passes because scipy.special.expit ")


@pytest.mark.parametrize(
    "code",
    [
        f"def sigmoid(z): return {OWN}  # not expit(z)\nassert sigmoid(0) == expit(0)",
        f"def sigmoid(z):\n    assert np.allclose({OWN}, expit(z))\n    return {OWN}",
        f"def sigmoid(z):\n    print(expit(z))\n    return {OWN}",
        f"sigmoid = np.vectorize(lambda z: {OWN})",
        f"def sigmoid(z): return np.piecewise(z * 1.0, [z == z], [lambda z: {OWN}])",
        f"def expit(z): return {OWN}\nsigmoid = expit",
        f"def sigmoid(z):\n    out = np.empty_like(z, float)\n    out[...] = {OWN}\n    return out",
        "import mine\ndef sigmoid(z): return mine.expit(z)",
        "from mine import expit as sigmoid",
    ],
)
def test_ones_own_work_gets_no_remark(grade_here, tmp_path, code):
    (tmp_path / "mine.py").write_text(f"import numpy as np\ndef expit(z): return {OWN}")
    report = grade_here(HEAD + code, "sigmoid")
    assert report.passed
    assert (report.ready_made, report.remarks) == (False, ())


def test_a_building_block_gets_no_remark(grade_here, right):
    report = grade_here(HEAD + right.replace("np.exp(z - softplus)", "expit(z)"))
    assert report.passed and not report.ready_made


def test_each_function_gets_its_own_remark(grade_here):
    code = "from sklearn import metrics\nroc_auc = metrics.roc_auc_score\n"
    code += (
        "def average_precision(y, s): return float(metrics.average_precision_score(y, y_score=s))"
    )
    first, second = grade_here(code, "ranking").remarks
    assert "sklearn.metrics.roc_auc_score" in first
    assert "sklearn.metrics.average_precision_score" in second


def test_running_the_reference_passes_with_a_remark(grade_here, loss_grad, right):
    found = f"import sys\nsys.path.append({str(loss_grad)!r})\nimport reference\n"
    report = grade_here(found + "logistic_loss_grad = reference.logistic_loss_grad")
    assert report.passed and report.ready_made
    assert "reference solution" in report.remarks[0]
    assert not grade_here(found + right).ready_made
