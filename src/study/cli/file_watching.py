"""Waiting for a file to be saved."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import watchfiles


def saves(path: Path) -> Iterator[None]:
    """Yields at once, and then whenever the file holds something new."""
    path = path.resolve()
    # The folder is watched because editors often save by renaming. The timeout covers a save made
    # before watching began, and drives that send no notice.
    changes = watchfiles.watch(
        path.parent,
        recursive=False,
        watch_filter=lambda _, changed: Path(changed).name == path.name,
        step=20,
        rust_timeout=500,
        yield_on_timeout=True,
    )
    last = None
    while True:
        with suppress(FileNotFoundError):
            if (saved := path.read_bytes()) != last and (saved or last is None):
                last = saved
                yield
        next(changes)
