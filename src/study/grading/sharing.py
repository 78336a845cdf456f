"""Exercises that share a function share its files: borrowed when run, pasted in when shown."""

import re
import sys
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType

_BORROWED = re.compile(r'^\w+ = borrow\(\s*__file__,\s*"(.+)",?\s*\)\.\w+$', re.MULTILINE)
_IMPORT = re.compile(r"(import|from) [\w.]+[\w., ]*")


def borrow(here: str, relative: str) -> ModuleType:
    """The Python file at a path relative to the file `here`, run only once."""
    path = (Path(here).parent / relative).resolve()
    name = f"exercise:{path}"
    if name not in sys.modules:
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


def assemble(path: Path) -> str:
    """The file's text, with each `name = borrow(__file__, "...").name` line replaced by that
    file, and all their imports gathered at the top."""
    lines = _pasted(path.resolve(), set()).splitlines()
    if not any(line.startswith(f"from {__name__} ") for line in lines):
        return "\n".join(lines) + "\n"
    imports = {line for line in lines if _IMPORT.fullmatch(line) and __name__ not in line}
    standard = {line for line in imports if re.split("[ .]", line)[1] in sys.stdlib_module_names}
    groups = [
        "\n".join(sorted(group, key=lambda line: (line.startswith("from"), line)))
        for group in (standard, imports - standard)
    ]
    body = "\n".join(line for line in lines if not _IMPORT.fullmatch(line))
    text = "\n\n".join(groups).strip() + "\n\n\n" + body.strip()
    return re.sub(r"\n{4,}", "\n\n\n", text).strip() + "\n"


def _pasted(path: Path, seen: set[Path]) -> str:
    if path in seen:
        return ""
    seen.add(path)
    return _BORROWED.sub(
        lambda line: f"\n\n{_pasted((path.parent / line[1]).resolve(), seen)}\n\n",
        path.read_text(encoding="utf-8-sig"),
    )
