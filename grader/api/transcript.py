"""What a student is shown of a run."""

from collections.abc import Sequence

from grader.compare.text import lines
from grader.result import Step
from grader.running.failures import ProgramFault
from grader.running.run import Reply

RUNAWAY_LINES = 6
MOST_STEPS = 400
LONGEST_LINE = 1000
CUT_SHORT = Step("remark", "and so on, until we stopped it")


def printed(reply: Reply) -> list[Step]:
    steps = [Step(stream, line[:LONGEST_LINE]) for stream, text in reply.said for line in lines(text)[:MOST_STEPS]]
    # How far a runaway got depends on the machine, and a Result must not.
    if isinstance(reply.ending, ProgramFault) and reply.ending.ran_away and len(steps) > RUNAWAY_LINES:
        return [*steps[:RUNAWAY_LINES], CUT_SHORT]
    return steps


def reply_at_fault(steps: Sequence[Step], latest: int, message: str) -> int:
    """Where to mark a dialogue whose check names no line: at the line that `message` quotes, or the only new one.

    Of several, we cannot tell which is wrong. The mark then goes to the input that they answer.
    """
    said = {at: steps[at].text.strip() for at in range(latest, len(steps)) if steps[at].kind in ("output", "log")}
    said = {at: text for at, text in said.items() if text}
    first_input = next((at for at, step in enumerate(steps) if step.kind == "input"), 0)
    prompts = {step.text.strip() for step in steps[:first_input]}
    quoted = [at for at, text in said.items() if any(f"{mark}{text}{mark}" in message for mark in "\"'")]
    new = [at for at, text in said.items() if text not in prompts]
    if quoted or len(new) == 1:
        return (quoted or new)[0]
    return latest - 1 if len(said) > 1 and latest and steps[latest - 1].kind == "input" else latest


def marked(steps: Sequence[Step], latest: int, wrong_line: str | None) -> tuple[Step, ...]:
    """Mark the wrong line; where none is named, the first thing of note from index `latest` on."""
    shown = list(steps)
    order = [*range(latest, len(shown)), *reversed(range(latest))]
    if wrong_line is None:
        found = [index for index in range(latest, len(shown)) if shown[index].text.strip()]
    else:
        wanted = wrong_line[:LONGEST_LINE]
        found = [index for index in order if shown[index].kind in ("output", "log") and shown[index].text == wanted]
        # In the output as a whole, a line may begin with a prompt, and go on after the input.
        printed = [index for index in order if shown[index].kind == "output" and shown[index].text]
        found = found or [index for index in printed if wanted.endswith(shown[index].text)]
    if found:
        shown[found[0]] = Step(shown[found[0]].kind, shown[found[0]].text, marked=True)
    if len(shown) > MOST_STEPS:
        end = max(found[0] + 10, MOST_STEPS) if found else len(shown)
        head, tail = shown[:20], shown[max(end - MOST_STEPS + 20, 20) : end]
        shown = [*head, Step("remark", f"{len(shown) - len(head) - len(tail)} lines are left out"), *tail]
    return tuple(shown)
