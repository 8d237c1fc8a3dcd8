"""`mitate essays explain`."""

import json
from dataclasses import asdict
from typing import Annotated

import typer

from mitate.essays.options import Cache, EssaySheetPath, MovedEncoder, OnePrompt, ScorerPath
from mitate.sheet_options import AsJson


def explain(
    scorer: ScorerPath,
    essays: EssaySheetPath,
    row: Annotated[int, typer.Option(help="The essay's row; the headings are row 1.")] = 2,
    prompt: OnePrompt = None,
    encoder: MovedEncoder = None,
    cache: Cache = True,
    as_json: AsJson = False,
) -> None:
    """Show the phrases that raised and lowered an essay's score, and the most similar graded essays."""
    from config.catalogue import plain
    from config.errors import InputError, fault
    from config.essay_sheet import read_to_score
    from config.limits import ESSAY_CHARACTERS
    from mitate.essays.inputs import read_scorers, working
    from mitate.essays.matching import match

    sheet = read_to_score(essays)
    found = [
        (group.scorer, essay.text, reference, group.question)
        for group in match(read_scorers(scorer), sheet, prompt)
        for essay, reference in zip(group.essays, group.references, strict=True)
        if essay.row == row
    ]
    if not found:
        raise InputError(fault("essay_files.no_such_row", source=essays.name, number=row))
    own, text, reference, question = found[0]
    if own is None:
        raise InputError(fault("essay_files.no_scorer", source=essays.name, row=row))
    if len(text) > ESSAY_CHARACTERS:
        sizes = {"length": len(text), "most": ESSAY_CHARACTERS}
        raise InputError(fault("essay_files.too_long", source=essays.name, row=row, **sizes))
    with working("Explaining", 1, cache=cache) as work:
        reader = work.encoder(encoder or own.encoder_name, own.encoder_revision)
        (result,), why = own.score([text], reader, reference, question), own.explain(text, reader, reference)

    if as_json:
        print(json.dumps(asdict(result) | asdict(why) | {"review": result.review}, ensure_ascii=False))
        return
    if result.interval:
        low, high = result.interval
        print(f"Score {result.score} ({result.confidence:.0%} sure; 80% interval {low} to {high}).")
    if result.reasons:
        causes = "; ".join(plain("en", f"essay_files.reason_{reason}") for reason in result.reasons)
        print(f"{'To review' if result.interval else 'No score'}: {causes}.")
    for title, phrases in (("Raised it", why.raised), ("Lowered it", why.lowered)):
        if phrases and result.interval:
            print(f"{title}:", *(f"  {phrase.points:+.2f}  {phrase.text}" for phrase in phrases), sep="\n")
    print("The most similar graded essays:")
    for other in why.similar:
        print(f"  graded {other.grade:g}: {other.text[:200]}{'…' * (len(other.text) > 200)}")
