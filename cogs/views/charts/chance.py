"""The win chance roll by roll. Call it off the event loop, and one at a time."""

import io
from collections.abc import Sequence

from bot.i18n import _, percent
from bot.platform.internals import short_lived
from bot.solver.review import Review
from cogs.views.charts import canvas

COLOURS = (canvas.BLUE, canvas.GOLD, "#57d68d", "#f06a6a", "#c08cf5")


def chance_chart(review: Review, names: Sequence[str]) -> bytes:
    with short_lived():  # a figure is a megabyte of cycles
        return _draw(review, names)


def _draw(review: Review, names: Sequence[str]) -> bytes:
    from matplotlib.figure import Figure  # slow to load, and many hosts never need it

    rounds = [round for round, _chances in review.curve]
    figure = Figure(figsize=(3.6, 2.7), dpi=200, facecolor=canvas.BACKGROUND, layout="constrained")
    axes = figure.add_subplot(facecolor=canvas.PANEL, ylim=(-0.03, 1.03), xmargin=0.01)
    for seat, name in enumerate(names):
        axes.plot(
            [chances[seat] for _round, chances in review.curve],
            color=COLOURS[seat % len(COLOURS)],
            linestyle="-" if seat < len(COLOURS) else "--",
            label=canvas.label(seat + 1, name, 10).replace("$", r"\$"),
        )
    numbers = sorted(set(rounds))[:: max(1, rounds[-1] // 8)]
    axes.set_xticks([max(0, rounds.index(n) - 1) for n in numbers], map(str, numbers))
    axes.set_yticks((0, 0.5, 1), map(percent, (0, 0.5, 1)))
    axes.set_xlabel(_("Round"), color=canvas.FAINT)
    axes.tick_params(colors=canvas.FAINT, length=0)
    axes.grid(color=canvas.FAINT, alpha=0.25)
    axes.spines[:].set_visible(False)
    figure.legend(
        loc="outside upper center",
        ncols=3,
        frameon=False,
        labelcolor=canvas.INK,
        fontsize=8.5,
        columnspacing=1,
        handlelength=1.4,
    )
    file = io.BytesIO()
    figure.savefig(file, format="png")
    return file.getvalue()
