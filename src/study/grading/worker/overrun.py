"""Tells slow code from an endless loop, once its time is up."""

import ast
import time
from collections.abc import Sequence
from pathlib import Path
from types import FrameType

from study.grading.api.calls import call
from study.grading.problems import messages, problem_of
from study.grading.report import Problem
from study.grading.worker.error_messages import is_own
from study.grading.worker.hints.syntax_trees import nodes_around

_ENDLESS_ITERATORS = ("count(", "cycle(", "itertools.count(", "itertools.cycle(")


def overrun(frames: Sequence[tuple[FrameType, int]], path: Path, seconds: float) -> Problem:
    """Reports a timeout, as endless only if the code stayed long in one open-ended loop."""
    calls = [frame.f_locals for frame, _ in frames if frame.f_code is call.__code__]
    open_ended = any(
        _is_open_ended(node)
        for frame, line in frames
        if is_own(frame.f_code.co_filename, path)
        for node in nodes_around(frame.f_code.co_filename, line)
    )
    loading = any(frame.f_code.co_filename == str(path) for frame, _ in frames) and not calls
    in_this_call = time.process_time() - calls[0].get("started", 0) if calls else 0
    if open_ended and (loading or in_this_call > seconds / 2):
        return problem_of("timeout", seconds=seconds)
    if loading:
        return Problem("slow", messages.text("slow-top-level", seconds=seconds))
    if in_this_call > seconds / 2:
        return Problem("slow", messages.text("slow-call", seconds=seconds))
    return problem_of("slow", seconds=seconds)


def _is_open_ended(node: ast.AST) -> bool:
    counting = isinstance(node, ast.For) and ast.unparse(node.iter).startswith(_ENDLESS_ITERATORS)
    return counting or isinstance(node, ast.While)
