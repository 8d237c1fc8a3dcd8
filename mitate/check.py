"""`mitate check`: read a test, and list what it holds and what could not be used."""

import json
from typing import Annotated, Any

import typer

from config.errors import Fault
from config.exam import Exam
from config.readers import Reading, load_exam

app = typer.Typer()


def _as_json(reading: Reading) -> dict[str, Any]:
    def told(faults: tuple[Fault, ...]) -> list[dict[str, Any]]:
        return [{"row": found.row, "message": found.describe()} for found in faults]

    exam = reading.exam
    return {
        "title": exam.title,
        "language": exam.language,
        "health": exam.health is not None,
        "items": [item.model_dump(mode="json", exclude={"translations"}) for item in exam.items],
        "prompts": [
            prompt.model_dump(mode="json", exclude={"translations", "samples"}) for prompt in exam.prompts
        ],
        "levels": [level.model_dump(mode="json", exclude={"translations"}) for level in exam.levels],
        "skipped": told(reading.skipped),
        "notes": told(reading.notes),
    }


def _listing(exam: Exam) -> list[str]:
    lines = []
    for item in exam.items:
        lines.append(f"{item.id} ({item.kind}): {item.text}")
        if item.kind == "rating":
            lines += [
                f"  {points:>3} {choice}" for choice, points in zip(item.choices, item.points, strict=True)
            ]
            if item.worrying_from is not None:
                lines.append(f"      A safety item: worrying from {item.worrying_from}.")
        elif item.kind != "oral":
            margin = f" ± {item.tolerance:g}" if item.tolerance else ""
            for answer in item.choices or item.correct:
                lines.append(f"    {'*' if answer in item.correct else ' '} {answer}{margin}")
    for prompt in exam.prompts:
        most = (
            f"{prompt.min_length} to {prompt.max_length}"
            if prompt.max_length
            else f"{prompt.min_length} or more"
        )
        lines.append(f"{prompt.id} (essay, {most} {prompt.unit}): {prompt.text}")
    if exam.levels:
        starts = ["" if level.from_total is None else f" (from {level.from_total})" for level in exam.levels]
        names = (level.name + start for level, start in zip(exam.levels, starts, strict=True))
        lines.append("Levels, lowest first: " + ", ".join(names))
    return lines


@app.command()
def check(
    test: Annotated[str, typer.Argument(metavar="TEST", help="A bundled name or a file.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Validate a test file. Rows that were skipped are listed, and are no error."""
    reading = load_exam(test)
    if as_json:
        print(json.dumps(_as_json(reading), ensure_ascii=False))
        return
    exam = reading.exam
    counts = f"items {len(exam.items)}, essay prompts {len(exam.prompts)}, skipped {len(reading.skipped)}"
    lines = [
        *_listing(exam),
        *(f"Note: {found.describe()}" for found in reading.notes),
        *(f"Skipped: {found.describe()}" for found in reading.skipped),
        f"{exam.title}{' (a health check)' if exam.health else ''}: {counts}.",
    ]
    print("\n".join(lines))
