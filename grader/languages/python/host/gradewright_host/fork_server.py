"""The host's side of a fork server: one started Python, of which each host is a fork. See sandbox/fork_server.py.

The server learns nothing about its hosts. Each one gets its folder and its confinement after the fork, on a channel of
its own, and its student's work after that.
"""

from __future__ import annotations

import _socket
import ctypes
import gc
import marshal
import os
from os import _exit

from .confinement import filter_installer

_NEW_PID_NAMESPACE, _PIDFD_OPEN = 0x20000000, 434
_LIBC = ctypes.CDLL(None)
_LONGEST_ORDER = 65536
_DESCRIPTOR_BYTES = 4


def await_fork(*, in_namespaces: bool) -> None:
    """Serve until the grader is gone. Only a new host returns, confined, and with its own standard streams."""
    requests = _socket.socket(fileno=os.dup(0))
    own_namespace = _call("syscall", _PIDFD_OPEN, os.getpid(), 0) if in_namespaces else None
    hosts: dict[bytes, int] = {}
    gc.freeze()
    while True:
        number, (channel,) = _receive(requests, 32)
        if number in hosts:  # Not before the grader asks, so that no other process can have taken its id.
            os.waitpid(hosts.pop(number), 0)
        elif pid := _fork(own_namespace):
            hosts[number] = pid
        else:
            requests.close()
            return _become_host(_socket.socket(fileno=channel))
        os.close(channel)


def _fork(own_namespace: int | None) -> int:
    if own_namespace is None:
        return os.fork()
    _call("unshare", _NEW_PID_NAMESPACE)
    if pid := os.fork():
        _call("setns", own_namespace, _NEW_PID_NAMESPACE)
    else:
        os.close(own_namespace)
    return pid


def _become_host(channel: _socket.socket) -> None:
    try:
        channel.send(b"forked")  # The kernel adds our process id, as the grader sees it.
        order, descriptors = _receive(channel, _LONGEST_ORDER)
        environment, calls, program = marshal.loads(order)
        for place, descriptor in enumerate(descriptors):
            os.dup2(descriptor, place)
            os.close(descriptor)
        os.environ.update(environment)
        for call in calls:
            _call(*call)
        filter_installer(program)()
        channel.send(b"confined")
        channel.close()
    except BaseException:
        _exit(1)


def _receive(channel: _socket.socket, most: int) -> tuple[bytes, list[int]]:
    message, attached, _, _ = channel.recvmsg(most, _socket.CMSG_SPACE(3 * _DESCRIPTOR_BYTES))
    if not message:
        _exit(0)
    return message, list(memoryview(attached[0][2]).cast("i"))


def _call(function: str, *arguments: int | bytes) -> int:
    answer: int = getattr(_LIBC, function)(*(ctypes.c_long(one) if isinstance(one, int) else one for one in arguments))
    if answer < 0:
        raise OSError(f"{function} failed")
    return answer
