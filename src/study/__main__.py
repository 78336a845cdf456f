"""The entry point: what has to happen before the command line is even imported."""

import gc
import io
import sys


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

    from study.cli.main import run

    status = run(sys.argv[1:], grader)
    gc.freeze()  # Spares the exit a last collection.
    sys.exit(status)


if __name__ == "__main__":
    main()
