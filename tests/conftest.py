import pytest
from hypothesis import settings

from study.language import use_language

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def study_home(tmp_path, monkeypatch):
    """Keeps every test away from a real user's data, and in English unless it asks."""
    home = tmp_path / "home"
    monkeypatch.setenv("STUDY_HOME", str(home))
    monkeypatch.setenv("STUDY_LANG", "en")
    use_language("en")
    return home
