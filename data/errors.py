"""The ways in which the store fails, and the words for any failure."""


class StoreError(Exception):
    """A read or write failed. It may work later: the disk was full, or the database busy."""


class Forgotten(StoreError):
    """A write was refused, as it would have brought back a member who has been forgotten."""


class FaultyQuery(Exception):
    """The database is sound, and turned a statement down. Nothing was stored."""


class Unusable(Exception):
    """This database must not be opened. The message tells the host why, and what to do."""


def reason(error: BaseException) -> str:
    """Why something failed. A timeout, and some other errors, have no message of their own."""
    if words := str(error).strip():
        return words
    if isinstance(error, TimeoutError):
        return "no answer in time"
    return reason(error.__cause__) if error.__cause__ else type(error).__name__
