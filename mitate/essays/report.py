"""A comparison of recipes, as text."""

from collections.abc import Collection, Sequence
from statistics import fmean

from rich.cells import cell_len

from scoring.comparison import Comparison
from scoring.metrics import Agreement

_HUMANS = "human–human"


def _table(title: str, rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    lines = [title]
    for name, *cells in rows:
        numbers = (cell.rjust(width) for cell, width in zip(cells, widths[1:], strict=True))
        lines.append("  ".join([f"  {name}{' ' * (widths[0] - cell_len(name))}", *numbers]))
    return "\n".join(lines)


def _means(found: Collection[Agreement]) -> list[str]:
    forms = {"qwk": ".3f", "exact": ".1%", "adjacent": ".1%", "bias": "+.2f"}
    return [format(fmean(getattr(one, name) for one in found), form) for name, form in forms.items()]


def describe(found: Comparison) -> str:
    raters = {str(recipe): each for recipe, each in found.recipes.items()}
    first, prompts = next(iter(raters.items()))
    raters |= {_HUMANS: found.humans} if found.humans else {}
    by_prompt = [
        [name[:30] or "all", str(one.essays)]
        + [f"{each[name].qwk:.3f}" if name in each else "" for each in raters.values()]
        for name, one in prompts.items()
    ]
    overall = [[rater, *_means(each.values())] for rater, each in raters.items()]
    parts = [
        _table(f"QWK by prompt, {found.folds}-fold cross-validation", [["", "essays", *raters], *by_prompt]),
        _table("Mean over prompts", [["", "QWK", "exact", "adjacent", "bias"], *overall]),
    ]
    if found.t_tests:
        over = "prompts" if len(prompts) > 1 else "folds (which share training essays, so p is rough)"
        tests = [
            [
                f"{one.first} − {one.second}",
                f"{one.difference:+.3f}",
                "–" if one.p is None else f"{one.p:.4f}",
            ]
            for one in found.t_tests
        ]
        parts.append(_table(f"Paired t-tests over {over}", [["", "QWK", "p"], *tests]))
    if len(curve := found.learning_curve) > 1:
        rows = [["graded", *map(str, curve)], ["QWK", *(f"{kappa:.3f}" for kappa in curve.values())]]
        parts.append(_table(f"Learning curve of {first}", rows))
    return "\n\n".join(parts)
