"""Game nights, seasons, the champion's role and bars."""

import sqlalchemy as sa
from alembic import op

revision = "8"
down_revision = "7"


def upgrade() -> None:
    for name in ("night_channel", "night_role", "night_since", "champion_role"):
        op.add_column("servers", sa.Column(name, sa.BigInteger()))
    for name, default in (("night_weekday", "4"), ("night_time", "1200"), ("night_minutes", "60")):
        op.add_column(
            "servers", sa.Column(name, sa.Integer(), server_default=default, nullable=False)
        )
    op.add_column("servers", sa.Column("night_skipped", sa.Integer()))

    op.add_column("all_hands", sa.Column("week", sa.Integer()))
    op.add_column("all_hands", sa.Column("starts_at", sa.BigInteger()))
    op.add_column("all_hands", sa.Column("day", sa.Integer()))
    op.drop_index("all_hands_by_server")
    op.create_index("all_hands_by_week", "all_hands", ["guild_id", "week"], unique=True)

    at_sea = sa.text("ending IS NULL AND day IS NOT NULL")
    op.create_index(
        "voyages_at_sea",
        "matches",
        ["guild_id", "day"],
        sqlite_where=at_sea,
        postgresql_where=at_sea,
    )
    scored = sa.text("score > 0")
    op.create_index(
        "voyages_by_record",
        "voyages",
        ["guild_id", "score"],
        sqlite_where=scored,
        postgresql_where=scored,
    )

    op.create_table("bars", _key("guild_id"), _key("user_id"))
    op.create_index("bars_by_user", "bars", ["user_id"])
    op.create_table(
        "role_holders",
        _key("guild_id"),
        _key("user_id"),
        _key("role_id"),
        _flag("given"),
        sa.Column("forgotten_at", sa.BigInteger()),
    )
    op.create_index("role_holders_by_user", "role_holders", ["user_id"])
    op.create_table(
        "seasons", _key("guild_id"), _key("month", sa.Integer), _flag("closed"), _flag("crowned")
    )
    op.create_index("seasons_running", "seasons", ["closed"])
    op.create_table(
        "season_scores",
        _key("guild_id"),
        _key("month", sa.Integer),
        _key("user_id"),
        sa.Column("score", sa.Integer(), nullable=False),
        sa.Column("results", sa.JSON(), nullable=False),
        _flag("champion"),
        sqlite_with_rowid=False,
    )
    op.create_index("season_scores_by_member", "season_scores", ["user_id", "guild_id", "month"])
    op.create_index("season_ranking", "season_scores", ["guild_id", "month", "score"])
    op.create_index("season_champions", "season_scores", ["guild_id", "champion", "month", "score"])
    # Only the bot knows each server's running month, so it takes that month's voyages in itself.
    op.execute("INSERT INTO notes (key, value) VALUES ('first season', '')")


def _key(name: str, type: type[sa.Integer] = sa.BigInteger) -> sa.Column[int]:
    return sa.Column(name, type(), primary_key=True, autoincrement=False)


def _flag(name: str) -> sa.Column[bool]:
    return sa.Column(name, sa.Boolean(), server_default=sa.false(), nullable=False)
