"""Ties together a day's results among the same players, so that they outlast a forgetting."""

import sqlalchemy as sa
from alembic import op

revision = "9"
down_revision = "8"

SERIES = """
UPDATE results SET series_id = (
    SELECT min(other.match_id) FROM results AS other
    WHERE other.guild_id = results.guild_id AND other.lineup = results.lineup
    AND other.user_id = results.user_id
    AND other.ended_at >= results.ended_at / 86400000 * 86400000
    AND other.ended_at < (results.ended_at / 86400000 + 1) * 86400000
)
WHERE lineup IS NOT NULL AND (level IS NULL OR level = 'allhands')
"""


def upgrade() -> None:
    op.add_column("results", sa.Column("series_id", sa.BigInteger))
    op.execute(SERIES)
