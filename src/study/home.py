"""Where everything is kept: the system's usual folders, or the one that STUDY_HOME names."""

import os
from pathlib import Path
from typing import NamedTuple


class Home(NamedTuple):
    data: Path
    config: Path
    cache: Path

    @property
    def log(self) -> Path:
        return self.data / "progress.sqlite3"

    @property
    def backups(self) -> Path:
        return self.data / "backups"

    @property
    def work(self) -> Path:
        return self.data / "work"

    @property
    def machine(self) -> Path:
        return self.data / "machine.json"

    @property
    def settings(self) -> Path:
        return self.config / "settings.toml"

    def snapshots(self) -> list[Path]:
        """The automatic backups, newest first."""
        return sorted(self.backups.glob("????-??-??*.json"), reverse=True)


def find_home() -> Home:
    if named := os.environ.get("STUDY_HOME"):
        folder = Path(os.path.expanduser(named)).absolute()
        return Home(folder, folder, folder / "cache")
    from platformdirs import PlatformDirs

    folders = PlatformDirs("study", appauthor=False)
    return Home(folders.user_data_path, folders.user_config_path, folders.user_cache_path)


def clear_cache(folder: Path, but: str = "") -> None:
    for file in folder.glob("derived-*.sqlite3*"):
        if not (but and file.name.startswith(but)):
            file.unlink(missing_ok=True)
