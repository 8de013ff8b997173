"""Proof that a commit went through, for when its answer is lost on the way from PostgreSQL."""

import secrets

from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.ext.asyncio import AsyncConnection

from data.records import Shards
from data.schema import notes

INSERT = insert(notes)
SIGN = INSERT.on_conflict_do_update(index_elements=["key"], set_={"value": INSERT.excluded.value})
# Unlike a SELECT, this waits for a transaction that has signed and is yet to end.
READ = INSERT.on_conflict_do_update(index_elements=["key"], set_={"value": notes.c.value})


class Receipts:
    """One note for each process, which each of its transactions overwrites.

    `pg_xact_status` would not do: after a crash, a lost transaction's id is given out again.
    """

    def __init__(self, shards: Shards) -> None:
        self._key = f"receipt:{min(shards.ids or [0])}"

    async def sign(self, connection: AsyncConnection) -> str:
        """Return a receipt that is stored if the transaction under way commits."""
        receipt = secrets.token_hex(8)
        await connection.execute(SIGN, {"key": self._key, "value": receipt})
        return receipt

    async def is_stored(self, connection: AsyncConnection, receipt: str) -> bool:
        blank = {"key": self._key, "value": ""}
        stored: str | None = await connection.scalar(READ.returning(notes.c.value), blank)
        await connection.rollback()
        return stored == receipt
