"""A student's program, as a check sees it."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from grader.api.methods.expectations import Expectations
from grader.api.reference.reference_calls import expect_function, expect_object
from grader.api.reference.reference_output import OutputComparison, expect_as_recorded, observed_printing
from grader.api.run_inputs import Files, text_of, typed_lines, words
from grader.api.some import Some, is_drawn


class Program(Expectations):
    """A student's built program, which a check runs, calls and reads. Each check gets one of its own.

    Here it is held to the model answer. Its other methods are in its bases, one for each subject.
    """

    def prints_as_reference(
        self,
        *inputs: object,
        main: str | None = None,
        args: Iterable[object] = (),
        files: Files | None = None,
        stdin: str | None = None,
        writes: Iterable[str] = (),
        errors: bool = False,
        exit_code: bool = False,
        part_marks: bool = False,
    ) -> Any:
        """Fail unless it prints what the reference printed, turn by turn, and writes the files named as that did.

        Gives the `Console` of the last case that was played.
        """
        main, writes, console = self._main(main), words(writes, "writes"), None
        given = [list(inputs), args if isinstance(args, str | Some) else list(args), files]
        for lines, arguments, held in self._reference.cases({"main": main}, given):
            typed = typed_lines(lines, drawn=is_drawn(given))
            text = None if stdin is None else text_of(stdin, held, self._built.data)
            case = OutputComparison(
                main, typed, words(arguments, "args"), self._files(held), text, writes, errors, exit_code
            )
            start = partial(self.run, main=main, args=case.args, files=held, stdin=stdin, ahead=typed)
            observe = partial(observed_printing, case, start, self._built.session.language)
            expected = self._reference.recall(case.inputs, observe, shared=part_marks)
            console = expect_as_recorded(case, expected, start, self._built.strictness, part_marks=part_marks)
        return console

    def returns_as_reference(
        self,
        owner: str,
        function: str,
        *arguments: object,
        files: Files | None = None,
        argument_changes: str | None = None,
        **keywords: object,
    ) -> Any:
        """Start afresh, call a static function, and fail unless it returns and changes what the reference's did.

        Where that does both, `argument_changes` says whether the change is "required" or "ignored".
        """
        return expect_function(
            self._reference, owner, function, arguments, keywords, self._files(files), argument_changes
        )

    def acts_as_reference(
        self,
        name: str,
        /,
        *calls: object,
        new: Iterable[object] = (),
        after_each: Iterable[object] = (),
        argument_changes: str | None = None,
    ) -> None:
        """Make an object of the arguments `new`, and fail unless it answers each call as the reference's did."""
        self._declared(name)
        expect_object(self._reference, name, list(new), calls, list(after_each), argument_changes)
