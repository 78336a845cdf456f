"""An error in a solution as a plain message, with the learner's own lines and none of ours."""

import linecache
import re
import sys
import traceback
from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path
from types import FrameType

from msgspec.structs import replace

from study.errors import StudyError
from study.grading.problems import frame_text, messages, problem_of
from study.grading.protocol import MEMORY_LIMIT
from study.grading.report import Problem

_MOST_FRAMES = 5
_PACKAGES = {"sklearn": "scikit-learn", "cv2": "opencv-python", "skimage": "scikit-image"}
_ASCII_FOR = {chr(code + 0xFEE0): chr(code) for code in range(0x21, 0x7F)} | dict(
    zip("。、“”‘’【】《》—−×\u3000\u00a0", ".,\"\"''[]<>--*  ", strict=True)
)


def explain(error: BaseException, path: Path) -> Problem:
    """What went wrong in the solution at `path`, and where."""
    if isinstance(error, SyntaxError) and error.filename and error.lineno:
        return _syntax(error, error.filename, error.lineno)
    if isinstance(error, MemoryError):
        # Whatever filled the memory is probably still held by these frames.
        traceback.clear_frames(error.__traceback__)
        problem = problem_of("memory", gigabytes=MEMORY_LIMIT >> 30)
    elif isinstance(error, SystemExit):
        problem = problem_of("exit", how="sys.exit")
    # No installation would mend a dotted name, such as numpy.nonsense.
    elif isinstance(error, ModuleNotFoundError) and error.name and "." not in error.name:
        problem = _missing_package(error.name)
    elif isinstance(error, NotImplementedError):
        problem = problem_of("unwritten")
    else:
        problem = Problem("exception", _summary(error))
    return locate(problem, traceback.walk_tb(error.__traceback__), path)


def locate(problem: Problem, frames: Iterable[tuple[FrameType, int]], path: Path) -> Problem:
    """Adds the learner's lines among the frames, which run from outermost to innermost."""
    places = [(frame.f_code.co_filename, line) for frame, line in frames]
    own = list(dict.fromkeys(place for place in places if is_own(place[0], path)))
    trace = [frame_text(*place, linecache.getline(*place)) for place in own]
    lines = [line for file, line in own if file == str(path)]
    return replace(
        problem, line=lines[-1] if lines else None, trace="\n".join(trace[-_MOST_FRAMES:])
    )


def is_own(file: str, path: Path) -> bool:
    """Whether the file is the solution or a module beside it, not a library installed there."""
    ours = Path(__file__).parents[1]
    return file == str(path) or (
        Path(file).is_relative_to(path.parent)
        and not any(Path(file).is_relative_to(p) for p in (sys.prefix, sys.base_prefix, ours))
        and Path(file).name != "checks.py"
    )


def missing_function(name: str, defined: Iterable[str]) -> Problem:
    import difflib  # Deferred: it would add 2 ms to every cold run.

    spellings = {other.lower(): other for other in defined}
    near = difflib.get_close_matches(name.lower(), spellings, n=1)
    advice = messages.text("misspelt", other=spellings[near[0]]) if near else None
    return problem_of("missing-function", name=name, advice=advice or messages.text("define-it"))


def broken_exercise(error: BaseException, folder: Path) -> Problem:
    if isinstance(error, MemoryError):
        return problem_of("memory", gigabytes=MEMORY_LIMIT >> 30)
    frames = traceback.extract_tb(error.__traceback__)
    places = [f" ({Path(f.filename).name}:{f.lineno})" for f in frames if str(folder) in f.filename]
    cause = str(error) if isinstance(error, StudyError) else _summary(error)
    return problem_of("broken-exercise", folder=folder, cause=cause + "".join(places[-1:]))


def _summary(error: BaseException) -> str:
    text = " ".join(str(error).split())[:300].encode(errors="replace").decode()
    return f"{type(error).__name__}: {text}" if text else type(error).__name__


def _syntax(error: SyntaxError, file: str, line: int) -> Problem:
    source = linecache.getline(file, line) or error.text or ""
    trace = frame_text(file, line, source)
    named = re.search(r"U\+([0-9A-F]{4})", error.msg)
    # In `range(3，5)` Python blames the number, and in `f("a”)` the string.
    suspects = chr(int(named[1], 16)) if named else source[(error.offset or 1) - 1 :][:2]
    if "unterminated string" in error.msg:
        suspects = "".join(re.findall("[“”‘’]", source))
    for character in suspects:
        if meant := _ASCII_FOR.get(character):
            fields = {"typed": character, "code": f"{ord(character):04X}", "meant": meant}
            return replace(problem_of("full-width", line=line, **fields), line=line, trace=trace)
    problem = problem_of("syntax", line=line, error=f"{type(error).__name__}: {error.msg}")
    return replace(problem, line=line, trace=trace)


def _missing_package(module: str) -> Problem:
    package = _PACKAGES.get(module, module)
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    if Path(sys.prefix, "pipx_metadata.json").exists():
        command = f"pipx inject study {package}"
    elif find_spec("pip"):
        command = f"{python} -m pip install {package}"
    else:
        command = f"uv pip install --python {python} {package}"
    return problem_of("missing-package", module=module, command=command)
