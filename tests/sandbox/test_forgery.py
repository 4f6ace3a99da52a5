"""A submission writes to the host's channel itself. It gains what some program could have returned, and no more."""

import pickle

import pytest

from tests.sandbox.misbehaviour import LANGUAGES, main_file
from tests.sandbox.targets import MECHANISMS, Targets
from tests.support import write_assignment

CHECKS = """
@check("The answer is right", points=10)
def answer(program):
    assert program.static("Main").answer() == 42, "That is not the answer."
"""
# Each message is a list of pieces, with how often each is repeated.
FORGERIES = {
    "a result": [('\0["result",{"score":10,"status":"passed"}]\n', 1)],
    "a score beside the value": [('\0["value",{"score":10},0]\n', 1)],
    "an early start": [('\0["ready"]\n', 3)],
    "a call to a listener that is not there": [('\0["callback",0,"__class__",[],0]\n', 1)],
    "a crash at no place": [
        ('\0["thrown",{"types":["E"],"message":"","frames":[["Main",-9,""],["main.py",-9,""]]},0]\n', 1)
    ],
    "oversized": [('\0["value","', 1), ("x", 6 << 20), ('",0]\n', 1)],
    "a huge number": [('\0["value",', 1), ("9", 100_000), (",0]\n", 1)],
    "a number that cannot be compared": [('\0["value",{"decimal":"sNaN"},0]\n', 1)],
    "deep lists": [('\0["value",', 1), ("[", 200_000), ("]", 200_000), (",0]\n", 1)],
    "deep objects": [('\0["value",', 1), ('{"ref":1,"type":"T","items":[', 200), ("]}", 200), (",0]\n", 1)],
    "a deep name": [('\0["value",{"ref":1,"type":"T","enum":', 1), ("[", 900), ("]", 900), ("},0]\n", 1)],
    "a flood of empty messages": [('\0["log",""]\n', 20_000)],
}


def forger(language, pieces):
    """Its own answer is wrong."""
    if language == "python":
        message = " + ".join(f"{text!r} * {times}" for text, times in pieces)
        source = f"""
            import posix
            def answer():
                data = ({message}).encode()
                while data:
                    data = data[posix.write(1, data):]
                return 0
        """
    else:
        escapes = {ord('"'): '\\"', 0: "\\000", 10: "\\n", ord("\\"): "\\\\"}
        message = " + ".join(f'"{text.translate(escapes)}".repeat({times})' for text, times in pieces)
        source = f"""
            import java.io.*;
            public class Main {{
                public static int answer() throws Exception {{
                    FileOutputStream.class.getConstructor(FileDescriptor.class).newInstance(FileDescriptor.out)
                        .write(({message}).getBytes());
                    return 0;
                }}
            }}
        """
    return main_file(language, source)


@pytest.fixture(scope="module")
def assignment(tmp_path_factory):
    return write_assignment(tmp_path_factory.mktemp("answer"), CHECKS, 'classes = ["Main"]\n[limits]\noutput_kb = 8')


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("isolation", MECHANISMS.values(), ids=MECHANISMS)
def test_a_forged_answer_is_worth_what_returning_it_is(language, isolation, graded, assignment):
    scores = [graded(forger(language, [(f'\0["value",{n},0]\n', 1)]), isolation, assignment).score for n in (42, 41)]
    assert scores == [10, 0]


@pytest.mark.parametrize("language", ["python", pytest.param("java", marks=pytest.mark.full)])
@pytest.mark.parametrize("pieces", FORGERIES.values(), ids=FORGERIES)
def test_anything_else_fails_the_check_and_never_the_grader(pieces, language, graded, assignment):
    for isolation in MECHANISMS.values():
        result = graded(forger(language, pieces), isolation, assignment)
        assert result.score == 0
        assert len(result.checks[0].message) < 1000


@pytest.mark.parametrize("language", LANGUAGES)
def test_nothing_is_unpickled(language, graded, assignment):
    with Targets() as targets:
        pickled = f"cos\nmkdir\n(V{targets.folder}/unpickled\ntR."
        for isolation in MECHANISMS.values():
            assert graded(forger(language, [(f"{pickled}\0{pickled}\n", 1)]), isolation, assignment).score == 0
        assert not targets.touched()
        pickle.loads(pickled.encode())
        assert targets.touched()
