"""Converts the class state and the students' records of a results folder that 0.2.0 or an earlier release wrote."""

from typing import Any

from grader.migrations.flags import add_flag_kinds


def upgrade_class_state(state: Any) -> None:
    """In place. The options of the last run become the remembered ones, so that a plain rerun moves no mark."""
    add_flag_kinds(state)
    state["attempt"] = state.get("attempt") or "latest"
    for line in state.get("lines", [])[:1]:
        key = line.get("key", {})
        state["seed"], state["language"] = key.get("seed", 0), key.get("language")


def upgrade_record(record: Any) -> None:
    """In place. The time that counted for the student becomes that of the work which was graded."""
    add_flag_kinds(record)
    # These were grades without their files and times. The next run reads those attempts again.
    record["others"] = []
    if isinstance(hand_in := record.get("hand_in"), dict):
        hand_in["time"] = record.get("line", {}).get("submitted_at")
        # Up to 0.1.1 no written work was kept, and 0.2.0 went on accepting marks that were made without it.
        hand_in["marked_by_code"] = True
