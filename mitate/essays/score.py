"""`mitate essays score`."""

import json
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from mitate.essays.options import Cache, EssaySheetPath, MovedEncoder, OnePrompt, ScorerPath
from mitate.options import refuse_overwriting
from mitate.sheet_options import AsJson

if TYPE_CHECKING:
    from config.sheets import Cell
    from mitate.essays.matching import Group
    from scoring.encoder import Encoder

_ADDED = ["predicted", "confidence", "review", "reasons", "low", "high", "probabilities", "near_copy_of_row"]
Added = dict[str, "Cell"]


def score(
    scorer: ScorerPath,
    essays: EssaySheetPath,
    out: Annotated[Path, typer.Option(metavar="SCORED", help="Every row with its score: .csv or .xlsx.")],
    prompt: OnePrompt = None,
    encoder: MovedEncoder = None,
    cache: Cache = True,
    as_json: AsJson = False,
) -> None:
    """Score essays, and mark those that a person should see."""
    from config.essay_sheet import read_to_score
    from config.sheets import save_table
    from mitate.essays.inputs import note, read_scorers, working
    from mitate.essays.matching import any_scorer, match

    refuse_overwriting(out, scorer, essays)
    scorers, sheet = read_scorers(scorer), read_to_score(essays)
    for found in sheet.passed_over("text"):
        note(found.describe())
    groups, first = match(scorers, sheet, prompt), any_scorer(scorers)
    added: dict[int, Added] = {}
    with working("Scoring", len(groups), cache=cache) as work:
        reader = work.encoder(encoder or first.encoder_name, first.encoder_revision)
        for group in groups:
            added |= _score_group(group, reader)
            work.advance()
    header = [f"{heading}_before" if heading in _ADDED else heading for heading in sheet.table.header]
    rows = ([*row.cells, *map(added[row.number].get, _ADDED)] for row in sheet.table.rows)
    save_table(out, header + _ADDED, rows)
    _report(list(added.values()), out, as_json)


def _score_group(group: "Group", encoder: "Encoder") -> dict[int, Added]:
    from config.limits import ESSAY_CHARACTERS
    from mitate.essays.inputs import list_rows, note
    from scoring.copies import near_copies

    if huge := [essay for essay in group.essays if len(essay.text) > ESSAY_CHARACTERS]:
        note(f"Not scored, being over {ESSAY_CHARACTERS:,} characters: {list_rows(huge)}.")
    rows = [essay.row for essay in group.essays]
    texts = ["" if len(essay.text) > ESSAY_CHARACTERS else essay.text for essay in group.essays]
    added: dict[int, Added] = {row: {"review": 1, "reasons": "no_scorer"} for row in rows}
    results = group.scorer.score(texts, encoder, group.references, group.question) if group.scorer else []
    for row, result in zip(rows, results, strict=False):
        added[row] = {"review": int(result.review), "reasons": " ".join(result.reasons)}
        if result.interval:
            likely = {grade: chance for grade, chance in result.probabilities.items() if chance >= 0.005}
            added[row] |= {
                "predicted": result.score,
                "confidence": round(result.confidence, 3),
                "low": result.interval[0],
                "high": result.interval[1],
                "probabilities": " ".join(f"P({grade})={chance:.2f}" for grade, chance in likely.items()),
            }
    for essay in huge:
        added[essay.row]["reasons"] = "too_long"
    for copy in near_copies(texts, prompt=group.question):
        added[rows[copy.first]].setdefault("near_copy_of_row", rows[copy.second])
        added[rows[copy.second]].setdefault("near_copy_of_row", rows[copy.first])
    return added


def _report(rows: list[Added], out: Path, as_json: bool) -> None:
    reasons = Counter(reason for row in rows for reason in str(row["reasons"]).split())
    scored, copies = (sum(name in row for row in rows) for name in ("predicted", "near_copy_of_row"))
    review = sum(row["review"] == 1 for row in rows)
    if as_json:
        counts = {"essays": len(rows), "scored": scored, "review": review, "near_copies": copies}
        print(json.dumps(counts | {"reasons": reasons}))
        return
    print(f"Scored {scored} of {len(rows)} essays into {out}.")
    if review:
        print(f"To review: {review} ({', '.join(f'{n} {reason}' for reason, n in reasons.most_common())}).")
    if reasons["weak_scorer"] or reasons["no_scorer"]:
        print("Too little evidence for some prompts: grade more of their essays and train again.")
    if copies:
        print(f"{copies} essays are near-copies of another: see the column near_copy_of_row.")
