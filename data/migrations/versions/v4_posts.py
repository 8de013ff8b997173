"""One table for the messages that are due, and rankings that are fixed as a contest closes."""

import hashlib
from collections import defaultdict
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "4"
down_revision = "3"

INSERT = """
INSERT INTO posts
    (kind, subject, number, guild_id, channel_id, nonce, message_id, tried_at, due, deletions)
"""
# Whatever may have gone out is looked for before it is sent again.
POSTS = (
    """
    SELECT 'winner', id, 0, guild_id, channel_id, 'w' || id, NULL, ended_at, 1, 0 FROM matches
    WHERE retired_at IS NULL AND ending = 'won' AND kind NOT IN ('computer', 'daily', 'allhands')
    """,
    """
    SELECT 'turn_ping', id, 0, guild_id, channel_id, 'p' || id, reminder_id, NULL, 1, 0
    FROM matches WHERE retired_at IS NULL AND reminder_id IS NOT NULL
    """,
    """
    SELECT 'contest_winner', id, 0, guild_id, channel_id, 'a' || id, NULL, announced_at, 1, 0
    FROM all_hands WHERE NOT retired AND ended_at IS NOT NULL
        AND id IN (SELECT group_id FROM matches WHERE ranked_as IS NOT NULL)
    """,
    """
    SELECT 'roll_off_ping', id, pinged, guild_id, channel_id, 'r' || pinged || '-' || id,
        ping_id, NULL, 1, 0
    FROM all_hands WHERE NOT retired AND ping_id IS NOT NULL
    """,
    """
    SELECT 'last_word', id, 0, guild_id, channel_id, 'c' || id, NULL,
        COALESCE((SELECT max(ended_at) FROM matches WHERE tournament_id = t.id), starts_at), 1, 0
    FROM tournaments t WHERE NOT retired
        AND (stage = 'finished' OR (stage IN ('expired', 'missed') AND starts_at IS NOT NULL))
    """,
    """
    SELECT 'share', m.id, 0, m.guild_id, m.channel_id, 's' || m.id, NULL, NULL, 0, 0
    FROM voyages v JOIN matches m ON m.id = v.match_id WHERE v.shared
    """,
)
DAILY_POSTS = """
SELECT guild_id, daily_channel, post_day, post_claimed_at, post_id, reposted FROM servers
WHERE daily_channel IS NOT NULL AND post_day IS NOT NULL
"""
CLOSED_ENTRIES = """
SELECT m.group_id, m.id, s.user_id, COALESCE(m.roll_off, 0) AS roll_off, m.score, m.ending,
    EXISTS (SELECT 1 FROM results WHERE match_id = m.id) AS won,
    EXISTS (
        SELECT 1 FROM members WHERE guild_id = m.guild_id AND user_id = s.user_id AND hidden
    ) AS hidden
FROM matches m JOIN seats s ON s.match_id = m.id JOIN all_hands a ON a.id = m.group_id
WHERE a.ended_at IS NOT NULL AND s.user_id IS NOT NULL AND m.score IS NOT NULL
ORDER BY m.id
"""
DROPPED = {
    "servers": ("post_day", "post_claimed_at", "post_id", "reposted"),
    "matches": ("reminder_id",),
    "voyages": ("shared",),
    "all_hands": ("ping_id", "announced_at"),
}


def upgrade() -> None:
    op.add_column("matches", sa.Column("ranked_as", sa.BigInteger()))
    op.add_column("matches", sa.Column("moved_to", sa.BigInteger()))
    op.add_column("all_hands", sa.Column("winner_id", sa.BigInteger()))
    op.add_column("tournaments", _flag("call_due"))
    op.add_column("tournaments", sa.Column("put_off_from", sa.BigInteger()))
    _fix_rankings()
    posts = _create_posts()
    for select in POSTS:
        op.execute(INSERT + select)
    op.bulk_insert(
        posts, [_daily_post(*row) for row in op.get_bind().execute(sa.text(DAILY_POSTS))]
    )
    for table, columns in DROPPED.items():
        for column in columns:
            op.drop_column(table, column)


def _flag(name: str) -> sa.Column[bool]:
    return sa.Column(name, sa.Boolean(), server_default=sa.false(), nullable=False)


def _create_posts() -> sa.Table:
    posts = op.create_table(
        "posts",
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("subject", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("number", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("guild_id", sa.BigInteger(), nullable=False),
        sa.Column("channel_id", sa.BigInteger(), nullable=False),
        sa.Column("nonce", sa.Text(), nullable=False),
        sa.Column("message_id", sa.BigInteger()),
        sa.Column("tried_at", sa.BigInteger()),
        sa.Column("tried_until", sa.BigInteger()),
        _flag("tried_as_reply"),
        sa.Column("due", sa.Integer(), nullable=False),
        sa.Column("deletions", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("kind", "subject", "number"),
    )
    op.create_index("posts_by_server", "posts", ["guild_id", "kind", "number"])
    due = sa.text("due > 0")
    op.create_index("posts_due", "posts", ["guild_id"], sqlite_where=due, postgresql_where=due)
    return posts


def _daily_post(
    guild_id: int,
    channel_id: int,
    day: int,
    claimed_at: int,
    message_id: int | None,
    reposted: bool,
) -> dict[str, Any]:
    return {
        "kind": "daily",
        "subject": channel_id,
        "number": day,
        "guild_id": guild_id,
        "channel_id": channel_id,
        "nonce": hashlib.sha256(f"{channel_id} {claimed_at}".encode()).hexdigest()[:24],
        "message_id": message_id,
        "tried_at": claimed_at,
        "due": 1,
        "deletions": int(reposted),
    }


def _fix_rankings() -> None:
    """Rank each closed contest as it is shown today, with the stored win at the top."""
    connection = op.get_bind()
    contests: dict[int, dict[int, list[Any]]] = defaultdict(lambda: defaultdict(list))
    for entry in connection.execute(sa.text(CLOSED_ENTRIES)):
        contests[entry.group_id][entry.user_id].append(entry)
    for id, by_member in contests.items():
        hands = [each for each in by_member.values() if each[0].won or not each[0].hidden]
        if not hands:
            continue
        winner = max(hands, key=lambda entries: (entries[0].won, _merit(entries)))
        ranked = [
            {"id": entry.id, "first": entries[0].id}
            for entries in hands
            if _merit(entries) <= _merit(winner)
            for entry in entries
        ]
        connection.execute(sa.text("UPDATE matches SET ranked_as = :first WHERE id = :id"), ranked)
        if winner[0].won or all(entry.ending == "won" for entry in winner):
            crown = sa.text("UPDATE all_hands SET winner_id = :first WHERE id = :id")
            connection.execute(crown, {"id": id, "first": winner[0].id})


def _merit(entries: list[Any]) -> list[int]:
    scores = {entry.roll_off: entry.score for entry in entries}
    return [scores.get(roll_off, -1) for roll_off in range(max(scores) + 1)]
