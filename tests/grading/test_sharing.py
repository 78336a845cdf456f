from study.grading.sharing import borrow


def test_two_chapters_may_have_modules_of_one_name(tmp_path):
    for chapter in "one", "two":
        (tmp_path / chapter / "shared").mkdir(parents=True)
        (tmp_path / chapter / "shared" / "data.py").write_text(f"NAME = {chapter!r}")
        (tmp_path / chapter / "checks.py").write_text("from .shared import data")
    for chapter in "one", "two":
        checks = borrow(__file__, str(tmp_path / chapter / "checks.py"))
        assert chapter == checks.data.NAME
        assert checks.data is borrow(checks.__file__, "shared/data.py")
