"""Crowded leaderboards, stored in bulk."""

from collections.abc import Sequence

from sqlalchemy.ext.asyncio import AsyncConnection

from data import periods
from data.engine.database import upsert
from data.queries.members import store_names
from data.queries.seasons import Result, add_results
from data.records import DAY, Figures, Player
from data.schema import servers, tallies
from data.store import Store


async def crowd(store: Store, guild_id: int, players: Sequence[Player], now: int) -> None:
    """Put members on the season and the boards of matches. They tie in pairs, the best first."""
    scopes = periods.scopes(now, None, counted=True)
    scopes += periods.scopes(now, periods.ALL_HANDS, counted=True)
    rows, results = [], []
    for place, player in enumerate(players):
        lead = (len(players) + 1) // 2 - place // 2
        figures = Figures(100 + 2 * lead, 100 + lead, decisions=20, cost=1 / lead, stake=8.0)
        figures = figures._replace(luck=lead - 2.25, best_streak=lead)
        key = {"guild_id": guild_id, "user_id": player.id}
        rows += [key | {"scope": scope} | figures._asdict() for scope in scopes]
        results.append(Result(player.id or 0, now + place, 500 + lead))

    async def work(connection: AsyncConnection) -> None:
        await upsert(connection, servers, [{"guild_id": guild_id}])
        await store_names(connection, guild_id, players)
        await upsert(connection, tallies, rows)
        await add_results(connection, guild_id, now // DAY, results)

    await store.database.write(work)
