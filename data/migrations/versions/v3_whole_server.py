"""Rounds for all hands, planned tournaments, and the daily's post and time zone."""

import sqlalchemy as sa
from alembic import op

revision = "3"
down_revision = "2"

# In a run of days, the day less its row number stays the same.
COUNT_STREAKS = """
UPDATE voyages SET streak = counted.streak FROM (
    SELECT guild_id, user_id, day,
        row_number() OVER (PARTITION BY guild_id, user_id, run ORDER BY day) AS streak
    FROM (
        SELECT v.guild_id, v.user_id, v.day,
            v.day - row_number() OVER (PARTITION BY v.guild_id, v.user_id ORDER BY v.day) AS run
        FROM voyages v JOIN matches m ON m.id = v.match_id
        WHERE v.score IS NOT NULL AND m.ending <> 'void'
    ) AS runs
) AS counted
WHERE voyages.guild_id = counted.guild_id AND voyages.day = counted.day
    AND voyages.user_id = counted.user_id
"""


def upgrade() -> None:
    _all_hands()
    _planned_tournaments()
    _daily()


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
        sa.Column("announced_at", sa.BigInteger(), nullable=True),
        sa.Column("retired", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )


def _planned_tournaments() -> None:
    op.add_column("tournaments", sa.Column("starts_at", sa.BigInteger(), nullable=True))
    op.add_column(
        "tournaments", sa.Column("called", sa.Boolean(), server_default=sa.false(), nullable=False)
    )


def _daily() -> None:
    for column in (
        sa.Column("time_zone", sa.Text()),
        sa.Column("zone_day", sa.Integer()),
        sa.Column("zone_day_ends", sa.BigInteger()),
        sa.Column("short_days", sa.JSON()),
        sa.Column("daily_channel", sa.BigInteger()),
        sa.Column("daily_since", sa.Integer()),
        sa.Column("post_day", sa.Integer()),
        sa.Column("post_claimed_at", sa.BigInteger()),
        sa.Column("post_id", sa.BigInteger()),
        sa.Column("reposted", sa.Boolean(), server_default=sa.false(), nullable=False),
    ):
        op.add_column("servers", column)
    op.add_column("voyages", sa.Column("streak", sa.Integer(), server_default="0", nullable=False))
    op.add_column(
        "voyages", sa.Column("shared", sa.Boolean(), server_default=sa.false(), nullable=False)
    )
    op.execute(COUNT_STREAKS)
