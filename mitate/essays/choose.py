"""`mitate essays next`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from mitate.essays.options import Cache, EncoderName, EssaySheetPath
from mitate.options import refuse_overwriting
from mitate.sheet_options import AsJson


def choose(
    essays: EssaySheetPath,
    count: Annotated[int, typer.Option(min=1, help="How many for each prompt.")] = 20,
    out: Annotated[Path | None, typer.Option(help="Write the chosen rows: .csv or .xlsx.")] = None,
    encoder: EncoderName = None,
    cache: Cache = True,
    as_json: AsJson = False,
) -> None:
    """Choose the ungraded essays whose grades would teach the scorer most."""
    from config.essay_sheet import read_essays
    from config.sheets import save_table
    from mitate.essays.inputs import by_prompt, encoder_name, is_usable, references_of, working
    from scoring.choosing import choose_next

    refuse_overwriting(out, essays)
    sheet = read_essays(essays)
    groups, chosen = by_prompt(sheet.essays), []
    with working("Choosing", len(groups), cache=cache) as work:
        reader = work.encoder(encoder_name(encoder))
        for group in groups.values():
            ungraded = [essay for essay in group if essay.grade is None and essay.text]
            references = set(references_of(group))
            places = choose_next(
                [essay.text for essay in ungraded],
                count,
                reader,
                graded=[essay.text for essay in group if is_usable(essay)],
                reference=references.pop() if len(references) == 1 else "",
            )
            chosen += [ungraded[place] for place in places]
            work.advance()
    if out:
        cells = {row.number: row.cells for row in sheet.table.rows}
        blank = [] if "grade" in sheet.table.columns else ["grade"]
        save_table(out, sheet.table.header + blank, (cells[one.row] + [""] * len(blank) for one in chosen))
    if as_json:
        print(json.dumps({"rows": [essay.row for essay in chosen]}))
        return
    print("Grade these next, in this order:" if chosen else "No essay is left to grade.")
    for essay in chosen:
        print(f"  row {essay.row}: {' '.join(essay.text.split())[:70]}")
