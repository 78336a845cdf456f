"""Loading a chapter's Python files as modules, so that they can import one another."""

import sys
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType


def borrow(here: str, relative: str) -> ModuleType:
    """The Python file at a path relative to the file `here`, run only once."""
    path = (Path(here).parent / relative).resolve()
    name = f"{_package(path.parent)}.{path.stem.replace('.', '/')}"
    if not hasattr(sys.modules.get(name), "__file__"):
        spec = spec_from_file_location(name, path)
        if spec is None or spec.loader is None:
            raise ImportError(f"{path} is not a Python file")
        sys.modules[name] = module = module_from_spec(spec)
        try:
            spec.loader.exec_module(module)
        except BaseException:
            del sys.modules[name]
            raise
    return sys.modules[name]


def _package(folder: Path) -> str:
    """Makes the folder and those above it packages, so that relative imports work in it.

    The name spells the whole path, so it clashes with no other chapter's or learner's module.
    """
    above = f"{_package(folder.parent)}." if folder.name else "folder:"
    name = above + (folder.name or folder.anchor).replace(".", "/")
    vars(sys.modules.setdefault(name, ModuleType(name))).setdefault("__path__", [str(folder)])
    return name
