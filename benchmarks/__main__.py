"""python -m benchmarks [PART ...] prints the tables of docs/performance.md."""

import argparse
import platform
import tempfile
from functools import partial
from pathlib import Path

import psutil

from benchmarks import against_peers, at_scale, desk, for_a_student, similar, suites
from grader.languages.registry import prepare, toolchain_versions
from grader.sandbox.isolation import choose_isolation

PARTS = {
    "java": partial(against_peers.peers, "java"),
    "python": partial(against_peers.peers, "python"),
    "c": partial(against_peers.peers, "c"),
    "assignments": at_scale.assignments,
    "suites": suites.suites,
    "sandbox": at_scale.sandbox,
    "rerun": at_scale.rerun,
    "scale": at_scale.scale,
    "desk": desk.desk,
    "similar": similar.similar,
    "check": for_a_student.check,
    "watch": for_a_student.watch,
    "runaways": for_a_student.runaways,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks")
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)} (default: all)")
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - PARTS.keys():
        parser.error(f"there is no part named {min(unknown)}")
    prepare({".java", ".py"})
    versions = toolchain_versions(["java", "python", "c"])
    print(f"{platform.system()} {platform.machine()}, {psutil.cpu_count()} cores, {versions}")
    print(f"Isolation: {choose_isolation(required=True).name}. Medians of {arguments.repeats}, with least and most.")
    for name in arguments.parts or PARTS:
        print(f"\n## {name}\n", flush=True)
        with tempfile.TemporaryDirectory(prefix="gradewright-bench-") as folder:
            for index, row in enumerate(PARTS[name](Path(folder), arguments.repeats)):
                print(
                    f"| {' | '.join(map(str, row))} |" + (f"\n|{'---|' * len(row)}" if index == 0 else ""), flush=True
                )


main()
