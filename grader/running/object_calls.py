"""The interface for making and calling a program's objects, which only a hosted program has."""

from abc import abstractmethod
from collections.abc import Mapping

from grader.errors import GraderFault
from grader.running.chance import Chance
from grader.running.run import Reply, Run, Session
from grader.running.run_script import Script


class ProtocolError(Exception):
    """The program's process sent something that no host of ours would."""


class RunWithObjects(Run):
    """A run with objects takes the requests of the host protocol, and lasts until it is stopped."""

    millis: int
    """The time on the run's clock."""

    @abstractmethod
    def post(self, *request: object) -> None:
        """Queue a request, which goes out with the next step."""

    @abstractmethod
    def step(self, who: str, *, ours: bool = False) -> Reply:
        """A step that is `ours` only carries values, so its time is not the student's."""

    @abstractmethod
    def post_encoded(self, data: bytes) -> None:
        """Queue requests that a script holds."""

    @abstractmethod
    def script(self) -> Script:
        """Return the requests so far, with their replies."""


class SessionWithObjects(Session):
    """A session with objects can also start a run in which no program is launched, for calls."""

    @abstractmethod
    def start_objects(self, chance: Chance, files: Mapping[str, bytes]) -> RunWithObjects: ...


def with_objects(session: Session) -> SessionWithObjects:
    if not isinstance(session, SessionWithObjects):
        raise GraderFault(f"The check calls objects, but a {session.language.title} program can only be run whole.")
    return session
