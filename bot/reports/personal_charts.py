"""A respondent's pictures: how likely each level is, progress over retakes, and a health check's trend."""

from collections.abc import Sequence
from math import ceil, nan

from matplotlib.artist import Artist
from matplotlib.axes import Axes

from bot.conversation.respondent.result_screen import per_cent, withheld
from bot.conversation.respondent.sitting import Sitting
from bot.conversation.voice import Voice
from bot.records.listings import Listing
from bot.reports.cohort import Marked
from bot.reports.drawing import bars, titled_figure, wrapped
from config.charts import ACCENT, INK, MUTED, WARNING, png
from config.levels import has_bands, total_range

_MOST_RETAKES = 10
_MOST_CHECKS = 24


def is_withheld(listing: Listing, marked: Marked) -> bool:
    return withheld(Sitting(marked.attempt, listing, marked.form, marked.form.exam), marked.found)


def attempt_picture(listing: Listing, history: Sequence[Marked], voice: Voice) -> bytes:
    """Of the last attempt in `history`."""
    last = history[-1]
    names = last.form.level_names(voice.language)
    retakes = [
        marked
        for marked in history
        if marked.has_level
        and marked.form.level_names(voice.language) == names
        and not is_withheld(listing, marked)
    ][-_MOST_RETAKES:]
    panels = 2 if len(retakes) > 1 else 1
    figure = titled_figure(
        last.form.in_language(voice.language).title, 0.7 + panels * (0.9 + 0.5 * len(names))
    )
    axes = figure.add_subplot(panels, 1, 1)
    posterior = last.found.posterior
    colours = [ACCENT if level == last.found.level else MUTED for level in range(len(names))]
    bars(axes, names, posterior, list(map(per_cent, posterior)), colours)
    axes.set_title(voice.plain("results.picture_chances"), fontsize=11, loc="left")
    if panels == 2:
        _draw_retakes(figure.add_subplot(2, 1, 2), retakes, names, voice)
    return png(figure)


def _draw_retakes(axes: Axes, retakes: Sequence[Marked], names: Sequence[str], voice: Voice) -> None:
    labels = []
    for place, marked in enumerate(retakes):
        found = marked.found
        colours = [ACCENT if level == found.level else MUTED for level in range(len(names))]
        sizes = [420 * chance for chance in found.posterior]
        axes.scatter([place] * len(names), range(len(names)), s=sizes, c=colours, linewidths=0, zorder=2)
        marks = f"\n{found.total}/{found.most}" if found.complete else ""
        labels.append(voice.plain("results.picture_attempt", number=marked.attempt.number) + marks)
    axes.plot([marked.found.level for marked in retakes], color=ACCENT, zorder=1)
    axes.set_xticks(range(len(retakes)), labels, fontsize=9.5)
    axes.set_yticks(range(len(names)), [wrapped(name, 22) for name in names])
    axes.set(xlim=(-0.5, len(retakes) - 0.5), ylim=(-0.5, len(names) - 0.5))
    axes.set_title(voice.plain("results.picture_progress"), fontsize=11, loc="left")
    axes.tick_params(length=0)


def trend_points(listing: Listing, history: Sequence[Marked]) -> list[tuple[Marked, tuple[int, int] | None]]:
    """Each check on the last one's scale, with its lowest and highest total; None where that is withheld."""
    scale = total_range(history[-1].form.exam)
    return [
        (marked, None if is_withheld(listing, marked) else marked.totals)
        for marked in history
        if total_range(marked.form.exam) == scale
        and (marked.attempt.worrying or (marked.has_level and not is_withheld(listing, marked)))
    ][-_MOST_CHECKS:]


def trend_picture(listing: Listing, history: Sequence[Marked], voice: Voice) -> bytes | None:
    """None unless there are two checks to compare."""
    form, points = history[-1].form, trend_points(listing, history)
    if len(points) < 2:
        return None
    if not has_bands(form.exam):
        return attempt_picture(listing, history, voice)
    figure = titled_figure(form.in_language(voice.language).title, 4.6)
    axes = figure.add_subplot()
    _draw_bands(axes, history[-1], voice)

    # The line breaks at a total that is not known, so that it never passes through a guess.
    exact = [totals[0] if totals and totals[0] == totals[1] else nan for _, totals in points]
    axes.plot(exact, color=INK, marker="o", clip_on=False)
    legend: dict[str, Artist] = {}
    for place, (_, totals) in enumerate(points):
        if totals is None:
            legend["withheld"] = axes.axvline(place, color=WARNING, linestyle=":", linewidth=2)
        elif totals[0] < totals[1]:
            legend["range"] = axes.vlines(place, *totals, color=ACCENT, linewidth=7)
        else:
            axes.annotate(str(totals[0]), (place, totals[0]), (0, 7), textcoords="offset points", ha="center")
    if legend:
        labels = [voice.plain(f"results.picture_{kind}") for kind in legend]
        figure.legend(legend.values(), labels, loc="outside lower center", frameon=False, fontsize=9)

    dated = range(len(points) - 1, -1, -ceil(len(points) / 5))
    days = [voice.day(points[place][0].attempt.started, listing.time_zone) for place in dated]
    axes.set_xticks(dated, days, fontsize=8.5)
    axes.set(xlim=(-0.5, len(points) - 0.5), ylabel=voice.plain("results.column_total"))
    return png(figure)


def _draw_bands(axes: Axes, last: Marked, voice: Voice) -> None:
    levels, (lowest, highest) = last.form.levels(voice.language), total_range(last.form.exam)
    starts = [level.from_total or 0 for level in levels]
    edges = [start - 0.5 for start in (*starts, highest + 1)]
    for place, level in enumerate(levels):
        low, high = edges[place : place + 2]
        axes.axhspan(low, high, facecolor=(MUTED, 0.15 + 0.55 * place / len(levels)), edgecolor="white")
        beside = axes.get_yaxis_transform()
        axes.text(
            1.02, (low + high) / 2, wrapped(level.name, 16), transform=beside, va="center", fontsize=9.5
        )
    axes.set(ylim=(lowest - 0.5, highest + 0.5), yticks=sorted({*starts, highest}))
