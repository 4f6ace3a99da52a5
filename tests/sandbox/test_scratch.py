import os
import tempfile

import pytest

from grader.sandbox.scratch import Scratch, ScratchByName, cost_of, new_scratch, remove_abandoned

FILES = {"a.txt": b"one", "data/deep/b.txt": b"two" * 5000}


@pytest.fixture
def outside(tmp_path):
    folder = tmp_path / "outside"
    folder.mkdir(mode=0o750)
    (folder / "secret").write_text("kept")
    yield folder
    assert os.listdir(folder) == ["secret"]
    assert (folder / "secret").read_text() == "kept"
    assert folder.stat().st_mode & 0o777 == 0o750


@pytest.fixture
def scratch(tmp_path):
    (tmp_path / "scratch").mkdir()
    return Scratch(tmp_path / "scratch")


@pytest.mark.parametrize("kind", [Scratch, ScratchByName])
def test_files_go_in_come_out_and_are_counted(kind, scratch):
    scratch = kind(scratch.path)
    scratch.write(FILES)
    assert {name: scratch.read(name, 10**6) for name in FILES} == FILES
    assert scratch.read("a.txt", 2) == b"on"
    assert scratch.read("data", 9) is scratch.read("missing/file", 9) is None
    assert scratch.size(10**6) == cost_of(FILES)
    scratch.remove()
    assert not scratch.path.exists()


@pytest.mark.parametrize("name", ["../outside/secret", "/no/such/file", ""])
def test_a_name_must_stay_inside(scratch, outside, name):
    with pytest.raises(ValueError, match="inside"):
        scratch.read(name, 9)
    with pytest.raises(ValueError, match="inside"):
        scratch.write({name: b"x"})


def test_links_and_pipes_are_never_opened(scratch, outside):
    (scratch.path / "file").symlink_to(outside / "secret")
    (scratch.path / "folder").symlink_to(outside)
    os.mkfifo(scratch.path / "pipe")
    assert (scratch.path / "folder/secret").read_text() == "kept"
    for name in ("file", "folder/secret", "pipe", "pipe/file"):
        assert scratch.read(name, 9) is None
        with pytest.raises(OSError):
            scratch.write({name: b"changed"})
    assert scratch.size(10**6) == 3 * 4096
    scratch.empty()
    assert os.listdir(scratch.path) == []


def test_a_tree_deeper_than_any_path_is_over_the_limit_and_goes(scratch):
    folder = os.open(scratch.path, os.O_RDONLY)
    for _ in range(1500):
        os.mkdir("deeper", dir_fd=folder)
        parent, folder = folder, os.open("deeper", os.O_RDONLY, dir_fd=folder)
        os.close(parent)
    os.close(folder)
    assert scratch.size(10**9) > 10**9
    scratch.empty()
    assert os.listdir(scratch.path) == []


@pytest.mark.parametrize("first", ["size", "empty"])
def test_locked_folders_hide_nothing(scratch, first):
    scratch.write(FILES)
    for name in ("data/deep/b.txt", "data/deep", "data", "."):
        (scratch.path / name).chmod(0)
    if first == "size":
        assert scratch.size(10**6) == cost_of(FILES)
    scratch.empty()
    assert os.listdir(scratch.path) == []


def test_only_long_abandoned_folders_are_cleared_away(tmp_path, outside, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    old, fresh = new_scratch(), new_scratch()
    old.write(FILES)
    link = tmp_path / f"{old.path.name}-link"
    link.symlink_to(outside)
    for path in (old.path, link, outside):
        os.utime(path, (0, 0), follow_symlinks=False)
    remove_abandoned()
    assert (old.path.exists(), fresh.path.exists()) == (False, True)


@pytest.mark.parametrize(
    "change",
    [
        lambda top: (top / "a.txt").write_bytes(b"two"),
        lambda top: (top / "a.txt").unlink(),
        lambda top: (top / "a.txt").chmod(0),
        lambda top: (top / "data/deep/new").touch(),
        lambda top: (top / "data/deep").rename(top / "data/other"),
        lambda top: (top / "new").mkdir(),
    ],
)
def test_given_files_are_written_again_only_after_a_change(scratch, change):
    scratch.reset(FILES)
    first = (scratch.path / "a.txt").stat()
    scratch.reset(FILES)
    assert (scratch.path / "a.txt").stat().st_ctime_ns == first.st_ctime_ns
    change(scratch.path)
    scratch.reset(FILES)
    left = {path.relative_to(scratch.path).as_posix(): path for path in scratch.path.rglob("*")}
    assert left.keys() == {*FILES, "data", "data/deep"}
    assert {name: left[name].read_bytes() for name in FILES} == FILES
    assert left["a.txt"].stat().st_mode == first.st_mode
