"""`grader list`: lists the bundled assignments."""

import argparse

from grader.assignment.loading import bundled_slugs, load_assignment


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """It takes none."""


def run(arguments: argparse.Namespace) -> int:
    assignments = [load_assignment(slug) for slug in bundled_slugs()]
    rows = [(one.slug, one.title, f"{len(one.checks)} checks", ", ".join(one.languages)) for one in assignments]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())
    return 0
