"""The flags that `plan`, `replay`, `chat` and `serve` share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from config.exam import Exam

_PANEL = "Length"


def _finite(value: float | None) -> float | None:
    # A range check lets NaN through.
    if value != value:
        raise typer.BadParameter("it is not a number.")
    return value


Questions = Annotated[
    int | None, typer.Option("--questions", min=1, help="Ask exactly this many.", rich_help_panel=_PANEL)
]
MaxQuestions = Annotated[
    int | None, typer.Option("--max-questions", min=1, help="Ask at most this many.", rich_help_panel=_PANEL)
]
Cost = Annotated[
    float | None,
    typer.Option(
        "--cost",
        min=0,
        max=1_000_000,
        callback=_finite,
        help="The cost of a question, in units of one wrong level.",
        rich_help_panel=_PANEL,
    ),
]
MeanQuestions = Annotated[
    float | None,
    typer.Option(
        "--mean-questions",
        min=1,
        max=1_000_000,
        callback=_finite,
        help="Find the cost that gives at most this mean length.",
        rich_help_panel=_PANEL,
    ),
]
Seed = Annotated[int | None, typer.Option("--seed", min=0, help="Make random draws repeat.")]


def with_length(
    exam: "Exam",
    questions: int | None = None,
    max_questions: int | None = None,
    cost: float | None = None,
    mean_questions: float | None = None,
) -> "Exam":
    """The test with these flags in place of whatever they contradict in its own `[length]`."""
    from config.errors import InputError, fault
    from config.measurement import Length
    from config.measurement_faults import measurement_faults

    adaptive = {"max_questions": max_questions, "cost": cost, "mean_questions": mean_questions}
    flags = {name: value for name, value in adaptive.items() if value is not None}
    if questions is None and not flags:
        return exam
    if questions is not None and flags:
        raise InputError(fault("measurement.exact_and_adaptive_flags"))

    replaced = {"stop", "questions"}
    if questions is not None:
        flags = {"questions": questions}
        replaced |= {"min_questions", *adaptive}
    elif cost is not None or mean_questions is not None:
        replaced |= {"cost", "mean_questions"}
    elif exam.length.stop == "short":
        replaced.remove("stop")
    least, most = exam.length.min_questions or 0, exam.length.max_questions
    if any(limit is not None and limit < least for limit in (max_questions, mean_questions)):
        replaced.add("min_questions")
    if mean_questions is not None and most is not None and most < mean_questions:
        replaced.add("max_questions")
    length = Length.model_validate(exam.length.model_dump(exclude=replaced) | flags)
    changed = exam.model_copy(update={"length": length})
    if faults := measurement_faults(changed):
        raise InputError(*faults)
    return changed


def refuse_overwriting(out: Path | None, *inputs: Path | None) -> None:
    """Stop before any work if `--out` is one of the files to read, or cannot be written."""
    from config.errors import InputError, fault

    if out is None:
        return
    if out.exists() and any(path and path.exists() and out.samefile(path) for path in inputs):
        raise InputError(fault("responses.out_is_input", source=str(out)))
    if out.is_dir() or not out.parent.is_dir():
        raise InputError(fault("responses.out_nowhere", source=str(out)))
