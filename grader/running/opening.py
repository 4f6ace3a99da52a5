"""Chooses how a build is run. Nothing above this folder needs to know."""

from grader.languages.language import Build, Language, Toolchain
from grader.languages.terminal import TerminalToolchain
from grader.running.hosted.connection import Host
from grader.running.hosted.run import HostSession
from grader.running.run import Session
from grader.sandbox.isolation import Isolation
from grader.sandbox.limits import Limits


def open_session(
    build: Build,
    language: Language,
    toolchain: Toolchain,
    isolation: Isolation,
    limits: Limits,
    asked_for: tuple[str, ...],
) -> Session:
    """No process starts before the first run. The caller closes the session."""
    if isinstance(toolchain, TerminalToolchain):
        from grader.running.terminal.run import TerminalSession

        return TerminalSession(build, language, toolchain.host_command(limits), isolation, limits, asked_for)
    host = Host(toolchain.host_command(limits), isolation, limits, build.payload)
    return HostSession(build, language, host, asked_for)
