"""Where everything is kept: the system's usual folders, or the one that STUDY_HOME names."""

import os
from contextlib import suppress
from pathlib import Path

_FOR_OTHERS = 0o077
_CACHE_FILES = "derived-*"
_PREPARED = "prepared-functions"


class Home:
    """The paths of all of study's own files."""

    def __init__(self, data: Path, config: Path, cache: Path) -> None:
        self.data, self.config, self.cache = data, config, cache
        self.log = data / "progress.sqlite3"
        self.backups = data / "backups"
        # Says how much of the log the automatic backups hold.
        self.backed_up = data / "progress.backed-up"
        self.work = data / "work"
        self.machine = data / "machine.json"
        self.settings = config / "settings.toml"
        # The starters, references and checks made from functions in the notes.
        self.prepared = cache / _PREPARED
        # How far the shared folder has been read and written.
        self.synced = cache / "derived-sync.json"

    def snapshots(self) -> list[Path]:
        """The automatic backups, newest first."""
        return sorted(self.backups.glob("????-??-??*.json"), reverse=True)


def rated_here_file(log: Path) -> Path:
    """Lists this machine's ratings for a recovery, since backups do not say who gave which."""
    return log.with_suffix(".rated-here")


def find_home() -> Home:
    if named := os.environ.get("STUDY_HOME"):
        folder = Path(os.path.expanduser(named)).absolute()
        return Home(folder, folder, folder / "cache")
    # Deferred: it takes 10 ms, and only this needs it.
    from platformdirs import PlatformDirs

    folders = PlatformDirs("study", appauthor=False)
    return Home(folders.user_data_path, folders.user_config_path, folders.user_cache_path)


def make_private(home: Home) -> None:
    """Closes study's files to other users, and each of its folders that holds nothing else.

    The log is closed last, so that its mode says whether there is anything to do.
    """
    with suppress(OSError):
        if os.name == "nt" or (home.log.exists() and not home.log.stat().st_mode & _FOR_OTHERS):
            return
        own = {home.machine, home.settings, home.backed_up, rated_here_file(home.log)}
        own.update(home.snapshots(), home.cache.glob(_CACHE_FILES))
        own.update(home.data.glob("progress.sqlite3*"), home.data.glob("set-aside-????-??-??-*"))
        for mark in home.work.glob("*/.round"):
            own.update([mark.parent], mark.parent.rglob("*"))
        for folder in (home.backups, home.work, home.cache, home.config, home.data):
            if folder.is_dir() and own.issuperset(folder.iterdir()):
                own.add(folder)
        for path in sorted(own, key=lambda path: path == home.log):
            if path.exists() and not path.is_symlink():
                path.chmod(path.stat().st_mode & ~_FOR_OTHERS)


def clear_cache(folder: Path, but: str = "") -> None:
    """Deletes the cache's files, except those whose names start with `but`."""
    for file in folder.glob(_CACHE_FILES):
        if not (but and file.name.startswith(but)):
            file.unlink(missing_ok=True)
    delete_folder(folder / _PREPARED)


def delete_folder(folder: Path) -> None:
    if folder.is_dir():
        # Deferred: it takes 3 ms, and few commands delete anything.
        from shutil import rmtree

        rmtree(folder, ignore_errors=True)
