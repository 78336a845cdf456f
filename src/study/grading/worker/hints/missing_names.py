"""Advice for a name or a module that Python cannot find."""

import ast
import sys
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

from study.grading.problems import messages

_ALIASES = {"np": "numpy", "pd": "pandas", "plt": "matplotlib.pyplot", "npt": "numpy.typing"}
# Names that are not always called, or whose modules are too slow to load just for a look.
_HOMES = {
    "numpy": "pi inf nan newaxis ndarray float64 linalg",
    "numpy.typing": "NDArray ArrayLike",
    "numpy.linalg": "norm inv",
    "scipy": "special optimize stats",
    "scipy.special": "expit log_expit logsumexp",
    "scipy.optimize": "minimize minimize_scalar approx_fprime check_grad brentq",
    "scipy.stats": "rankdata",
    "sklearn.linear_model": "LogisticRegression",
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
_PACKAGES = {"sklearn": "scikit-learn", "cv2": "opencv-python", "skimage": "scikit-image"} | {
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
        *_PACKAGES,
        *("numpy", "scipy", "matplotlib"),
    }:
        return f"import {name}"
    if not homes and isinstance(use, ast.Call) and getattr(use.func, "id", None) == name:
        homes = [home for home in _SEARCHED if callable(vars(import_module(home)).get(name))]
    return f"from {homes[0]} import {name}" if homes else None


def missing_module(module: str, folder: Path) -> str:
    if module in _PACKAGES:
        return messages.text("missing-package", module=module, command=_install(_PACKAGES[module]))
    files = {file.stem: file.name for kind in ("ipynb", "py") for file in folder.glob(f"*.{kind}")}
    near = closest(module, files)
    advice = messages.text("similar-file", file=near) if near else ""
    text = messages.text("missing-module", module=module, folder=folder, python=sys.executable)
    return f"{text} {advice}".strip()


def closest(name: str, candidates: dict[str, str]) -> str | None:
    """The value whose key the name may be a misspelling of."""
    import difflib  # Deferred: it would add 2 ms to every cold run.

    spellings = {key.lower(): value for key, value in candidates.items()}
    near = difflib.get_close_matches(name.lower(), spellings, n=1)
    return spellings[near[0]] if near else None


def _install(package: str) -> str:
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    if Path(sys.prefix, "pipx_metadata.json").exists():
        return f"pipx inject study {package}"
    if find_spec("pip"):
        return f"{python} -m pip install {package}"
    return f"uv pip install --python {python} {package}"
