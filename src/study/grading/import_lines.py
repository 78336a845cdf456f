"""The import that defines a well-known name."""

import ast
import sys
from importlib import import_module

_ALIASES = {"np": "numpy", "pd": "pandas", "plt": "matplotlib.pyplot", "npt": "numpy.typing"}
# Names that are not always called, or whose modules are too slow to load just for a look.
_HOMES = {
    "numpy": "pi inf nan newaxis ndarray float64 linalg",
    "numpy.typing": "NDArray ArrayLike",
    "numpy.linalg": "norm inv",
    "scipy": "special optimize stats",
    "scipy.special": "expit log_expit logsumexp xlogy",
    "scipy.optimize": "minimize minimize_scalar approx_fprime check_grad brentq",
    "scipy.stats": "rankdata",
    "sklearn.linear_model": "LogisticRegression LinearRegression Ridge RidgeCV Lasso LassoCV",
    "sklearn.model_selection": "KFold GridSearchCV cross_val_predict cross_val_score",
    "sklearn.pipeline": "make_pipeline",
    "sklearn.preprocessing": "StandardScaler",
    "sklearn.metrics": "roc_auc_score average_precision_score log_loss roc_curve",
    "collections.abc": "Callable Iterable Iterator Sequence",
    "typing": "Any Optional Union Tuple List Dict NamedTuple",
    "dataclasses": "dataclass",
}
# Where to look for any other name that is called.
_SEARCHED = (
    *("numpy", "numpy.linalg", "numpy.random", "math", "functools", "itertools"),
    *("collections", "copy", "scipy.special"),
)
# Any other missing module is more likely the learner's own, and a stranger's on the package index.
PACKAGES = {"sklearn": "scikit-learn", "cv2": "opencv-python", "skimage": "scikit-image"} | {
    name: name
    for name in (
        *("pandas", "polars", "seaborn", "plotly", "statsmodels", "sympy", "mpmath", "numba"),
        *("torch", "torchvision", "jax", "autograd", "tensorflow", "keras", "xgboost", "tqdm"),
        *("IPython", "ipywidgets", "joblib", "h5py"),
    )
}


def import_line(name: str, use: ast.AST | None) -> str | None:
    """The import that would define the name, given the node that uses it."""
    if name in _ALIASES:
        return f"import {_ALIASES[name]} as {name}"
    homes = [module for module, names in _HOMES.items() if name in names.split()]
    # A bare `time` or `gamma` is a variable that was never set, not a missing import.
    if isinstance(use, ast.Attribute) and name in {
        *sys.stdlib_module_names,
        *PACKAGES,
        *("numpy", "scipy", "matplotlib"),
    }:
        return f"import {name}"
    if not homes and isinstance(use, ast.Call) and getattr(use.func, "id", None) == name:
        homes = [home for home in _SEARCHED if callable(vars(import_module(home)).get(name))]
    return f"from {homes[0]} import {name}" if homes else None
