"""The instructor's picture: people by level, or a health check's bands by month."""

from itertools import groupby

from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from bot.conversation.voice import Voice
from bot.reports.cohort import Cohort
from bot.reports.disclosure import LEAST_GROUP
from bot.reports.drawing import bars, titled_figure, wrapped
from bot.reports.level_counts import Month, bands_by_month, level_counts
from config.charts import ACCENT, MUTED, png

_MOST_MONTHS = 12


def class_chart(cohort: Cohort, voice: Voice) -> bytes | None:
    """None while there is nothing that may be shown."""
    title = cohort.title(voice.language)
    if cohort.health:
        months = bands_by_month(cohort, voice.language)[-_MOST_MONTHS:]
        return _months_chart(title, months, voice) if months else None
    if not (counts := level_counts(cohort, voice.language)):
        return None
    people = sum(counts.values())
    figure = titled_figure(title, 1.4 + 0.5 * len(counts))
    axes = figure.add_subplot()
    labels = [f"{count} ({count / people:.0%})" for count in counts.values()]
    bars(axes, list(counts), list(counts.values()), labels, [ACCENT] * len(counts))
    axes.set_xlabel(voice.plain("results.chart_people", count=people))
    return png(figure)


def _months_chart(title: str, months: list[Month], voice: Voice) -> bytes:
    runs = [list(run) for _, run in groupby(months, key=lambda month: month.bands)]
    figure = titled_figure(title, 1.3 + 0.6 * len(runs) + 0.5 * len(months))
    grid = figure.add_gridspec(len(runs), height_ratios=list(map(len, runs)))
    for place, run in enumerate(runs):
        _draw_months(figure.add_subplot(grid[place]), run, voice)
    figure.supxlabel(wrapped(voice.plain("results.merged", least=LEAST_GROUP), 90, 3), fontsize=8.5)
    return png(figure)


def _draw_months(axes: Axes, months: list[Month], voice: Voice) -> None:
    """A row of cells for each month, where merged bands are one wide cell."""
    bands = months[0].bands
    for row, month in enumerate(months):
        for span in month.spans:
            share, width = span.count / month.people, span.last - span.first + 1
            corner = (span.first - 0.48, row - 0.45)
            split = len(month.spans) > 1
            colour = (ACCENT, 0.08 + 0.4 * share) if split else (MUTED, 0.15)
            axes.add_patch(Rectangle(corner, width - 0.04, 0.9, facecolor=colour))
            text = f"{span.count} ({share:.0%})" if split else voice.plain("results.too_few_to_split")
            axes.text((span.first + span.last) / 2, row, text, ha="center", va="center", fontsize=10)
    labels = [f"{month.label}\n{voice.plain('results.chart_people', count=month.people)}" for month in months]
    axes.set_xticks(range(len(bands)), [wrapped(band, 56 // len(bands)) for band in bands], fontsize=9.5)
    axes.set_yticks(range(len(months)), labels, fontsize=9.5)
    axes.set(xlim=(-0.5, len(bands) - 0.5), ylim=(len(months) - 0.5, -0.5), frame_on=False)
    axes.tick_params(length=0, labeltop=True, labelbottom=False)
