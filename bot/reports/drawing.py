"""What the pictures of results have in common. Importing this loads matplotlib."""

import textwrap
from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from config.charts import new_figure
from config.text import is_japanese


def wrapped(text: str, width: int, most_lines: int = 2) -> str:
    """`width` is in Latin letters, of which a Japanese character takes about two."""
    width = max(3, width * 5 // 9 if is_japanese(text) else width)
    lines = textwrap.wrap(text, width)
    return "\n".join(lines[:most_lines]) + ("…" if len(lines) > most_lines else "")


def titled_figure(title: str, height: float) -> Figure:
    figure = new_figure(height=height)
    figure.set_layout_engine("constrained", w_pad=0.12, h_pad=0.1)
    figure.suptitle(wrapped(title, 54), fontsize=13)
    return figure


def bars(
    axes: Axes, names: Sequence[str], values: Sequence[float], labels: Sequence[str], colours: Sequence[str]
) -> None:
    """Horizontal, with the first at the bottom and each value written beside its bar."""
    drawn = axes.barh(range(len(names)), values, color=colours, height=0.66)
    axes.bar_label(drawn, labels, padding=4)
    axes.set_yticks(range(len(names)), [wrapped(name, 22) for name in names])
    axes.set(xticks=[], xlim=(0, 1.3 * max(values)))
    axes.spines["bottom"].set_visible(False)
    axes.tick_params(length=0)
