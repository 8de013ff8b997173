"""The two ways in which the store fails."""


class StoreError(Exception):
    """A read or write failed. It may work later: the disk was full, or the database busy."""


class Unusable(Exception):
    """This database must not be opened. The message tells the host why, and what to do."""
