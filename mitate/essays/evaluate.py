"""`mitate essays evaluate`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from mitate.essays.options import Cache, EncoderName, GradedSheet, ScaleText
from mitate.options import Seed, refuse_overwriting
from mitate.sheet_options import AsJson
from scoring.recipes import LEAST_GRADED, Recipe


def evaluate(
    graded: GradedSheet,
    recipe: Annotated[list[Recipe] | None, typer.Option(help="Repeat for several. All by default.")] = None,
    folds: Annotated[int, typer.Option(min=2, max=20, help="How many parts to cross-validate on.")] = 5,
    train_size: Annotated[
        int | None, typer.Option(min=LEAST_GRADED, help="Train on only this many essays of each prompt.")
    ] = None,
    sample: Annotated[
        int | None, typer.Option(min=LEAST_GRADED, help="To save time, use only this many of each prompt.")
    ] = None,
    curve: Annotated[bool, typer.Option(help="Also train the first recipe on fewer essays.")] = True,
    picture: Annotated[
        Path | None, typer.Option(metavar="FILE.png", help="Draw the confusion and the learning curve.")
    ] = None,
    scale: ScaleText = None,
    encoder: EncoderName = None,
    seed: Seed = None,
    cache: Cache = True,
    as_json: AsJson = False,
) -> None:
    """Compare recipes by cross-validation: agreement for each prompt, and paired t-tests."""
    from config.errors import InputError, fault
    from mitate.essays.inputs import by_prompt, encoder_name, is_usable, note, read_graded, working
    from mitate.essays.report import describe
    from scoring.comparison import compare, curve_sizes, is_evaluable
    from scoring.metrics import agreement

    refuse_overwriting(picture, graded)
    sheet, given = read_graded(graded, scale)
    given = {name: essays.sample(sample, seed or 0) for name, essays in given.items()}
    prompts = {name: essays for name, essays in given.items() if is_evaluable(essays, folds)}
    if not prompts:
        needed = -(-LEAST_GRADED * folds // (folds - 1))
        raise InputError(fault("essay_files.too_few_to_evaluate", source=graded.name, needed=needed))
    if left_out := [name for name in given if name not in prompts]:
        note(f"Too few essays, or one grade throughout, so left out: prompt {', '.join(left_out)}.")

    recipes = list(dict.fromkeys(recipe or Recipe))
    sizes = curve_sizes(prompts, folds, train_size) if curve else []
    steps = folds * (len(recipes) + len(sizes))
    with working("Cross-validating", steps, cache=cache) as work:
        encoders = {one: work.encoder(encoder_name(encoder, one)) for one in recipes}
        found = compare(prompts, encoders, folds, train_size, sizes, seed or 0, work.advance)

    two_grades, humans = sheet.two_grades(), {}
    for name, essays in by_prompt(sheet.essays).items():
        pairs = [two_grades[one.row] for one in essays if is_usable(one) and one.row in two_grades]
        if name in prompts and len(pairs) >= LEAST_GRADED:
            humans[name] = agreement(*zip(*pairs, strict=True))
    found = found.model_copy(update={"humans": humans})
    if picture:
        from mitate.essays.picture import draw

        picture.write_bytes(draw(found))
    if as_json:
        print(json.dumps(found.model_dump(mode="json")))
    else:
        print(describe(found))
        print(f"\nDrew {picture}." if picture else "\nAdd --picture FILE.png for the confusion picture.")
