"""Tables for pandas, which is imported with this module."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any

import pandas

from ._distribution import Distribution
from ._simulation import Simulated
from ._table import Table


def frame(table: Table) -> Any:
    fields = [field.name() for field in table._solved().marginals()]
    if fields:
        index = pandas.MultiIndex.from_tuples(table.keys(), names=fields)
    else:
        index = pandas.Index(table.outcomes, name="outcome")
    columns = {
        "probability": table.probabilities,
        "at_least": table.tails("at_least"),
        "at_most": table.tails("at_most"),
    }
    result = pandas.DataFrame(columns, index)
    if isinstance(table, Simulated):
        result["count"] = table.counts
    elif isinstance(table, Distribution) and table.is_exact:
        result["count"] = pandas.Series(table.counts, index, dtype=object)
    return result


def stacked(tables: Sequence[Table]) -> Any:
    frames = [frame(table) for table in tables]
    for each in frames:
        each.index = each.index.to_flat_index()
    names = [table.name for table in tables]
    return pandas.concat(frames, keys=names, names=["name", "outcome"]) if frames else pandas.DataFrame()


def records(rows: Iterable[object], fields: Sequence[str]) -> Any:
    """Indexed by name, with floats for Fractions, so that pandas can sort, sum and plot them."""

    def cell(value: object) -> object:
        return float(value) if isinstance(value, Fraction) else value

    cells = [[cell(getattr(row, field)) for field in fields] for row in rows]
    return pandas.DataFrame(cells, columns=fields).set_index("name")
