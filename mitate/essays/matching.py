"""Which scorer scores which rows of a sheet."""

from dataclasses import dataclass

from config.errors import InputError, fault
from config.essay_sheet import EssaySheet, SheetEssay, prompt_id
from mitate.essays.inputs import by_prompt, question_of, references_of
from scoring.prompts import Scorers
from scoring.scorer import Scorer


@dataclass(frozen=True)
class Group:
    """One prompt's rows."""

    scorer: Scorer | None
    essays: list[SheetEssay]
    references: list[str]
    question: str


def match(scorers: Scorers, sheet: EssaySheet, prompt: str | None) -> list[Group]:
    """Refuses a sheet in which no row can be matched, which is a mistake and not a result."""
    known, groups = list(scorers.questions), []
    named = (
        by_prompt(sheet.essays) if prompt is None or not sheet.essays else {prompt_id(prompt): sheet.essays}
    )
    spellings = {name.casefold(): name for name in known}
    named = {spellings.get(name.casefold(), name): rows for name, rows in named.items()}
    for name, essays in named.items():
        name = known[0] if not name and len(known) == 1 else name
        references = [found or scorers.references.get(name, "") for found in references_of(essays)]
        scorer = scorers.for_prompt(name, has_reference=any(references))
        groups.append(Group(scorer, essays, references, scorers.questions.get(name) or question_of(essays)))
    if groups and not any(group.scorer for group in groups) and not set(named) & set(known):
        key = "which_prompt" if list(named) == [""] else "unknown_prompts"
        prompts = ", ".join(name[:30] for name in known[:12])
        raise InputError(fault(f"essay_files.{key}", source=sheet.table.source, prompts=prompts))
    return groups


def any_scorer(scorers: Scorers) -> Scorer:
    """They all have the same encoder."""
    return scorers.shared or next(iter(scorers.own.values()))
