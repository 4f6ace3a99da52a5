import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.api.objects.wire_values import WireValues
from grader.running import events
from grader.running.hosted import frames
from grader.running.hosted.frames import FrameReader
from grader.running.object_calls import ProtocolError

quick = settings(derandomize=True, deadline=None, max_examples=150)
words = st.sampled_from(["ready", "wait", "value", "thrown", "ref", "type", "items", "values", "enum", "decimal"])
anything = st.recursive(
    st.none() | st.integers() | st.floats() | st.text() | words,
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(words, inner, max_size=4),
    max_leaves=12,
)


def read_all(chunks):
    reader, items = FrameReader(), []
    for chunk in chunks:
        reader.feed(chunk)
        items += iter(reader.take, None)
    return items


@quick
@given(st.binary(), st.text(), st.integers(1, 9))
def test_output_and_frames_survive_any_chunking(printed, logged, size):
    stream = printed.replace(b"\0", b"\0\n") + b"\0" + frames.encode("log", logged)
    *output, last = read_all(stream[start : start + size] for start in range(0, len(stream), size))
    assert (b"".join(output), last) == (printed, events.Log(logged))


@quick
@given(words, anything, anything)
def test_a_forged_frame_is_data_or_is_refused(tag, first, second):
    with suppress(ProtocolError):
        (frame,) = read_all([b"\0" + json.dumps([tag, first, second]).encode() + b"\n"])
        assert isinstance(frame, frames.Frame)


@pytest.mark.parametrize(
    "line", [b"[" * 100_000 + b"\n", b"x" * (frames.LONGEST_FRAME + 1), b'["score",100]\n', b"\xff\n"], ids=range(4)
)
def test_what_no_host_sends_is_refused(line):
    with pytest.raises(ProtocolError):
        read_all([b"\0" + line])


def test_values_are_bounded_in_depth():
    value = 1
    for handle in range(100):
        value = {"ref": handle, "type": "list", "items": [value]}
    with pytest.raises(ProtocolError):
        WireValues(None, None).decode(value)


@quick
@given(
    st.lists(st.sampled_from([b"Hi\n", b"\0\n", b'\0["wait",0]\n', b'\0["wait",25]\n', b'\0["ready"]\n'])),
    st.integers(0, 30),
)
def test_a_turn_that_is_taken_whole_is_what_its_pieces_would_be(pieces, most):
    reader, items = FrameReader(), []
    reader.feed(b"".join(pieces))
    while (turn := reader.take_turn(most)) or (item := reader.take()) is not None:
        assert not turn or len(turn[0]) <= most
        items += [*filter(None, turn[:1]), events.Wait(turn[1])] if turn else [item]
    assert items == read_all([b"".join(pieces)])
