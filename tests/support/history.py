"""A long history of duels between two members, stored in bulk, and what is stored of a member."""

import random
from collections import Counter
from types import SimpleNamespace
from typing import Any

from sqlalchemy import select, text
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.rules import KEEP, REROLL, Format
from bot.rules.dice import fair_draw
from bot.runtime.sequencer import SERIAL_BITS
from bot.tables.modes import Kind
from bot.tables.outcome import outcome
from bot.tables.referee import Referee
from bot.tables.rows import event_row, match_row
from bot.tables.table import Table, Terms
from data.engine.database import upsert
from data.queries.members import store_names
from data.queries.results import COUNTED_PER_DAY, add_up, lineup_of, store_totals
from data.records import DAY, Player
from data.schema import events, matches, results, seats, servers
from data.store import Store

ROUNDS = 3
PLAYED = 100  # matches are played, and the rest repeat those
RIVALRIES = """
INSERT INTO rivalries SELECT guild_id, lineup, user_id, count(*), sum(won) FROM results
GROUP BY guild_id, lineup, user_id
"""


async def everything(store: Store, user_id: int) -> dict[str, list[dict[str, Any]]]:
    tables = store.personal_data.tables(user_id)
    return {name: [row async for row in rows] for name, rows in tables.items()}


async def fill(store: Store, guild_id: int, pair: tuple[int, int], ends: range) -> list[int]:
    """Give an empty store a `total` match for each time in `ends`. Return their ids."""
    dice, players = random.Random(654), tuple(Player(id, f"Sailor {id}") for id in pair)
    ids = [at << SERIAL_BITS for at in ends]
    played = [_play(id, guild_id, players, dice) for id in ids[:PLAYED]]
    samples = [(match_row(table), outcome(table)) for table in played]
    rows, outcomes, lineup, on_day = [], [], lineup_of(pair), Counter[int]()
    for number, (id, at) in enumerate(zip(ids, ends, strict=True)):
        row, result = samples[number % PLAYED]
        assert result and result.totals
        rows.append(row._asdict() | {"id": id, "opened_at": at, "ended_at": at, "retired_at": at})
        on_day[at // DAY] += 1
        shared = {"match_id": id, "guild_id": guild_id, "ended_at": at, "lineup": lineup}
        shared_too = {
            "level": None,
            "length": ROUNDS,
            "series_id": ids[number + 1 - on_day[at // DAY]],
            "counted": on_day[at // DAY] <= COUNTED_PER_DAY,
        }
        outcomes += [
            {**shared, **shared_too, "user_id": user, "won": figures.won, "figures": figures}
            | {"total": result.totals[user]}
            for user, figures in result.figures.items()
        ]
    moves = [
        {"match_id": table.id, "seq": seq, **event_row(event)._asdict()}
        for table in played
        for seq, event in enumerate(table.events)
    ]
    seated = [{"match_id": id, "seat": s, "user_id": pair[s]} for id in ids for s in (0, 1)]
    original = ids[0] + (matches.c.id - ids[0]) % (PLAYED * ends.step << SERIAL_BITS)
    repeated = select(matches.c.id, *list(events.c)[1:]).join(events, events.c.match_id == original)
    repeated = repeated.where(matches.c.id > played[-1].id)

    async def work(connection: AsyncConnection) -> None:
        await upsert(connection, servers, [{"guild_id": guild_id}])
        await store_names(connection, guild_id, players)
        await connection.execute(matches.insert(), rows)
        await connection.execute(seats.insert().values(ready=True), seated)
        await connection.execute(events.insert(), moves)
        await connection.execute(events.insert().from_select(list(events.c), repeated))
        await connection.execute(results.insert(), outcomes)
        await connection.execute(text(RIVALRIES))
        await store_totals(connection, guild_id, add_up(SimpleNamespace(**r) for r in outcomes))

    await store.database.write(work)
    return ids


def _play(id: int, guild_id: int, players: tuple[Player, ...], dice: random.Random) -> Table:
    referee, terms = Referee(fair_draw), Terms(Format.TOTAL, ROUNDS)
    table = Table(id, Kind.CHALLENGE, guild_id, 1, "en", players, terms, dice.randbytes(32), 0)
    table = referee.begin(table._replace(anchor_id=id))
    while not table.ending:
        match = table.live_match()
        choice = KEEP if (match.turn.cargo or 0) > 6 else REROLL
        table = referee.move(table, players[match.mover].id or 0, match.version, choice)
    return table
