"""The entry point: prepares the process, and only then imports the command line."""

import gc
import io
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


def main() -> None:
    # By default the collector goes over a million imported events again and again, finding nothing.
    gc.set_threshold(50_000, 50, 100)
    grader = None
    if sys.argv[1:2] == ["submit"]:
        from study.grading.host.grader import Grader

        # The worker's import of NumPy is most of the wait, so it starts before ours.
        grader = Grader(preload=False)
        grader.warm()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # On Windows a pipe would otherwise get a code page that has no Chinese or maths.
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    if sys.platform == "win32":
        _turn_on_escape_codes()

    from study.cli.main import run

    status = run(sys.argv[1:], grader)
    gc.freeze()  # Spares the exit a last collection.
    sys.exit(status)


if __name__ == "__main__":
    main()
