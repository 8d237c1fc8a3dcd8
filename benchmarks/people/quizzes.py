"""Agreement with the full form against mean length, on ECPE and the admission test, beside three peers.

python -m benchmarks.people.quizzes [--picture docs/images/agreement.png]
"""

from pathlib import Path

import numpy as np

from benchmarks.people import peers
from benchmarks.people.common import People, give, parser
from benchmarks.people.peers import Curve
from benchmarks.tables import print_table
from config import charts
from config.modelling import build_model

COSTS = (0.05, 0.03, 0.02, 0.014, 0.01, 0.007, 0.005, 0.003, 0.0015, 0.0005, 0.0001)
TARGETS = (0.85, 0.90, 0.95)
OURS = "Mitate"
_COLOURS = (charts.ACCENT, charts.MUTED, charts.WARNING, charts.INK)


def curves_of(people: People, levels: int, seconds: float) -> dict[str, Curve]:
    cuts = people.quantile_cuts(levels)
    exam = people.calibrated(cuts)
    results = [give(exam, people.measuring, seconds, cost=cost) for cost in COSTS]
    return {
        OURS: sorted((result.questions, result.overall.observed) for result in results),
        "Mutual information": peers.mutual_information(build_model(exam), people.measuring, cuts),
        "catsim": peers.catsim(people.fitting, people.measuring, cuts),
        "Best fixed form": peers.fixed_form(people.fitting, people.measuring, cuts),
    }


def questions_for(curve: Curve, target: float) -> str:
    """The mean length at which a curve first reaches an agreement."""
    reached = next((index for index, (_, agreed) in enumerate(curve) if agreed >= target), None)
    if reached is None:
        return "never"
    if reached == 0:
        return f"≤ {curve[0][0]:.1f}"
    (shorter, below), (longer, above) = curve[reached - 1 : reached + 1]
    return f"{np.interp(target, [below, above], [shorter, longer]):.1f}"


def nearest_lead(ours: Curve, peer: Curve, people: int) -> str:
    """Our smallest lead at any of a peer's lengths, and the standard error of one agreement there."""
    lengths, agreements = zip(*ours, strict=True)
    lead, agreed = min(
        (float(np.interp(length, lengths, agreements)) - agreed, agreed)
        for length, agreed in peer
        if lengths[0] <= length <= lengths[-1]
    )
    return f"{100 * lead:+.1f} (± {100 * np.sqrt(agreed * (1 - agreed) / people):.1f})"


def draw(panels: dict[str, dict[str, Curve]], path: Path) -> None:
    figure = charts.new_figure(9, 6.4)
    for axes, (title, curves) in zip(figure.subplots(2, 2).flat, panels.items(), strict=True):
        for (name, curve), colour in reversed(list(zip(curves.items(), _COLOURS, strict=True))):
            marker = "o" if name == OURS else None
            axes.plot(*zip(*curve, strict=True), label=name, color=colour, marker=marker, markersize=3)
        axes.set(title=title, xlabel="Mean questions", ylabel="Agreement", ylim=(0.7, 1.005))
        axes.set_xlim(0, 1.1 * curves[OURS][-1][0])
    figure.axes[0].legend(frameon=False, reverse=True)
    path.write_bytes(charts.png(figure))


def main() -> None:
    flags = parser(__doc__)
    flags.add_argument("--picture", type=Path)
    arguments = flags.parse_args()
    panels, rows = {}, []
    for name, title in (("ecpe", "ECPE"), ("admission", "Admission")):
        people = People.load(arguments.data, name, arguments.split)
        for levels in (2, 3):
            panel = f"{title}, {levels} levels"
            curves = panels[panel] = curves_of(people, levels, arguments.seconds)
            for method, curve in curves.items():
                lead = "" if method == OURS else nearest_lead(curves[OURS], curve, len(people.measuring))
                label = f"{panel}, from {people.quantile_cuts(levels)}" if method == OURS else ""
                rows.append([label, method, *(questions_for(curve, target) for target in TARGETS), lead])
    print_table(["Test", "Method", *(f"Questions for {t:.2f}" for t in TARGETS), "Mitate's least lead"], rows)
    if arguments.picture:
        draw(panels, arguments.picture)


if __name__ == "__main__":
    main()
