"""Tells a query that is at fault from a database that cannot serve for now."""

import sqlite3

from sqlalchemy import exc

from data.errors import FaultyQuery, StoreError, reason

SQLITE_FAULTS = {
    *(sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CONSTRAINT, sqlite3.SQLITE_MISMATCH),
    *(sqlite3.SQLITE_RANGE, sqlite3.SQLITE_TOOBIG),
}
# The classes of SQLSTATE for what is unsupported, bad data, constraints, syntax and limits.
POSTGRES_FAULTS = ("0A", "21", "22", "23", "42", "54")
# The host has barred the statement, by a trigger or by taking a right away, and can allow it again.
BARRED = (sqlite3.SQLITE_CONSTRAINT_TRIGGER, "42501")
NO_CONNECTION = (exc.TimeoutError, exc.DisconnectionError, exc.PendingRollbackError)


def sqlstate(error: Exception) -> str | None:
    return getattr(_cause(error), "sqlstate", None)


def is_faulty(error: Exception) -> bool:
    """Whether a statement would fail on a sound database too."""
    cause = _cause(error)
    if code := getattr(cause, "sqlite_errorcode", None):
        return code & 0xFF in SQLITE_FAULTS and code not in BARRED
    if state := sqlstate(error):
        return state.startswith(POSTGRES_FAULTS) and state not in BARRED
    if isinstance(error, exc.DBAPIError):  # the driver's own, about its connection or the values
        unsendable = isinstance(error, exc.ProgrammingError | exc.DataError | exc.InterfaceError)
        return unsendable and error.statement is not None and not error.connection_invalidated
    return isinstance(error, exc.SQLAlchemyError) and not isinstance(error, NO_CONNECTION)


def translate(error: Exception) -> StoreError | FaultyQuery:
    failure = (FaultyQuery if is_faulty(error) else StoreError)(reason(_cause(error)))
    failure.__cause__ = error
    return failure


def _cause(error: Exception) -> BaseException:
    return getattr(error, "orig", None) or error
