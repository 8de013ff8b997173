"""Reads all that is stored about one member, for their download."""

from collections.abc import AsyncIterator, Sequence
from typing import Any

from sqlalchemy import Table, exists, select

from data import schema
from data.engine.database import Database
from data.queries.pages import pages
from data.queries.voyages import SHARE
from data.schema import all_hands, events, matches, posts, seats, tournaments, voyages

PAGE = 100

Rows = AsyncIterator[dict[str, Any]]


class PersonalData:
    """Nothing is read until it is iterated over, and then only a page at a time."""

    def __init__(self, database: Database) -> None:
        self._db = database

    def tables(self, user_id: int) -> dict[str, Rows]:
        """Every row about a member, by table. Their matches come from `Matches.of_member`."""

        def theirs(table: Table, *more: Any) -> Any:
            return select(table, *more).where(table.c.user_id == user_id)

        m, t, a = matches.c, tournaments.c, all_hands.c
        shared = exists().where(posts.c.kind == SHARE, posts.c.subject == voyages.c.match_id)
        # Without the seed, which is secret until a match ends.
        seated = theirs(seats, m.guild_id, m.channel_id, m.message_id, m.opened_at, m.ending)
        live = select(m.id).join(seats).where(seats.c.user_id == user_id, m.ending.is_(None))
        held = select(t.id, t.guild_id).where(
            (t.organiser_id == user_id) | (t.champion_id == user_id)
        )
        return {
            "members": self._rows(theirs(schema.members), "guild_id"),
            "no_challenges": self._rows(theirs(schema.no_challenges), "user_id"),
            "quick_rollers": self._rows(theirs(schema.quick_rollers), "user_id"),
            "results": self._rows(theirs(schema.results), "guild_id", "ended_at", "match_id"),
            "tallies": self._rows(theirs(schema.tallies), "guild_id", "scope"),
            "rivalries": self._rows(theirs(schema.rivalries), "guild_id", "lineup"),
            "recounts": self._rows(theirs(schema.recounts), "guild_id"),
            "voyages": self._rows(theirs(voyages, shared.label("shared")), "guild_id", "day"),
            "season_scores": self._rows(theirs(schema.season_scores), "guild_id", "month"),
            "role_holders": self._rows(theirs(schema.role_holders), "guild_id", "role_id"),
            "bars": self._rows(theirs(schema.bars), "guild_id"),
            "entrants": self._rows(theirs(schema.entrants), "tournament_id", "slot"),
            "seats": self._rows(seated.join(matches), "match_id"),
            "moves_in_live_matches": self._moves(live),
            "tournaments": self._rows(held, "id"),
            "all_hands": self._rows(select(a.id, a.guild_id).where(a.host_id == user_id), "id"),
        }

    async def moves(self, match_ids: Sequence[int]) -> Rows:
        for match_id in match_ids:
            async for row in self._moves([match_id]):
                yield row

    def _moves(self, match_ids: Any) -> Rows:
        return self._rows(select(events).where(events.c.match_id.in_(match_ids)), "match_id", "seq")

    async def _rows(self, query: Any, *order: str) -> Rows:
        keys = [query.selected_columns[name] for name in order]
        async for page in pages(self._db, query, keys, PAGE):
            for row in page:
                yield row._asdict()
