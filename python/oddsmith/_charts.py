"""Charts: for matplotlib, and as plain SVG for a notebook that does not have it."""

from __future__ import annotations

from collections.abc import Sequence
from html import escape
from typing import TYPE_CHECKING, Any

import numpy

from ._table import Table, View

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_BARS = 120
_MOST_CHARTS = 100  # In one cell of a notebook.
_UNSEEN = 1e-6  # The probability that a long chart leaves off at each end.
_WIDTH, _HEIGHT, _LEFT, _BELOW = 560, 150, 52, 20


def plot(tables: Sequence[Table], ax: Axes | None, view: View, style: dict[str, Any]) -> Axes:
    from matplotlib import pyplot, ticker

    def plain(text: object) -> str:
        return str(text).replace("$", r"\$")

    if ax is None:
        ax = pyplot.subplots()[1]
    for table in tables:
        numeric = table._solved().is_numeric()
        places: Any = table._solved().floats() if numeric else [plain(outcome) for outcome in table]
        heights = table.tails(view)
        looks = {"label": plain(table.name), **style}
        if len(tables) == 1 and len(table) <= _MOST_BARS:
            gap = numpy.diff(places).min() if numeric and len(table) > 1 else 1
            ax.bar(places, heights, **{"width": 0.85 * gap, **looks})
        else:
            ax.plot(places, heights, **{"marker": "." if len(table) <= _MOST_BARS else "", **looks})
    if all(table._solved().is_whole() for table in tables):
        ax.xaxis.set_major_locator(ticker.MaxNLocator(integer=True))
    ax.yaxis.set_major_formatter(ticker.PercentFormatter(1))
    ax.set_ylim(bottom=0)
    ax.set_xlabel("outcome")
    ax.set_ylabel("probability" if view == "exactly" else f"probability of {view.replace('_', ' ')} this")
    if len(tables) == 1:
        ax.set_title(plain(tables[0].name))
    elif any(table.name for table in tables):
        ax.legend()
    return ax


def _bars(table: Table) -> list[tuple[str, float]]:
    """A label and a probability for each bar. Numbers lie on an even scale, with several to a bar if need be."""
    chances = table.probabilities
    if not table._solved().is_numeric():
        likeliest = numpy.sort(numpy.argsort(-chances)[:_MOST_BARS])
        outcomes = table.keys()
        return [(str(outcomes[index]), chances[index]) for index in likeliest]
    values = table._solved().floats()
    if len(table) > _MOST_BARS:
        seen = (table.tails("at_most") > _UNSEEN) & (table.tails("at_least") > _UNSEEN)
        values, chances = values[seen], chances[seen]
    gap = (numpy.diff(values).min() if len(values) > 1 else 1) or 1
    places = numpy.rint((values - values[0]) / gap)
    each = places[-1] // _MOST_BARS + 1
    sums = numpy.bincount((places // each).astype(int), chances)
    starts = values[0] + gap * each * numpy.arange(len(sums))
    labels = [f"{start:.10g}" + (f" to {start + gap * (each - 1):.10g}" if each > 1 else "") for start in starts]
    return list(zip(labels, sums))


def _svg(table: Table) -> str:
    bars = _bars(table)
    top = max(chance for _, chance in bars)
    step = (_WIDTH - _LEFT) / max(len(bars), 6)
    every = int((7 * max(len(label) for label, _ in bars) + 12) // step) + 1
    parts = [f'<text x="{_LEFT - 6}" y="10" text-anchor="end">{100 * top:.3g}%</text>']
    parts.append(f'<text x="{_LEFT - 6}" y="{_HEIGHT}" text-anchor="end">0</text>')
    for index, (label, chance) in enumerate(bars):
        x, height = _LEFT + index * step, _HEIGHT * chance / top
        parts.append(
            f'<rect x="{x + 0.07 * step:.1f}" y="{_HEIGHT - height:.1f}" width="{0.86 * step:.1f}" '
            f'height="{height:.1f}" fill="#3b7dd8"><title>{escape(label)}: {100 * chance:.4g}%</title></rect>'
        )
        if index % every == 0:
            parts.append(f'<text x="{x + step / 2:.1f}" y="{_HEIGHT + 15}" text-anchor="middle">{escape(label)}</text>')
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH + _LEFT}" height="{_HEIGHT + _BELOW}" role="img" '
        f'font-family="sans-serif" font-size="11" fill="currentColor">{"".join(parts)}</svg>'
    )


def html(tables: Sequence[Table]) -> str:
    blocks = []
    for table in tables[:_MOST_CHARTS]:
        mean = table._solved().mean()
        figures = f"{len(table):,} outcomes" if mean is None else f"mean {mean:.6g}, sd {table.sd:.6g}"
        chart = _svg(table) if len(table) else ""
        blocks.append(f'<div class="tex2jax_ignore"><p><b>{escape(table.name)}</b> {figures}</p>{chart}</div>')
    if len(tables) > _MOST_CHARTS:
        blocks.append(f"<p>These are the first {_MOST_CHARTS} of {len(tables):,} outputs.</p>")
    return "".join(blocks)
