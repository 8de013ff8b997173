"""Slow matches, and tables that wait in the store for their deadline."""

import sqlalchemy as sa
from alembic import op

revision = "10"
down_revision = "9"

INDEXES = (
    ("matches_on_show", "resting id", "retired_at IS NULL"),
    ("matches_by_deadline", "resting due_at", "due_at IS NOT NULL"),
    ("matches_waiting", "guild_id id due_at", "due_at IS NOT NULL"),
)


def upgrade() -> None:
    for name in ("slow", "resting"):
        op.add_column(
            "matches", sa.Column(name, sa.Boolean(), server_default=sa.false(), nullable=False)
        )
    op.add_column("matches", sa.Column("due_at", sa.BigInteger()))
    op.drop_index("matches_on_show")
    for name, columns, condition in INDEXES:
        where = sa.text(condition)
        op.create_index(
            name, "matches", columns.split(), sqlite_where=where, postgresql_where=where
        )
