"""How much of one student's work is read. docs/lms.md states these numbers."""

from dataclasses import dataclass

MB = 1024 * 1024

SOURCE_BYTES = 16 * MB
ALL_SOURCE_BYTES = 32 * MB
UNPACKED_BYTES = 200 * MB
SOURCE_FILES = 2_000
FILES = 50_000
ARCHIVE_DEPTH = 3
FOLDER_DEPTH = 40
DATA_FILES, DATA_BYTES = 100, 4 * MB
WRITTEN_FILES, WRITTEN_BYTES = 20, 50 * MB


class Unreadable(Exception):
    """One file or archive cannot be read. The message completes "Did not read NAME: ..."."""


class Unopened(Unreadable):
    """The fault is this machine's, such as a right that the account lacks. The file itself may be sound."""


@dataclass
class ReadingQuota:
    """What is left for one submission. Its archives share it, so that many small bombs cost no more than one."""

    unpacked_bytes: int = UNPACKED_BYTES
    files: int = FILES

    def take_bytes(self, count: int) -> None:
        if count > self.unpacked_bytes:
            raise Unreadable(f"it unpacks past the limit of {UNPACKED_BYTES // MB} MB")
        self.unpacked_bytes -= count

    def take_files(self, count: int) -> None:
        if count > self.files:
            raise Unreadable(f"it is past the limit of {FILES:,} files")
        self.files -= count
