"""`mitate essays train`."""

import json
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from mitate.essays.options import Cache, EncoderName, GradedSheet, ScaleText
from mitate.options import refuse_overwriting
from mitate.sheet_options import AsJson
from scoring.recipes import Recipe

if TYPE_CHECKING:
    from config.errors import Fault
    from scoring.errors import TooLittleEvidence
    from scoring.scorer import Scorer

_SHARED = "(all with a reference answer)"


def train(
    graded: GradedSheet,
    out: Annotated[Path, typer.Option(metavar="SCORER", help="Where to save the scorer.")],
    scale: ScaleText = None,
    recipe: Annotated[Recipe, typer.Option(help="auto, or one of the paper's four.")] = Recipe.AUTO,
    encoder: EncoderName = None,
    question: Annotated[str, typer.Option(help="The prompt's text, to notice it pasted back.")] = "",
    cache: Cache = True,
    as_json: AsJson = False,
) -> None:
    """Learn to score essays as they were graded, one scorer for each prompt."""
    from config.errors import InputError
    from mitate.essays.inputs import encoder_name, note, read_graded, working
    from scoring.prompts import train_prompts
    from scoring.saving import to_bytes

    refuse_overwriting(out, graded)
    _, prompts = read_graded(graded, scale)
    prompts = {name: replace(one, question=question or one.question) for name, one in prompts.items()}
    with working("Training", len(prompts), cache=cache) as work:
        reader = work.encoder(encoder_name(encoder, recipe))
        scorers, refused = train_prompts(prompts, recipe, reader, work.advance)
    faults = [_refusal(graded, name, error) for name, error in refused.items()]
    if not scorers.own and not scorers.shared:
        raise InputError(*faults[:20])
    for found in faults:
        note(found.describe())
    out.write_bytes(to_bytes(scorers))

    trained = scorers.own | ({_SHARED: scorers.shared} if scorers.shared else {})
    if as_json:
        summaries = {name: _summary(scorer) for name, scorer in trained.items()}
        print(json.dumps({"recipe": recipe, "prompts": summaries, "untrained": list(refused)}))
        return
    for name, scorer in trained.items():
        print(f"Prompt {name[:60]}: " * bool(name) + _describe(scorer))
    print(f"Saved {out}. It holds the graded essays' text.")


def _refusal(graded: Path, prompt: str, error: "TooLittleEvidence") -> "Fault":
    from config.errors import fault

    source = f"{graded.name}, prompt {prompt[:60]}" if prompt else graded.name
    return fault(f"essay_files.{error.reason}", source=source, graded=error.graded, needed=error.needed)


def _never_given(scorer: "Scorer") -> list[int]:
    low, high = scorer.scale
    return [point for point in range(low, high + 1) if not (abs(scorer.grades - point) < 1).any()]


def _summary(scorer: "Scorer") -> dict[str, Any]:
    facts = {"scale": scorer.scale, "informative": scorer.informative, "never_given": _never_given(scorer)}
    return scorer.agreement.model_dump() | facts


def _describe(scorer: "Scorer") -> str:
    found, (low, high) = scorer.agreement, scorer.scale
    lines = [
        f"{found.essays} essays graded {low}–{high}. Cross-validated QWK {found.qwk:.2f} "
        f"(95% interval {found.low:.2f} to {found.high:.2f}); "
        f"{found.exact:.0%} exact, {found.adjacent:.0%} within a point."
    ]
    if (missing := _never_given(scorer)) and high - low <= 10:
        lines.append(
            f"No essay was graded {', '.join(map(str, missing))}, so the scorer has no example of it."
        )
    if not scorer.informative:
        lines.append("Too little evidence: this is no better than chance yet, so it will give no scores.")
    elif not scorer.trusted:
        lines.append("This is still weak, so every score will be marked for review. Grade more essays.")
    return "\n  ".join(lines)
