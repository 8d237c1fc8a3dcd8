"""A comparison of recipes, as a picture: the learning curve, and grades against scores."""

from statistics import fmean

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.ticker import MaxNLocator

from config.charts import ACCENT, INK, WARNING, new_figure, png
from scoring.comparison import Comparison, Confusion

_MOST_PROMPTS = 11
_COLUMNS = 4
_SHADES = LinearSegmentedColormap.from_list("shades", ["white", ACCENT])


def _curve(axes: Axes, found: Comparison) -> None:
    sizes = list(found.learning_curve)
    axes.plot(sizes, list(found.learning_curve.values()), marker="o", color=ACCENT, clip_on=False)
    if found.humans:
        level = fmean(one.qwk for one in found.humans.values())
        axes.axhline(level, color=WARNING, linestyle="--", label="two people")
        axes.legend(frameon=False, loc="lower right")
    axes.set(xscale="log", ylim=(min(0, *found.learning_curve.values()), 1), title="Learning curve")
    axes.set(xlabel="Graded essays a prompt", ylabel="Mean QWK")
    axes.set_xticks(sizes, map(str, sizes))
    axes.minorticks_off()


def _confusion(axes: Axes, title: str, confusion: Confusion) -> None:
    counts, low = np.array(confusion.counts), confusion.lowest
    shares = counts / counts.sum(axis=1, keepdims=True).clip(1)
    edges = (low - 0.5, low + len(counts) - 0.5)
    axes.imshow(shares, cmap=_SHADES, origin="lower", extent=(*edges, *edges), vmin=0, vmax=1)
    if len(counts) <= 8:
        for (grade, score), count in np.ndenumerate(counts):
            colour = "white" if shares[grade, score] > 0.6 else INK
            axes.text(low + score, low + grade, str(count or ""), ha="center", va="center", color=colour)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(8, integer=True))
    axes.set(title=title, xlabel="Score", ylabel="Grade")


def draw(found: Comparison) -> bytes:
    recipe, agreements = next(iter(found.recipes.items()))
    shown = list(found.confusion)[:_MOST_PROMPTS]
    columns, rows = min(len(shown) + 1, _COLUMNS), len(shown) // _COLUMNS + 1
    figure = new_figure(3.6 * columns, 3.4 * rows + 0.4)
    some = f" (the first {len(shown)} prompts)" if len(shown) < len(found.confusion) else ""
    figure.suptitle(f"Recipe {recipe}, cross-validated{some}")
    _curve(figure.add_subplot(rows, columns, 1), found)
    for place, name in enumerate(shown, 2):
        title = f"Prompt {name[:12]}: " * bool(name) + f"QWK {agreements[name].qwk:.2f}"
        _confusion(figure.add_subplot(rows, columns, place), title, found.confusion[name])
    return png(figure)
