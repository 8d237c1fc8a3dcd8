"""From the command line's files and options to the scoring package's terms, and its errors back."""

import re
import sqlite3
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from platformdirs import user_cache_path
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

from config.errors import InputError, fault
from config.essay_sheet import WIDEST_SCALE, EssaySheet, SheetEssay, read_essays, scale_of
from config.settings import load_settings
from config.sheets import read_bytes
from config.text import narrow
from scoring.cache import DiskCache, VectorCache
from scoring.encoder import Encoder
from scoring.errors import EncoderUnavailable, UnreadableScorer
from scoring.prompts import Graded, Scorers
from scoring.recipes import Recipe, Scale
from scoring.saving import from_bytes
from scoring.text import normalise


def note(text: str) -> None:
    print(text, file=sys.stderr)


def list_rows(essays: Sequence[SheetEssay], most: int = 12) -> str:
    listed = ", ".join(str(essay.row) for essay in essays[:most])
    more = f" and {len(essays) - most} more" if len(essays) > most else ""
    return f"row{'s' * (len(essays) > 1)} {listed}{more}"


def parse_scale(text: str | None) -> Scale | None:
    if text is None:
        return None
    found = re.fullmatch(r"(-?\d{1,4}) ?(?:-|~|\.\.|:|to) ?(-?\d{1,4})", narrow(text))
    if not found or not 0 < int(found[2]) - int(found[1]) <= WIDEST_SCALE:
        raise InputError(fault("essay_files.bad_scale", source="--scale", scale=text, most=WIDEST_SCALE))
    return int(found[1]), int(found[2])


def by_prompt(essays: Sequence[SheetEssay]) -> dict[str, list[SheetEssay]]:
    """Under each prompt's first spelling, whatever the letter case of the others."""
    groups: dict[str, list[SheetEssay]] = {}
    spellings: dict[str, str] = {}
    for essay in essays:
        groups.setdefault(spellings.setdefault(essay.prompt.casefold(), essay.prompt), []).append(essay)
    return groups


def references_of(essays: Sequence[SheetEssay]) -> list[str]:
    """A reference answer that is written once serves all of its prompt's rows."""
    given = {essay.reference for essay in essays} - {""}
    common = given.pop() if len(given) == 1 else ""
    return [essay.reference or common for essay in essays]


def question_of(essays: Sequence[SheetEssay]) -> str:
    return max((essay.question for essay in essays), key=len)


def read_graded(path: Path, scale_text: str | None) -> tuple[EssaySheet, dict[str, Graded]]:
    """Each prompt's graded essays. Every row that is left out or merged is named on standard error."""
    scale = parse_scale(scale_text)
    sheet = read_essays(path, scale=scale, graded=True)
    if not any(essay.text for essay in sheet.essays):
        raise InputError(sheet.table.fault("essay_files.no_essays", None))
    for found in (*sheet.passed_over("text"), *sheet.passed_over("grade")):
        note(found.describe())
    groups = by_prompt([essay for essay in sheet.essays if essay.text or essay.prompt])
    if "" in groups and len(groups) > 1:
        raise InputError(fault("essay_files.no_prompt", source=sheet.table.source, row=groups[""][0].row))
    prompts, repeats = {}, []
    for name, essays in groups.items():
        graded = Graded(
            [essay.text for essay in essays],
            [essay.grade or 0.0 for essay in essays],
            references_of(essays),
            scale or scale_of(sheet.table, [*filter(is_usable, essays)]),
            question_of(essays),
        )
        prompts[name] = graded.only([at for at, essay in enumerate(essays) if is_usable(essay)])
        firsts: dict[tuple[str, str], int] = {}
        for essay in filter(is_usable, essays):
            if firsts.setdefault((normalise(essay.text), essay.reference), essay.row) != essay.row:
                repeats.append(essay)
    remarks = {
        "No grade, so left out": [essay for essay in sheet.essays if essay.grade is None],
        "No text, so left out": [one for one in sheet.essays if one.grade is not None and not one.text],
        "Repeats an earlier row's text, so counted once, with the mean of their grades": repeats,
    }
    for remark, essays in remarks.items():
        if essays:
            note(f"{sheet.table.source}, {list_rows(essays)}: {remark}.")
    return sheet, prompts


def is_usable(essay: SheetEssay) -> bool:
    return essay.grade is not None and bool(essay.text)


def read_scorers(path: Path) -> Scorers:
    try:
        return from_bytes(Scorers, read_bytes(path))
    except UnreadableScorer as error:
        raise InputError(fault(f"essay_files.{error.reason}", source=path.name)) from None


def _cache(wanted: bool) -> VectorCache:
    if wanted:
        # A cache that cannot be opened costs time, and nothing else.
        with suppress(OSError, sqlite3.Error):
            return DiskCache(user_cache_path("mitate", appauthor=False) / "vectors.sqlite")
    return {}


def encoder_name(given: str | None, recipe: Recipe = Recipe.AUTO) -> str:
    return given or load_settings().mitate_encoder or recipe.default_encoder


class Work:
    """Hands out encoders and counts a task's steps, with bars if there is a terminal."""

    def __init__(self, bars: Progress, task: str, steps: int, cache: VectorCache) -> None:
        self._bars, self._cache = bars, cache
        self._task = bars.add_task(task, total=steps, visible=steps > 1)
        self._reading = bars.add_task("Reading essays", visible=False)

    def encoder(self, name: str, revision: str | None = None) -> Encoder:
        return Encoder(name, revision=revision, cache=self._cache, progress=self._read)

    def advance(self) -> None:
        self._bars.advance(self._task)

    def _read(self, done: int, total: int) -> None:
        self._bars.update(self._reading, completed=done, total=total, visible=done < total)


@contextmanager
def working(task: str, steps: int, *, cache: bool) -> Iterator[Work]:
    console = Console(stderr=True)
    columns = TextColumn("{task.description}"), BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bars:
        try:
            yield Work(bars, task, steps, _cache(cache))
        except EncoderUnavailable as error:
            if Path(error.name).is_absolute() and not Path(error.name).exists():
                raise InputError(fault("essay_files.no_encoder_folder", source=error.name)) from None
            raise InputError(fault("essay_files.encoder", name=error.name, detail=error.detail)) from None
