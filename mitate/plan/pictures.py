"""The pictures of `mitate plan`. Importing this loads matplotlib."""

from collections.abc import Iterator
from itertools import count

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from config.charts import ACCENT, INK, MUTED, WARNING, new_figure, png
from config.exam import Exam
from engine.solution import Solution
from engine.tradeoffs import Curves
from engine.tree import Node
from mitate.plan.answers import outcome_names
from mitate.plan.report import clipped, verdict

_COLUMN_INCHES = 2.2
_ROW_INCHES = 0.34
_LONGEST_ID = 8


def tree_picture(exam: Exam, root: Node) -> bytes:
    ends = list(_ends(root))
    depth = max(len(end.answers) for end in ends) - len(root.answers)
    figure = new_figure(max(6.4, _COLUMN_INCHES * (depth + 1.2)), 1.2 + _ROW_INCHES * len(ends))
    axes = figure.subplots()
    _draw(axes, exam, root, 0, count())
    axes.set(xlim=(-0.05, depth + 1.1), ylim=(len(ends) - 0.4, -0.8))
    axes.set_axis_off()
    axes.set_title(clipped(exam.title, 60), loc="left")
    figure.supxlabel(
        "Thicker lines carry more people. Filled boxes name a level, with its probability; → goes on.",
        fontsize=9,
    )
    return png(figure)


def curve_picture(exam: Exam, curves: Curves, solution: Solution) -> bytes:
    figure = new_figure()
    axes = figure.subplots()
    for plans, label, colour in (
        (curves.fixed, "The same length for everyone", MUTED),
        (curves.adaptive, "Stopping when sure enough", ACCENT),
    ):
        points = sorted((plan.expected_questions, plan.expected_error) for plan in plans)
        axes.plot(
            *zip(*points, strict=True), marker="o", markersize=4, color=colour, label=label, clip_on=False
        )
    here = solution.expected_questions, solution.expected_error
    axes.plot(*here, "D", color=WARNING, label=f"This plan: {here[1]:.2%} with {here[0]:.1f}", clip_on=False)
    axes.set(xlabel="Mean number of questions", ylabel="Expected error", xlim=0, ylim=0)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.set_title(clipped(exam.title, 50), loc="left")
    axes.grid(axis="y", alpha=0.25)
    axes.legend(frameon=False)
    return png(figure)


def _ends(node: Node) -> Iterator[Node]:
    if not node.children:
        yield node
    for child in node.children.values():
        yield from _ends(child)


def _draw(axes: Axes, exam: Exam, node: Node, column: int, rows: Iterator[int]) -> float:
    """Draw a node and all after it, and return its row."""
    placed = {
        outcome: _draw(axes, exam, child, column + 1, rows)
        for outcome, child in reversed(node.children.items())
    }
    row = (min(placed.values()) + max(placed.values())) / 2 if placed else next(rows)
    for outcome, child_row in placed.items():
        assert node.item is not None
        axes.plot(
            [column + 0.1, column + 0.1, column + 1],
            [row, child_row, child_row],
            color=MUTED,
            linewidth=0.6 + 6 * node.children[outcome].share,
            solid_capstyle="butt",
            zorder=1,
        )
        name = clipped(outcome_names(exam.items[node.item])[outcome], 22)
        axes.annotate(
            name, (column + 1, child_row), (-6, 4), textcoords="offset points", ha="right", fontsize=8
        )
    ended = node.item is None
    axes.text(
        column,
        row,
        _label(exam, node),
        va="center",
        fontsize=9,
        color="white" if ended else INK,
        bbox={"boxstyle": "round,pad=0.25", "facecolor": ACCENT if ended else "white", "edgecolor": ACCENT},
    )
    return row


def _label(exam: Exam, node: Node) -> str:
    if node.item is None:
        return verdict(exam, node)
    # A long id was made up by the reader, and means less to the author than the question's first words.
    item = exam.items[node.item]
    name = item.id if len(item.id) <= _LONGEST_ID else clipped(item.text, 12)
    return name if node.children else f"{name} →"
