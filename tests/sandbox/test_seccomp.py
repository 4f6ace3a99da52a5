"""The compiled programs, read as the kernel reads them: the only way to try another processor's, or a grave call."""

import errno
import struct

import pytest

from grader.sandbox.seccomp import host_filter, run_filter
from grader.sandbox.syscalls import architecture

ALLOW, KILL = 0x7FFF0000, 0x80000000
THREAD, FORK, NEW_USER_NAMESPACE = 0x3D0F00, 0x1200011, 0x10000000
NEVER = {
    "x86_64": {"mount": 165, "unshare": 272, "keyctl": 250, "add_key": 248, "bpf": 321, "process_vm_writev": 311},
    "aarch64": {"mount": 40, "unshare": 97, "keyctl": 219, "add_key": 217, "bpf": 280, "process_vm_writev": 271},
}
NEVER_ON_EITHER = {"io_uring_setup": 425, "clone3": 435, "openat2": 437, "fchmodat2": 452, "a future call": 999}

pytestmark = pytest.mark.parametrize("machine", NEVER)


def verdict(program, audit, number, *arguments):
    call = struct.pack("=IIQ6Q", number, audit, 0, *arguments, *[0] * (6 - len(arguments)))
    code = list(struct.iter_unpack("=HBBI", program))
    at = held = 0
    while True:
        operation, if_true, if_false, value = code[at]
        at += 1
        match operation:
            case 0x20:
                (held,) = struct.unpack_from("=I", call, value)
            case 0x54:
                held &= value
            case 0x15:
                at += if_true if held == value else if_false
            case _:
                assert operation == 0x06
                return value


def allows(program, machine, name, *arguments):
    table = architecture(machine)
    return verdict(program, table.audit, table.numbers[name], *arguments) == ALLOW


def test_what_is_not_named_does_not_exist(machine):
    table = architecture(machine)
    program = host_filter(table, pid=2, forks=True)
    x32_socket = 0x40000000 | table.numbers["socket"]
    for number in [*NEVER[machine].values(), *NEVER_ON_EITHER.values(), x32_socket]:
        assert verdict(program, table.audit, number) == 0x50000 | errno.ENOSYS


def test_a_call_in_32_bit_mode_ends_the_process(machine):
    i386 = 0x40000003
    assert verdict(host_filter(architecture(machine), pid=2, forks=False), i386, 3) == KILL


def test_only_a_host_that_forks_may_and_its_runs_may_not(machine):
    table = architecture(machine)
    forking, single = (host_filter(table, pid=2, forks=forks) for forks in (True, False))
    programs = (forking, single, run_filter(table))
    assert [allows(program, machine, "clone", FORK) for program in programs] == [True, False, False]
    for program in programs:
        assert allows(program, machine, "clone", THREAD)
        assert not allows(program, machine, "clone", FORK | NEW_USER_NAMESPACE)


def test_a_host_signals_only_itself(machine):
    program = host_filter(architecture(machine), pid=77, forks=False)
    assert [pid for pid in (0, 1, 77, 78, 2**64 - 1, 2**64 - 77) if allows(program, machine, "kill", pid)] == [77]


def test_high_bits_do_not_disguise_typing_into_the_terminal(machine):
    program = host_filter(architecture(machine), pid=2, forks=False)
    assert allows(program, machine, "ioctl", 0, 0x5401)
    assert not allows(program, machine, "ioctl", 0, 0x5401 << 32 | 0x5412)
