"""An error in a solution as a plain message, with the learner's own lines and none of ours."""

import linecache
import re
import sys
from collections.abc import Iterable
from pathlib import Path
from types import FrameType

from msgspec.structs import replace

from study.grading import accidents
from study.grading.report import Problem
from study.language import tr

_MOST_FRAMES = 5
_PACKAGES = {"sklearn": "scikit-learn", "cv2": "opencv-python", "skimage": "scikit-image"}
_ASCII_FOR = {chr(code + 0xFEE0): chr(code) for code in range(0x21, 0x7F)} | dict(
    zip("。、“”‘’【】《》—−×\u3000\u00a0", ".,\"\"''[]<>--*  ", strict=True)
)


def explain(error: BaseException, path: Path) -> Problem:
    """What went wrong in the solution at `path`, and where."""
    import traceback

    if isinstance(error, SyntaxError) and error.filename and error.lineno:
        return _syntax(error, error.filename, error.lineno)
    if isinstance(error, MemoryError):
        # Whatever filled the memory is probably still held by these frames.
        traceback.clear_frames(error.__traceback__)
        problem = accidents.out_of_memory()
    elif isinstance(error, SystemExit):
        problem = accidents.exited("sys.exit")
    elif isinstance(error, ModuleNotFoundError) and _is_absent(error.name):
        problem = _missing_package(str(error.name))
    elif isinstance(error, NotImplementedError):
        problem = Problem(
            "unwritten",
            tr(
                "This part is not written yet: it still raises NotImplementedError.",
                "这部分还没有写：它仍然会抛出 NotImplementedError。",
            ),
        )
    else:
        problem = Problem("exception", _summary(error))
    return locate(problem, traceback.walk_tb(error.__traceback__), path)


def locate(problem: Problem, frames: Iterable[tuple[FrameType, int]], path: Path) -> Problem:
    """Adds the learner's lines among the frames, which run from outermost to innermost."""
    places = [(frame.f_code.co_filename, line) for frame, line in frames]
    own = list(dict.fromkeys(place for place in places if is_own(place[0], path)))
    trace = [accidents.frame_text(*place, linecache.getline(*place)) for place in own]
    lines = [line for file, line in own if file == str(path)]
    return replace(
        problem, line=lines[-1] if lines else None, trace="\n".join(trace[-_MOST_FRAMES:])
    )


def is_own(file: str, path: Path) -> bool:
    """Is it the solution or a module beside it? A library may be installed below it, too."""
    ours = Path(__file__).parents[1]
    return file == str(path) or (
        Path(file).is_relative_to(path.parent)
        and not any(Path(file).is_relative_to(p) for p in (sys.prefix, sys.base_prefix, ours))
        and Path(file).name != "checks.py"
    )


def missing_function(name: str, defined: Iterable[str]) -> Problem:
    import difflib

    spellings = {other.lower(): other for other in defined}
    message = tr(f"Your file does not define {name}.", f"你的文件里没有定义 {name}。")
    if near := difflib.get_close_matches(name.lower(), spellings, n=1):
        message += tr(
            f" It has {spellings[near[0]]}: is that a misspelling?",
            f"文件里有 {spellings[near[0]]}，是不是拼错了？",
        )
    else:
        message += tr(
            " Define it at the top level, outside any class or main guard.",
            "请在文件顶层定义它，不要放在类或 __main__ 判断里。",
        )
    return Problem("missing-function", message)


def untouched_starter() -> Problem:
    return Problem(
        "untouched",
        tr(
            "This is still the starter. Write your solution in it, save, and submit again.",
            "这还是起始代码。请写好解答并保存，然后再提交。",
        ),
    )


def broken_exercise(error: BaseException, folder: Path) -> Problem:
    import traceback

    if isinstance(error, MemoryError):
        return accidents.out_of_memory()
    frames = traceback.extract_tb(error.__traceback__)
    places = [f" ({Path(f.filename).name}:{f.lineno})" for f in frames if str(folder) in f.filename]
    cause = _summary(error) + "".join(places[-1:])
    return Problem(
        "broken-exercise",
        tr(f"The checks in {folder} could not run: {cause}", f"{folder} 中的检查无法运行：{cause}"),
    )


def _summary(error: BaseException) -> str:
    text = " ".join(str(error).split())[:300].encode(errors="replace").decode()
    return f"{type(error).__name__}: {text}" if text else type(error).__name__


def _syntax(error: SyntaxError, file: str, line: int) -> Problem:
    source = linecache.getline(file, line) or error.text or ""
    trace = accidents.frame_text(file, line, source)
    named = re.search(r"U\+([0-9A-F]{4})", error.msg)
    # In `range(3，5)` Python blames the number, and in `f("a”)` the string.
    suspects = chr(int(named[1], 16)) if named else source[(error.offset or 1) - 1 :][:2]
    if "unterminated string" in error.msg:
        suspects = "".join(re.findall("[“”‘’]", source))
    for character in suspects:
        if meant := _ASCII_FOR.get(character):
            message = tr(
                f"Line {line} has the full-width or typographic character '{character}' "
                f"(U+{ord(character):04X}) where Python needs a plain '{meant}'. Switch your "
                "input method to English and type it again.",
                f"第 {line} 行有全角或特殊字符「{character}」（U+{ord(character):04X}），"
                f"Python 只认半角的「{meant}」。请切换到英文输入法后重新输入。",
            )
            return Problem("full-width", message, line, trace)
    message = tr(
        f"Python cannot read line {line}. {type(error).__name__}: {error.msg}",
        f"第 {line} 行有语法错误。{type(error).__name__}: {error.msg}",
    )
    return Problem("syntax", message, line, trace)


def _is_absent(module: str | None) -> bool:
    """False for `import numpy.nonsense`, which no installation would mend."""
    return bool(module) and "." not in str(module)


def _missing_package(module: str) -> Problem:
    from importlib.util import find_spec

    package = _PACKAGES.get(module, module)
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    if Path(sys.prefix, "pipx_metadata.json").exists():
        command = f"pipx inject study {package}"
    elif find_spec("pip"):
        command = f"{python} -m pip install {package}"
    else:
        command = f"uv pip install --python {python} {package}"
    return Problem(
        "missing-package",
        tr(
            f"There is no module {module}. If it is your own, put it beside your solution. "
            f"If it is a package, add it with: {command}",
            f"找不到模块 {module}。如果是你自己写的，请把它放在解答文件旁边；"
            f"如果是第三方包，请运行：{command}",
        ),
    )
