"""Rounds for all hands, planned tournaments, and the daily's post and time zone."""

import sqlalchemy as sa
from alembic import op

revision = "3"
down_revision = "2"


def upgrade() -> None:
    _all_hands()
    _planned_tournaments()


def _all_hands() -> None:
    op.add_column("matches", sa.Column("group_id", sa.BigInteger(), nullable=True))
    op.add_column("matches", sa.Column("roll_off", sa.Integer(), nullable=True))
    op.add_column("matches", sa.Column("score", sa.Integer(), nullable=True))
    op.create_index(
        "matches_by_group",
        "matches",
        ["group_id"],
        sqlite_where=sa.text("group_id IS NOT NULL"),
        postgresql_where=sa.text("group_id IS NOT NULL"),
    )
    op.create_table(
        "all_hands",
        sa.Column("id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("guild_id", sa.BigInteger(), nullable=False),
        sa.Column("channel_id", sa.BigInteger(), nullable=False),
        sa.Column("host_id", sa.BigInteger(), nullable=True),
        sa.Column("turns", sa.Integer(), nullable=False),
        sa.Column("minutes", sa.Integer(), nullable=False),
        sa.Column("house_rule", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.Column("language", sa.Text(), nullable=False),
        sa.Column("closes_at", sa.BigInteger(), nullable=False),
        sa.Column("message_id", sa.BigInteger(), nullable=True),
        sa.Column("roll_off", sa.Integer(), nullable=False),
        sa.Column("pinged", sa.Integer(), nullable=False),
        sa.Column("ping_id", sa.BigInteger(), nullable=True),
        sa.Column("ended_at", sa.BigInteger(), nullable=True),
        sa.Column("retired", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )


def _planned_tournaments() -> None:
    op.add_column("tournaments", sa.Column("starts_at", sa.BigInteger(), nullable=True))
    op.add_column(
        "tournaments", sa.Column("called", sa.Boolean(), server_default=sa.false(), nullable=False)
    )
