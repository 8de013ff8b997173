"""The tables as the newest migration leaves them."""

from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    MetaData,
    Table,
    Text,
    false,
    text,
)

metadata = MetaData()
# A partial index names only SQLite, as naming PostgreSQL would load its dialect on every host.


def _key(name: str, type: Any = BigInteger, *constraints: ForeignKey) -> Column[Any]:
    return Column(name, type, *constraints, primary_key=True, autoincrement=False)


def _part_of(parent: str, name: str) -> Column[Any]:
    return _key(name, BigInteger, ForeignKey(f"{parent}.id", ondelete="CASCADE"))


def _required(name: str, type: Any) -> Column[Any]:
    return Column(name, type, nullable=False)


def _flag(name: str) -> Column[Any]:
    return Column(name, Boolean, nullable=False, server_default=false())


def _number(name: str, default: int) -> Column[Any]:
    return Column(name, Integer, nullable=False, server_default=str(default))


notes = Table("notes", metadata, _key("key", Text), _required("value", Text))

servers = Table(
    "servers",
    metadata,
    _key("guild_id"),
    Column("channels", JSON),
    Column("format", Text),
    Column("turn_seconds", Integer),
    _flag("hints"),
    _flag("house_rule"),
    Column("language", Text),
    Column("removed_at", BigInteger),
    Column("time_zone", Text),
    Column("zone_day", Integer),
    Column("zone_day_ends", BigInteger),
    Column("short_days", JSON),
    Column("daily_channel", BigInteger),
    Column("daily_since", Integer),
    Column("reset_below", BigInteger),  # a Reset has yet to clear the matches with lower ids
    Column("night_channel", BigInteger),
    _number("night_weekday", 4),
    _number("night_time", 20 * 60),
    _number("night_minutes", 60),
    Column("night_role", BigInteger),
    Column("night_since", BigInteger),
    Column("night_skipped", Integer),
    Column("champion_role", BigInteger),
)

members = Table(
    "members",
    metadata,
    _key("guild_id"),
    _key("user_id"),
    Column("name", Text),
    _flag("hidden"),
    Index("members_by_user", "user_id"),
    sqlite_with_rowid=False,
)

no_challenges = Table("no_challenges", metadata, _key("user_id"))
quick_rollers = Table("quick_rollers", metadata, _key("user_id"))
bars = Table("bars", metadata, _key("guild_id"), _key("user_id"), Index("bars_by_user", "user_id"))

matches = Table(
    "matches",
    metadata,
    _key("id"),
    _required("kind", Text),
    _required("guild_id", BigInteger),
    _required("channel_id", BigInteger),
    Column("message_id", BigInteger),
    Column("anchor_id", BigInteger),  # the message that first showed the commitment
    Column("format", Text),
    Column("length", Integer),
    _flag("house_rule"),
    _required("level", Text),
    _required("language", Text),
    _required("seed", Text),
    _required("opened_at", BigInteger),
    Column("ended_at", BigInteger),
    Column("ending", Text),
    Column("winner", Integer),
    Column("retired_at", BigInteger),  # NULL until players have been shown the end
    Column("day", Integer),
    Column("tournament_id", BigInteger),
    Column("bout", Integer),
    Column("group_id", BigInteger),  # the round for all hands that it is an entry in
    Column("roll_off", Integer),  # of that round, from 1
    Column("score", Integer),  # of a finished entry, so that a ranking needs no replay
    # Set as its round closes, if it is ranked: the id of its player's first entry there.
    Column("ranked_as", BigInteger),
    Column("moved_to", BigInteger),  # the thread in which another table took its place
    _flag("slow"),
    Column("due_at", BigInteger),  # the deadline of a live table that waits for days
    _flag("resting"),  # such a table is in no process's memory, and its board is up to date
    Index("matches_by_server", "guild_id", "id"),
    Index(
        "matches_on_show",
        *("resting", "id"),
        sqlite_where=text("retired_at IS NULL"),
    ),
    Index("matches_by_deadline", "resting", "due_at", sqlite_where=text("due_at IS NOT NULL")),
    Index("matches_waiting", "guild_id", "id", "due_at", sqlite_where=text("due_at IS NOT NULL")),
    Index(
        "matches_by_tournament",
        "tournament_id",
        sqlite_where=text("tournament_id IS NOT NULL"),
    ),
    Index(
        "matches_by_group",
        "group_id",
        sqlite_where=text("group_id IS NOT NULL"),
    ),
    Index(
        "voyages_at_sea",
        *("guild_id", "day"),
        sqlite_where=text("ending IS NULL AND day IS NOT NULL"),
    ),
    Index("bouts_by_end", "ended_at", sqlite_where=text("tournament_id IS NOT NULL")),
)

seats = Table(
    "seats",
    metadata,
    _part_of("matches", "match_id"),
    _key("seat", Integer),
    Column("user_id", BigInteger),
    _flag("ready"),
    Index("seats_by_user", "user_id", "match_id"),
    sqlite_with_rowid=False,
)

events = Table(
    "events",
    metadata,
    _part_of("matches", "match_id"),
    _key("seq", Integer),
    _required("kind", Text),
    _required("seat", Integer),
    Column("dice", Text),
    Column("hold", Integer),
    _flag("by_clock"),
    sqlite_with_rowid=False,
)

results = Table(
    "results",
    metadata,
    _part_of("matches", "match_id"),
    _key("user_id"),
    _required("guild_id", BigInteger),
    _required("ended_at", BigInteger),
    Column("level", Text),  # the computer's, or "allhands" for the win of such a round
    Column("lineup", BigInteger),  # the same number for the same set of players
    _flag("counted"),
    _required("won", Integer),
    _required("figures", JSON),
    # Of a match for the highest total: its rounds, and the member's cargo without any roll-off.
    Column("length", Integer),
    Column("total", Integer),
    # The day's first match among the same players. It names none of them, so it outlasts `lineup`.
    Column("series_id", BigInteger),
    Index("results_by_member", "user_id", "guild_id", "ended_at", "match_id"),
    Index("results_by_lineup", "guild_id", "lineup", "user_id", "ended_at", "won"),
    Index(
        "results_by_total",
        *("user_id", "guild_id", "length", "total"),
        sqlite_where=text("total IS NOT NULL"),
    ),
)

# Running totals of the results between people that have a lineup, for a head-to-head.
rivalries = Table(
    "rivalries",
    metadata,
    _key("guild_id"),
    _key("lineup"),
    _key("user_id"),
    _required("played", Integer),
    _required("won", Integer),
    Index("rivalries_by_member", "user_id", "guild_id", "lineup"),
    sqlite_with_rowid=False,
)

# Running totals of `results`, so that a leaderboard reads one row per member.
tallies = Table(
    "tallies",
    metadata,
    _key("guild_id"),
    _key("scope", Text),
    _key("user_id"),
    *(
        _required(name, Integer)
        for name in ("played", "won", "rounds_won", "rounds_lost", "rounds_tied", "decisions")
    ),
    *(_required(name, Double) for name in ("cost", "stake", "luck")),
    *(_required(name, Integer) for name in ("streak", "best_streak")),
    *(_required(name, JSON) for name in ("faces", "scores")),
    Index("tallies_by_member", "user_id", "guild_id"),
    sqlite_with_rowid=False,
)

# The members whose tallies a correction has outdated. Each correction draws a new ticket.
recounts = Table(
    "recounts", metadata, _key("guild_id"), _key("user_id"), _required("ticket", Integer)
)

voyages = Table(
    "voyages",
    metadata,
    _key("guild_id"),
    _key("day", Integer),
    _key("user_id"),
    _required("match_id", BigInteger),
    Column("score", Integer),
    _flag("struck"),  # off the day's board, and still that day's one try
    # The member's, as of this day, so that its board reads no history. 0 if unfinished or void.
    _number("streak", 0),
    Index("voyages_by_member", "user_id", "guild_id", "day"),
    Index("voyages_by_score", "user_id", "guild_id", "score"),
    Index("voyages_by_record", "guild_id", "score", sqlite_where=text("score > 0")),
)

# A month is the number of its first day.
seasons = Table(
    "seasons",
    metadata,
    _key("guild_id"),
    _key("month", Integer),
    _flag("closed"),
    _flag("crowned"),  # it had a champion, though that title may have fallen since
    Index("seasons_running", "closed"),
)

season_scores = Table(
    "season_scores",
    metadata,
    _key("guild_id"),
    _key("month", Integer),
    _key("user_id"),
    _required("score", Integer),
    _required("results", JSON),  # the cargo of each voyage and game night, by its match's id
    _flag("champion"),
    Index("season_scores_by_member", "user_id", "guild_id", "month"),
    Index("season_ranking", "guild_id", "month", "score"),
    Index("season_champions", "guild_id", "champion", "month", "score"),
    sqlite_with_rowid=False,
)

# Those whom the bot has given a champion's role, or is about to, until it has taken that back.
role_holders = Table(
    "role_holders",
    metadata,
    _key("guild_id"),
    _key("user_id"),
    _key("role_id"),
    _flag("given"),
    Column("forgotten_at", BigInteger),
    Index("role_holders_by_user", "user_id"),
)

# What is left of a forgotten member until the day or the contest that they had a try in ends.
spent_tries = Table(
    "spent_tries", metadata, _key("guild_id"), _key("occasion"), _key("mark", Integer)
)

all_hands = Table(
    "all_hands",
    metadata,
    _key("id"),
    _required("guild_id", BigInteger),
    _required("channel_id", BigInteger),
    Column("host_id", BigInteger),
    _required("turns", Integer),
    _required("minutes", Integer),
    _flag("house_rule"),
    _required("language", Text),
    _required("closes_at", BigInteger),  # the round, or its latest roll-off
    Column("message_id", BigInteger),
    _required("roll_off", Integer),
    _required("pinged", Integer),  # the latest roll-off whose players have been called
    Column("ended_at", BigInteger),
    _flag("closed_early"),
    Column("winner_id", BigInteger),  # the first entry of whoever won, until that is voided
    _flag("retired"),
    Column("week", Integer),
    Column("starts_at", BigInteger),
    Column("day", Integer),
    Index("all_hands_by_week", "guild_id", "week", unique=True),
    Index("all_hands_by_host", "host_id"),
    Index("all_hands_on_show", "retired"),
)

tournaments = Table(
    "tournaments",
    metadata,
    _key("id"),
    _required("guild_id", BigInteger),
    _required("channel_id", BigInteger),
    Column("message_id", BigInteger),
    Column("organiser_id", BigInteger),
    _required("format", Text),
    _required("length", Integer),
    _flag("house_rule"),
    _required("language", Text),
    _required("stage", Text),
    Column("champion_id", BigInteger),
    _flag("retired"),
    Column("starts_at", BigInteger),
    _flag("called"),
    _flag("call_due"),
    Column("put_off_from", BigInteger),
    Index("tournaments_by_server", "guild_id"),
    Index("tournaments_by_champion", "champion_id", "guild_id"),
    Index("tournaments_by_organiser", "organiser_id"),
    Index("tournaments_on_show", "retired"),
)

entrants = Table(
    "entrants",
    metadata,
    _part_of("tournaments", "tournament_id"),
    _key("slot", Integer),
    Column("user_id", BigInteger),
    Index("entrants_by_user", "user_id"),
)

# `PostRow` explains the columns.
posts = Table(
    "posts",
    metadata,
    _key("kind", Text),
    _key("subject"),
    _key("number"),
    _required("guild_id", BigInteger),
    _required("channel_id", BigInteger),
    _required("nonce", Text),
    Column("message_id", BigInteger),
    Column("tried_at", BigInteger),
    Column("tried_until", BigInteger),
    _flag("tried_as_reply"),
    _required("due", Integer),
    _required("deletions", Integer),
    Index("posts_by_server", "guild_id", "kind", "number"),
    Index("posts_due", "guild_id", sqlite_where=text("due > 0")),
)
