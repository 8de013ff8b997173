"""Reads any number of rows, a few at a time."""

from collections.abc import AsyncIterator, Sequence
from typing import Any

from sqlalchemy import ColumnElement, tuple_

from data.engine.database import Database

Keys = Sequence[ColumnElement[Any]]


def after(query: Any, keys: Keys, last: Any) -> Any:
    """A query's rows in the order of some of its columns, from just after a row if one is given."""
    ordered = query.order_by(*keys)
    if last is None:
        return ordered
    return ordered.where(tuple_(*keys) > tuple(last._mapping[key] for key in keys))


async def pages(
    database: Database, query: Any, keys: Keys, size: int
) -> AsyncIterator[Sequence[Any]]:
    """No connection is held between pages. The keys must be unique, and should follow an index."""
    last = None
    while page := await database.rows(after(query, keys, last).limit(size)):
        yield page
        if len(page) < size:
            return
        last = page[-1]
