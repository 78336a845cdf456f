"""The entry point: prepares the process, and only then imports the command line."""

import atexit
import gc
import io
import os
import sys

if sys.platform == "win32":
    import ctypes
    import msvcrt

    def _turn_on_escape_codes() -> None:
        """The old Windows console prints them as text until it is asked to obey them."""
        kernel, mode, virtual_terminal = ctypes.windll.kernel32, ctypes.c_ulong(), 0x0004
        for descriptor in (1, 2):
            handle = ctypes.c_void_p(msvcrt.get_osfhandle(descriptor))
            if kernel.GetConsoleMode(handle, ctypes.byref(mode)):
                kernel.SetConsoleMode(handle, mode.value | virtual_terminal)


def _end_process(finished_with: list[int]) -> None:
    """After a command has finished, skips the 8 ms in which Python would free every module."""
    if finished_with:
        for stream in filter(None, (sys.stdout, sys.stderr)):
            stream.flush()
        os._exit(finished_with[0])


def main() -> None:
    # By default the collector goes over all that is imported, or over a million events, again and
    # again, and finds nothing. Loading the app stays below this number of objects.
    gc.set_threshold(200_000, 50, 100)
    # Registered first, so that it runs after threads have ended and after every other clean-up.
    finished_with: list[int] = []
    atexit.register(_end_process, finished_with)
    grader = None
    if sys.argv[1:2] == ["submit"]:
        from study.grading.host.grader import Grader

        # The worker's import of NumPy is most of the wait, so it starts before ours.
        grader = Grader(preload=False)
        grader.warm(fork=True)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # On Windows a pipe would otherwise get a code page that has no Chinese or maths.
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    if sys.platform == "win32":
        _turn_on_escape_codes()

    from study.cli.main import run

    finished_with.append(run(sys.argv[1:], grader))
    sys.exit(finished_with[0])


if __name__ == "__main__":
    main()
