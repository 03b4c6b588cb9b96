"""A package changes all at once or not at all, and the user's files are never lost."""

import errno
import itertools
import os
import signal
from pathlib import Path

import pytest

from opspec.build import folder
from opspec.build.folder import PackageFolder, recover
from opspec.diagnostics import OpspecError

OLD = {"__init__.py": b"old\n", "a/kernels.py": b"a\n", "a/sm_90.store": b"\r\n", "b/x.py": b"b\n"}
NEW = {"__init__.py": b"new\n", "a/kernels.py": b"a\n", "c/x.py": b"c\n"}

KILLED_AT_A_STEP = """
import os, signal, sys
from pathlib import Path
from opspec.build.folder import PackageFolder

steps = iter(range(int(sys.argv[2]), -1, -1))
package = PackageFolder(Path(sys.argv[1]))
changes = ("open", "os.mkdir", "os.link", "os.rename", "os.remove", "os.rmdir", "ctypes.dlopen")
sys.addaudithook(lambda x, _: x in changes and not next(steps) and os.kill(os.getpid(), 9))
package.replace({files!r})
"""


def write(path, files, force=False):
    package = PackageFolder(path)
    package.refuse_losses(files, force)
    package.replace(files)


@pytest.fixture
def package(tmp_path):
    write(tmp_path / "package", OLD)
    return tmp_path / "package"


@pytest.fixture(params=["exchange", "two renames"])
def either_swap(request, monkeypatch):
    if request.param == "two renames":
        monkeypatch.setattr(folder, "_exchange", lambda *_: False)


def test_the_new_files_replace_the_old(package, snapshot, either_swap):
    untouched = (package / "a/kernels.py").stat().st_mtime_ns
    write(package, NEW)
    assert snapshot(package).items() - NEW.items() == {
        ("_manifest.txt", (package / "_manifest.txt").read_bytes())
    }
    assert not PackageFolder(package).differences(NEW)
    assert (package / "a/kernels.py").stat().st_mtime_ns == untouched
    assert not (package / "b").exists()
    assert list(package.parent.iterdir()) == [package]


def test_the_users_files_stay_the_same_files(package, tmp_path, either_swap):
    names = ["notes.md", "a/mine.py", "b/mine.py", "a/mine.store", "deep/sm_90.store"]
    (package / "deep").mkdir()
    (package / "empty").mkdir()
    (package / "link").symlink_to(tmp_path)
    for name in names:
        (package / name).write_text(name)
    before = [(package / name).stat().st_ino for name in names]
    write(package, NEW, force=True)
    assert [(package / name).stat().st_ino for name in names] == before
    assert (package / "link").readlink() == tmp_path and (package / "empty").is_dir()


@pytest.mark.parametrize("name", ["__init__.py", "a/kernels.py", "b/x.py"])
def test_an_edited_file_needs_force(package, name):
    (package / name).write_text("mine")
    with pytest.raises(OpspecError, match=f"edited.*{name}.*--force"):
        write(package, NEW)
    assert (package / name).read_text() == "mine"
    write(package, NEW, force=True)
    assert not PackageFolder(package).differences(NEW)


def test_a_file_that_was_never_written_is_not_overwritten_even_by_force(package):
    (package / "c").mkdir()
    (package / "c/x.py").write_text("mine")
    with pytest.raises(OpspecError, match=r"did not write.*c/x\.py"):
        write(package, NEW, force=True)


def test_a_link_in_place_of_an_ops_folder_is_not_written_through(package, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    (package / "c").symlink_to(tmp_path / "elsewhere")
    with pytest.raises(OpspecError, match="is a link"):
        write(package, NEW)
    assert not list((tmp_path / "elsewhere").iterdir())


def test_changed_line_ends_are_no_edit(package):
    for name in ("__init__.py", "_manifest.txt"):
        (package / name).write_bytes((package / name).read_bytes().replace(b"\n", b"\r\n"))
    assert not PackageFolder(package).differences(OLD)
    write(package, NEW)


def test_a_link_to_the_package_is_followed(package, tmp_path):
    (tmp_path / "link").symlink_to(package)
    write(tmp_path / "link", NEW)
    assert (tmp_path / "link").is_symlink() and (package / "c/x.py").exists()


def test_the_working_folder_is_not_swapped_away(package, monkeypatch):
    monkeypatch.chdir(package / "a")
    with pytest.raises(OpspecError, match="from outside"):
        write(package, NEW)


@pytest.mark.parametrize("fault", [KeyboardInterrupt(), OSError(errno.ENOSPC, "No space left")])
@pytest.mark.parametrize(
    ("method", "calls"), [("write_bytes", 0), ("write_bytes", 3), ("rename", 1)]
)
def test_a_failure_leaves_the_old_package(package, snapshot, monkeypatch, fault, method, calls):
    before, real, count = snapshot(package.parent), getattr(Path, method), itertools.count()

    def failing(*arguments):
        if next(count) == calls:
            raise fault
        return real(*arguments)

    monkeypatch.setattr(folder, "_exchange", lambda *_: False)
    monkeypatch.setattr(Path, method, failing)
    with pytest.raises(type(fault)):
        write(package, NEW)
    assert snapshot(package.parent) == before


def test_a_kill_between_two_renames_is_mended(package, snapshot):
    before = snapshot(package.parent)
    package.rename(package.with_name(".package.opspec-old"))
    recover(package)
    assert snapshot(package.parent) == before


def test_a_kill_at_any_step_leaves_one_whole_package(package, tmp_path, snapshot, python):
    one, other = tmp_path / "one", tmp_path / "other"
    one.mkdir(), other.mkdir()
    if not folder._exchange(one, other):
        pytest.skip("this file system cannot swap folders in one step")
    write(other, NEW)
    old, new, outcomes = snapshot(package), snapshot(other), []
    while not outcomes or outcomes[-1] != new:
        script = KILLED_AT_A_STEP.format(files=NEW)
        python(script, package, 2 * len(outcomes), status=-signal.SIGKILL)
        outcomes.append(snapshot(package))
        assert outcomes[-1] in (old, new)
        recover(package)
    assert len(outcomes) > 3
    assert sorted(os.listdir(tmp_path)) == ["one", "other", "package"]
