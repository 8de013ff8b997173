"""Totals and indexes that spare reading a history, and corrections that outlast a kill."""

from collections.abc import Iterator
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "5"
down_revision = "4"

PAGE = 5000
INDEXES = (
    ("seats_by_user", "seats", "user_id match_id", None),
    ("bouts_by_end", "matches", "ended_at", "tournament_id IS NOT NULL"),
    ("results_by_total", "results", "user_id guild_id length total", "total IS NOT NULL"),
    ("rivalries_by_member", "rivalries", "user_id guild_id lineup", None),
    ("voyages_by_score", "voyages", "user_id guild_id score", None),
    ("all_hands_by_server", "all_hands", "guild_id", None),
    ("all_hands_by_host", "all_hands", "host_id", None),
    ("all_hands_on_show", "all_hands", "retired", None),
    ("tournaments_by_server", "tournaments", "guild_id", None),
    ("tournaments_by_champion", "tournaments", "champion_id guild_id", None),
    ("tournaments_by_organiser", "tournaments", "organiser_id", None),
    ("tournaments_on_show", "tournaments", "retired", None),
)
RIVALRIES = """
INSERT INTO rivalries (guild_id, lineup, user_id, played, won)
SELECT guild_id, lineup, user_id, count(*), sum(won) FROM results
WHERE level IS NULL AND lineup IS NOT NULL GROUP BY guild_id, lineup, user_id
"""
# A Reset that was cut short left totals with more matches in them than there are results.
RECOUNTS = """
INSERT INTO recounts (guild_id, user_id, ticket)
SELECT guild_id, user_id, 0 FROM tallies t WHERE scope IN ('every', 'allhands-all')
GROUP BY guild_id, user_id HAVING sum(played) <> (
    SELECT count(*) FROM results r WHERE r.user_id = t.user_id AND r.guild_id = t.guild_id
        AND (r.counted OR r.level IS NULL OR r.level <> 'allhands')
)
"""
FOR_A_TOTAL = sa.text(f"""
SELECT r.match_id, r.user_id, r.figures, m.length FROM results r JOIN matches m ON m.id = r.match_id
WHERE (r.match_id, r.user_id) > (:match, :member) AND m.format = 'total' AND m.group_id IS NULL
    AND m.length IS NOT NULL
ORDER BY r.match_id, r.user_id LIMIT {PAGE}
""").columns(figures=sa.JSON)
MOVES = sa.text("""
SELECT e.kind, e.dice, e.hold
FROM events e JOIN seats s ON s.match_id = e.match_id AND s.seat = e.seat
WHERE e.match_id = :match AND s.user_id = :member ORDER BY e.seq
""")
SET_TOTAL = sa.text(
    "UPDATE results SET length = :length, total = :total "
    "WHERE match_id = :match AND user_id = :member"
)


def upgrade() -> None:
    op.add_column("servers", sa.Column("reset_below", sa.BigInteger()))
    op.add_column("results", sa.Column("length", sa.Integer()))
    op.add_column("results", sa.Column("total", sa.Integer()))
    op.create_table(
        "rivalries",
        *map(_key, ("guild_id", "lineup", "user_id")),
        *map(_number, ("played", "won")),
        sqlite_with_rowid=False,
    )
    op.create_table("recounts", _key("guild_id"), _key("user_id"), _number("ticket"))
    op.execute(RIVALRIES)
    op.execute(RECOUNTS)
    _store_totals()
    op.drop_index("seats_by_user")
    op.drop_index("tournaments_by_champion")
    for name, table, columns, condition in INDEXES:
        where = sa.text(condition) if condition else None
        op.create_index(name, table, columns.split(), sqlite_where=where, postgresql_where=where)


def _key(name: str) -> sa.Column[int]:
    return sa.Column(name, sa.BigInteger(), primary_key=True, autoincrement=False)


def _number(name: str) -> sa.Column[int]:
    return sa.Column(name, sa.Integer(), nullable=False)


def _store_totals() -> None:
    connection, after = op.get_bind(), {"match": -1, "member": -1}
    while page := connection.execute(FOR_A_TOTAL, after).all():
        totals = []
        for match_id, user_id, figures, length in page:
            after = {"match": match_id, "member": user_id}
            counts = figures[-1]  # how often each score ended a turn
            total: int | None = sum(score * count for score, count in enumerate(counts))
            if sum(counts) > length:  # a roll-off, which only the moves tell from the rest
                scores = list(_turn_scores(connection.execute(MOVES, after)))
                total = sum(scores[:length]) if sum(scores) == total else None
            totals.append(after | {"length": length, "total": total})
        connection.execute(SET_TOTAL, totals)


def _turn_scores(moves: Any) -> Iterator[int]:
    """The cargo of each turn that one player finished."""
    wanted, rolls, cargo = [6, 5, 4], 0, 0
    for kind, dice, hold in moves:
        if kind == "roll":
            free = [int(face) for face in dice or "" if face in "123456"] + ([hold] if hold else [])
            while wanted and wanted[0] in free:
                free.remove(wanted.pop(0))
            rolls, cargo = rolls + 1, 0 if wanted else sum(free)
        if kind == "keep" or rolls == 3:
            yield cargo
            wanted, rolls, cargo = [6, 5, 4], 0, 0
