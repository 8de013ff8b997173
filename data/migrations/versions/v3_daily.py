"""Time zones, the daily post, and each voyage's streak and share."""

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
