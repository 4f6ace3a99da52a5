import gzip
import os
import struct
import tarfile
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.errors import UsageError
from grader.intake.files import size_limits
from grader.intake.files.reading import read_nodes, read_submission
from grader.intake.files.tree import Node
from tests.intake.samples import CODE, SUFFIXES, tarred, texts, write, zipped

MAIN = {"Main.java": CODE}


@pytest.fixture
def read(tmp_path):
    return lambda files, **options: read_submission(write(tmp_path / "ada", files), SUFFIXES, **options)


def said(submission):
    return " ".join(submission.notes)


def test_a_clean_folder_or_file_needs_no_note(read, tmp_path):
    for submission in (read(MAIN), read_submission(tmp_path / "ada" / "Main.java", SUFFIXES, "ada")):
        assert (submission.student, texts(submission), submission.notes, submission.flags) == ("ada", MAIN, (), ())


def test_a_missing_path_is_a_wrong_call(tmp_path):
    with pytest.raises(UsageError, match="no file or folder"):
        read_submission(tmp_path / "nowhere", SUFFIXES)


def test_a_legacy_encoding_is_noted(read):
    submission = read({"Main.java": CODE.encode() * 4 + b'"I\x92m"\r\n\x1a'})
    assert texts(submission) == {"Main.java": CODE * 4 + '"I’m"\n'}
    assert submission.notes == (
        "Read Main.java as Windows-1252, which is a guess. If letters look wrong, name the right one with --encoding.",
    )


@pytest.mark.parametrize(
    ("name", "path"),
    [
        ("Main.java.txt", "Main.java"),
        ("Main.JAVA", "Main.java"),
        ("Main.java (1).TXT", "Main (1).java"),
        ("lab.ipynb.json", "lab.ipynb"),
        ("Main (1).java", "Main (1).java"),
        ("Main-2.java", "Main-2.java"),
        ("src\\Main.java", "src/Main.java"),
    ],
)
def test_names_end_in_the_real_suffix(read, name, path):
    assert texts(read({name: CODE})) == {path: CODE}


def test_two_files_of_one_name_are_both_kept(read):
    submission = read({"Main.java.txt": "old", "z.zip": zipped([("A.py", "one"), ("A.py", "two")]), **MAIN})
    assert texts(submission) == {**MAIN, "Main (2).java": "old", "z.zip/A.py": "one", "z.zip/A (2).py": "two"}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.zip", zipped(MAIN)),
        ("a.ZIP", zipped({"b.zip": zipped({"c.tgz": tarred(MAIN)})})),
        ("a.tar", tarred({"./Main.java": CODE}, "w")),
        ("a.tar.bz2", tarred(MAIN, "w:bz2")),
        ("a.tar.xz", tarred(MAIN, "w:xz")),
        ("really-a-tar.zip", tarred(MAIN)),
        ("really-a-zip.rar", zipped(MAIN)),
        ("Main.java.gz", gzip.compress(CODE.encode())),
        ("from-bluej.jar", zipped({**MAIN, "Main.class": b"\xca\xfe"})),
        ("no-suffix", zipped(MAIN)),
        ("mac.zip", zipped({**MAIN, "__MACOSX/._Main.java": b"\0\5", "._Main.java": b"\0", ".DS_Store": b"\0"})),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_archives_are_opened_in_memory(read, tmp_path, name, content):
    submission = read({name: content})
    assert (texts(submission), submission.flags) == (MAIN, ())
    assert os.listdir(tmp_path / "ada") == [name]


@pytest.mark.parametrize(
    ("name", "codec"), [("猜数字游戏", "gbk"), ("é", "utf-8"), ("Müller", "cp850"), ("Игра", "cp866")]
)
def test_names_in_a_zip_may_have_backslashes_or_an_unmarked_encoding(read, name, codec):
    stand_in = "X" * len(name.encode(codec))
    data = zipped({"src\\": "", f"src\\{stand_in}.java": CODE}).replace(stand_in.encode(), name.encode(codec))
    assert list(texts(read({"a.zip": data}))) == [f"src/{name}.java"]


def test_a_name_on_disk_that_is_not_utf8_becomes_text(read):
    assert list(texts(read({os.fsdecode(b"caf\xe9.py"): "x"}))) == ["café.py"]


def test_clutter_is_left_out_in_one_note(read):
    clutter = [".git/x.py", "node_modules/x.py", ".ipynb_checkpoints/a.ipynb", "env/pyvenv.cfg", "env/lib/x.py"]
    submission = read({**MAIN, "lib/a.jar": zipped({"Other.java": "x"}), **dict.fromkeys(clutter, "x")})
    assert texts(submission) == MAIN
    assert len(submission.notes) == 1
    assert "lib/a.jar" in said(submission)


def test_sources_in_a_build_folder_are_lost_only_as_copies(read):
    submission = read({"src/Main.java": CODE, "bin/Main.java": "stale", "out/Card.java": CODE, "bin/Main.class": "x"})
    assert list(texts(submission)) == ["out/Card.java", "src/Main.java"]
    assert "bin/Main.java" in said(submission)


def test_work_saved_at_the_top_of_a_virtual_environment_is_found(read):
    assert texts(read({"venv/pyvenv.cfg": "", "venv/game.py": "x", "venv/bin/a.py": "x"})) == {"venv/game.py": "x"}


def test_ignored_paths_leave_no_note_even_in_a_wrapper(read):
    kit = {"kit/checks.py": "x", "kit/tests/a.py": "x", "kit/game.py": "x", "kit/own/checks.py": "x"}
    submission = read({"a.zip": zipped(kit)}, ignore=["checks.py", "tests"])
    assert (list(texts(submission)), submission.notes) == (["kit/game.py", "kit/own/checks.py"], ())


def with_field(data, offset, layout, value):
    """Change one field of a zip's first directory record."""
    changed = bytearray(data)
    struct.pack_into(layout, changed, data.index(b"PK\x01\x02") + offset, value)
    return bytes(changed)


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("Main.class", b"\xca\xfe\xba\xbe", "Main.class (compiled code)"),
        ("shot.png", b"\x89PNG", "a picture"),
        ("lab.pdf", b"%PDF-1.4", "a PDF"),
        ("lab.docx", zipped({"word/document.xml": "x"}), "a Word file"),
        ("Main.java", " \n", "an empty file"),
        ("Main.java", "{\\rtf1\\ansi class Main {}}", "rich text"),
        ("Main.java", zipped({"word/document.xml": "x"}), "a Word file"),
        ("Main.java", bytes(range(256)), "not a text file"),
        ("lab.rar", b"Rar!\x1a\x07\0", "RAR"),
        ("lab.zip", zipped(MAIN)[:40], "damaged"),
        ("lab.tar.gz", tarred(MAIN)[:40], "damaged"),
        ("lab.zip", zipped({}), "empty"),
        ("lab.zip", with_field(zipped(MAIN), 8, "<H", 1), "password"),
        ("lab.zip", with_field(zipped(MAIN), 10, "<H", 12), "compression method"),
        ("lab.zip", with_field(zipped({"Main.java": " " * 10**6}), 24, "<I", 5), "damaged"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_with_nothing_usable_the_student_learns_what_to_hand_in(read, name, content, expected):
    submission = read({name: content})
    assert submission.files == ()
    assert expected in submission.nothing_usable
    assert "Hand in your .ipynb, .java or .py files" in submission.nothing_usable


def test_links_and_pipes_are_never_opened(read, tmp_path):
    write(tmp_path, {"other/Secret.java": "secret", "ada/Main.java": CODE})
    (tmp_path / "ada/Link.java").symlink_to(tmp_path / "other/Secret.java")
    (tmp_path / "ada/folder").symlink_to(tmp_path / "other")
    os.mkfifo(tmp_path / "ada/Pipe.java")
    link = zipfile.ZipInfo("Z.java")
    link.external_attr = 0o120777 << 16
    links = {"S.java": (tarfile.SYMTYPE, "../other/Secret.java"), "H.java": (tarfile.LNKTYPE, "S.java")}
    submission = read({"a.zip": zipped([(link, "../other/Secret.java")]), "b.tgz": tarred(links)})
    assert texts(submission) == MAIN
    assert "and 3 more: it is a link" in said(submission)
    assert "Pipe.java: it is not an ordinary file" in said(submission)


@pytest.mark.parametrize("path", ["../X.java", "/tmp/X.java", "a/../../X.java", "..\\X.java", "C:\\X.java"])
@pytest.mark.parametrize("pack", [zipped, tarred])
def test_a_path_that_leaves_the_archive_is_refused(read, pack, path):
    submission = read({"a.zip": pack({path: "x", **MAIN})})
    assert texts(submission) == MAIN
    assert "leaves the archive" in said(submission)
    assert submission.flags


def nested(times):
    return zipped({"inner.zip": nested(times - 1)} if times > 1 else {"X.java": "x"})


@pytest.mark.parametrize(
    ("make", "expected"),
    [
        (lambda: nested(size_limits.ARCHIVE_DEPTH + 1), "3 archives inside each other"),
        (lambda: zipped({"a/" * 2000 + "X.java": "x"}), "40 folders inside each other"),
        (lambda: with_field(zipped({"X.java": "x"}), 24, "<I", 2**31), "16 MB for a source file"),
        (lambda: with_field(zipped({"zeros.bin": "x"}), 24, "<I", 2**31), "200 MB"),
        (lambda: gzip.compress(bytes(size_limits.MB)) * 5000, "unpacks past the limit of 200 MB"),
        (lambda: zipped({f"{n}.txt": "" for n in range(size_limits.FILES + 1)}), "50,000 files"),
    ],
)
def test_an_archive_past_a_limit_costs_only_itself(read, make, expected):
    submission = read({**MAIN, "bomb.zip": make()})
    assert texts(submission) == MAIN
    assert expected in said(submission)
    assert len(said(submission)) < 300


def test_sources_together_are_limited_in_number_and_size():
    many = read_nodes([Node(f"{n}.py", 1, lambda: b"x") for n in range(2500)], SUFFIXES, "ada")
    assert (len(many.files), "2,000 source files" in said(many)) == (2000, True)
    large = read_nodes([Node(f"{n}.py", 15 * size_limits.MB, lambda: b"x") for n in range(5)], SUFFIXES, "ada")
    assert (len(large.files), "32 MB" in said(large)) == (2, True)


@settings(derandomize=True, deadline=None, max_examples=600)
@given(
    st.sampled_from(
        [zipped(MAIN), tarred(MAIN, "w")[:1024], tarred(MAIN), tarred(MAIN, "w:xz"), tarred(MAIN, "w:bz2")]
    ),
    st.lists(st.tuples(st.integers(0, 600), st.integers(0, 255)), max_size=4),
)
def test_a_corrupted_archive_gives_files_or_a_reason(archive, damage):
    data = bytearray(archive)
    for place, byte in damage:
        data[place % len(data)] = byte
    submission = read_nodes([Node("a.zip", len(data), lambda: bytes(data))], SUFFIXES, "ada")
    assert bool(submission.files) != bool(submission.nothing_usable)


def test_what_a_c_build_leaves_behind_is_neither_source_nor_data(tmp_path):
    program = "int main(void) { return 0; }\n"
    work = {"game.c": program, "game.h": "int f(void);\n", "scores.out": "7\n"}
    built = dict.fromkeys(["a.out", "game", "game.o", "game.exe", "x64/Debug/game.pdb"], b"\x7fELF\x02\x01\0")
    probes = dict.fromkeys(["cmake-build-debug/probe.c", "b/CMakeFiles/3.28/CMakeCCompilerId.c", ".vs/x.c"], program)
    submission = read_submission(write(tmp_path / "ada", work | built | probes), {".c", ".h"})
    assert ([*texts(submission)], [*submission.data], submission.flags) == (["game.c", "game.h"], ["scores.out"], ())
    nothing = read_submission(write(tmp_path / "bo", built), {".c", ".h"})
    assert "a.out (compiled code)" in nothing.nothing_usable
